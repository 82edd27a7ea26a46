//! Inline PTX.

use super::function::Writer;
use crate::analysis::spaces::Space;
use crate::ir::matrix::Number;
use crate::ir::{AtomicOp, FloatOp, Mma, Ptx, Scope, Shuffle, Type, Value, ValueId};

impl Writer<'_, '_> {
    pub fn ptx(&mut self, operation: Ptx, operands: &[Value], result: Option<ValueId>) {
        let space = operands.first().map_or(Space::Generic, |pointer| self.atomic_space(*pointer));
        let type_of = |value: Option<Value>| value.map(|it| self.function.type_of(it));
        let (to, from) = (type_of(result.map(Value::from)), type_of(operands.last().copied()));
        let text = spell(operation, space, from.unwrap_or(Type::I32), to);
        let bind = |prefix: &str, value: Value| match self.function.type_of(value) {
            Type::Ptr => {
                let has_two_spaces = matches!(operation, Ptx::CopyAsync { .. });
                let space = if has_two_spaces { self.atomic_space(value) } else { space };
                let pointer = self.operand_in(value, space);
                format!("\"l\"({})", self.context.dialect.ptx_address(&pointer, space))
            }
            ty => format!("\"{prefix}{}\"({})", constraint(ty), self.operand(value)),
        };
        let output = match (result, to) {
            (Some(id), Some(Type::Vector(element, lanes))) => {
                let kind = constraint(element.into());
                let lane = |lane| format!("\"={kind}\"({}.s{lane})", self.operand(id));
                (0..lanes).map(lane).collect::<Vec<_>>().join(", ")
            }
            _ => result.map(|id| bind("=", id.into())).unwrap_or_default(),
        };
        let inputs = operands.iter().map(|it| bind("", *it)).collect::<Vec<_>>().join(", ");
        self.line(match operation.is_pure() {
            true => format!("__asm__(\"{text}\" : {output} : {inputs});"),
            false if operation.is_warp_arithmetic() => {
                format!("__asm__ __volatile__(\"{text}\" : {output} : {inputs});")
            }
            false => {
                format!("__asm__ __volatile__(\"{text}\" : {output} : {inputs} : \"memory\");")
            }
        });
    }
}

fn constraint(ty: Type) -> char {
    match ty {
        Type::I16 => 'h',
        Type::I64 => 'l',
        Type::F32 => 'f',
        Type::F64 => 'd',
        _ => 'r',
    }
}

/// `%0` is the result, if there is one. `from` is the type of the last operand.
fn spell(operation: Ptx, space: Space, from: Type, to: Option<Type>) -> String {
    let (ty, volatile) = (to.unwrap_or(from), |it| if it { ".volatile" } else { "" });
    let space = match space {
        Space::Global => ".global",
        Space::Local => ".shared",
        Space::Private | Space::Generic => "",
    };
    let scoped = |scope: Scope, [block, device]: [&'static str; 2]| match scope {
        Scope::Block => block,
        Scope::Device => device,
        Scope::System => ".sys",
    };
    let text = match operation {
        Ptx::Clock => "mov.u64 %0, %%clock64",
        Ptx::GlobalTimer => "mov.u64 %0, %%globaltimer",
        Ptx::Sleep => "nanosleep.u32 %0",
        Ptx::AwaitEarlierLaunch => "griddepcontrol.wait",
        Ptx::AdmitNextLaunch => "griddepcontrol.launch_dependents",
        Ptx::Exit => "exit",
        Ptx::Lane => "mov.u32 %0, %%laneid",
        Ptx::LowerLanes => "mov.u32 %0, %%lanemask_lt",
        Ptx::ActiveMask => "activemask.b32 %0",
        Ptx::WarpBarrier => "bar.warp.sync %0",
        Ptx::Ballot => "{ .reg .pred p; setp.ne.u32 p, %2, 0; vote.sync.ballot.b32 %0, p, %1; }",
        Ptx::BarrierCount => "{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }",
        Ptx::Shuffle(Shuffle::Index) => "shfl.sync.idx.b32 %0, %2, %3, %4, %1",
        Ptx::Shuffle(Shuffle::Up) => "shfl.sync.up.b32 %0, %2, %3, %4, %1",
        Ptx::Shuffle(Shuffle::Down) => "shfl.sync.down.b32 %0, %2, %3, %4, %1",
        Ptx::Shuffle(Shuffle::Xor) => "shfl.sync.bfly.b32 %0, %2, %3, %4, %1",
        Ptx::ShuffleAll => "shfl.sync.idx.b32 %0, %1, %2, 31, -1",
        Ptx::Mma(form) => &mma(form),
        Ptx::LoadTiles { offset, transposed } => {
            let (tiles, turn) = (ty.bytes() / 4, if transposed { ".trans" } else { "" });
            let words = registers(0..tiles);
            &format!(
                "ldmatrix.sync.aligned.m8n8.x{tiles}{turn}.shared.b16 {words}, [%{tiles}+{offset}]"
            )
        }
        Ptx::TransposeTile => "movmatrix.sync.aligned.m8n8.trans.b16 %0, %1",
        Ptx::CopyAsync { bytes, is_whole, skips_l1, prefetch } => {
            let (cache, read) =
                (if skips_l1 { "cg" } else { "ca" }, if is_whole { "" } else { ", %2" });
            let hint = if prefetch == 0 { String::new() } else { format!(".L2::{prefetch}B") };
            &format!("cp.async.{cache}.shared.global{hint} [%0], [%1], {bytes}{read}")
        }
        Ptx::CommitCopies => "cp.async.commit_group",
        Ptx::AwaitCopies(newest) => &format!("cp.async.wait_group {newest}"),
        Ptx::PermuteBytes => "prmt.b32 %0, %1, %2, %3",
        Ptx::DotBytes { signed } => {
            let [left, right] = signed.map(|it| if it { 's' } else { 'u' });
            &format!("dp4a.{left}32.{right}32 %0, %1, %2, %3")
        }
        Ptx::HalfPairs(op) => &format!("{}.rn.f16x2 %0, %1, %2", float(op)),
        Ptx::HalfPairsFma => "fma.rn.f16x2 %0, %1, %2, %3",
        Ptx::BrainPairsFma => "fma.rn.bf16x2 %0, %1, %2, %3",
        Ptx::HalfToFloat => "cvt.f32.f16 %0, %1",
        Ptx::FloatToHalf => "cvt.rn.f16.f32 %0, %1",
        Ptx::FloatToBrain => "cvt.rn.bf16.f32 %0, %1",
        Ptx::FloatToE4m3 | Ptx::FloatToE5m2 => {
            let kind = if operation == Ptx::FloatToE4m3 { "e4m3" } else { "e5m2" };
            let pair = format!("cvt.rn.satfinite.{kind}x2.f32 p, 0f00000000, %1");
            &format!("{{ .reg .b16 p; {pair}; cvt.u32.u16 %0, p; }}")
        }
        Ptx::E4m3ToHalf => "{ .reg .b32 p; cvt.rn.f16x2.e4m3x2 p, %1; cvt.u16.u32 %0, p; }",
        Ptx::ReverseBits => "brev.b32 %0, %1",
        Ptx::FloatToInteger { signed } => {
            &format!("cvt.rzi.{}{}.{from} %0, %1", if signed { 's' } else { 'u' }, ty.bits())
        }
        Ptx::Unfused { op, flush } => {
            &format!("{}.rn{}.{ty} %0, %1, %2", float(op), if flush { ".ftz" } else { "" })
        }
        Ptx::SaturatedFma => "fma.rn.sat.f32 %0, %1, %2, %3",
        Ptx::ApproximateExp2 => "ex2.approx.ftz.f32 %0, %1",
        Ptx::ApproximateReciprocal => "rcp.approx.ftz.f32 %0, %1",
        Ptx::ApproximateRoot => "sqrt.approx.ftz.f32 %0, %1",
        Ptx::ApproximateInverseRoot => "rsqrt.approx.ftz.f32 %0, %1",
        Ptx::SampleRow => "tex.1d.v4.u32.s32 {%0, %1, %2, %3}, [%4, {%5}]",
        Ptx::SamplePlane => "tex.2d.v4.u32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}]",
        Ptx::After => &format!("mov.{ty} %0, %1"),
        Ptx::Fence(scope) => &format!("membar{}", scoped(scope, [".cta", ".gl"])),
        Ptx::AcquireLoad(scope) => {
            &format!("ld.acquire{}{space}.b{} %0, [%1]", scoped(scope, [".cta", ".gpu"]), ty.bits())
        }
        Ptx::Atomic(op, scope) => &atomic(op, scoped(scope, [".cta", ""]), space, ty.bits()),
        Ptx::Increment => &format!("atom.sys{space}.inc.u32 %0, [%1], %2"),
        Ptx::Decrement => &format!("atom.sys{space}.dec.u32 %0, [%1], %2"),
        Ptx::Load { bytes, offset, volatile: it } => {
            &format!("ld{}.u{} %0, [%1+{offset}]", volatile(it), bytes * 8)
        }
        Ptx::Store { bytes, offset, volatile: it } => {
            &format!("st{}.u{} [%0+{offset}], %1", volatile(it), bytes * 8)
        }
    };
    text.to_owned() + if text.starts_with('{') { "" } else { ";" }
}

fn registers(numbers: std::ops::Range<u32>) -> String {
    format!("{{{}}}", numbers.map(|it| format!("%{it}")).collect::<Vec<_>>().join(", "))
}

fn mma(Mma { factors: [a, b], sum, is_tall, is_deep }: Mma) -> String {
    let (rows, steps) = (if is_tall { 16 } else { 8 }, 1 + u32::from(is_deep));
    let depth = (steps * 4) << a.packed_letters();
    let sums = (rows / 4) >> sum.packed_letters();
    let mut next = 0;
    let operands = [sums, rows / 8 * steps, steps, sums].map(|count| {
        next += count;
        registers(next - count..next)
    });
    let (clamp, sum) =
        if sum == Number::Clamped { (".satfinite", "s32") } else { ("", sum.name()) };
    let (a, b, operands) = (a.name(), b.name(), operands.join(", "));
    format!("mma.sync.aligned.m{rows}n8k{depth}.row.col{clamp}.{sum}.{a}.{b}.{sum} {operands}")
}

fn float(op: FloatOp) -> &'static str {
    match op {
        FloatOp::Add => "add",
        FloatOp::Sub => "sub",
        FloatOp::Mul => "mul",
        FloatOp::Div => "div",
    }
}

fn atomic(op: AtomicOp, scope: &str, space: &str, bits: u32) -> String {
    let name = match op {
        AtomicOp::Load => return format!("ld.volatile{space}.b{bits} %0, [%1]"),
        AtomicOp::Store => return format!("st.volatile{space}.b{bits} [%0], %1"),
        AtomicOp::CompareExchange => {
            return format!("atom{scope}{space}.cas.b{bits} %0, [%1], %2, %3");
        }
        AtomicOp::Exchange => "exch.b",
        AtomicOp::Add => "add.u",
        AtomicOp::And => "and.b",
        AtomicOp::Or => "or.b",
        AtomicOp::Xor => "xor.b",
        AtomicOp::UMin => "min.u",
        AtomicOp::UMax => "max.u",
        AtomicOp::SMin => "min.s",
        AtomicOp::SMax => "max.s",
        AtomicOp::FAdd => "add.f",
        AtomicOp::Sub | AtomicOp::FMin | AtomicOp::FMax => unreachable!("PTX has no {op:?}"),
    };
    format!("atom{scope}{space}.{name}{bits} %0, [%1], %2")
}
