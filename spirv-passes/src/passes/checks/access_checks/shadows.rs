//! The routines that compare an access with the shadows of its memory, and note it there.

use super::conflicts::{self, Judge};
use crate::Target;
use crate::check::{
    Access, CELL_BYTES, Checks, Finding, INTERLEAVED_CELLS, LaunchWord, Memory, Range,
    SHARED_CELL_BYTES,
};
use crate::ir::{AtomicOp, Builder, Formula, Module, Operand, Type, Value, Watch};
use crate::passes::checks::common::clocks::{Stamps, launch_word};
use crate::passes::checks::common::reports::{Reporter, code, reporter};
use crate::passes::checks::common::routines::{DONE, Routine, read, read_as, update, write};
use crate::passes::checks::common::table::{Record, address_of};
use crate::passes::checks::thread_clocks::Timing;

const KINDS: [Watch; 4] = [Watch::Read, Watch::Write, Watch::Signal, Watch::Update];

/// The offsets of a cell's parts. The writer's comes first.
const FIRST_READER: u64 = 8 * INTERLEAVED_CELLS;
const SECOND_READER: u64 = 2 * FIRST_READER;
const WRITTEN_BYTES: u64 = 3 * FIRST_READER;

/// Each routine takes the stamp, the address or shared offset, and the bytes. One for global memory
/// then takes the address of the record that the access most likely lies in.
pub(super) struct Shadows {
    global: [Routine<4>; 4],
    shared: [Routine<3>; 4],
}

/// Writes one of the routines.
#[derive(Clone, Copy)]
struct Visit {
    kind: Watch,
    checks: Checks,
    stamps: Stamps,
    report: Reporter,
    judge: Judge,
    /// `None` in shared memory. In global memory, all stamps below it are ordered before this launch.
    horizon: Option<Value>,
    /// No other thread of the block runs meanwhile.
    is_alone: bool,
}

impl Shadows {
    pub fn add(module: &mut Module, timing: &Timing, checks: Checks, target: &Target) -> Self {
        let (report, warp) = (reporter(module, timing.layout, target), module.warp);
        let [global_judge, shared_judge] =
            [false, true].map(|it| conflicts::judge(module, timing, report, it));
        let visit = |b: &mut Builder, kind, judge| {
            let stamps = Stamps::new(b, timing.layout, warp);
            Visit { kind, checks, stamps, report, judge, horizon: None, is_alone: false }
        };
        let global = KINDS.map(|kind| {
            Routine::procedure(module, &format!("global {kind:?}"), |b, access| {
                let [start, lookback] =
                    [LaunchWord::Start, LaunchWord::Lookback].map(|it| launch_word(b, it));
                let horizon = Some(b.sub(start, lookback));
                Visit { horizon, ..visit(b, kind, global_judge) }.global(b, access);
            })
        });
        let shared = KINDS.map(|kind| {
            Routine::procedure(module, &format!("shared {kind:?}"), |b, access| {
                let is_alone = target.features.one_address_range;
                Visit { is_alone, ..visit(b, kind, shared_judge) }.shared(b, access);
            })
        });
        Self { global, shared }
    }

    /// `operands` are a [`Watch`]'s, in this and the next.
    pub fn in_global(&self, b: &mut Builder, kind: Watch, operands: &[Value], record: Value) {
        let address = address_of(b, operands[0]);
        self.global[kind as usize]
            .call(b, [operands[2], address, operands[1], record].map(Formula::from));
    }

    pub fn in_shared(&self, b: &mut Builder, kind: Watch, operands: &[Value], offset: Formula) {
        self.shared[kind as usize].call(b, [operands[2].into(), offset, operands[1].into()]);
    }
}

fn cell_offset(word: Value, cell_bytes: u64) -> Formula {
    (word & !(INTERLEAVED_CELLS - 1)) * cell_bytes + (word & (INTERLEAVED_CELLS - 1)) * 8u64
}

/// Gives `body` each word's number and the bits of its bytes that are touched, and joins its results.
fn each_word(
    b: &mut Builder,
    [address, bytes]: [Value; 2],
    body: impl FnOnce(&mut Builder, Value, Value) -> Value,
) -> Value {
    let (end, one) = (b.add(address, bytes), Value::from(1u64));
    let [_, all] = b.repeat([address, 0u64.into()], |b, [first, all]| {
        let (word, next) = (b.compute(first >> 2u64), b.compute((first | 3u64) + 1u64));
        let touched = b.compute(((one << (next.least(end) - first)) - 1u64) << (first & 3u64));
        let result = body(b, word, touched);
        ([next, b.or(all, result)], b.ult(next, end))
    });
    all
}

impl Visit {
    fn reads(self) -> bool {
        matches!(self.kind, Watch::Read | Watch::Update)
    }

    fn report_unwritten(self, b: &mut Builder, stamp: Value, address: Value, memory: Memory) {
        let memory = (memory as u64).into();
        self.report.call(
            b,
            [code(Finding::Unwritten), stamp.into(), address.into(), memory, stamp.into()],
        );
    }

    fn global(self, b: &mut Builder, [stamp, address, bytes, likely]: [Value; 4]) {
        let holds = |b: &mut Builder, record: &Record| {
            let [start, size] = [Range::Start, Range::Bytes].map(|it| record.field(b, it));
            b.compute((address - start).below(size))
        };
        let fields = |b: &mut Builder, record: &Record| {
            Vec::from([Range::Start, Range::Cells, Range::Written].map(|it| record.field(b, it)))
        };
        b.leave_when(bytes.equals(0u64), DONE);
        let likely = Record { address: likely, is_fresh: false };
        let is_there = holds(b, &likely);
        let look_up = |b: &mut Builder| {
            // An access that leaves its pointer's allocation is about to be reported and skipped.
            if self.checks.memory {
                let [size, is_piece] = [Range::Bytes, Range::IsPiece].map(|it| likely.field(b, it));
                b.leave_when(size.differs(0u64) & is_piece.equals(0u64), DONE);
            }
            let record = Record::find(b, address, true);
            let is_there = holds(b, &record);
            b.leave_when(!is_there, DONE);
            fields(b, &record)
        };
        let fields = b.choose_all(is_there, |b| fields(b, &likely), look_up);
        let (start, cells, written) = (fields[0], fields[1], fields[2]);
        if self.checks.init {
            b.when(written.differs(0u64), |b| {
                let shadow = b.compute(written + (address - start));
                self.follow_writes(b, [stamp, address, bytes], shadow);
            });
        }
        if self.checks.races {
            b.leave_when(cells.equals(0u64), DONE);
            each_word(b, [address, bytes], |b, word, touched| {
                let word = b.compute(word - (start >> 2u64));
                let cell = b.compute(cells + cell_offset(word, CELL_BYTES));
                let stamp = b.or(stamp, touched);
                self.visit_cell(b, cell, stamp, address);
                0u64.into()
            });
        }
    }

    /// A read counts only if none of its bytes has been written, since a struct's padding never is.
    fn follow_writes(self, b: &mut Builder, [stamp, address, bytes]: [Value; 3], shadow: Value) {
        if self.reads() {
            let [_, seen] = b.repeat([0u64.into(), Value::zero(Type::I8)], |b, [index, _]| {
                let (seen, next) = (read_as(b, Type::I8, shadow + index, true), b.add(index, 1u64));
                ([next, seen], b.compute(next.below(bytes) & seen.equals(Value::zero(Type::I8))))
            });
            b.when(seen.equals(Value::zero(Type::I8)), |b| {
                self.report_unwritten(b, stamp, address, Memory::Unknown);
            });
        }
        if self.kind != Watch::Read {
            let is_ragged = b.compute((shadow | bytes).has(3u64));
            for (applies, ty) in [(Formula::from(is_ragged), Type::I8), (!is_ragged, Type::I32)] {
                b.when(applies, |b| {
                    let shift = u64::from(ty.bytes().ilog2());
                    let count = b.lshr(bytes, shift);
                    b.count_to(count, |b, index| {
                        write(b, shadow + (index << shift), Value::constant(ty, u64::MAX));
                    });
                });
            }
        }
    }

    fn shared(self, b: &mut Builder, [stamp, offset, bytes]: [Value; 3]) {
        use LaunchWord::{LastSharedSlot, SharedCells, SharedSlotBytes};
        b.leave_when(bytes.equals(0u64), DONE);
        let [pool, slot_bytes, last] =
            [SharedCells, SharedSlotBytes, LastSharedSlot].map(|it| launch_word(b, it));
        let cells = b.compute(pool + ((stamp >> self.stamps.block_shift) & last) * slot_bytes);
        let written = each_word(b, [offset, bytes], |b, word, touched| {
            let cell = b.compute(cells + cell_offset(word, SHARED_CELL_BYTES));
            if self.checks.races {
                let stamp = b.or(stamp, touched);
                let is_sheltered = stamp.has(Access::SHELTERED) & (self.kind == Watch::Read);
                b.when(!is_sheltered, |b| self.visit_cell(b, cell, stamp, offset));
            }
            if self.checks.init {
                self.follow_shared_writes(b, cell, stamp, touched)
            } else {
                touched
            }
        });
        if self.checks.init && self.reads() {
            b.when(written.equals(0u64), |b| {
                self.report_unwritten(b, stamp, offset, Memory::Shared)
            });
        }
    }

    /// Gives those of the touched bytes that had been written. Where a later block has taken the slot,
    /// that is all.
    fn follow_shared_writes(
        self,
        b: &mut Builder,
        cell: Value,
        stamp: Value,
        touched: Value,
    ) -> Value {
        let (place, start) =
            (b.add(cell, WRITTEN_BYTES), b.compute(self.stamps.block_start(stamp)));
        let shown = read(b, place);
        let all = (shown - start).least(Access::BYTES);
        let written = b.compute(shown.below(start).pick(0u64, all) & touched);
        if self.kind != Watch::Read {
            b.when(written.differs(touched), |b| {
                let is_whole = b.eq(touched, Access::BYTES);
                update(b, AtomicOp::UMax, place, is_whole.pick(start | touched, start));
                b.when(!is_whole, |b| _ = update(b, AtomicOp::Or, place, touched));
            });
        }
        written
    }

    /// Whether an earlier access is plainly ordered before this one, or is none of its concern.
    fn is_settled(self, earlier: Value, own: Value) -> Formula {
        let stamps = self.stamps;
        let is_concurrent = stamps.same_epoch(earlier, own);
        let is_past = match self.horizon {
            Some(horizon) => {
                earlier.below(horizon) | stamps.same_block(earlier, own) & !is_concurrent
            }
            None => !is_concurrent,
        };
        is_past | stamps.same_thread(earlier, own)
    }

    /// Gives what the judge does, or 0 where the two cannot conflict.
    fn compare(self, b: &mut Builder, earlier: Value, own: Value, address: Value) -> Value {
        let mut conflicts = (earlier & own).has(Access::BYTES) & !self.is_settled(earlier, own);
        if self.kind == Watch::Read {
            conflicts = conflicts & earlier.has(Access::VALUE);
        }
        let are_atomic = ((earlier | own) & Access::MANNER).equals(Access::ATOMIC);
        let conflicts =
            b.compute(conflicts & !((earlier & own).has(Access::VOLATILE) & are_atomic));
        let judge =
            |b: &mut Builder| self.judge.call(b, [earlier, own, address].map(Formula::from));
        b.choose(conflicts, judge, |_| 0u64.into())
    }

    /// Each access notes itself before it looks for the other kind, so that of two at once, one sees
    /// the other.
    fn visit_cell(self, b: &mut Builder, cell: Value, mut own: Value, address: Value) {
        // A block's threads share a cache, which keeps the shadows of its shared memory near.
        let part =
            |b: &mut Builder, it: u64| read_as(b, Type::I64, cell + it, self.horizon.is_some());
        let readers = |b: &mut Builder| [FIRST_READER, SECOND_READER].map(|it| part(b, it));
        let others = if self.kind == Watch::Write {
            let writer = match self.is_alone {
                true => {
                    let writer = read(b, cell);
                    write(b, cell, own);
                    writer
                }
                false => update(b, AtomicOp::Exchange, cell, own),
            };
            // On a GPU these are then under way beside the exchange.
            let readers = readers(b);
            let agrees = self.compare(b, writer, own, address).differs(0u64);
            let agrees = b.compute(agrees);
            own = b.compute(agrees.pick((own & !Access::MANNER) | Access::AGREED, own));
            b.when(agrees, |b| write(b, cell, own));
            readers.to_vec()
        } else {
            let ([first, second], writer) = (readers(b), part(b, 0));
            let join = |b: &mut Builder| {
                let has_joined = self.join_readers(b, cell, [first, second], own);
                b.choose(has_joined, |b| part(b, 0), |_| writer)
            };
            // Where nothing has written, an atomic stays in that place, so that no read displaces it.
            let writer = match self.horizon.filter(|_| self.kind != Watch::Read) {
                Some(horizon) => {
                    let is_free = b.ult(writer, horizon);
                    let take = |b: &mut Builder| {
                        // Others may have found it free at the same time.
                        let displaced = update(b, AtomicOp::Exchange, cell, own);
                        let place =
                            self.stamps.same_warp(displaced, own).pick(FIRST_READER, SECOND_READER);
                        b.when(displaced.at_least(horizon), |b| write(b, cell + place, displaced));
                        displaced
                    };
                    b.choose(is_free, take, join)
                }
                None => join(b),
            };
            vec![writer, first, second]
        };
        others.into_iter().for_each(|earlier| _ = self.compare(b, earlier, own, address));
    }

    /// Keeps the two readers that are furthest apart. A later write is then ordered after both only if
    /// it is after those between them too. Gives whether it has kept this one.
    fn join_readers(
        self,
        b: &mut Builder,
        cell: Value,
        [first, second]: [Value; 2],
        own: Value,
    ) -> Value {
        // A thread's own atomic says more than its read.
        let covers = |earlier: Value| {
            let lacking = own & !earlier;
            self.stamps.same_thread(earlier, own)
                & !lacking.has(Access::BYTES | Access::VALUE)
                & (earlier ^ own).below(self.stamps.layout.step_unit())
        };
        let is_new = b.compute(!covers(first) & !covers(second));
        let join = |b: &mut Builder| {
            let [frees_first, frees_second] = [first, second].map(|it| self.is_settled(it, own));
            let is_further = (first ^ second).below((first ^ own) >> 1u64);
            let (takes_first, takes_second) = match self.horizon {
                Some(_) => {
                    let is_older = second.below(launch_word(b, LaunchWord::Start));
                    (frees_first, frees_second | is_further | is_older)
                }
                // Warps that read at once would all take the first place.
                None => {
                    let yields = frees_second.clone() & self.stamps.is_in_odd_warp(own);
                    (frees_first & !yields, frees_second | is_further)
                }
            };
            let takes_first = b.compute(takes_first);
            let takes_one = b.compute(takes_first | takes_second);
            b.when(takes_one, |b| {
                write(b, cell + takes_first.pick(FIRST_READER, SECOND_READER), own)
            });
            takes_one
        };
        b.choose(is_new, join, |_| false.into())
    }
}
