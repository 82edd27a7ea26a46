//! Lays a region's pieces out one after the other.
//!
//! Each lane holds the rank of the piece that it is to run next. A loop goes round while any lane is
//! in it. A waiting loop gives way after a few rounds, and the whole region is then gone through
//! again.

use super::regions::{Region, Regions, Together};
use super::variables::Variables;
use crate::ir::{
    BlockId, Builder, Function, Instruction, Intrinsic, Op, Patience, Terminator, Type, Value, Warp,
};
use std::collections::BTreeMap;

/// How many rounds a waiting loop gets before the lanes that have left it go on.
const SPINS_PER_TURN: u32 = 4;
/// How many times through a region the short and the long [`Patience`] last: about 5 ms and 3 s.
const PATIENCE: [u32; 2] = [1 << 11, 1 << 20];

pub(super) struct Scheduler<'a> {
    together: Together,
    warp: Warp,
    regions: &'a Regions,
    variables: &'a mut Variables,
    /// Of the current region's heads, and then its exits.
    ranks: BTreeMap<BlockId, u32>,
    has_waits: bool,
    next: Value,
    /// A bit for each loop that lanes are left waiting in.
    waiting: Value,
    /// Whether this lane is held back, and will go on once its patience runs out.
    is_patient: Value,
    spent_patience: Value,
}

impl<'a> Scheduler<'a> {
    pub fn new(
        kernel: &mut Function,
        together: Together,
        warp: Warp,
        regions: &'a Regions,
        variables: &'a mut Variables,
    ) -> Self {
        let [next, waiting, is_patient, spent_patience] =
            [Type::I32, Type::I32, Type::I32, Type::I64].map(|ty| variables.add_number(kernel, ty));
        Self {
            together,
            warp,
            regions,
            variables,
            ranks: BTreeMap::new(),
            has_waits: false,
            next,
            waiting,
            is_patient,
            spent_patience,
        }
    }

    pub fn schedule(&mut self, kernel: &mut Function, region: &Region) {
        let regions = self.regions;
        let heads: Vec<_> =
            region.blocks.iter().copied().filter(|it| regions.is_head(*it)).collect();
        self.ranks = heads.iter().chain(&region.exits).copied().zip(0..).collect();
        self.has_waits = region.has_waits;
        let start = kernel.add_block();
        region.entries.iter().for_each(|&(from, to)| self.divert(kernel, from, to, start));
        let ends: BTreeMap<_, _> = heads.iter().map(|it| (*it, kernel.add_block())).collect();
        for &block in &region.blocks {
            let head = regions.heads[&block];
            let is_own_loop = |to: BlockId| {
                to == head
                    && regions.loops.innermost(head).is_some_and(|it| !regions.is_scheduled[it])
            };
            for to in kernel[block].terminator.successors() {
                if self.ranks.contains_key(&to) && !is_own_loop(to) {
                    self.divert(kernel, block, to, ends[&head]);
                }
            }
        }

        let b = &mut Builder::new(kernel, start);
        self.variables.beginnings.insert((region.blocks[0], None), b.pause().0);
        if region.has_waits {
            b.repeat([0u32.into()], |b, [turns]| {
                b.store(self.waiting, 0u32);
                b.store(self.is_patient, 0u32);
                self.lay_out(b, region, &heads, &ends, None);
                let next = b.load(Type::I32, self.next);
                let is_inside = b.ult(next, heads.len() as u32);
                ([self.count_turn(b, turns)], self.any(b, is_inside))
            });
        } else {
            self.lay_out(b, region, &heads, &ends, None);
        }
        let mut cases: Vec<_> =
            region.exits.iter().map(|it| (self.ranks[it].into(), *it)).collect();
        let selector = b.load(Type::I32, self.next);
        b.terminate(cases.pop().map_or(Terminator::Return(None), |(_, default)| {
            Terminator::Switch { selector, cases, default }
        }));
    }

    /// In place of the edge, a lane notes where it leads and goes to `end`.
    fn divert(&self, kernel: &mut Function, from: BlockId, to: BlockId, end: BlockId) {
        let edge = kernel.split_edge(from, to);
        let mut b = Builder::new(kernel, edge);
        b.store(self.next, self.ranks[&to]);
        b.terminate(Terminator::Jump(end));
    }

    /// The heads are those of the loop `inside`, or all of the region's.
    fn lay_out(
        &mut self,
        b: &mut Builder,
        region: &Region,
        mut heads: &[BlockId],
        ends: &BTreeMap<BlockId, BlockId>,
        inside: Option<usize>,
    ) {
        let Regions { loops, is_scheduled, .. } = self.regions;
        while let Some(&head) = heads.first() {
            let inner = loops
                .around(head)
                .take_while(|it| Some(*it) != inside)
                .filter(|it| is_scheduled[*it])
                .last();
            let Some(index) = inner else {
                self.piece(b, head, ends[&head]);
                heads = &heads[1..];
                continue;
            };
            let this = &loops.loops[index];
            let (own, rest) = heads.split_at(heads.partition_point(|it| loops.contains(this, *it)));
            let marks = this.latches.iter().flat_map(|it| &b.function[*it].instructions);
            let spin = marks
                .filter_map(|it| if let Op::Spin(bit) = it.op { Some(bit) } else { None })
                .next();
            b.repeat([0u32.into()], |b, [rounds]| {
                self.variables.beginnings.insert((region.blocks[0], Some(index)), b.pause().0);
                self.lay_out(b, region, own, ends, Some(index));
                let (next, rounds) = (b.load(Type::I32, self.next), b.add(rounds, 1u32));
                let goes_round = b.eq(next, self.ranks[&head]);
                let mut goes_on = self.any(b, goes_round);
                if let Some(bit) = spin {
                    let is_spent = b.ule(SPINS_PER_TURN, rounds);
                    let gives_way = b.and(goes_on, is_spent);
                    let (waiting, bit) =
                        (b.load(Type::I32, self.waiting), b.select(gives_way, bit, 0u32));
                    let waiting = b.or(waiting, bit);
                    b.store(self.waiting, waiting);
                    goes_on = b.xor(goes_on, gives_way);
                }
                ([rounds], goes_on)
            });
            heads = rest;
        }
    }

    /// The head keeps what follows its last collective operation. The cursor ends in `end`.
    fn piece(&self, b: &mut Builder, head: BlockId, end: BlockId) {
        let mut instructions = std::mem::take(&mut b.function[head].instructions);
        let last = instructions.iter().rposition(Instruction::is_collective);
        let mut rest = instructions.split_off(last.map_or(0, |it| it + 1));

        let next = b.load(Type::I32, self.next);
        let mut is_active = b.eq(next, self.ranks[&head]);
        if let Some(first) = instructions.iter().chain(&rest).next().filter(|_| self.has_waits) {
            is_active = self.unless_held(b, is_active, first, next, self.ranks[&head]);
        }
        // A block's barrier must not count a warp that is not there. Elsewhere a vote saves time.
        let is_costly =
            |it: &Instruction| it.is_collective() && it.intrinsic() != Some(Intrinsic::WarpBarrier);
        if self.together != Together::Block && instructions.iter().any(is_costly) {
            let is_anyone = self.any(b, is_active);
            let is_idle = b.not(is_anyone);
            b.leave_when(is_idle, Terminator::Jump(end));
        }
        let mut copy = None;
        for run in instructions.split_inclusive(Instruction::is_collective) {
            let (collective, own) = run.split_last().expect("no run is empty");
            if copy.is_some() || !own.is_empty() {
                b.when(is_active, |b| {
                    copy.take().into_iter().chain(own.iter().cloned()).for_each(|it| b.push(it))
                });
            }
            copy = self.attend(b, is_active, collective);
        }
        rest.splice(0..0, copy);
        b.function[head].instructions = rest;
        b.terminate(Terminator::Branch { condition: is_active, if_true: head, if_false: end });
        b.block = end;
    }

    /// Has every lane run the operation. Gives the instruction by which active ones take its result.
    fn attend(
        &self,
        b: &mut Builder,
        is_active: Value,
        collective: &Instruction,
    ) -> Option<Instruction> {
        let intrinsic = collective.intrinsic().expect("a collective operation is an intrinsic");
        let (mut operands, mut wanted) = (collective.operands.clone(), None);
        b.location = collective.location;
        if intrinsic.is_warp_operation() {
            let mask = std::mem::replace(&mut operands[0], self.warp.all_lanes());
            wanted = (intrinsic == Intrinsic::Ballot).then(|| b.mask_or_all(mask));
        }
        if let Some(own) = operands.get_mut(usize::from(intrinsic.is_warp_operation())) {
            *own = b.select(is_active, *own, 0u32);
        }
        let result = b.intrinsic(intrinsic, &operands)?;
        let wanted = wanted.unwrap_or(Value::constant(b.type_of(result), u64::MAX));
        let op = Op::Int { op: crate::ir::IntOp::And, no_signed_wrap: false };
        Some(Instruction { op, operands: vec![result, wanted], ..collective.clone() })
    }

    /// `first` is the first instruction of the piece with this rank.
    fn unless_held(
        &self,
        b: &mut Builder,
        is_active: Value,
        first: &Instruction,
        next: Value,
        rank: u32,
    ) -> Value {
        let is_held = if first.op == Op::Hold {
            let [waiting, patient] =
                [self.waiting, self.is_patient].map(|it| b.load(Type::I32, it));
            let spent = b.load(Type::I64, self.spent_patience);
            let is_held = b.is_held(first.operands[0], waiting, spent);
            let is_for_good = b.is_held(first.operands[0], waiting, Patience::ALL_SPENT);
            let is_for_now = b.xor(is_held, is_for_good);
            let is_patient = b.and(is_active, is_for_now);
            let patient = b.select(is_patient, 1u32, patient);
            b.store(self.is_patient, patient);
            is_held
        } else if first.is_collective() && !first.is_maskless() {
            // It waits for the lanes of its mask that have yet to come.
            let is_behind = b.ult(next, rank);
            let behind = self.ballot(b, is_behind);
            let has_mask = first.is_warp_operation();
            let awaited = if has_mask { b.and(behind, first.operands[0]) } else { behind };
            b.ne(awaited, self.warp.no_mask())
        } else {
            return is_active;
        };
        let is_free = b.not(is_held);
        b.and(is_active, is_free)
    }

    /// Gives how many turns in a row have now ended with a patient lane.
    fn count_turn(&self, b: &mut Builder, turns: Value) -> Value {
        let [waiting, patient] = [self.waiting, self.is_patient].map(|it| b.load(Type::I32, it));
        let spent = b.load(Type::I64, self.spent_patience);
        let is_patient = b.ne(patient, 0u32);
        let (is_stuck, more) = (self.any(b, is_patient), b.add(turns, 1u32));
        let turns = b.select(is_stuck, more, 0u32);
        let spent = b.spend_patience(spent, waiting, turns, PATIENCE);
        b.store(self.spent_patience, spent);
        turns
    }

    fn ballot(&self, b: &mut Builder, holds: Value) -> Value {
        let vote = b.select(holds, 1u32, 0u32);
        match self.together {
            Together::Block => b.query(Intrinsic::BarrierCount, &[vote]),
            Together::Native | Together::Paired => {
                b.query(Intrinsic::Ballot, &[self.warp.all_lanes(), vote])
            }
        }
    }

    fn any(&self, b: &mut Builder, holds: Value) -> Value {
        let votes = self.ballot(b, holds);
        b.ne(votes, Value::zero(b.type_of(votes)))
    }
}
