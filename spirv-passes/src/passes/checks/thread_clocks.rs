//! Gives each thread its stamp, in a private variable, and advances its epoch at each barrier.

use super::common::clocks::{Stamps, launch_word};
use super::common::routines::Routine;
use super::common::sites::{Sites, action_of};
use crate::analysis::accesses::retries;
use crate::analysis::lanes::Facts;
use crate::analysis::roots::Root;
use crate::analysis::spaces::Spaces;
use crate::analysis::waits::Waits;
use crate::analysis::{gathers, repeated_updates};
use crate::check::{Access, Checks, LaunchWord, Site, StampLayout};
use crate::ir::{
    Builder, Formula, FunctionId, Instruction, Intrinsic, Module, Op, Operand, Rewrite, Scope,
    Type, Value, ValueId,
};
use std::collections::HashSet;

/// For barriers in loops. A race in a later round has mostly shown in an earlier one.
const LOOP_EPOCH_BITS: u32 = 12;
const STEP_BITS: u32 = 8;

pub(crate) struct Timing {
    /// The kernel's variable with the thread's stamp, which has no site.
    pub now: Value,
    pub layout: StampLayout,
    pub sites: Sites,
    /// Whether threads may signal to each other: the kernel has a fence or a waiting loop. A
    /// volatile access then counts as an atomic one.
    pub signals: bool,
    pub signals_host: bool,
    /// The kernel's loads that only guess what a compare-exchange will find.
    pub guesses: HashSet<ValueId>,
    /// Its compare-exchanges that update a value and tell the thread nothing.
    pub blind_exchanges: HashSet<ValueId>,
    /// The addresses of its plain accesses to global memory that lock step orders.
    pub in_step: HashSet<Value>,
}

impl Timing {
    pub fn load(&self, b: &mut Builder) -> Value {
        b.load(Type::I64, self.now)
    }

    /// A site's part of a stamp. Those past the last number share it, and the host knows none by it.
    pub fn site_bits(&self, number: u64) -> u64 {
        number.min((1 << self.layout.site_bits) - 1) << Access::SITE_SHIFT
    }

    pub fn stamp(&mut self, b: &mut Builder, site: Site) -> Formula {
        let number = self.sites.number(site);
        self.load(b) | self.site_bits(number)
    }
}

fn bits_for(highest: usize) -> u32 {
    highest.max(1).ilog2() + 1
}

fn study(module: &Module, checks: Checks) -> Timing {
    let spaces = Spaces::infer(module);
    let (facts, kernel) = (Facts::new(module, &spaces), module.kernel());
    let is_service =
        |it: &Instruction| it.address().is_some_and(|it| facts.roots.of(it) == Root::Service);
    let fences: Vec<_> =
        kernel.instructions().filter(|it| it.is_fence() && !is_service(it)).collect();
    let waits = Waits::new(module, &spaces).of(FunctionId(0));
    let has_barrier = |block: &_| kernel[*block].instructions.iter().any(Instruction::is_barrier);
    let is_repeated = kernel.block_ids().filter(has_barrier).any(|it| facts.loops.depth(it) > 0);
    let barriers = kernel.instructions().filter(|it| it.is_barrier()).count();
    let has_steps = checks.races && (!fences.is_empty() || module.uses(Intrinsic::WarpBarrier));
    let is_site = |it: &&Instruction| action_of(it).is_some() || it.intrinsic().is_some();
    let (updates, guesses) = retries(&facts);
    Timing {
        now: Value::NULL,
        layout: StampLayout {
            site_bits: bits_for(2 * module.instructions().filter(is_site).count()),
            step_bits: if has_steps { STEP_BITS } else { 1 },
            epoch_bits: bits_for(barriers + 1).max(if is_repeated { LOOP_EPOCH_BITS } else { 0 }),
        },
        sites: Sites::new(&module.files),
        signals: !fences.is_empty()
            || waits.iter().flat_map(|it| &it.polls).any(|it| !is_service(it)),
        signals_host: fences.iter().any(|it| {
            matches!(
                it.op,
                Op::Fence { scope: Scope::System, .. } | Op::Atomic { scope: Scope::System, .. }
            )
        }),
        guesses,
        blind_exchanges: updates.iter().filter(|it| it.1.1).map(|it| *it.0).collect(),
        in_step: &repeated_updates::find(module, &spaces) | &gathers::find(&facts),
    }
}

fn first_stamp(b: &mut Builder, layout: StampLayout) -> Value {
    let block = [2u32, 1, 0].into_iter().fold(Formula::from(0u64), |block, axis| {
        let [index, size] = [Intrinsic::BlockIndex, Intrinsic::GridSize].map(|it| {
            let number = b.query(it, &[axis.into()]);
            b.resize(number, Type::I64)
        });
        block * size + index
    });
    let (thread, _) = b.flat_thread();
    let [start, shift] = [LaunchWord::Start, LaunchWord::BlockShift].map(|it| launch_word(b, it));
    let thread = b.resize(thread, Type::I64);
    b.compute(start + (block << shift) + thread * layout.thread_unit())
}

/// Every barrier, fence and atomic of the program's must have been inlined into the kernel.
pub(crate) fn run(module: &mut Module, checks: Checks) -> Timing {
    let (mut timing, warp) = (study(module, checks), module.warp);
    let layout = timing.layout;
    let next_epoch = Routine::function(module, "next epoch", |b, [now]| {
        let stamps = Stamps::new(b, layout, warp);
        let advance = stamps.has_last_epoch(now).pick(0u64, layout.epoch_unit());
        b.compute((now & !stamps.step_bits()) + advance)
    });
    let kernel = module.kernel_mut();
    timing.now = kernel.prepend(|b| {
        let (now, first) = (b.allocate(Type::I64.layout()), first_stamp(b, layout));
        b.store(now, first);
        now
    });
    kernel.rewrite(|b, instruction| {
        if !instruction.is_barrier() {
            return Rewrite::Keep;
        }
        b.push(instruction.clone());
        let now = timing.load(b);
        let next = next_epoch.call(b, [now.into()]);
        b.store(timing.now, next);
        Rewrite::Remove
    });
    timing
}
