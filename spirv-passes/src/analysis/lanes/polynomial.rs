//! Sums of products, in 32-bit arithmetic. Addresses that differ in their low halves differ.

use crate::ir::{GlobalId, ValueId};
use std::collections::BTreeMap;

/// More would cost time, and hardly ever prove anything.
const MAX_TERMS: usize = 16;
const MAX_DEGREE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Atom {
    Value(ValueId),
    Global(GlobalId),
    /// `blockDim.x`, however often the kernel asks for it.
    BlockWidth,
    /// How often the loop with this index has gone round.
    Round(usize),
}

/// A sorted product.
pub(super) type Monomial = Vec<Atom>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Polynomial(pub BTreeMap<Monomial, i32>);

impl From<Atom> for Polynomial {
    fn from(atom: Atom) -> Self {
        Self([(vec![atom], 1)].into())
    }
}

impl From<i32> for Polynomial {
    fn from(constant: i32) -> Self {
        Self([(vec![], constant)].into_iter().filter(|it| it.1 != 0).collect())
    }
}

impl Polynomial {
    fn collect(terms: impl Iterator<Item = (Monomial, i32)>) -> Option<Self> {
        let mut sum = BTreeMap::<Monomial, i32>::new();
        for (monomial, factor) in terms {
            let total = sum.entry(monomial).or_default();
            *total = total.wrapping_add(factor);
        }
        sum.retain(|_, factor| *factor != 0);
        (sum.len() <= MAX_TERMS && sum.keys().all(|it| it.len() <= MAX_DEGREE)).then_some(Self(sum))
    }

    /// This plus `factor` times `other`.
    pub fn plus(&self, factor: i32, other: &Self) -> Option<Self> {
        let scaled = other.0.iter().map(|it| (it.0.clone(), it.1.wrapping_mul(factor)));
        Self::collect(self.0.clone().into_iter().chain(scaled))
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        Self::collect(self.0.iter().flat_map(|left| {
            other.0.iter().map(move |right| {
                let mut product = [&left.0[..], &right.0[..]].concat();
                product.sort_unstable();
                (product, left.1.wrapping_mul(*right.1))
            })
        }))
    }

    pub fn take_constant(&mut self) -> i32 {
        self.0.remove(&vec![]).unwrap_or(0)
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.0.keys().flatten().copied()
    }

    /// How many of its low bits are always zero.
    pub fn trailing_zeros(&self) -> u32 {
        self.0.values().map(|it| it.trailing_zeros()).min().unwrap_or(u32::BITS)
    }
}
