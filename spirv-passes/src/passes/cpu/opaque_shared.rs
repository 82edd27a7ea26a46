//! Keeps a driver from seeing a shared variable's address as a constant.
//!
//! PoCL 3.1 gives each group its own copy only after optimising. By then the constant may have
//! spread to another function, which keeps the old variable, or into arithmetic or a table, on which
//! its compiler crashes.

use crate::analysis::calls;
use crate::analysis::spaces::{Memories, Spaces};
use crate::ir::{Conversion, FunctionId, Intrinsic, Module, Op, Type, Value};
use std::collections::BTreeSet;

/// Only the entry point may still name globals.
pub(crate) fn run(module: &mut Module) {
    let (spaces, called_once) = (Spaces::infer(module), calls::called_once(module));
    let spreads = |id: FunctionId| {
        let (function, is_shared) =
            (&module[id], |it: Value| spaces.memories(id, it).contains(Memories::SHARED));
        let stays_apart = id.0 > 0 && (function.no_inline || !called_once.contains(&id));
        stays_apart && function.parameters.iter().any(|it| is_shared(it.id.into()))
            || function.instructions().any(|it| match it.op {
                Op::Convert(Conversion::PointerToInt | Conversion::AddressBits) => {
                    is_shared(it.operands[0])
                }
                Op::Store { .. } => {
                    function.type_of(it.operands[1]) == Type::Ptr && is_shared(it.operands[1])
                }
                _ => false,
            })
    };
    if !module.function_ids().any(spreads) {
        return;
    }
    let kernel = module.kernel_mut();
    for id in kernel.operands().filter_map(Value::global).collect::<BTreeSet<_>>() {
        let address = kernel.prepend(|b| {
            // No grid is that wide.
            let width = b.query(Intrinsic::GridSize, &[0u32.into()]);
            let zero = b.lshr(width, 31u32);
            b.offset(Value::Global(id), zero)
        });
        let users = kernel.instructions_mut().filter(|it| it.result != address.local());
        let operands = users.flat_map(|it| &mut it.operands);
        operands.filter(|it| **it == Value::Global(id)).for_each(|it| *it = address);
    }
}
