//! Describes each access for the checkers that keep shadows, in a [`Watch`] beside it.

use super::common::routines::is_routine;
use super::common::sites::watched_action;
use super::sheltered_reads;
use super::thread_clocks::Timing;
use crate::analysis::loops::Loops;
use crate::analysis::spaces::{Space, Spaces};
use crate::analysis::uses::{self, FirstUse};
use crate::check::{Access, Action, Checks};
use crate::ir::flow::Graph;
use crate::ir::{
    AtomicOp, Builder, Conversion, Formula, Function, Instruction, Intrinsic, MathOp, Module, Op,
    Operand, Rewrite, Type, Value, ValueId, Watch,
};
use std::collections::{HashMap, HashSet};

/// How many of the values that lead to a store's are searched for the old one.
const MAX_UPDATE_STEPS: usize = 32;

/// One number that depends on all of a value's bits.
fn fold(b: &mut Builder, value: Value) -> Formula {
    b.scalars(value).into_iter().fold(0u64.into(), |folded, scalar| {
        let bits = match b.type_of(scalar) {
            Type::Ptr => b.convert(Conversion::AddressBits, scalar, Type::I64),
            ty => b.bitcast(scalar, Type::integer(ty.bits()).unwrap_or(Type::I64)),
        };
        folded * 3u64 + b.resize(bits, Type::I64)
    })
}

/// The first byte that a compare-exchange of a word changes, and how many it does. An atomic on 8 or
/// 16 bits is one on the word around them.
fn changed_bytes(b: &mut Builder, exchange: &Instruction) -> [Formula; 2] {
    let changed = b.xor(exchange.operands[1], exchange.operands[2]);
    let lowest = b.compute(changed & (Value::from(0u32) - changed));
    let [below, above] = [lowest, changed].map(|bits| {
        let zeros = b.math(MathOp::clz, &[bits]);
        b.resize(zeros, Type::I64) >> 3u64
    });
    let first = (Value::from(3u64) - below.clone()) & 3u64;
    [first, changed.equals(0u32).pick(0u64, below + 1u64 - above)]
}

/// The address and the value of each store whose value is computed from a load of that address.
fn updates(function: &Function) -> HashSet<[Value; 2]> {
    let definitions = function.definitions_by_value();
    let is_update = |&[address, value]: &[Value; 2]| {
        let mut left = vec![value];
        (0..MAX_UPDATE_STEPS).any(|step| {
            match left.get(step).and_then(|it| definitions.get(&it.local()?)).map(|it| it.1) {
                Some(load) if load.address().is_some() => return load.address() == Some(address),
                Some(other) => left.extend(other.operands.iter().filter(|it| it.local().is_some())),
                None => {}
            }
            false
        })
    };
    let stores = function.instructions().filter(|it| matches!(it.op, Op::Store { .. }));
    stores.map(|it| [it.operands[0], it.operands[1]]).filter(is_update).collect()
}

/// Works on one function.
struct Describer<'a> {
    timing: &'a mut Timing,
    /// The thread's stamp, which any function but the kernel gets as one more parameter.
    given: Option<Value>,
    used: HashSet<ValueId>,
    /// See [`updates`].
    updates: HashSet<[Value; 2]>,
}

impl Describer<'_> {
    fn now(&self, b: &mut Builder) -> Value {
        self.given.unwrap_or_else(|| self.timing.load(b))
    }

    /// With its part of a stamp.
    fn classify(&self, access: &Instruction, action: Action) -> (Watch, u64) {
        let is_in_step = self.given.is_none() && self.timing.in_step.contains(&access.operands[0]);
        let is_volatile =
            matches!(access.op, Op::Load { volatile: true, .. } | Op::Store { volatile: true, .. });
        let is_signal = is_volatile && self.timing.signals;
        let plain = if is_volatile || is_in_step { Access::VOLATILE } else { 0 };
        let is_used = access.result.is_some_and(|id| self.used.contains(&id));
        match (&access.op, action) {
            (_, Action::Read) => (Watch::Read, if is_signal { Access::ATOMIC } else { plain }),
            (Op::Store { .. }, _) if !is_signal => (Watch::Write, plain),
            (Op::Intrinsic(_), Action::Write) => (Watch::Write, Access::VALUE),
            (Op::Atomic { op: AtomicOp::Load, .. }, _) => (Watch::Read, Access::ATOMIC),
            (Op::Store { .. } | Op::Atomic { op: AtomicOp::Store | AtomicOp::Exchange, .. }, _)
                if !is_used =>
            {
                (Watch::Signal, Access::ATOMIC | Access::VALUE)
            }
            _ => (Watch::Update, Access::ATOMIC | Access::VALUE),
        }
    }

    fn watch(
        &mut self,
        b: &mut Builder,
        access: &Instruction,
        action: Action,
        is_repeated: bool,
        is_sheltered: bool,
    ) {
        let site = self.timing.sites.describe(b.function, access, action);
        let [skipped, bytes] = match access.op {
            Op::Atomic { op: AtomicOp::CompareExchange, .. } if site.bytes == 4 => {
                changed_bytes(b, access)
            }
            Op::Intrinsic(Intrinsic::Touch) => [0u64.into(), access.operands[1].into()],
            _ => [0u64.into(), u64::from(site.bytes).into()],
        };
        let (kind, manner) = self.classify(access, action);
        let is_store = kind == Watch::Write && site.bytes > 0;
        let (number, lone) = match is_store && self.given.is_none() && !is_repeated {
            true => (self.timing.sites.own_number(site), Access::LONE),
            false => (self.timing.sites.number(site), 0),
        };
        let mut stamp = self.now(b) | (self.timing.site_bits(number) | manner | lone);
        if is_sheltered {
            stamp = stamp | Access::SHELTERED;
        }
        if is_store && self.updates.contains(&[access.operands[0], access.operands[1]]) {
            stamp = stamp | Access::UPDATE;
        }
        if is_store {
            stamp = stamp
                | ((fold(b, access.operands[1]) % Access::DIGESTS + 1u64) << Access::VALUE_SHIFT);
        }
        let [skipped, bytes, stamp] = [skipped, bytes, stamp].map(|it| b.compute(it));
        let address = b.offset(access.operands[0], skipped);
        b.emit(Op::Watch(kind), &[address, bytes, stamp], None);
    }
}

/// Whether each instruction is in a loop.
fn repetitions(function: &Function) -> Vec<bool> {
    let loops = Loops::find(&Graph::of(function));
    let of = |block| vec![loops.depth(block) > 0; function[block].instructions.len()];
    function.block_ids().flat_map(of).collect()
}

/// Optimisers and libraries load what a thread may not need, so a read counts only where it is used.
/// An unused copy of the load stands for it there.
fn repeat_where_used(function: &mut Function, unwatched: &mut HashSet<ValueId>) {
    let copy = |b: &mut Builder, load: &Instruction| {
        b.location = load.location;
        b.emit(load.op.clone(), &load.operands, load.result.map(|id| b.type_of(id.into())));
    };
    let mut choices = HashMap::<_, Vec<_>>::new();
    for (load, place) in uses::of_loads(function) {
        match place {
            _ if !load.result.is_some_and(|id| unwatched.insert(id)) => {}
            FirstUse::StartOf(block) => _ = function.prepend_to(block, |b| copy(b, &load)),
            FirstUse::Choice(select, holds) => {
                choices.entry(Some(select)).or_default().push((load, holds))
            }
        }
    }
    function.rewrite(|b, select| {
        for (load, holds) in choices.get(&select.result).into_iter().flatten() {
            b.when(select.operands[0] ^ !holds, |b| copy(b, load));
        }
        Rewrite::Keep
    });
}

pub(crate) fn run(module: &mut Module, timing: &mut Timing, checks: Checks) {
    let spaces = Spaces::infer(module);
    let are_routines: Vec<_> = module.functions.iter().map(is_routine).collect();
    for id in module.function_ids().filter(|it| !are_routines[it.0 as usize]) {
        let function = &mut module[id];
        let mut unwatched =
            if function.is_kernel { timing.guesses.clone() } else { HashSet::new() };
        repeat_where_used(function, &mut unwatched);
        let sheltered = function.is_kernel.then(|| sheltered_reads::find(module, &spaces));
        let (function, mut sheltered) = (&mut module[id], sheltered.into_iter().flatten());
        let is_watched = |it: &Instruction| {
            spaces.of(id, it.operands[0]) != Space::Private
                && !it.result.is_some_and(|id| unwatched.contains(&id))
        };
        let mut repetitions = repetitions(function).into_iter();
        let used = function.operands().filter_map(Value::local).collect();
        let given = (!function.is_kernel).then(|| function.add_parameter(Type::I64).id.into());
        let mut describer = Describer { timing, given, used, updates: updates(function) };
        function.rewrite(|b, instruction| {
            let is_repeated = repetitions.next().unwrap_or_default();
            let is_sheltered = sheltered.next().unwrap_or_default();
            if let Op::Call(callee) = instruction.op
                && !are_routines[callee.0 as usize]
            {
                let operands = [&instruction.operands[..], &[describer.now(b)]].concat();
                b.push(Instruction { operands, ..instruction.clone() });
                return Rewrite::Remove;
            }
            if let Some(action) = watched_action(instruction)
                && is_watched(instruction)
                && (checks.init || !is_sheltered)
            {
                describer.watch(b, instruction, action, is_repeated, is_sheltered);
            }
            Rewrite::Keep
        });
    }
}
