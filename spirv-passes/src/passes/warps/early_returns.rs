//! Turns a return before a barrier into a predicate, which can save the kernel from running
//! serially.
//!
//! The *spine* is the code that the remaining threads run together. A thread that returns clears
//! its flag and goes on along the spine, attending its barriers with every effect switched off.
//! The block ends once no flag is set.

use crate::analysis::spaces::Spaces;
use crate::analysis::uniformity::{Divergence, reaches_collective};
use crate::ir::{
    BlockId, Builder, Function, Instruction, IntOp, Intrinsic, Module, Op, Rewrite, Terminator,
    Type, Value,
};
use std::collections::{BTreeSet, HashMap};

/// The code that a thread runs on its way out is copied for each return, up to this many blocks.
const MAX_COPIED_BLOCKS: usize = 256;

/// The kernel must have no waiting loop.
pub(crate) fn run(module: &mut Module) {
    let spaces = Spaces::infer(module);
    let mut attempt = module.clone();
    let divergence = Divergence::of_remaining_threads(module, &spaces);
    let kernel = attempt.kernel_mut();
    let active = kernel.prepend(|b| {
        let flag = b.allocate(Type::I8.layout());
        b.save(flag, true.into());
        flag
    });
    let spine = Spine { remains: reaches_collective(kernel), divergence, active };
    if spine.predicate(kernel).is_some() {
        *module = attempt;
    }
}

struct Spine {
    remains: Vec<bool>,
    divergence: Divergence,
    /// The thread's flag.
    active: Value,
}

impl Spine {
    fn holds(&self, block: BlockId) -> bool {
        self.remains.get(block.index()) == Some(&true) && !self.divergence.is_divergent(block)
    }

    /// Where the threads that leave `block` are next all together.
    fn rejoin(&self, block: BlockId) -> Option<BlockId> {
        let mut later = std::iter::successors(self.divergence.meeting(block), |it| {
            self.divergence.meeting(*it)
        });
        later.find(|it| self.holds(*it))
    }

    fn predicate(&self, kernel: &mut Function) -> Option<()> {
        let blocks: Vec<_> = kernel.block_ids().filter(|it| self.remains[it.index()]).collect();
        let off_spine =
            blocks.iter().filter(|it| !self.holds(**it)).flat_map(|it| &kernel[*it].instructions);
        let skippable: BTreeSet<_> = off_spine.filter_map(|it| it.result).collect();
        let mut budget = MAX_COPIED_BLOCKS;
        let mut checkpoints = BTreeSet::new();
        for &block in &blocks {
            let terminator = &kernel[block].terminator;
            let parts = !self.holds(block)
                || terminator.operand().is_some_and(|it| self.divergence.varies(it));
            let (staying, leaving): (Vec<_>, Vec<_>) =
                terminator.successors().into_iter().partition(|it| self.remains[it.index()]);
            if !parts {
                for next in staying.into_iter().chain(leaving).filter(|it| !self.holds(*it)) {
                    let edge = kernel.split_edge(block, next);
                    self.divert_inactive(kernel, edge, self.rejoin(next));
                }
                continue;
            }
            let rejoin = match staying[..] {
                [] => None,
                [only] if self.holds(block) && self.holds(only) => {
                    Some(kernel.split_edge(block, only))
                }
                _ => self.rejoin(block),
            };
            for (exit, rejoin) in leaving.into_iter().filter_map(|exit| Some((exit, rejoin?))) {
                budget = budget.checked_sub(self.return_to(kernel, block, exit, rejoin))?;
                checkpoints.insert(rejoin);
            }
            if self.holds(block) {
                self.divert_inactive(kernel, block, rejoin);
            }
        }
        self.guard_effects(kernel);
        checkpoints.into_iter().for_each(|block| self.end_when_all_returned(kernel, block));
        kernel.demote(&skippable);
        Some(())
    }

    /// A jump that brings zeros to the target's phis, which only active threads use.
    fn jump(kernel: &mut Function, from: BlockId, to: BlockId) {
        kernel[from].terminator = Terminator::Jump(to);
        for index in 0..kernel[to].phis().count() {
            let zero = Value::zero(kernel.type_of(kernel[to].instructions[index].operands[0]));
            if let Instruction { op: Op::Phi(sources), operands, .. } =
                &mut kernel[to].instructions[index]
            {
                sources.push(from);
                operands.push(zero);
            }
        }
    }

    /// Lets only active threads take `block`'s terminator. The others go to `rejoin`, or end.
    fn divert_inactive(&self, kernel: &mut Function, block: BlockId, rejoin: Option<BlockId>) {
        let (if_true, if_false) = (kernel.add_block(), kernel.add_block());
        let terminator = std::mem::take(&mut kernel[block].terminator);
        kernel.move_terminator(terminator, block, if_true);
        let mut b = Builder::new(kernel, block);
        let condition = b.restore(Type::Bool, self.active);
        b.terminate(Terminator::Branch { condition, if_true, if_false });
        match rejoin {
            Some(rejoin) => Self::jump(kernel, if_false, rejoin),
            None => kernel[if_false].terminator = Terminator::Return(None),
        }
    }

    /// Gives the edge to `exit` its own copy of the way out, which ends at `rejoin`. Returns how
    /// many blocks that took.
    fn return_to(
        &self,
        kernel: &mut Function,
        from: BlockId,
        exit: BlockId,
        rejoin: BlockId,
    ) -> usize {
        let (mut copies, mut values, mut pending) = (HashMap::new(), HashMap::new(), vec![exit]);
        let first = kernel.blocks.len();
        while let Some(block) = pending.pop() {
            if copies.contains_key(&block) {
                continue;
            }
            let mut copy = kernel[block].clone();
            for result in copy.instructions.iter_mut().flat_map(|it| &mut it.result) {
                let fresh = kernel.add_value(kernel.type_of(*result));
                values.insert(Value::Local(std::mem::replace(result, fresh)), Value::Local(fresh));
            }
            pending.extend(copy.terminator.successors());
            copies.insert(block, BlockId(kernel.blocks.len() as u32));
            kernel.blocks.push(copy);
        }
        for block in kernel.block_ids().skip(first) {
            kernel[block].renumber(|it| *copies.get(&it).unwrap_or(&it));
            kernel[block].operands_mut().for_each(|it| *it = *values.get(it).unwrap_or(it));
            if kernel[block].terminator.successors().is_empty() {
                Builder::new(kernel, block).save(self.active, false.into());
                Self::jump(kernel, block, rejoin);
            }
        }
        kernel[from].terminator.retarget(|it| if it == exit { copies[&exit] } else { it });
        copies.len()
    }

    fn guard_effects(&self, kernel: &mut Function) {
        let on_spine =
            kernel.block_ids().flat_map(|it| vec![self.holds(it); kernel[it].instructions.len()]);
        let mut on_spine = on_spine.collect::<Vec<_>>().into_iter();
        kernel.rewrite(|b, instruction| {
            if on_spine.next() != Some(true) || instruction.operands.first() == Some(&self.active) {
                return Rewrite::Keep;
            }
            if instruction.is_collective() {
                let active = b.restore(Type::Bool, self.active);
                let mut attended = instruction.clone();
                // What the thread brings, which follows the mask of a warp operation.
                let own = usize::from(instruction.is_warp_operation());
                for (index, operand) in attended.operands.iter_mut().enumerate() {
                    if index == own || self.divergence.varies(*operand) {
                        *operand = b.select(active, *operand, Value::zero(b.type_of(*operand)));
                    }
                }
                b.push(attended);
                return Rewrite::Remove;
            }
            if self.is_harmless(instruction) {
                return Rewrite::Keep;
            }
            let result = instruction
                .result
                .map(|id| b.type_of(id.into()))
                .map(|ty| (ty, b.allocate(ty.layout())));
            let active = b.restore(Type::Bool, self.active);
            b.when(active, |b| {
                let value =
                    b.emit(instruction.op.clone(), &instruction.operands, result.map(|it| it.0));
                result
                    .zip(value)
                    .into_iter()
                    .for_each(|((_, variable), value)| b.save(variable, value));
            });
            result.map(|(ty, variable)| b.restore(ty, variable)).into()
        });
    }

    /// What is the same in every thread is as safe as in the active ones, and steers the spine.
    fn is_harmless(&self, instruction: &Instruction) -> bool {
        let can_fault = matches!(
            instruction.op,
            Op::Load { .. }
                | Op::Int { op: IntOp::UDiv | IntOp::SDiv | IntOp::URem | IntOp::SRem, .. }
        );
        instruction.op.is_removable()
            && !(can_fault && instruction.operands.iter().any(|it| self.divergence.varies(*it)))
    }

    fn end_when_all_returned(&self, kernel: &mut Function, block: BlockId) {
        kernel.prepend_to(block, |b| {
            let flag = b.load(Type::I8, self.active);
            let flag = b.resize(flag, Type::I32);
            let count = b.query(Intrinsic::BarrierCount, &[flag]);
            let is_over = b.eq(count, 0u32);
            b.leave_when(is_over, Terminator::Return(None));
        });
    }
}
