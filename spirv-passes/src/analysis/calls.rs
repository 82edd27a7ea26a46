//! Who calls whom.

use crate::ir::{Function, FunctionId, Module, Op};
use petgraph::graphmap::DiGraphMap;
use std::collections::BTreeSet;

pub(crate) fn callees(function: &Function) -> impl Iterator<Item = FunctionId> {
    function.instructions().filter_map(|it| match it.op {
        Op::Call(callee) => Some(callee),
        _ => None,
    })
}

/// Whether it belongs to the device library, as `printf` and `malloc` do.
pub(crate) fn is_library(function: &Function) -> bool {
    ["__rosehip", "_ZN9__rosehip"].iter().any(|it| function.name.starts_with(it))
}

/// Groups of functions that call each other, callees before their callers.
pub(crate) fn components(module: &Module) -> Vec<Vec<FunctionId>> {
    let mut graph = DiGraphMap::<FunctionId, ()>::new();
    for caller in module.function_ids() {
        graph.add_node(caller);
        graph.extend(callees(&module[caller]).map(|callee| (caller, callee)));
    }
    petgraph::algo::kosaraju_scc(&graph)
}

/// Callees before their callers, in a module without recursion.
pub(crate) fn bottom_up(module: &Module) -> Vec<FunctionId> {
    components(module).concat()
}

/// The functions with one call site, which cost nothing to inline.
pub(crate) fn called_once(module: &Module) -> BTreeSet<FunctionId> {
    let mut calls = vec![0; module.functions.len()];
    module.functions.iter().flat_map(callees).for_each(|callee| calls[callee.0 as usize] += 1);
    module.function_ids().filter(|id| calls[id.0 as usize] == 1).collect()
}

/// For each function, whether it or anything that it calls passes `test`.
pub(crate) fn reaching(module: &Module, test: impl Fn(FunctionId) -> bool) -> Vec<bool> {
    let mut reaches = vec![false; module.functions.len()];
    for component in components(module) {
        let found = component
            .iter()
            .any(|&id| test(id) || callees(&module[id]).any(|it| reaches[it.0 as usize]));
        component.iter().for_each(|id| reaches[id.0 as usize] = found);
    }
    reaches
}
