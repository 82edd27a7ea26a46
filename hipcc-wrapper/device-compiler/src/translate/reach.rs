//! Who calls whom.

use crate::error::Refusable;
use spirv_passes::ir::{Function, FunctionId, Op};

fn callees(function: &Function) -> impl Iterator<Item = usize> {
    function.instructions().filter_map(|instruction| match instruction.op {
        Op::Call(callee) => Some(callee.0 as usize),
        _ => None,
    })
}

/// Passes each refusal on to the functions that call the refused one by name.
pub fn refuse_callers(functions: &mut [Refusable<Function>]) {
    let mut callers = vec![Vec::new(); functions.len()];
    for (caller, function) in functions.iter().enumerate() {
        for callee in function.iter().flat_map(callees).filter(|it| *it < functions.len()) {
            callers[callee].push(caller);
        }
    }
    let mut pending: Vec<_> = (0..functions.len()).filter(|it| functions[*it].is_err()).collect();
    while let Some(refused) = pending.pop() {
        for &caller in &callers[refused] {
            if functions[caller].is_ok() {
                functions[caller] = functions[refused].clone();
                pending.push(caller);
            }
        }
    }
}

/// The kernels that were not refused, and all that they call.
pub fn keep_reached(functions: Vec<Refusable<Function>>) -> Vec<Function> {
    let is_kernel = |index: &usize| functions[*index].as_ref().is_ok_and(|it| it.is_kernel);
    let mut pending: Vec<_> = (0..functions.len()).filter(is_kernel).collect();
    let mut reached = vec![false; functions.len()];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut reached[index], true) {
            pending.extend(functions[index].iter().flat_map(callees));
        }
    }
    let new_ids: Vec<_> = reached
        .iter()
        .scan(0, |next, &is_kept| {
            Some(FunctionId(std::mem::replace(next, *next + u32::from(is_kept))))
        })
        .collect();
    let kept = functions.into_iter().zip(reached).filter(|it| it.1).flat_map(|it| it.0);
    let mut kept: Vec<_> = kept.collect();
    for instruction in kept.iter_mut().flat_map(Function::instructions_mut) {
        if let Op::Call(callee) = &mut instruction.op {
            *callee = new_ids[callee.0 as usize];
        }
    }
    kept
}
