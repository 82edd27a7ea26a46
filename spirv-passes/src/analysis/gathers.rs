//! Finds plain loads of global memory by which a lane reads what its whole warp has stored, as in
//! `terms[threadIdx.x] = x; if (threadIdx.x == 0) sum(terms);`. An optimiser cannot tell such a load
//! from the lane's own store, so it keeps their order, and on a GPU the load sees every lane's term.

use super::lanes::Facts;
use super::roots::Root;
use super::uniformity::{computed_from_thread, is_other_axis};
use crate::ir::{Op, Value};
use std::collections::{HashMap, HashSet};

/// The addresses that do not depend on `threadIdx.x`, and are loaded after a store to the same array
/// that does. Within one loop such a pair is most often a pivot and its row, and does not count.
pub(crate) fn find(facts: &Facts) -> HashSet<Value> {
    let Facts { module, spaces, roots, loops, .. } = facts;
    let kernel = module.kernel();
    let own = computed_from_thread(kernel, spaces, is_other_axis);
    // For each array, the outermost loop around its first such store.
    let (mut filled, mut gathers) = (HashMap::new(), HashSet::new());
    for &block in &loops.order {
        let outermost = loops.around(block).last();
        for instruction in &kernel[block].instructions {
            let Some(address) = instruction.address() else { continue };
            let root = roots.of(address);
            let is_filled =
                filled.get(&root).is_some_and(|it| outermost.is_none() || *it != outermost);
            match (&instruction.op, root, own.contains(&address)) {
                (Op::Store { .. }, Root::Given { .. } | Root::Variable(_), true) => {
                    filled.entry(root).or_insert(outermost);
                }
                (Op::Load { .. }, _, false) if is_filled => _ = gathers.insert(address),
                _ => {}
            }
        }
    }
    gathers
}
