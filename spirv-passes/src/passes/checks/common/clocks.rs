//! The parts of a stamp, and the clocks that a thread's warp and block share.

use super::routines::{read, update};
use crate::Hidden;
use crate::check::{
    Access, BLOCK_CLOCKS, CLOCK_SLOT_WORDS, CLOCK_SLOTS, LaunchWord, StampLayout, WARP_CLOCKS,
};
use crate::ir::{AtomicOp, Builder, Formula, Operand, Type, Value, Warp};

#[derive(Clone, Copy)]
pub(crate) enum BlockClock {
    /// Its latest fence for other blocks.
    Fenced,
    /// [`Stamps::earliness`] of the first time that it may have heard from another thread.
    Acquired,
    /// Its latest atomic write.
    Signalled,
    /// The latest arrival at a barrier.
    Barrier,
    /// Two clocks, which take turns to hold its latest arrival at the grid's barrier.
    Grid,
}

/// Each holds a [`Stamps::warp_time`].
#[derive(Clone, Copy)]
pub(crate) enum WarpClock {
    /// The latest step of any lane.
    Step,
    Fenced,
    Acquired,
}

pub(crate) fn launch_word(b: &mut Builder, word: LaunchWord) -> Value {
    launch_word_at(b, (word as u64).into())
}

pub(crate) fn launch_word_at(b: &mut Builder, index: Value) -> Value {
    let words = b.hidden(Hidden::Launch);
    let place = b.element(words, index, 8u64);
    b.load(Type::I64, place)
}

/// Makes a clock show at least this.
pub(crate) fn raise(b: &mut Builder, clock: Formula, time: impl Into<Formula>) {
    let (clock, time) = (b.compute(clock), b.compute(time));
    let shown = read(b, clock);
    b.when(shown.below(time), |b| _ = update(b, AtomicOp::UMax, clock, time));
}

/// Takes the running launch's stamps apart.
#[derive(Clone, Copy)]
pub(crate) struct Stamps {
    pub layout: StampLayout,
    warp: Warp,
    pub block_shift: Value,
    /// The bits below the block's.
    pub in_block: Value,
    pub clocks: Value,
}

impl Stamps {
    pub fn new(b: &mut Builder, layout: StampLayout, warp: Warp) -> Self {
        let block_shift = launch_word(b, LaunchWord::BlockShift);
        let in_block = b.compute((Value::from(1u64) << block_shift) - 1u64);
        Self { layout, warp, block_shift, in_block, clocks: launch_word(b, LaunchWord::Clocks) }
    }

    fn warp_unit(self) -> u64 {
        self.layout.thread_unit() * u64::from(self.warp.lanes())
    }

    pub fn block_start(self, stamp: Value) -> Formula {
        stamp & !self.in_block
    }

    pub fn epoch_start(self, stamp: Value) -> Formula {
        stamp & !(self.layout.epoch_unit() - 1)
    }

    pub fn thread(self, stamp: Value) -> Formula {
        (stamp & (self.layout.epoch_unit() - 1)) >> u64::from(self.layout.thread_unit().ilog2())
    }

    pub fn site(self, stamp: Value) -> Formula {
        (stamp & (self.layout.step_unit() - 1)) >> u64::from(Access::SITE_SHIFT)
    }

    pub fn step_bits(self) -> u64 {
        self.layout.thread_unit() - self.layout.step_unit()
    }

    /// The epoch and the step, in a form that orders the stamps of one warp.
    pub fn warp_time(self, stamp: Value) -> Formula {
        stamp & (!(self.warp_unit() - 1) | self.step_bits())
    }

    /// The higher, the earlier the epoch.
    pub fn earliness(self, stamp: Value) -> Formula {
        self.epoch_start(stamp) ^ self.in_block
    }

    pub fn same_block(self, first: Value, second: Value) -> Formula {
        self.in_block.at_least(first ^ second)
    }

    /// This and the next two imply the one before.
    pub fn same_epoch(self, first: Value, second: Value) -> Formula {
        (first ^ second).below(self.layout.epoch_unit())
    }

    pub fn same_warp(self, first: Value, second: Value) -> Formula {
        (first ^ second).below(self.warp_unit())
    }

    pub fn same_thread(self, first: Value, second: Value) -> Formula {
        (first ^ second).below(self.layout.thread_unit())
    }

    pub fn is_in_odd_warp(self, stamp: Value) -> Formula {
        stamp.has(self.warp_unit())
    }

    pub fn has_last_epoch(self, stamp: Value) -> Formula {
        ((stamp | (self.layout.epoch_unit() - 1)) & self.in_block).equals(self.in_block)
    }

    pub fn has_last_step(self, stamp: Value) -> Formula {
        (stamp & self.step_bits()).equals(self.step_bits())
    }

    fn clock(self, stamp: Value, word: impl Into<Formula>) -> Formula {
        let slot = (stamp >> self.block_shift) & (CLOCK_SLOTS - 1);
        self.clocks + (slot * CLOCK_SLOT_WORDS + word) * 8u64
    }

    pub fn block_clock(self, stamp: Value, clock: BlockClock) -> Formula {
        self.clock(stamp, clock as u64)
    }

    pub fn warp_clock(self, stamp: Value, clock: WarpClock) -> Formula {
        let warp = self.thread(stamp) >> u64::from(self.warp.lanes().ilog2());
        self.clock(stamp, warp * WARP_CLOCKS + (BLOCK_CLOCKS + clock as u64))
    }

    /// Of a thread in the stamp's block.
    pub fn thread_clock(self, stamp: Value, thread: impl Into<Formula>) -> Formula {
        self.clock(stamp, thread.into() + (BLOCK_CLOCKS + 32 * WARP_CLOCKS))
    }

    /// Which of the block's two [`BlockClock::Grid`] it has set last, as an offset, and that time.
    /// Before the first arrival it is the second, and the time is 0.
    pub fn latest_arrival(self, b: &mut Builder, stamp: Value) -> (Value, Value) {
        let [first, second] = [0u64, 8].map(|offset| {
            let time = read(b, self.block_clock(stamp, BlockClock::Grid) + offset);
            b.compute(time.at_least(self.block_start(stamp)).pick(time, 0u64))
        });
        (b.compute(second.below(first).pick(0u64, 8u64)), b.compute(first.most(second)))
    }
}
