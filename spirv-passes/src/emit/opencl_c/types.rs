//! The spelling of types, and the typedefs that memory is read through.

use crate::analysis::spaces::Space;
use crate::emit::storage_unit;
use crate::ir::{Layout, Type};
use std::collections::BTreeSet;

pub(super) struct Types {
    has_generic: bool,
    definitions: BTreeSet<String>,
}

/// Any type but a pointer.
pub(super) fn plain(ty: Type) -> String {
    match ty {
        Type::Bool => "bool".into(),
        Type::I8 => "uchar".into(),
        Type::I16 => "ushort".into(),
        Type::I32 => "uint".into(),
        Type::I64 | Type::Ptr => "ulong".into(),
        Type::F32 => "float".into(),
        Type::F64 => "double".into(),
        Type::Vector(element, lanes) => format!("{}{lanes}", plain(element.into())),
    }
}

/// The signed twin of an integer type.
pub(super) fn signed(ty: Type) -> String {
    plain(ty).split_off(1)
}

/// A declarator for an array that fills `layout`.
pub(super) fn array(name: &str, layout: Layout) -> String {
    let (unit, count) = storage_unit(layout);
    format!("{} {name}[{count}] __attribute__((aligned({})))", plain(unit), layout.align)
}

impl Types {
    pub fn new(has_generic: bool) -> Self {
        Self { has_generic, definitions: BTreeSet::new() }
    }

    /// With a trailing space, if any. Drivers without generic pointers have flat memory, where a
    /// global pointer reaches everything.
    pub fn qualifier(&self, space: Space) -> &'static str {
        match space {
            Space::Private => "private ",
            Space::Local => "local ",
            Space::Generic if self.has_generic => "",
            Space::Generic | Space::Global => "global ",
        }
    }

    /// `space` matters only for a pointer.
    pub fn name(&self, ty: Type, space: Space) -> String {
        if ty == Type::Ptr { format!("{}uchar*", self.qualifier(space)) } else { plain(ty) }
    }

    pub fn widen(&self, pointer: &str) -> String {
        if self.has_generic {
            format!("(uchar*){pointer}")
        } else {
            format!("(global uchar*)(ulong){pointer}")
        }
    }

    /// A plain cast would let the driver apply strict aliasing and assume natural alignment.
    pub fn in_memory(&mut self, ty: Type, space: Space, align: u32) -> String {
        let stem =
            if ty == Type::Ptr { format!("{space:?}_pointer").to_lowercase() } else { plain(ty) };
        let name = format!("{stem}_a{align}");
        let ty = self.name(ty, space);
        self.definitions
            .insert(format!("typedef {ty} {name} __attribute__((may_alias, aligned({align})));\n"));
        name
    }

    pub fn by_value(&mut self, layout: Layout) -> String {
        let name = format!("bytes{}_a{}", layout.size, layout.align);
        self.definitions
            .insert(format!("typedef struct {{ {}; }} {name};\n", array("units", layout)));
        name
    }

    /// Declares a function that reads one of NVIDIA's registers, and names it.
    pub fn special_register(&mut self, register: &str, axis: char) -> String {
        let name = format!("read_{register}_{axis}");
        self.definitions.insert(format!(
            "uint {name}(void) __asm__(\"llvm.nvvm.read.ptx.sreg.{register}.{axis}\");\n"
        ));
        name
    }

    pub fn require_extension(&mut self, name: &str) {
        self.definitions.insert(format!("#pragma OPENCL EXTENSION {name} : enable\n"));
    }

    pub fn definitions(&self) -> String {
        self.definitions.iter().map(String::as_str).collect()
    }
}
