//! Barriers, pauses and the ends of a thread.

use crate::ptx::kind::{PRED, U32};
use crate::ptx::number::Number;
use crate::ptx::row::{Row, procedure};
use crate::ptx::step::Step;
use crate::ptx::term::Term;
use spirv_passes::ir::{Intrinsic, Value};

pub const ROWS: &[Row] = &[
    procedure("bar|barrier cta? sync|arrive aligned?", barrier),
    procedure("bar|barrier cta? red popc aligned? u32", count_at_barrier),
    procedure("bar|barrier cta? red and|or aligned? pred", count_at_barrier),
    procedure("bar warp sync", |step, terms| with_word(step, terms, Intrinsic::WarpBarrier)),
    procedure("nanosleep u32", |step, terms| with_word(step, terms, Intrinsic::Sleep)),
    procedure("exit", |step, terms| bare(step, terms, Intrinsic::Exit, &[])),
    procedure("trap|brkpt", |step, terms| {
        bare(step, terms, Intrinsic::Trap, &[Intrinsic::FAULT_TRAP.into()])
    }),
    procedure("griddepcontrol wait", |step, terms| {
        bare(step, terms, Intrinsic::AwaitEarlierLaunch, &[])
    }),
    procedure("griddepcontrol launch_dependents", |step, terms| {
        bare(step, terms, Intrinsic::AdmitNextLaunch, &[])
    }),
    procedure("pmevent mask?", |_, _| Some(())),
];

/// An instruction that has no operands of its own.
fn bare(step: &mut Step, terms: &[Term], intrinsic: Intrinsic, fixed: &[Value]) -> Option<()> {
    terms.is_empty().then(|| step.cursor.run(intrinsic, fixed))
}

fn with_word(step: &mut Step, terms: &[Term], intrinsic: Intrinsic) -> Option<()> {
    let [word] = terms else { return None };
    step.word(word).map(|it| step.cursor.run(intrinsic, &[it]))
}

/// The number of a barrier that all threads come to does not matter.
fn barrier(step: &mut Step, terms: &[Term]) -> Option<()> {
    let waits = step.form.has("sync");
    let words: Vec<_> = terms.iter().map(|it| step.word(it)).collect::<Option<_>>()?;
    match words[..] {
        [_] if waits => step.cursor.run(Intrinsic::Barrier, &[]),
        [number, threads] => {
            step.cursor
                .run(Intrinsic::NamedBarrier, &[number, threads, Value::from(u32::from(waits))]);
        }
        _ => return None,
    }
    Some(())
}

fn count_at_barrier(step: &mut Step, terms: &[Term]) -> Option<()> {
    let [result, _, holds] = terms else { return None };
    let holds = step.read(holds, PRED)?;
    let count = |it: Number| step.cursor.query(Intrinsic::BarrierCount, &[it.to(U32).value()]);
    // Counting the dissenters leaves out the threads that have exited.
    step.write(
        result,
        match (step.form.has("and"), step.form.has("or")) {
            (true, _) => count(!holds).equals(0),
            (_, true) => count(holds).differs(0),
            _ => count(holds),
        },
    )
}
