//! Operands, and the instructions that only rearrange parts.

use super::body::{Body, Parts};
use super::symbols::Storage;
use super::types;
use crate::error::{Refusable, refuse};
use crate::legalise::memory::Place;
use crate::legalise::{self, Float, Int, Scalar, long_double};
use crate::llvm::{self, Opcode};
use spirv_passes::ir::{BlockId, Builder, IntTest, Value};

/// One lane of a value.
#[derive(Clone)]
pub struct Lane {
    pub scalar: Scalar,
    pub parts: Parts,
}

impl Lane {
    pub fn int(&self) -> Int {
        Int { bits: self.scalar.bits(), limbs: self.parts.clone() }
    }

    pub fn float(&self) -> Float {
        Float { format: self.scalar.format(), value: self.parts[0] }
    }
}

impl<'m> Body<'_, 'm> {
    pub fn operand(&mut self, user: llvm::Value<'m>, index: usize) -> Refusable<Parts> {
        self.value(user.operand(index))
    }

    /// A value of one part.
    pub fn single(&mut self, value: llvm::Value<'m>) -> Refusable<Value> {
        Ok(self.value(value)?[0])
    }

    pub fn integer(&mut self, value: llvm::Value<'m>) -> Refusable<Int> {
        Ok(Int { bits: value.ty().integer_bits(), limbs: self.value(value)? })
    }

    /// A scalar has one.
    pub fn lanes(&mut self, value: llvm::Value<'m>) -> Refusable<Vec<Lane>> {
        let (scalar, parts) = (types::scalar(value.ty())?, self.value(value)?);
        let lanes = parts.chunks(parts.len() / value.ty().lane_count());
        Ok(lanes.map(|parts| Lane { scalar, parts: parts.to_vec() }).collect())
    }

    /// The lanes to compute with, where a `long double` is a `double`.
    pub fn computed_lanes(&mut self, value: llvm::Value<'m>) -> Refusable<Vec<Lane>> {
        let mut lanes = self.lanes(value)?;
        for lane in &mut lanes {
            if let Scalar::LongDouble(bits) = lane.scalar {
                let known = self.doubles.get(&lane.parts).copied();
                let number =
                    known.unwrap_or_else(|| long_double::to_double(&mut self.b, bits, &lane.parts));
                *lane = Lane { scalar: lane.scalar.computed(), parts: vec![number] };
            }
        }
        Ok(lanes)
    }

    /// The inverse of [`Self::computed_lanes`], for lanes of the type `scalar`.
    pub fn stored_parts(&mut self, scalar: Scalar, computed: Parts) -> Parts {
        let Scalar::LongDouble(bits) = scalar else { return computed };
        let store = |number| {
            let parts = long_double::from_double(&mut self.b, bits, number);
            self.doubles.insert(parts.clone(), number);
            parts
        };
        computed.into_iter().flat_map(store).collect()
    }

    /// Applies `each` to every lane of the operands; a scalar operand serves all lanes.
    pub fn map_lanes<T>(
        &mut self,
        operands: impl Iterator<Item = llvm::Value<'m>>,
        mut each: impl FnMut(&mut Builder, &[Lane]) -> Refusable<T>,
    ) -> Refusable<Vec<T>> {
        let operands = operands.map(|it| self.computed_lanes(it)).collect::<Refusable<Vec<_>>>()?;
        let lane = |index: usize| {
            let lanes: Vec<_> = operands.iter().map(|it| it[index % it.len()].clone()).collect();
            each(&mut self.b, &lanes)
        };
        (0..operands.iter().map(Vec::len).max().unwrap_or(1)).map(lane).collect()
    }

    /// A constant that takes instructions, or a constant step from a pointer, gets them at each use.
    pub fn value(&mut self, value: llvm::Value<'m>) -> Refusable<Parts> {
        if let Some(parts) = self.values.get(&value) {
            return Ok(parts.clone());
        }
        let ty = value.ty();
        if value.is_undefined() || value.is_zero() {
            Ok(types::parts(ty)?.into_iter().map(Value::zero).collect())
        } else if let Some(opcode) = value.opcode() {
            self.operation(value, opcode)
        } else if let Some(count) = ty.member_count() {
            let members = (0..count).filter_map(|index| value.member(index));
            Ok(members.map(|it| self.value(it)).collect::<Refusable<Vec<_>>>()?.concat())
        } else if value.is_integer_constant() || value.is_float_constant() {
            let scalar = types::scalar(ty)?;
            let words = value.words(scalar.bits());
            let bits = Int::from_words(scalar.bits(), |index| words[index as usize]);
            Ok(scalar.parts_from_bits(&mut self.b, bits))
        } else if value.is_function() {
            let address = Int::of(&self.b, self.symbols.address(value).into());
            Ok(Scalar::Pointer.parts_from_bits(&mut self.b, address))
        } else if value.is_alias() {
            self.value(value.aliasee())
        } else if value.is_variable() {
            Ok(vec![self.variable(value)?])
        } else {
            refuse("the address of a label")
        }
    }

    fn variable(&mut self, variable: llvm::Value<'m>) -> Refusable<Value> {
        match (self.symbols.storage.get(&variable).cloned(), variable.initialiser()) {
            (Some(Storage::Global(id)), _) => Ok(Value::Global(id)),
            (Some(Storage::Unbuildable(_)), Some(initialiser)) if variable.is_read_only() => {
                let layout = self.symbols.layout(variable);
                let copy = self.allocate(layout);
                self.values.insert(variable, vec![copy]);
                let here = std::mem::replace(&mut self.b.block, BlockId::ENTRY);
                let parts = self.value(initialiser)?;
                self.store(Place::new(copy, layout.align, false), initialiser.ty(), &parts)?;
                self.b.block = here;
                Ok(copy)
            }
            (Some(Storage::Unbuildable(refusal)), _) => Err(refusal),
            // It is undefined, which ends the build.
            (None, _) => Ok(Value::NULL),
        }
    }

    pub fn bitcast(&mut self, source: llvm::Value<'m>) -> Refusable<Parts> {
        let (from, to) = (types::scalar(source.operand(0).ty())?, types::scalar(source.ty())?);
        let parts = self.operand(source, 0)?;
        Ok(if from == to { parts } else { legalise::reinterpret(&mut self.b, from, to, &parts) })
    }

    /// `extractvalue` or `insertvalue`.
    pub fn member(&mut self, source: llvm::Value<'m>, opcode: Opcode) -> Refusable<Parts> {
        let range = types::member_range(source.operand(0).ty(), source.indices())?;
        let mut parts = self.operand(source, 0)?;
        if opcode == Opcode::LLVMExtractValue {
            return Ok(parts[range].to_vec());
        }
        parts[range].copy_from_slice(&self.operand(source, 1)?);
        Ok(parts)
    }

    /// `extractelement` or `insertelement`.
    pub fn element(&mut self, source: llvm::Value<'m>, opcode: Opcode) -> Refusable<Parts> {
        let lanes = self.lanes(source.operand(0))?;
        let index = self.integer(source.operand(source.operand_count() - 1))?;
        let (index, operand) = (index.resize(&mut self.b, 32), self.operand(source, 1)?);
        let b = &mut self.b;
        let mut result =
            if opcode == Opcode::LLVMExtractElement { lanes[0].parts.clone() } else { Vec::new() };
        for (lane, number) in lanes.iter().zip(0..) {
            let is_chosen = match index.value().bits() {
                Some(index) => (index == number).into(),
                None => index.compare(b, IntTest::Eq, &index.like(number)),
            };
            if opcode == Opcode::LLVMExtractElement {
                result = legalise::select(b, is_chosen, &lane.parts, &result);
            } else {
                result.extend(legalise::select(b, is_chosen, &operand, &lane.parts));
            }
        }
        Ok(result)
    }

    pub fn shuffle(&mut self, source: llvm::Value<'m>) -> Refusable<Parts> {
        let lanes = [self.lanes(source.operand(0))?, self.lanes(source.operand(1))?].concat();
        let mask = source.shuffle_mask().into_iter();
        Ok(mask.flat_map(|index| lanes[index.unwrap_or(0)].parts.clone()).collect())
    }
}
