//! The GPU that the code was written for, which hipcc has clang stamp on every function.

use crate::error::{Error, demangle};
use crate::llvm::Module;
use spirv_passes::Architecture;
use spirv_passes::ir::Warp;

/// What the inputs of one code object have in common.
#[derive(Default)]
pub struct Machine {
    /// `None` for code that saw no architecture's macros.
    pub architecture: Option<Architecture>,
    /// Whether any input was built without `--rosehip-library`.
    has_program_code: bool,
    /// The first input that has functions, and the width of its warps.
    first: Option<(String, Warp)>,
}

impl Machine {
    pub fn warp(&self) -> Warp {
        self.first.as_ref().map_or(Warp::Narrow, |it| it.1)
    }

    pub fn is_library(&self) -> bool {
        self.first.is_some() && !self.has_program_code
    }

    pub fn admit(&mut self, input: &Module<'_>) -> Result<(), Error> {
        let definitions = || input.functions().filter(|it| !it.is_declaration());
        let Some(function) = definitions().next() else { return Ok(()) };
        let attribute = |key| definitions().find_map(|it| it.text_attribute(key));
        self.has_program_code |= attribute(Architecture::LIBRARY_ATTRIBUTE).is_none();
        let architecture =
            attribute(Architecture::ATTRIBUTE).and_then(|it| Architecture::from_stamp(&it));
        let warp = architecture.map_or(Warp::Narrow, |it| it.warp);
        let source = String::from_utf8_lossy(input.source_name());
        let name = format!("{source} (`{}`)", demangle(&function.name()));
        let (first, expected) = self.first.get_or_insert((name.clone(), warp));
        if warp != *expected {
            return Err(Error::Link(format!(
                "a warp has {} lanes in {first} and {} in {name}; build both with the same \
                 --offload-arch",
                expected.lanes(),
                warp.lanes()
            )));
        }
        self.architecture = Architecture::among(self.architecture.into_iter().chain(architecture));
        Ok(())
    }
}
