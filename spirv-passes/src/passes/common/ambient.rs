//! Passes thread ids, shared variables and hidden values down as arguments, so that only the
//! kernel reads them from its surroundings.

use crate::analysis::calls;
use crate::ir::{Ambient, FunctionId, Module, Op, Rewrite};

pub(crate) fn run(module: &mut Module) {
    let mut needs: Vec<Vec<Ambient>> = vec![Vec::new(); module.functions.len()];
    for id in calls::bottom_up(module) {
        module[id].rewrite(|b, instruction| match instruction.op {
            Op::Call(callee) => {
                let mut call = instruction.clone();
                call.operands
                    .extend(needs[callee.0 as usize].iter().map(|ambient| ambient.read(b)));
                b.push(call);
                Rewrite::Remove
            }
            _ => Rewrite::Keep,
        });
        if id != FunctionId(0) {
            needs[id.0 as usize] = module[id].take_ambient(|_| true);
        }
    }
}
