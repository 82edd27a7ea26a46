//! Turns the kernel into a function that runs one thread from one pause to the next.

use super::frame::{self, Frame, Pause};
use super::pauses::{Latch, Plan};
use super::{AT_BARRIER, Column, FINISHED, KIND_BITS, Kind};
use crate::ir::{
    Ambient, BlockId, Builder, Function, Instruction, Intrinsic, Layout, MathOp, Op, Rewrite,
    Saved, Terminator, Type, Value, ValueId,
};
use std::collections::BTreeSet;

/// The step function takes the kernel's arguments, then `ambient`, then the warp's memory, the
/// lane, its frame, and the ballot of the lanes released with it.
pub(super) struct Description {
    pub ambient: Vec<Ambient>,
    pub frame: Layout,
    /// Whether a barrier counts.
    pub counts: bool,
}

/// In [`Column::Mask`]: no parked lane holds this one back.
pub(super) const NEVER_HELD: u32 = u32::MAX;

struct Stepper {
    warp: Value,
    lane: Value,
    ballot: Value,
    pauses: Vec<Pause>,
}

pub(super) fn build(mut function: Function, plan: &Plan) -> (Function, Description) {
    let counts = function.instructions().any(|it| it.intrinsic() == Some(Intrinsic::BarrierCount));
    let [warp, lane, frame, ballot] =
        [Type::Ptr, Type::I32, Type::Ptr, Type::I32].map(|ty| function.add_value(ty));
    let mut stepper =
        Stepper { warp: warp.into(), lane: lane.into(), ballot: ballot.into(), pauses: Vec::new() };
    stepper.add_pauses(&mut function, plan);

    let ambient = function.take_ambient(|_| true);
    for id in [warp, lane, frame, ballot] {
        function.add_parameter(function.type_of(id)).id = id;
    }
    (function.is_kernel, function.no_inline) = (false, false);
    function.parameters.iter_mut().for_each(|it| (it.by_value, it.no_alias) = (None, false));
    let frame = stepper.cut(&mut function, frame.into());
    (function, Description { ambient, frame, counts })
}

fn state(rank: u32, kind: Kind) -> u32 {
    rank << 2 | kind as u32
}

impl Stepper {
    /// Each pause is still a plain jump, so that liveness can be found.
    fn add_pauses(&mut self, function: &mut Function, plan: &Plan) {
        let latch_blocks: Vec<_> =
            plan.latches.iter().map(|latch| join_back_edges(function, latch)).collect();
        let mut ranks = plan.instructions.iter().flatten();
        function.rewrite(|b, instruction| {
            let around = ranks.next().copied().unwrap_or_default();
            match around.before {
                Some(rank) if instruction.is_collective() => {
                    return self.collective(b, instruction, rank).into();
                }
                Some(rank) => {
                    self.pause(b, rank, state(rank, Kind::LockStep).into(), NEVER_HELD.into())
                }
                None => {}
            }
            b.push(instruction.clone());
            around.after.into_iter().for_each(|rank| {
                self.pause(b, rank, state(rank, Kind::LockStep).into(), NEVER_HELD.into())
            });
            Rewrite::Remove
        });
        for (latch, block) in plan.latches.iter().zip(latch_blocks) {
            let mut b = Builder::new(function, block);
            self.pause(
                &mut b,
                latch.rank,
                state(latch.rank, latch.kind).into(),
                state(latch.first_rank, Kind::Plain).into(),
            );
            let resume = b.block;
            function.move_terminator(Terminator::Jump(latch.header), block, resume);
        }
        for block in function.block_ids() {
            if matches!(function[block].terminator, Terminator::Return(_) | Terminator::Unreachable)
            {
                let mut b = Builder::new(function, block);
                Column::State.store(&mut b, self.warp, self.lane, FINISHED);
                b.terminate(Terminator::Return(None));
            }
        }
    }

    fn pause(&mut self, b: &mut Builder, rank: u32, state: Value, mask: Value) {
        Column::State.store(b, self.warp, self.lane, state);
        Column::Mask.store(b, self.warp, self.lane, mask);
        let (from, resume) = b.pause();
        self.pauses.push(Pause { rank, from, resume });
    }

    fn collective(
        &mut self,
        b: &mut Builder,
        instruction: &Instruction,
        rank: u32,
    ) -> Option<Value> {
        let (intrinsic, operands) = (instruction.intrinsic()?, &instruction.operands);
        if intrinsic.is_barrier() {
            let vote = operands
                .first()
                .map_or(0u32.into(), |it| b.math(MathOp::u_min, &[*it, 1u32.into()]));
            Column::Value.store(b, self.warp, self.lane, vote);
            self.pause(b, rank, (state(rank, Kind::Plain) | AT_BARRIER).into(), NEVER_HELD.into());
            return instruction.result.map(|_| Column::Value.load(b, self.warp, self.lane));
        }
        operands
            .get(1)
            .into_iter()
            .for_each(|value| Column::Value.store(b, self.warp, self.lane, *value));
        // Read as a state, the mask 0 makes a lane wait for every parked one.
        let is_implicit = b.eq(operands[0], 0u32);
        let state = b.select(is_implicit, state(rank, Kind::Plain), state(rank, Kind::Masked));
        self.pause(b, rank, state, operands[0]);
        match intrinsic.shuffle() {
            Some(kind) => {
                let source = b.shuffle_source(kind, self.lane, operands[2], operands[3]);
                Some(Column::Exchange.load(b, self.warp, source))
            }
            // A copy: the parameter means something else after the next pause.
            None => (intrinsic == Intrinsic::Ballot).then(|| b.or(self.ballot, 0u32)),
        }
    }

    /// Makes each pause save what is live and return, and starts the function with a switch to
    /// where the lane paused. Returns the frame's layout.
    fn cut(mut self, function: &mut Function, frame: Value) -> Layout {
        let start = function.add_block();
        let entry = std::mem::take(&mut function[BlockId::ENTRY]);
        let (allocations, rest) =
            entry.instructions.into_iter().partition(|it| matches!(it.op, Op::Allocate(_)));
        (function[BlockId::ENTRY].instructions, function[start].instructions) = (allocations, rest);
        function.move_terminator(entry.terminator, BlockId::ENTRY, start);
        self.pauses
            .iter_mut()
            .filter(|it| it.from == BlockId::ENTRY)
            .for_each(|it| it.from = start);

        let variables_layout = function.move_variables_to(frame);
        function[BlockId::ENTRY].terminator = Terminator::Jump(start);
        let Frame { layout, offsets, stored, loaded } =
            frame::plan(function, &self.pauses, variables_layout);
        let variables = function.demote(&offsets.keys().copied().collect());
        let saved = |b: &Builder, values: &BTreeSet<ValueId>| -> Vec<Saved> {
            let describe = |id| Saved {
                variable: variables[id],
                ty: b.function.type_of(*id),
                offset: offsets[id],
            };
            values.iter().map(describe).collect()
        };
        let mut cases = Vec::new();
        for (index, pause) in self.pauses.iter().enumerate() {
            let mut b = Builder::new(function, pause.from);
            b.save_all(frame, &saved(&b, &stored[index]));
            b.terminate(Terminator::Return(None));
            b.block = b.function.add_block();
            cases.push((pause.rank.into(), b.block));
            b.restore_all(frame, &saved(&b, &loaded[index]));
            b.terminate(Terminator::Jump(pause.resume));
        }
        let mut b = Builder::new(function, BlockId::ENTRY);
        let state = Column::State.load(&mut b, self.warp, self.lane);
        let selector = b.lshr(state, KIND_BITS.count_ones());
        b.terminate(Terminator::Switch { selector, cases, default: start });
        layout
    }
}

/// Sends all of a loop's back edges through one new block.
fn join_back_edges(function: &mut Function, latch: &Latch) -> BlockId {
    let joined = function.add_block();
    function[joined].terminator = Terminator::Jump(latch.header);
    for index in 0..function[latch.header].phis().count() {
        let phi = function[latch.header].instructions[index].clone();
        let inputs: Vec<_> =
            latch.sources.iter().filter_map(|source| phi.incoming(*source)).collect();
        let mut b = Builder::new(function, joined);
        let input = b.value(Op::Phi(latch.sources.clone()), &inputs, b.type_of(inputs[0]));
        let Op::Phi(sources) = phi.op else { continue };
        let outside = sources
            .into_iter()
            .zip(phi.operands)
            .filter(|(source, _)| !latch.sources.contains(source));
        let (sources, operands) = outside.chain([(joined, input)]).unzip();
        let phi = &mut function[latch.header].instructions[index];
        (phi.op, phi.operands) = (Op::Phi(sources), operands);
    }
    for source in &latch.sources {
        function[*source]
            .terminator
            .retarget(|target| if target == latch.header { joined } else { target });
    }
    joined
}
