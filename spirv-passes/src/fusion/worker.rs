//! Emits the fused kernel: a worker that runs the table's blocks in order.
//!
//! In a grid, a worker takes the next block from a counter, and starts it once all blocks of the
//! earlier launches have finished. It thus waits only for workers that are already running, so the
//! grid need not fit the device, whatever else runs there.

use super::member::{Member, Source};
use super::table::{FINISHED, TAKEN, field};
use crate::ir::{
    AtomicOp, BlockId, Builder, Function, FunctionId, Global, Intrinsic, Module, Op, Ordering,
    Scope, Terminator, Type, Value,
};

/// How the launches of a chain are kept in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// One block runs them all, and each of them has one block.
    OneBlock,
    /// Any number of blocks share the work.
    Grid,
}

/// A load that acquires also empties the cache of the blocks that work nearby, so a long wait goes
/// on with plain loads.
const EAGER_POLLS: u32 = 8;
const PAUSE_NANOSECONDS: u32 = 100;

pub(super) fn declare() -> Function {
    let mut kernel = Function::new("fused_launches", None);
    kernel.is_kernel = true;
    kernel.add_parameter(Type::Ptr).no_alias = true;
    kernel.add_parameter(Type::Ptr);
    kernel.add_parameter(Type::I32);
    kernel
}

struct Worker<'a> {
    bodies: &'a [(&'a Member, FunctionId)],
    shared: Value,
    thread: Value,
    /// Of all the launches.
    blocks: Value,
}

pub(super) fn define(module: &mut Module, bodies: &[(&Member, FunctionId)], extent: Extent) {
    let shared = Value::Global(module.add_global(Global::DynamicShared));
    let ticket = Value::Global(module.add_global(Global::Shared(Type::I32.layout())));
    let kernel = module.kernel_mut();
    let [records, counters, blocks] = [0, 1, 2].map(|index| kernel.parameters[index].id.into());
    let b = &mut Builder::new(kernel, BlockId::ENTRY);
    let thread = b.query(Intrinsic::ThreadIndex, &[0u32.into()]);
    let worker = Worker { bodies, shared, thread, blocks };
    match extent {
        Extent::OneBlock => worker.run_alone(b, records),
        Extent::Grid => worker.run_in_grid(b, records, counters, ticket),
    }
    b.terminate(Terminator::Return(None));
}

fn read(b: &mut Builder, record: Value, offset: u64, ty: Type) -> Value {
    let address = b.offset(record, offset);
    b.load(ty, address)
}

fn next_record(b: &mut Builder, record: Value) -> Value {
    let bytes = read(b, record, field::RECORD_BYTES, Type::I32);
    b.offset(record, bytes)
}

/// The record that holds `block`, which is `record` or a later one.
fn find_record(b: &mut Builder, record: Value, block: Value) -> Value {
    let [found] = b.repeat([record], |b, [record]| {
        let (end, next) = (read(b, record, field::END_BLOCK, Type::I32), next_record(b, record));
        let is_later = b.ule(end, block);
        ([b.select(is_later, next, record)], is_later)
    });
    found
}

/// Afterwards the thread sees all that those blocks wrote.
fn wait_until(b: &mut Builder, finished: Value, blocks: Value) {
    let must_wait = |b: &mut Builder, ordering| {
        let load = Op::Atomic { op: AtomicOp::Load, ordering, scope: Scope::Device };
        let count = b.value(load, &[finished], Type::I32);
        b.ult(count, blocks)
    };
    b.repeat([0u32.into()], |b, [polls]| {
        let is_long = b.ule(EAGER_POLLS, polls);
        b.when(is_long, |b| {
            b.repeat([], |b, []| {
                b.intrinsic(Intrinsic::Sleep, &[PAUSE_NANOSECONDS.into()]);
                ([], must_wait(b, Ordering::Relaxed))
            });
        });
        ([b.add(polls, 1u32)], must_wait(b, Ordering::Acquire))
    });
}

impl Worker<'_> {
    fn run_alone(&self, b: &mut Builder, records: Value) {
        b.repeat([records, 0u32.into()], |b, [record, done]| {
            let next = next_record(b, record);
            self.run_block(b, record, 0u32.into(), |_| {});
            let done = b.add(done, 1u32);
            ([next, done], b.ult(done, self.blocks))
        });
    }

    fn run_in_grid(&self, b: &mut Builder, records: Value, counters: Value, ticket: Value) {
        let (taken, finished) = (b.offset(counters, TAKEN), b.offset(counters, FINISHED));
        let leads = b.eq(self.thread, 0u32);
        let take = |b: &mut Builder| {
            b.when(leads, |b| {
                let block = b.atomic(AtomicOp::Add, Scope::Device, &[taken, 1u32.into()]);
                b.store(ticket, block);
            });
            b.intrinsic(Intrinsic::Barrier, &[]);
            let block = b.load(Type::I32, ticket);
            (block, b.ult(block, self.blocks))
        };
        let (block, has_work) = take(b);
        b.when(has_work, |b| {
            b.repeat([records, block], |b, [record, block]| {
                let record = find_record(b, record, block);
                let first = read(b, record, field::FIRST_BLOCK, Type::I32);
                let index = b.sub(block, first);
                self.run_block(b, record, index, |b| {
                    b.when(leads, |b| wait_until(b, finished, first));
                    b.intrinsic(Intrinsic::Barrier, &[]);
                });
                b.when(leads, |b| {
                    let (op, ordering) = (AtomicOp::Add, Ordering::Release);
                    let count = Op::Atomic { op, ordering, scope: Scope::Device };
                    b.value(count, &[finished, 1u32.into()], Type::I32);
                });
                let (block, has_work) = take(b);
                ([record, block], has_work)
            });
        });

        // Each worker takes one number past the end. After the last, none touches the counters.
        let (number, workers) =
            (b.load(Type::I32, ticket), b.query(Intrinsic::GridSize, &[0u32.into()]));
        let (count, total) = (b.add(number, 1u32), b.add(self.blocks, workers));
        let is_last = b.eq(count, total);
        let resets = b.and(is_last, leads);
        b.when(resets, |b| {
            wait_until(b, finished, self.blocks);
            b.store(taken, 0u32);
            b.store(finished, 0u32);
        });
    }

    /// Runs block `index` of a launch, and ends with a barrier. The record is read before `wait`.
    fn run_block(&self, b: &mut Builder, record: Value, index: Value, wait: impl Fn(&mut Builder)) {
        let selector = read(b, record, field::MEMBER, Type::I32);
        let [grid, block] = [field::GRID_SIZE, field::BLOCK_SIZE]
            .map(|start| [0, 4, 8].map(|axis| read(b, record, start + axis, Type::I32)));
        let (block_index, thread_index) =
            (unflatten(b, index, grid), unflatten(b, self.thread, block));
        let plane = b.mul(block[0], block[1]);
        let threads = b.mul(plane, block[2]);
        let takes_part = b.ult(self.thread, threads);

        let (start, end, mut cases) = (b.block, b.function.add_block(), Vec::new());
        for (&(member, body), number) in self.bodies.iter().zip(0..) {
            b.block = b.function.add_block();
            cases.push((number, b.block));
            let arguments = member.sources.iter().map(|source| match *source {
                Source::Scalar { offset, ty } => read(b, record, field::ARGUMENTS + offset, ty),
                Source::Struct { offset } => b.offset(record, field::ARGUMENTS + offset),
                Source::Shared { offset } => b.offset(self.shared, offset),
                Source::Variables => read(b, record, field::VARIABLES, Type::Ptr),
                Source::Messages => b.query(Intrinsic::Messages, &[]),
                Source::Coordinate(intrinsic, axis) => {
                    (match intrinsic {
                        Intrinsic::ThreadIndex => thread_index,
                        Intrinsic::BlockIndex => block_index,
                        Intrinsic::BlockSize => block,
                        _ => grid,
                    })[axis as usize]
                }
            });
            let arguments: Vec<_> = arguments.collect();
            wait(b);
            let runs = if member.needs_whole_block { true.into() } else { takes_part };
            b.when(runs, |b| _ = b.emit(Op::Call(body), &arguments, None));
            b.terminate(Terminator::Jump(end));
        }
        let default = cases.pop().expect("there is a member").1;
        b.function[start].terminator = Terminator::Switch { selector, cases, default };
        b.block = end;
        b.intrinsic(Intrinsic::Barrier, &[]);
    }
}

/// Most launches have one dimension, and need no division.
fn unflatten(b: &mut Builder, index: Value, size: [Value; 3]) -> [Value; 3] {
    let in_first_row = b.ult(index, size[0]);
    let row = b.choose(in_first_row, |_| 0u32.into(), |b| b.udiv(index, size[0]));
    let in_first_plane = b.ult(row, size[1]);
    let plane = b.choose(in_first_plane, |_| 0u32.into(), |b| b.udiv(row, size[1]));
    let (rows, planes) = (b.mul(row, size[0]), b.mul(plane, size[1]));
    [b.sub(index, rows), b.sub(row, planes), plane]
}
