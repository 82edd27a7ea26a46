//! Emits the code that picks which lanes of a warp run next.

use super::{AT_BARRIER, Column, FINISHED, KIND_BITS, Kind};
use crate::ir::{Builder, MathOp, Terminator, Type, Value};

/// How many rounds of waiting loops a warp gets before the other warps have their turn.
const SPINS_PER_TURN: u32 = 4;
/// After this many turns with a lane parked, the lanes ahead may hold what it waits for, so lock
/// step gives way to progress.
const PATIENCE: u32 = 256;

/// Runs the step function for a lane, with the ballot of its group.
pub(super) type Step<'a> = &'a dyn Fn(&mut Builder, Value, Value);

/// Folds `item` of each lane into a word.
pub(super) fn fold_lanes(
    b: &mut Builder,
    initial: Value,
    item: impl FnOnce(&mut Builder, Value, Value) -> Value,
) -> Value {
    let [_, total] = b.repeat([0u32.into(), initial], |b, [lane, total]| {
        let (total, next) = (item(b, lane, total), b.add(lane, 1u32));
        ([next, total], b.ult(next, 32u32))
    });
    total
}

fn lanes_where(b: &mut Builder, test: impl FnOnce(&mut Builder, Value) -> Value) -> Value {
    fold_lanes(b, 0u32.into(), |b, lane, lanes| {
        let (holds, bit) = (test(b, lane), b.shl(1u32, lane));
        let bit = b.select(holds, bit, 0u32);
        b.or(lanes, bit)
    })
}

fn has_lane(b: &mut Builder, lanes: Value, lane: Value) -> Value {
    let shifted = b.lshr(lanes, lane);
    let bit = b.and(shifted, 1u32);
    b.ne(bit, 0u32)
}

fn is_kind(b: &mut Builder, state: Value, kind: Kind) -> Value {
    let bits = b.and(state, KIND_BITS | AT_BARRIER);
    b.eq(bits, kind as u32)
}

fn is_runnable(b: &mut Builder, warp: Value, lane: Value) -> Value {
    let state = Column::State.load(b, warp, lane);
    b.ult(state, AT_BARRIER)
}

/// Steps each lane that can run, once. Enough when lanes meet only at barriers.
pub(super) fn run_each_lane(b: &mut Builder, warp: Value, step: Step) {
    b.count_to(32u32.into(), |b, lane| {
        let is_runnable = is_runnable(b, warp, lane);
        b.when(is_runnable, |b| step(b, lane, 0u32.into()));
    });
}

/// A 32-bit private variable.
#[derive(Clone, Copy)]
struct Variable(Value);

impl Variable {
    fn zero(b: &mut Builder) -> Self {
        let variable = Self(b.allocate(Type::I32.layout()));
        variable.set(b, 0u32);
        variable
    }

    fn get(self, b: &mut Builder) -> Value {
        b.load(Type::I32, self.0)
    }

    fn set(self, b: &mut Builder, value: impl Into<Value>) {
        b.store(self.0, value);
    }

    fn is_set(self, b: &mut Builder) -> Value {
        let value = self.get(b);
        b.ne(value, 0u32)
    }

    fn include(self, b: &mut Builder, lanes: Value) {
        let old = self.get(b);
        let new = b.or(old, lanes);
        self.set(b, new);
    }
}

/// One turn of one warp.
struct Turn {
    warp: Value,
    /// Lanes that run no further in this turn, and the highest state among them.
    parked: Variable,
    highest_parked: Variable,
    /// Lanes whose mask names one that has not come yet. Any step clears this.
    skipped: Variable,
    spins: Variable,
    /// Set when only skipped lanes are left, whose masks can never all be met.
    forced: Variable,
}

/// Runs groups of lanes, the lowest state first, until all are finished, at a barrier or parked.
pub(super) fn run_in_order(b: &mut Builder, warp: Value, step: Step) {
    let [parked, highest_parked, skipped, spins, forced] =
        std::array::from_fn(|_| Variable::zero(b));
    let turn = Turn { warp, parked, highest_parked, skipped, spins, forced };
    let (_, top) = b.pause();
    let (parked, skipped) = (turn.parked.get(b), turn.skipped.get(b));
    let excluded = b.or(parked, skipped);
    let state = fold_lanes(b, FINISHED.into(), |b, lane, lowest| {
        let (is_excluded, state) = (has_lane(b, excluded, lane), Column::State.load(b, warp, lane));
        let state = b.select(is_excluded, FINISHED, state);
        b.math(MathOp::u_min, &[lowest, state])
    });
    let can_run = b.ult(state, AT_BARRIER);
    let [pick, idle] = std::array::from_fn(|_| b.function.add_block());
    b.terminate(Terminator::Branch { condition: can_run, if_true: pick, if_false: idle });

    b.block = pick;
    let group = turn.admit(b, state, excluded);
    let is_empty = b.eq(group, 0u32);
    b.leave_when(is_empty, Terminator::Jump(top));
    release(b, warp, group, step);
    turn.skipped.set(b, 0u32);
    turn.forced.set(b, 0u32);
    b.terminate(Terminator::Jump(top));

    b.block = idle;
    let (none_parked, any_skipped) = (b.eq(parked, 0u32), b.ne(skipped, 0u32));
    let is_stuck = b.and(none_parked, any_skipped);
    turn.skipped.set(b, 0u32);
    turn.forced.set(b, 1u32);
    b.leave_when(is_stuck, Terminator::Jump(top));
    let starved = Column::Starved.load(b, warp, 0u32.into());
    let starved = b.math(MathOp::u_min, &[starved, PATIENCE.into()]);
    let starved = b.add(starved, 1u32);
    let starved = b.select(none_parked, 0u32, starved);
    Column::Starved.store(b, warp, 0u32.into(), starved);
}

impl Turn {
    /// The lanes to release for the lowest state. None, if they were parked or skipped instead.
    fn admit(&self, b: &mut Builder, state: Value, excluded: Value) -> Value {
        let here = lanes_where(b, |b, lane| {
            let own = Column::State.load(b, self.warp, lane);
            b.eq(own, state)
        });
        let included = b.not(excluded);
        let here = b.and(here, included);
        let zeros = b.math(MathOp::clz, &[here]);
        let last = b.sub(31u32, zeros);
        let (mask, is_masked) =
            (Column::Mask.load(b, self.warp, last), is_kind(b, state, Kind::Masked));
        b.choose(
            is_masked,
            |b| self.admit_masked(b, mask),
            |b| self.admit_or_park(b, state, here, mask),
        )
    }

    fn admit_masked(&self, b: &mut Builder, mask: Value) -> Value {
        let group = lanes_where(b, |b, lane| {
            let (state, own) =
                (Column::State.load(b, self.warp, lane), Column::Mask.load(b, self.warp, lane));
            let (is_masked, is_same) = (is_kind(b, state, Kind::Masked), b.eq(own, mask));
            b.and(is_masked, is_same)
        });
        let (runnable, absent) =
            (lanes_where(b, |b, lane| is_runnable(b, self.warp, lane)), b.not(group));
        let awaited = b.and(mask, runnable);
        let missing = b.and(awaited, absent);
        let (is_complete, is_forced) = (b.eq(missing, 0u32), self.forced.is_set(b));
        let goes = b.or(is_complete, is_forced);
        self.skipped.include(b, group);
        b.select(goes, group, 0u32)
    }

    fn admit_or_park(
        &self,
        b: &mut Builder,
        state: Value,
        group: Value,
        threshold: Value,
    ) -> Value {
        let (starved, highest) =
            (Column::Starved.load(b, self.warp, 0u32.into()), self.highest_parked.get(b));
        let (is_patient, is_behind) = (b.ult(starved, PATIENCE), b.ule(threshold, highest));
        let is_lock_step = is_kind(b, state, Kind::LockStep);
        let (would_wait, any_parked) =
            (b.select(is_lock_step, is_patient, is_behind), self.parked.is_set(b));
        let is_held = b.and(would_wait, any_parked);

        let (is_spin, spins) = (is_kind(b, state, Kind::Spin), self.spins.get(b));
        let (has_spun, more) = (b.ule(SPINS_PER_TURN, spins), b.add(spins, 1u32));
        let spins = b.select(is_spin, more, spins);
        self.spins.set(b, spins);
        let is_spent = b.and(is_spin, has_spun);

        let parks = b.or(is_held, is_spent);
        b.when(parks, |b| {
            self.parked.include(b, group);
            let highest = b.math(MathOp::u_max, &[highest, state]);
            self.highest_parked.set(b, highest);
        });
        b.select(parks, 0u32, group)
    }
}

/// Freezes the group's values, since a lane that steps overwrites its own, and steps each lane.
fn release(b: &mut Builder, warp: Value, group: Value, step: Step) {
    let ballot = lanes_where(b, |b, lane| {
        let (is_member, value) = (has_lane(b, group, lane), Column::Value.load(b, warp, lane));
        let value = b.select(is_member, value, 0u32);
        Column::Exchange.store(b, warp, lane, value);
        b.ne(value, 0u32)
    });
    b.count_to(32u32.into(), |b, lane| {
        let is_member = has_lane(b, group, lane);
        b.when(is_member, |b| step(b, lane, ballot));
    });
}
