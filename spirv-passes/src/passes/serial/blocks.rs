//! Emits the new kernel: a worker that takes blocks and runs them to their end.

use super::step::{Description, NEVER_HELD};
use super::warps::{fold_lanes, run_each_lane, run_in_order};
use super::{AT_BARRIER, Column, FINISHED, FRAMES_OFFSET};
use crate::interface::{SCRATCH_HEADER_BYTES, SERIAL_ALIGNMENT};
use crate::ir::{
    Ambient, AtomicOp, BlockId, Builder, Function, FunctionId, Global, GlobalId, Intrinsic, Layout,
    MathOp, Module, Op, Ordering, Scope, Terminator, Type, Value,
};
use crate::{Hidden, ShapeField};
use std::collections::BTreeMap;

/// Where shared variables lie in a block's memory.
pub(super) struct Shared {
    offsets: BTreeMap<GlobalId, u64>,
    pub layout: Layout,
    pub dynamic_offset: u64,
}

pub(super) fn place_shared(module: &Module, ambient: &[Ambient]) -> Shared {
    let (mut offsets, mut layout) = (BTreeMap::new(), Layout::EMPTY);
    for ambient in ambient {
        if let Ambient::Global(id) = *ambient
            && let Global::Shared(variable) = module[id]
        {
            offsets.insert(id, layout.append(variable));
        }
    }
    Shared { offsets, layout, dynamic_offset: layout.size.next_multiple_of(SERIAL_ALIGNMENT) }
}

/// What the worker computes once.
struct Worker<'a> {
    step: FunctionId,
    description: &'a Description,
    shared: &'a Shared,
    schedules_warps: bool,
    arguments: Vec<Value>,
    block_size: [Value; 3],
    grid_size: [Value; 3],
    threads: Value,
    warps: Value,
    /// From the start of a block's memory.
    warps_offset: Value,
}

fn volume(b: &mut Builder, [x, y, z]: [Value; 3]) -> Value {
    let plane = b.mul(x, y);
    b.mul(plane, z)
}

fn round_up(b: &mut Builder, bytes: Value) -> Value {
    let over = b.add(bytes, SERIAL_ALIGNMENT - 1);
    b.and(over, !(SERIAL_ALIGNMENT - 1))
}

pub(super) fn build(
    original: &Function,
    step: FunctionId,
    description: &Description,
    shared: &Shared,
    schedules_warps: bool,
) -> Function {
    let mut kernel = Function::new(&original.name, None);
    kernel.is_kernel = true;
    let arguments = original.parameters.iter().map(|it| {
        let parameter = kernel.add_parameter(original.type_of(it.id));
        parameter.by_value = it.by_value;
        parameter.id.into()
    });
    let arguments = arguments.collect();
    let b = &mut Builder::new(&mut kernel, BlockId::ENTRY);
    let block_size = [0, 1, 2].map(|axis| b.shape(ShapeField::BlockSize(axis)));
    let grid_size = [0, 1, 2].map(|axis| b.hidden(Hidden::Shape(ShapeField::GridSize(axis))));
    let threads = volume(b, block_size);
    let warps = b.add(threads, 31u32);
    let warps = b.lshr(warps, 5u32);
    let dynamic = b.hidden(Hidden::Shape(ShapeField::DynamicSharedBytes));
    let shared_end = b.add(dynamic, shared.dynamic_offset);
    let warps_offset = round_up(b, shared_end);
    Worker {
        step,
        description,
        shared,
        schedules_warps,
        arguments,
        block_size,
        grid_size,
        threads,
        warps,
        warps_offset,
    }
    .work(b);
    kernel
}

impl Worker<'_> {
    fn warp_bytes(&self) -> u64 {
        FRAMES_OFFSET + 32 * self.description.frame.size
    }

    /// The scratch header holds the next block to take, then how many workers have left.
    fn work(&self, b: &mut Builder) {
        let (scratch, resident) =
            (b.hidden(Hidden::Scratch), b.hidden(Hidden::Shape(ShapeField::ResidentBlocks)));
        let warps = b.resize(self.warps, Type::I64);
        let warps_bytes = b.mul(warps, self.warp_bytes());
        let block_bytes = b.add(self.warps_offset, warps_bytes);
        let (worker, worker_bytes) =
            (b.query(Intrinsic::BlockIndex, &[0u32.into()]), b.mul(block_bytes, resident));
        let memory = b.offset(scratch, SCRATCH_HEADER_BYTES);
        let memory = b.element(memory, worker, worker_bytes);
        let blocks = volume(b, self.grid_size);

        b.repeat([], |b, []| {
            let first = b.atomic(AtomicOp::Add, Scope::Device, &[scratch, resident]);
            let has_work = b.ult(first, blocks);
            b.when(has_work, |b| self.run_together(b, first, resident, memory, block_bytes));
            ([], has_work)
        });

        let departures = b.offset(scratch, 8u64);
        let leave = Op::Atomic {
            op: AtomicOp::Add,
            ordering: Ordering::AcquireRelease,
            scope: Scope::Device,
        };
        let earlier = b.value(leave, &[departures, 1u32.into()], Type::I32);
        let (left, workers) = (b.add(earlier, 1u32), b.query(Intrinsic::GridSize, &[0u32.into()]));
        let is_last = b.eq(left, workers);
        b.when(is_last, |b| {
            b.store(scratch, 0u64);
            b.store(departures, 0u32);
        });
        b.terminate(Terminator::Return(None));
    }

    /// Gives `count` blocks a turn each, until all have finished.
    fn run_together(
        &self,
        b: &mut Builder,
        first: Value,
        count: Value,
        memory: Value,
        block_bytes: Value,
    ) {
        b.count_to(count, |b, index| {
            let memory = b.element(memory, index, block_bytes);
            self.start(b, memory);
        });
        b.repeat([], |b, []| {
            let [_, busy] = b.repeat([0u64.into(), false.into()], |b, [index, busy]| {
                let (memory, block) = (b.element(memory, index, block_bytes), b.add(first, index));
                let (goes_on, next) = (self.turn(b, memory, block), b.add(index, 1u64));
                ([next, b.or(busy, goes_on)], b.ult(next, count))
            });
            ([], busy)
        });
    }

    /// Folds `item` of each warp, given its index and its memory, into a word.
    fn fold_warps(
        &self,
        b: &mut Builder,
        memory: Value,
        initial: u32,
        item: impl FnOnce(&mut Builder, Value, Value, Value) -> Value,
    ) -> Value {
        let first = b.offset(memory, self.warps_offset);
        let [_, total] = b.repeat([0u32.into(), initial.into()], |b, [index, total]| {
            let warp = b.element(first, index, self.warp_bytes());
            let (total, next) = (item(b, index, warp, total), b.add(index, 1u32));
            ([next, total], b.ult(next, self.warps))
        });
        total
    }

    fn start(&self, b: &mut Builder, memory: Value) {
        self.fold_warps(b, memory, 0, |b, index, warp, packed| {
            Column::Starved.store(b, warp, 0u32.into(), 0u32);
            let first = b.shl(index, 5u32);
            fold_lanes(b, packed, |b, lane, packed| {
                let thread = b.or(first, lane);
                let exists = b.ult(thread, self.threads);
                let state = b.select(exists, 0u32, FINISHED);
                Column::State.store(b, warp, lane, state);
                Column::Mask.store(b, warp, lane, NEVER_HELD);
                Column::Value.store(b, warp, lane, 0u32);
                Column::Thread.store(b, warp, lane, packed);
                self.next_thread(b, packed)
            })
        });
    }

    /// Counts through a packed `threadIdx` without dividing.
    fn next_thread(&self, b: &mut Builder, packed: Value) -> Value {
        let mut next = b.add(packed, 1u32);
        let mut wraps = true.into();
        for axis in 0..2 {
            let (index, last) =
                (unpack(b, packed, axis), b.sub(self.block_size[axis as usize], 1u32));
            let is_last = b.eq(index, last);
            wraps = b.and(wraps, is_last);
            let filled = b.or(packed, (1u32 << (10 * (axis + 1))) - 1);
            let carried = b.add(filled, 1u32);
            next = b.select(wraps, carried, next);
        }
        next
    }

    /// Runs each warp as far as it goes, and opens the barrier once all wait there. Gives whether
    /// any thread is left.
    fn turn(&self, b: &mut Builder, memory: Value, block: Value) -> Value {
        let block_index = b.unflatten(block, self.grid_size).map(|it| b.resize(it, Type::I32));
        let lowest = self.fold_warps(b, memory, FINISHED, |b, _, warp, lowest| {
            let step = |b: &mut Builder, lane, ballot| {
                self.call_step(b, memory, block_index, warp, lane, ballot)
            };
            if self.schedules_warps {
                run_in_order(b, warp, &step)
            } else {
                run_each_lane(b, warp, &step)
            }
            fold_lanes(b, lowest, |b, lane, lowest| {
                let state = Column::State.load(b, warp, lane);
                b.math(MathOp::u_min, &[lowest, state])
            })
        });
        let (goes_on, all_wait) = (b.ne(lowest, FINISHED), b.ule(AT_BARRIER, lowest));
        let opens = b.and(goes_on, all_wait);
        b.when(opens, |b| self.open_barrier(b, memory));
        goes_on
    }

    fn open_barrier(&self, b: &mut Builder, memory: Value) {
        let count = self.fold_warps(b, memory, 0, |b, _, warp, count| {
            fold_lanes(b, count, |b, lane, count| {
                let (state, vote) =
                    (Column::State.load(b, warp, lane), Column::Value.load(b, warp, lane));
                let (is_finished, released) = (b.eq(state, FINISHED), b.and(state, !AT_BARRIER));
                let (state, vote) =
                    (b.select(is_finished, state, released), b.select(is_finished, 0u32, vote));
                Column::State.store(b, warp, lane, state);
                b.add(count, vote)
            })
        });
        if self.description.counts {
            self.fold_warps(b, memory, 0, |b, _, warp, nothing| {
                b.count_to(32u32.into(), |b, lane| Column::Value.store(b, warp, lane, count));
                nothing
            });
        }
    }

    fn call_step(
        &self,
        b: &mut Builder,
        memory: Value,
        block_index: [Value; 3],
        warp: Value,
        lane: Value,
        ballot: Value,
    ) {
        let mut arguments = self.arguments.clone();
        arguments.extend(self.description.ambient.iter().map(|&ambient| match ambient {
            Ambient::Global(id) => b.offset(
                memory,
                *self.shared.offsets.get(&id).unwrap_or(&self.shared.dynamic_offset),
            ),
            Ambient::Coordinate(Intrinsic::ThreadIndex, axis) => {
                let packed = Column::Thread.load(b, warp, lane);
                unpack(b, packed, axis)
            }
            Ambient::Coordinate(Intrinsic::BlockIndex, axis) => block_index[axis as usize],
            Ambient::Coordinate(Intrinsic::BlockSize, axis) => self.block_size[axis as usize],
            Ambient::Coordinate(_, axis) => b.resize(self.grid_size[axis as usize], Type::I32),
            Ambient::Hidden { .. } => ambient.read(b),
        }));
        let frames = b.offset(warp, FRAMES_OFFSET);
        arguments.extend([
            warp,
            lane,
            b.element(frames, lane, self.description.frame.size),
            ballot,
        ]);
        b.emit(Op::Call(self.step), &arguments, None);
    }
}

fn unpack(b: &mut Builder, packed: Value, axis: u32) -> Value {
    let shifted = b.lshr(packed, 10 * axis);
    b.and(shifted, 1023u32)
}
