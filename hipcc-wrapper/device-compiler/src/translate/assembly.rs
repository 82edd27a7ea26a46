//! Inline assembly: the empty kind, and the two instructions that libraries use for gfx1030.

use super::body::{Body, Parts};
use super::types;
use crate::error::{Refusable, refuse};
use crate::legalise::{self, Float, Format, Scalar};
use crate::llvm;
use spirv_passes::ir::{MathOp, Op, Ordering, Scope, Type, Value};

/// The operands that are values, in the order of their numbers in the text.
struct Operands<'m> {
    /// What each result holds before the assembly runs, if an input is tied to it.
    results: Vec<Option<llvm::Value<'m>>>,
    inputs: Vec<llvm::Value<'m>>,
}

impl<'m> Operands<'m> {
    fn new(call: llvm::Value<'m>, constraints: &str) -> Self {
        let is_result = |it: &&str| it.starts_with('=') && !it.contains('*');
        let constraints: Vec<_> = constraints.split(',').collect();
        let mut results = vec![None; constraints.iter().filter(|it| is_result(it)).count()];
        let inputs = constraints.iter().filter(|it| !is_result(it) && !it.starts_with('~'));
        for (constraint, argument) in inputs.zip(call.arguments()) {
            // An input that names an output by its number shares that output's register.
            let Ok(output) = constraint.parse::<usize>() else { continue };
            let field = constraints.iter().take(output).filter(|it| is_result(it)).count();
            if let Some(result) = results.get_mut(field) {
                *result = Some(argument);
            }
        }
        Self { results, inputs: call.arguments().collect() }
    }

    /// Of a word such as `$1`.
    fn named(&self, word: &str) -> Option<llvm::Value<'m>> {
        let number = word.strip_prefix('$')?.parse().ok()?;
        self.results.iter().copied().chain(self.inputs.iter().copied().map(Some)).nth(number)?
    }
}

fn only_first_result_is_used(call: llvm::Value<'_>) -> bool {
    let takes_first = |user: &llvm::Value| {
        user.opcode() == Some(llvm::Opcode::LLVMExtractValue) && user.indices() == [0]
    };
    call.users().iter().all(takes_first)
}

impl<'m> Body<'_, 'm> {
    pub fn assembly(
        &mut self,
        call: llvm::Value<'m>,
        assembly: llvm::Value<'m>,
    ) -> Refusable<Parts> {
        let [text, constraints] = assembly.assembly();
        let operands = Operands::new(call, &constraints);
        if constraints.contains("~{memory}") || constraints.contains('*') {
            // The nearest that a driver's optimiser has to a memory clobber.
            let fence = Op::Fence { ordering: Ordering::AcquireRelease, scope: Scope::Block };
            self.b.emit(fence, &[], None);
        }
        let Some(line) = text.lines().map(str::trim).find(|line| !line.is_empty()) else {
            return self.tied_values(call.ty(), &operands);
        };
        let words = text.split(|it: char| it == ',' || it.is_whitespace());
        let words: Vec<_> = words.filter(|it| !it.is_empty()).collect();
        let is_word = |it: &llvm::Value| self.symbols.source.bits_of(it.ty()) == 32;
        if let ["v_dot2_f32_f16", "$0", left, right, sum] = words[..]
            && types::parts(call.ty())? == [Type::F32]
            && !constraints.contains('*')
            && let [Some(left), Some(right), Some(sum)] =
                [left, right, sum].map(|it| operands.named(it).filter(is_word))
        {
            return self.dot_of_halves(left, right, sum);
        }
        if let ["v_mad_u64_u32", "$0", "$1", left, right, sum] = words[..]
            && let [Type::I64, carries] = types::parts(call.ty())?[..]
            && only_first_result_is_used(call)
            && !constraints.contains('*')
            && let [Some(left), Some(right), Some(sum)] =
                [left, right, sum].map(|it| operands.named(it))
        {
            let parts = [self.value(left)?, self.value(right)?, self.value(sum)?].concat();
            if parts.iter().map(|it| self.b.type_of(*it)).eq([Type::I32, Type::I32, Type::I64]) {
                let [left, right] = [parts[0], parts[1]].map(|it| self.b.resize(it, Type::I64));
                let product = self.b.mul(left, right);
                return Ok(vec![self.b.add(product, parts[2]), Value::zero(carries)]);
            }
        }
        refuse(format!("inline assembly (`{line}`)"))
    }

    /// Empty assembly only hides values and memory from the optimiser.
    fn tied_values(&mut self, ty: llvm::Type<'m>, operands: &Operands<'m>) -> Refusable<Parts> {
        let mut parts: Parts = types::parts(ty)?.into_iter().map(Value::zero).collect();
        for (tied, field) in operands.results.iter().zip(0..) {
            let Some(tied) = *tied else { continue };
            let range =
                if ty.is_struct() { types::member_range(ty, &[field])? } else { 0..parts.len() };
            let value = self.value(tied)?;
            let types =
                |parts: &[Value]| parts.iter().map(|it| self.b.type_of(*it)).collect::<Vec<_>>();
            if types(&value) != types(&parts[range.clone()]) {
                return refuse("inline assembly that ties operands of different types");
            }
            parts[range].copy_from_slice(&value);
        }
        Ok(parts)
    }

    fn dot_of_halves(
        &mut self,
        left: llvm::Value<'m>,
        right: llvm::Value<'m>,
        sum: llvm::Value<'m>,
    ) -> Refusable<Parts> {
        let mut floats = |value: llvm::Value<'m>, format| -> Refusable<Parts> {
            let (from, parts) = (types::scalar(value.ty())?, self.value(value)?);
            let b = &mut self.b;
            let lanes = legalise::reinterpret(b, from, Scalar::Float(format), &parts);
            Ok(lanes.into_iter().map(|value| Float { format, value }.widened(b)).collect())
        };
        let (left, right) = (floats(left, Format::Half)?, floats(right, Format::Half)?);
        let sum = floats(sum, Format::Single)?[0];
        let upper = self.b.math(MathOp::fma, &[left[1], right[1], sum]);
        Ok(vec![self.b.math(MathOp::fma, &[left[0], right[0], upper])])
    }
}
