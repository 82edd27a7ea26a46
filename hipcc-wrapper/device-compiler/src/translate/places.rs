//! Addresses, private memory, loads and stores.

use super::body::{Body, Parts};
use super::types;
use crate::error::{Refusable, refuse};
use crate::legalise::Sign;
use crate::legalise::memory::Place;
use crate::llvm;
use spirv_passes::ir::{BlockId, IntOp, Layout, Op, Type, Value};

impl<'m> Body<'_, 'm> {
    pub fn indexed(&mut self, source: llvm::Value<'m>) -> Refusable<Parts> {
        if source.ty().is_vector() {
            return refuse("arithmetic on a vector of pointers");
        }
        let (terms, constant) = super::offsets::offset_terms(self.symbols.source, source);
        let mut pointer = self.single(source.operand(0))?;
        for (index, step) in terms {
            let mut bytes = self.integer(index)?.convert(&mut self.b, 64, Sign::Signed).value();
            if step != 1 {
                let scale = Op::Int { op: IntOp::Mul, no_signed_wrap: source.has_no_signed_wrap() };
                bytes = self.b.value(scale, &[bytes, step.into()], Type::I64);
            }
            pointer = self.b.offset(pointer, bytes);
        }
        Ok(vec![self.b.offset(pointer, constant as u64)])
    }

    pub fn allocate(&mut self, layout: Layout) -> Value {
        let here = std::mem::replace(&mut self.b.block, BlockId::ENTRY);
        let layout = Layout { size: layout.size.max(1), ..layout };
        let address = self.b.value(Op::Allocate(layout), &[], Type::Ptr);
        self.b.block = here;
        address
    }

    pub fn alloca(&mut self, source: llvm::Value<'m>) -> Refusable<Parts> {
        let Some(count) = self.single(source.operand(0))?.bits() else {
            return refuse("private memory whose size is not a constant (`alloca`)");
        };
        let size = self.symbols.source.size_of(source.allocated_type()).saturating_mul(count);
        Ok(vec![self.allocate(Layout { size, align: source.alignment() })])
    }

    /// A load or a store that is not atomic.
    pub fn access(&mut self, source: llvm::Value<'m>) -> Refusable<Parts> {
        let address = self.single(source.operand(source.operand_count() - 1))?;
        let place = Place::new(address, source.alignment(), source.is_volatile());
        if source.is_load() {
            return self.load(place, source.ty());
        }
        let parts = self.operand(source, 0)?;
        self.store(place, source.operand(0).ty(), &parts)?;
        Ok(Vec::new())
    }

    /// The scalars and vectors of a type, with their places.
    fn leaves(&self, place: Place, ty: llvm::Type<'m>) -> Vec<(Place, llvm::Type<'m>)> {
        match ty.member_count().filter(|_| !ty.is_vector()) {
            Some(count) => (0..count)
                .flat_map(|index| {
                    self.leaves(
                        place.at(self.symbols.source.offset_of(ty, index)),
                        ty.member(index),
                    )
                })
                .collect(),
            None => vec![(place, ty)],
        }
    }

    pub fn load(&mut self, place: Place, ty: llvm::Type<'m>) -> Refusable<Parts> {
        let mut parts = Vec::new();
        for (place, ty) in self.leaves(place, ty) {
            parts.extend(place.load(&mut self.b, types::scalar(ty)?, ty.lane_count() as u32));
        }
        Ok(parts)
    }

    pub fn store(
        &mut self,
        place: Place,
        ty: llvm::Type<'m>,
        mut parts: &[Value],
    ) -> Refusable<()> {
        for (place, ty) in self.leaves(place, ty) {
            let own;
            (own, parts) = parts.split_at(types::parts(ty)?.len());
            place.store(&mut self.b, types::scalar(ty)?, own);
        }
        Ok(())
    }
}
