//! Calls through pointers. No driver has them, so each signature gets a function that takes the
//! pointer first and switches over the functions whose address is taken.

use super::symbols::Symbols;
use super::types::Signature;
use crate::error::{Refusable, Refusal};
use spirv_passes::ir::{
    BlockId, Builder, Function, FunctionId, Intrinsic, Op, Terminator, Type, Value,
};
use std::collections::HashMap;

/// In the order of their ids.
pub fn dispatchers(
    symbols: &Symbols<'_>,
    functions: &[Refusable<Function>],
    warnings: &mut Vec<String>,
) -> Vec<Function> {
    let mut targets: HashMap<Signature, Vec<_>> = HashMap::new();
    for (&id, &address) in &symbols.addresses {
        let source = symbols.definitions[id.0 as usize];
        match (&functions[id.0 as usize], &Signature::of_function(source)) {
            _ if source.is_kernel() => {}
            (Ok(_), Ok(signature)) => {
                targets.entry(signature.clone()).or_default().push((address, id))
            }
            (Err(Refusal(construct)), _) | (_, Err(Refusal(construct))) => warnings.push(format!(
                "a kernel fails if it calls `{}` through a pointer: that uses {construct}",
                crate::error::demangle(&source.name())
            )),
        }
    }
    let mut signatures: Vec<_> = symbols.dispatchers.iter().collect();
    signatures.sort_by_key(|it| it.1);
    let targets_of = |signature| targets.get(signature).map_or(&[][..], Vec::as_slice);
    signatures
        .into_iter()
        .map(|(signature, _)| dispatcher(signature, targets_of(signature)))
        .collect()
}

fn dispatcher(signature: &Signature, targets: &[(u64, FunctionId)]) -> Function {
    let result = signature.direct_result();
    let mut function = Function::new("call_through_pointer", result);
    let selector = function.add_parameter(Type::I64).id.into();
    let result_address = signature.returns_through_memory().then_some(Type::Ptr);
    let types = signature.parameters.iter().copied().chain(result_address);
    let arguments: Vec<Value> = types.map(|ty| function.add_parameter(ty).id.into()).collect();

    let mut b = Builder::new(&mut function, BlockId::ENTRY);
    let case = |&(address, callee)| {
        b.block = b.function.add_block();
        let value = b.emit(Op::Call(callee), &arguments, result);
        b.terminate(Terminator::Return(value));
        (address, b.block)
    };
    let cases = targets.iter().map(case).collect();
    let default = b.function.add_block();
    b.block = default;
    b.intrinsic(Intrinsic::Trap, &[Intrinsic::FAULT_BAD_CALL.into()]);
    function[BlockId::ENTRY].terminator = Terminator::Switch { selector, cases, default };
    function
}
