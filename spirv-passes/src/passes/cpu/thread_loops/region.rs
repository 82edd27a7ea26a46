//! Copies each region into a loop over the block's threads.

use super::carried::{Carried, Way};
use super::memory::MAX_THREADS;
use crate::ShapeField;
use crate::ir::{
    BlockId, Builder, Function, IntOp, Intrinsic, MathOp, Op, Terminator, Type, Value, ValueId,
};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A barrier, as the jump that has taken its place.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub from: BlockId,
    pub resume: BlockId,
}

/// Private variables for `__syncthreads_count`.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    /// Grows while a region runs.
    pub votes: Value,
    /// What it was at the end of the region before.
    pub result: Value,
}

/// Region 0 is the kernel's start, and region `n + 1` follows cut `n`.
pub(super) struct Regions {
    pub starts: Vec<BlockId>,
    pub cuts: Vec<Cut>,
    pub live: Vec<BTreeSet<ValueId>>,
    pub carried: Carried,
    pub tally: Tally,
}

/// The number of the region after a return.
const END: u32 = 0;

impl Regions {
    /// The original code becomes unreachable.
    pub fn build(&self, kernel: &mut Function) {
        let heads: Vec<_> = self.starts.iter().map(|_| kernel.add_block()).collect();
        let end = kernel.add_block();
        kernel[end].terminator = Terminator::Return(None);
        let mut b = Builder::new(kernel, BlockId::ENTRY);
        let size = [0, 1, 2].map(|axis| {
            let size = b.shape(ShapeField::BlockSize(axis));
            // A known range lets the compiler see that no index wraps.
            b.math(MathOp::u_min, &[size, (MAX_THREADS as u32).into()])
        });
        let next = b.allocate(Type::I32.layout());
        for (id, (way, variable)) in &self.carried.ways {
            // A vector is never a constant, nor read before it is made.
            if *way == Way::Once && !matches!(b.type_of((*id).into()), Type::Vector(..)) {
                b.save(*variable, Value::zero(b.type_of((*id).into())));
            }
        }
        b.store(self.tally.votes, 0u32);
        b.terminate(Terminator::Jump(heads[0]));

        for (region, &head) in heads.iter().enumerate() {
            b.block = head;
            let followers = self.loop_over_threads(&mut b, region, size, next);
            let target = |number: u32| if number == END { end } else { heads[number as usize] };
            let mut cases: Vec<_> = followers.iter().map(|&it| (it.into(), target(it))).collect();
            let (default, selector) = (cases.pop().map_or(end, |it| it.1), b.load(Type::I32, next));
            b.terminate(Terminator::Switch { selector, cases, default });
        }
    }

    /// Leaves the next region's number in `next`, and returns those that it can be.
    fn loop_over_threads(
        &self,
        b: &mut Builder,
        region: usize,
        size: [Value; 3],
        next: Value,
    ) -> BTreeSet<u32> {
        let blocks = self.blocks_of(b.function, region);
        let followers: BTreeSet<_> =
            blocks.iter().filter_map(|it| self.follower(b.function, *it)).collect();
        let votes = b.load(Type::I32, self.tally.votes);
        b.store(self.tally.result, votes);
        b.store(self.tally.votes, 0u32);

        // Every thread starts from the same, so that no round of the loop depends on the last.
        let used =
            followers.iter().map(|it| *it as usize).chain([region]).flat_map(|it| &self.live[it]);
        let mut common = Vec::new();
        for id in used.collect::<BTreeSet<_>>() {
            if let Some(&(Way::Once, variable)) = self.carried.ways.get(id) {
                common.push((variable, b.restore(b.type_of((*id).into()), variable)));
            }
        }
        count_up(b, size[2], |b, z| {
            count_up(b, size[1], |b, y| {
                let plane = b.mul(z, size[1]);
                let row = b.add(plane, y);
                let first = b.mul(row, size[0]);
                count_up(b, size[0], |b, x| {
                    let (first, along) = (b.resize(first, Type::I64), b.resize(x, Type::I64));
                    let (thread, body) = (b.add(first, along), b.block);
                    common.iter().for_each(|&(variable, value)| b.save(variable, value));
                    let recomputed = self.enter(b, region, thread);
                    self.copy_code(b, &blocks, &recomputed, thread, next);
                    answer_coordinates(b.function, body, [x, y, z], size);
                });
            });
        });
        followers
    }

    /// The first is the region's start.
    fn blocks_of(&self, kernel: &Function, region: usize) -> Vec<BlockId> {
        let (mut blocks, mut seen, mut visited) = (vec![self.starts[region]], BTreeSet::new(), 0);
        while let Some(&block) = blocks.get(visited) {
            if self.follower(kernel, block).is_none() {
                let successors = kernel[block].terminator.successors();
                blocks.extend(successors.into_iter().filter(|it| seen.insert(*it)));
            }
            visited += 1;
        }
        blocks
    }

    /// The region that comes next, if this block ends one.
    fn follower(&self, kernel: &Function, block: BlockId) -> Option<u32> {
        let cut = self.cuts.iter().position(|it| it.from == block).map(|it| it as u32 + 1);
        cut.or(kernel[block].terminator.successors().is_empty().then_some(END))
    }

    /// Fetches the thread's live values, and returns those that it recomputed.
    fn enter(&self, b: &mut Builder, region: usize, thread: Value) -> HashMap<ValueId, Value> {
        let mut recomputed = HashMap::new();
        for &id in &self.live[region] {
            match self.carried.ways.get(&id) {
                None => _ = self.carried.recompute(b, id.into(), &mut recomputed),
                Some((Way::Once, _)) => {}
                Some(&(Way::PerThread(array), variable)) => {
                    let ty = b.type_of(id.into());
                    let place = b.element(array, thread, u64::from(ty.bytes()));
                    let value = b.restore(ty, place);
                    b.save(variable, value);
                }
            }
        }
        recomputed
    }

    /// The cursor ends where the copy's ways out meet.
    fn copy_code(
        &self,
        b: &mut Builder,
        blocks: &[BlockId],
        recomputed: &HashMap<ValueId, Value>,
        thread: Value,
        next: Value,
    ) {
        let copies: BTreeMap<_, _> =
            blocks.iter().map(|it| (*it, b.function.add_block())).collect();
        let results = blocks.iter().flat_map(|it| &b.function[*it].instructions);
        let results: Vec<_> = results.filter_map(|it| it.result).collect();
        let fresh = |id: ValueId| (id, b.function.add_value(b.function.type_of(id)));
        let names: HashMap<_, _> = results.into_iter().map(fresh).collect();
        b.terminate(Terminator::Jump(copies[&blocks[0]]));
        let after = b.function.add_block();
        for (&original, &block) in &copies {
            let mut copy = b.function[original].clone();
            copy.renumber(|it| *copies.get(&it).unwrap_or(&it));
            copy.instructions
                .iter_mut()
                .flat_map(|it| &mut it.result)
                .for_each(|id| *id = names[id]);
            for operand in copy.operands_mut() {
                let Some(id) = operand.local() else { continue };
                let own = names.get(&id).map_or(*operand, |it| (*it).into());
                *operand = *recomputed.get(&id).unwrap_or(&own);
            }
            (b.function[block], b.block) = (copy, block);
            let Some(follower) = self.follower(b.function, original) else { continue };
            for id in self.live[follower as usize].iter().filter(|it| names.contains_key(it)) {
                if let Some(&(Way::PerThread(array), variable)) = self.carried.ways.get(id) {
                    let ty = b.type_of((*id).into());
                    let place = b.element(array, thread, u64::from(ty.bytes()));
                    let value = b.restore(ty, variable);
                    b.save(place, value);
                }
            }
            b.store(next, follower);
            b.terminate(Terminator::Jump(after));
        }
        b.block = after;
    }
}

/// Runs `body` for 0, 1, … up to `count`, which is not 0.
fn count_up(b: &mut Builder, count: Value, body: impl FnOnce(&mut Builder, Value)) {
    b.repeat([0u32.into()], |b, [index]| {
        body(b, index);
        let step = Op::Int { op: IntOp::Add, no_signed_wrap: true };
        let next = b.value(step, &[index, 1u32.into()], Type::I32);
        ([next], b.ult(next, count))
    });
}

/// Gives the loops' own numbers to the blocks from `first` on.
fn answer_coordinates(kernel: &mut Function, first: BlockId, thread: [Value; 3], size: [Value; 3]) {
    for instruction in kernel.blocks[first.index()..].iter_mut().flat_map(|it| &mut it.instructions)
    {
        let answers = match instruction.intrinsic() {
            Some(Intrinsic::ThreadIndex) => thread,
            Some(Intrinsic::BlockSize) => size,
            _ => continue,
        };
        let axis = instruction.operands[0].bits().unwrap_or(0) as usize;
        instruction.op = Op::Int { op: IntOp::Or, no_signed_wrap: false };
        instruction.operands = vec![answers[axis], 0u32.into()];
    }
}
