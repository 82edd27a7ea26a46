//! Best fit over free ranges, which merge with their neighbours.

use crate::core::Token;
use crate::hal::Address;
use std::collections::{BTreeMap, BTreeSet};

/// The owner of ranges that no queued work uses.
pub const IDLE: u64 = 0;

#[derive(Clone)]
pub struct Free {
    pub address: Address,
    pub bytes: u64,
    /// The start of the block that it lies in. Ranges of different blocks never merge.
    pub block: Address,
    /// Work up to here may still use the range.
    pub last_use: Option<Token>,
}

impl Free {
    fn owner(&self) -> u64 {
        self.last_use.as_ref().map_or(IDLE, Token::stream_id)
    }

    fn key(&self) -> (u64, u64, Address) {
        (self.owner(), self.bytes, self.address)
    }
}

#[derive(Default)]
pub struct FreeList {
    by_address: BTreeMap<Address, Free>,
    by_owner_and_size: BTreeSet<(u64, u64, Address)>,
}

impl FreeList {
    /// Gives the range's start and size after merging.
    pub fn insert(&mut self, mut range: Free) -> (Address, u64) {
        let before = self.by_address.range(..range.address).next_back().map(|it| it.1);
        let before = before.filter(|it| it.address + it.bytes == range.address);
        let after = self.by_address.get(&(range.address + range.bytes));
        let joins = |other: &&Free| other.block == range.block && other.owner() == range.owner();
        for address in
            [before, after].map(|it| it.filter(joins).map(|it| it.address)).into_iter().flatten()
        {
            let other = self.remove(address);
            range.address = range.address.min(other.address);
            range.bytes += other.bytes;
            if let (Some(token), Some(other)) = (&mut range.last_use, other.last_use) {
                token.sequence = token.sequence.max(other.sequence);
            }
        }
        let merged = (range.address, range.bytes);
        self.link(range);
        merged
    }

    fn link(&mut self, range: Free) {
        self.by_owner_and_size.insert(range.key());
        self.by_address.insert(range.address, range);
    }

    pub fn remove(&mut self, address: Address) -> Free {
        let range = self.by_address.remove(&address).expect("a free range starts there");
        self.by_owner_and_size.remove(&range.key());
        range
    }

    pub fn get(&self, address: Address) -> Option<&Free> {
        self.by_address.get(&address)
    }

    /// The smallest of `owner`'s ranges that has `bytes`.
    pub fn best_fit(&self, owner: u64, bytes: u64) -> Option<Address> {
        let mut fits = self.by_owner_and_size.range((owner, bytes, 0)..(owner + 1, 0, 0));
        fits.next().map(|key| key.2)
    }

    /// The ranges that queued work may still use.
    pub fn busy(&self) -> impl Iterator<Item = (&Free, &Token)> {
        let ranges =
            self.by_owner_and_size.range((IDLE + 1, 0, 0)..).map(|key| &self.by_address[&key.2]);
        ranges.filter_map(|range| Some((range, range.last_use.as_ref()?)))
    }

    /// Takes the first `bytes` of the range at `address`.
    pub fn take(&mut self, address: Address, bytes: u64) -> Free {
        let range = self.remove(address);
        if range.bytes > bytes {
            self.link(Free {
                address: address + bytes,
                bytes: range.bytes - bytes,
                ..range.clone()
            });
        }
        Free { bytes, ..range }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_never_handed_out_twice_and_merge_back() {
        const BLOCK: u64 = 1000;
        for seed in 0..20 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut list = FreeList::default();
            for block in [0, BLOCK] {
                list.insert(Free { address: block, bytes: BLOCK, block, last_use: None });
            }
            let mut taken: Vec<Free> = Vec::new();
            for _ in 0..500 {
                let bytes = random.u64(1..200);
                if let Some(address) = list.best_fit(IDLE, bytes).filter(|_| random.bool()) {
                    let new = list.take(address, bytes);
                    assert!(new.address + bytes <= new.block + BLOCK);
                    assert!(taken.iter().all(
                        |it| it.address >= address + bytes || address >= it.address + it.bytes
                    ));
                    taken.push(new);
                } else if !taken.is_empty() {
                    list.insert(taken.swap_remove(random.usize(..taken.len())));
                }
            }
            for range in taken {
                list.insert(range);
            }
            assert_eq!(list.by_address.values().map(|it| it.bytes).collect::<Vec<_>>(), [BLOCK; 2]);
        }
    }
}
