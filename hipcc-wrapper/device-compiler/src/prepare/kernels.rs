//! What the record says of each kernel.

use crate::error::Error;
use crate::llvm::{Attribute, Module, Position, Value};
use spirv_passes::ir::Layout;
use spirv_passes::{Kernel, MathConfig};
use std::collections::HashMap;

/// The attribute that carries a kernel's compute config in prelinked bitcode.
const MATH: &str = "rosehip-math";

/// Gives `math` to the kernels that have no config yet.
pub fn stamp_math(module: &Module<'_>, math: MathConfig) {
    let text = math.to_string();
    for kernel in module.kernels().filter(|it| it.text_attribute(MATH).is_none()) {
        kernel.add_attribute(Position::Function, Attribute::Text(MATH, &text));
    }
}

pub fn describe_kernels(module: &Module<'_>) -> Result<Vec<Kernel>, Error> {
    let annotations = module.variable("llvm.global.annotations").and_then(Value::initialiser);
    let bounds: HashMap<_, _> =
        annotations.into_iter().flat_map(Value::operands).filter_map(launch_bounds).collect();
    let describe = |kernel: Value| {
        let [max_threads, min_blocks] = bounds.get(&kernel).copied().unwrap_or_default();
        let parameters = 0..kernel.parameter_count() as usize;
        let math = kernel.text_attribute(MATH).unwrap_or_default();
        Ok(Kernel {
            name: kernel.name(),
            arguments: parameters.map(|index| parameter_layout(module, kernel, index)).collect(),
            max_threads,
            min_blocks,
            math: MathConfig::default().overridden(&math)?,
            refusal: None,
        })
    };
    module.kernels().map(describe).collect()
}

/// Reads an annotation: its subject, text, file, line and arguments.
fn launch_bounds(annotation: Value<'_>) -> Option<(Value<'_>, [Option<u32>; 2])> {
    let contents = |index| {
        let pointer = annotation.member(index)?.without_casts();
        pointer.is_variable().then(|| pointer.initialiser())?
    };
    if contents(1)?.data()? != b"rosehip.launch_bounds\0" {
        return None;
    }
    let arguments = contents(4)?;
    let bound = |index| {
        let argument = arguments.operands().nth(index)?.signed()?;
        u32::try_from(argument).ok().filter(|bound| *bound > 0)
    };
    Some((annotation.member(0)?.without_casts(), [bound(0), bound(1)]))
}

/// The memory that an argument takes. For a `byval` pointer, that is what it points to.
pub fn parameter_layout(module: &Module<'_>, function: Value<'_>, index: usize) -> Layout {
    let by_value = function.by_value_type(index);
    let ty = by_value.unwrap_or_else(|| function.parameter(index).ty());
    let stated = match by_value {
        Some(_) => function.parameter_alignment(index),
        // LLVM's layout says 8 for `__int128`. The source's alignment is on the argument's copy.
        None if ty.is_integer() && ty.integer_bits() > 64 => {
            let mut users = function.parameter(index).users().into_iter();
            users.find(|it| it.is_store()).map(|it| it.alignment().into())
        }
        None => None,
    };
    let align = stated.map_or_else(|| module.alignment_of(ty), |align| align as u32);
    Layout { size: module.size_of(ty), align }
}
