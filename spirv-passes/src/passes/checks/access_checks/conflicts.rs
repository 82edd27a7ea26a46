//! Decides whether anything orders two accesses that conflict, and reports them if not.

use crate::check::{Access, Finding, LaunchWord, Memory, UNORDERED_RANGES};
use crate::ir::{Builder, Formula, Module, Operand, Terminator, Value};
use crate::passes::checks::common::clocks::{
    BlockClock, Stamps, WarpClock, launch_word, launch_word_at,
};
use crate::passes::checks::common::reports::{Reporter, code};
use crate::passes::checks::common::routines::{Routine, read};
use crate::passes::checks::thread_clocks::Timing;

/// Takes the earlier stamp, the thread's own and the address. It gives 1 if the two are unordered
/// writes of one value, which is harmless.
pub(super) type Judge = Routine<3>;

/// The stamps are of different threads, and no barrier of their block lies between them.
#[derive(Clone, Copy)]
struct Pair {
    stamps: Stamps,
    earlier: Value,
    own: Value,
}

pub(super) fn judge(
    module: &mut Module,
    timing: &Timing,
    report: Reporter,
    is_shared: bool,
) -> Judge {
    let warp = module.warp;
    Routine::function(module, "judge", |b, [earlier, own, address]| {
        let pair = Pair { stamps: Stamps::new(b, timing.layout, warp), earlier, own };
        let [start, count] = [LaunchWord::Start, LaunchWord::Stamps].map(|it| launch_word(b, it));
        let (is_own_launch, has_acquired) =
            (b.compute((earlier - start).below(count)), pair.has_acquired(b));
        let in_launch =
            |b: &mut Builder| pair.is_ordered_in_launch(b, has_acquired, timing.signals);
        let is_ordered = b.choose(is_own_launch, in_launch, |b| {
            let is_unordered = is_unordered_launch(b, earlier, start);
            b.compute(!is_unordered | has_acquired & timing.signals)
        });
        b.leave_when(is_ordered, Terminator::Return(Some(0u64.into())));

        let both_write = b.compute(earlier.has(Access::VALUE) & own.has(Access::VALUE));
        let in_step = pair.is_in_step(b, is_shared);
        let is_lost = own.has(Access::UPDATE) & !in_step;
        let is_known = (own & Access::VALUE).differs(Access::VALUE) & !is_lost;
        let agree =
            b.compute(both_write & is_known & !(earlier ^ own).has(Access::VALUE | Access::BYTES));
        let is_agreed = |it: Value| (it & Access::MANNER).equals(Access::AGREED);
        let is_copy = |it: Value| (it & (Access::VALUE | Access::MANNER)).equals(Access::VALUE);
        // A copy may set a flag that a kernel polls.
        let is_polled = (is_copy(earlier) | is_copy(own))
            & ((earlier | own) & Access::MANNER).equals(Access::ATOMIC);
        let is_harmless = agree | !both_write & (is_agreed(earlier) | is_agreed(own) | is_polled);
        let verdict = b.compute(agree.pick(1u64, 0u64));
        b.leave_when(is_harmless, Terminator::Return(Some(verdict)));

        let in_lock_step = !pair.is_one_store() & in_step;
        let finding = in_lock_step.pick(code(Finding::LockStep), code(Finding::Race));
        let memory = if is_shared { Memory::Shared } else { Memory::Unknown };
        report
            .call(b, [finding, own.into(), address.into(), (memory as u64).into(), earlier.into()]);
        verdict
    })
}

/// For a stamp of another launch than the one that starts at `start`.
fn is_unordered_launch(b: &mut Builder, stamp: Value, start: Value) -> Value {
    let counts_later = launch_word(b, LaunchWord::CountsLater).differs(0u64);
    let is_later = b.compute(stamp.at_least(start) & counts_later);
    let first = LaunchWord::Unordered as u64;
    let [_, is_found] = b.repeat([first.into(), is_later], |b, [index, is_found]| {
        let (second, next) = (b.add(index, 1u64), b.add(index, 2u64));
        let [start, end] = [index, second].map(|it| launch_word_at(b, it));
        let is_found = b.compute(is_found | stamp.at_least(start) & stamp.below(end));
        (
            [next, is_found],
            b.compute(end.differs(0u64) & next.below(first + 2 * UNORDERED_RANGES as u64)),
        )
    });
    is_found
}

impl Pair {
    /// Its warp has, or its block had before the last barrier.
    fn has_acquired(self, b: &mut Builder) -> Value {
        let Self { stamps, own, .. } = self;
        let in_warp = read(b, stamps.warp_clock(own, WarpClock::Acquired));
        let in_block = read(b, stamps.block_clock(own, BlockClock::Acquired));
        b.compute(in_warp.at_least(stamps.block_start(own)) | stamps.earliness(own).below(in_block))
    }

    fn is_fenced_in_warp(self, b: &mut Builder) -> Formula {
        let fenced = read(b, self.stamps.warp_clock(self.earlier, WarpClock::Fenced));
        self.stamps.warp_time(self.earlier).below(fenced)
    }

    fn is_released(self, b: &mut Builder) -> Formula {
        let Self { stamps, earlier, own } = self;
        let in_block = read(b, stamps.block_clock(earlier, BlockClock::Fenced));
        let leaves_block = in_block.at_least(stamps.epoch_start(earlier));
        let is_after_barrier = leaves_block.clone() & !stamps.same_epoch(in_block, earlier);
        self.is_fenced_in_warp(b) & (stamps.same_block(earlier, own) | leaves_block)
            | is_after_barrier
            | stamps.has_last_step(earlier)
            | stamps.has_last_epoch(earlier)
    }

    fn is_finished_read(self, b: &mut Builder) -> Formula {
        let signalled = read(b, self.stamps.block_clock(self.earlier, BlockClock::Signalled));
        !self.earlier.has(Access::VALUE) & self.earlier.below(signalled)
    }

    fn is_before_grid_barrier(self, b: &mut Builder) -> Formula {
        let Self { stamps, earlier, own } = self;
        let (which, time) = stamps.latest_arrival(b, own);
        let arrival = read(b, stamps.block_clock(earlier, BlockClock::Grid) + which);
        let is_unknown = !stamps.same_block(time, own)
            | stamps.has_last_epoch(own)
            | stamps.has_last_epoch(earlier);
        time.differs(0u64) & (earlier.below(arrival) | is_unknown)
    }

    fn is_ordered_in_launch(self, b: &mut Builder, has_acquired: Value, signals: bool) -> Value {
        let Self { stamps, earlier, own } = self;
        let by_warp =
            stamps.warp_time(earlier).below(stamps.warp_time(own)) | stamps.has_last_step(earlier);
        // A thread that has seen an atomic's result may rely on that atomic.
        let is_atomic = (earlier & Access::MANNER).equals(Access::ATOMIC);
        let is_ordered = stamps.same_block(earlier, own) & stamps.has_last_epoch(own)
            | stamps.same_warp(earlier, own) & by_warp
            | has_acquired & (is_atomic | self.is_finished_read(b) | self.is_released(b) & signals)
            | self.is_before_grid_barrier(b);
        b.compute(is_ordered)
    }

    /// They are lanes of one warp, and lock step covers their accesses.
    fn is_in_step(self, b: &mut Builder, is_shared: bool) -> Value {
        let Self { stamps, earlier, own } = self;
        let is_covered =
            (earlier | own).has(Access::MANNER) | self.is_fenced_in_warp(b) | is_shared;
        b.compute(stamps.same_warp(earlier, own) & is_covered)
    }

    /// Lock step cannot order its lanes.
    fn is_one_store(self) -> Formula {
        let Self { stamps, earlier, own } = self;
        own.has(Access::LONE) & stamps.site(earlier).equals(stamps.site(own))
    }
}
