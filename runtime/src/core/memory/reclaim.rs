//! Gets memory, and gives it back once no queued work can be using it.

use super::Lease;
use crate::abi::ErrorCode;
use crate::core::lock::{Mutex, RwLock};
use crate::core::side_table::SideTable;
use crate::core::{Device, Result, Token};
use crate::hal::MemoryKind;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

/// Keeps memory that was freed, and can give it up.
pub trait Reserve: Send + Sync {
    /// For each stream, its earliest and its latest free that may be unfinished.
    fn pending_frees(&self) -> Vec<Token>;
    fn cached_bytes(&self) -> u64;
    /// Releases unused segments for as long as `keep_bytes` stay reserved.
    fn trim_to(&self, keep_bytes: u64);
    fn release_beyond_threshold(&self);
}

type Entry = (Vec<Token>, Box<dyn Send>);

#[derive(Default)]
struct Reserves {
    pools: RwLock<Vec<Weak<dyn Reserve>>>,
    retired: Mutex<Vec<Entry>>,
    /// How many of those the last look had to keep.
    kept: AtomicUsize,
}

impl Device {
    fn reserves(&self) -> &'static Reserves {
        static RESERVES: SideTable<Reserves> = SideTable::new();
        RESERVES.of(&self.key)
    }

    /// Drops `resource` once all work that the device has now is complete.
    pub fn retire(&self, resource: impl Send + 'static) {
        let tokens = self
            .streams()
            .list()
            .iter()
            .map(|it| it.token())
            .filter(|it| !it.is_known_complete())
            .collect();
        self.retire_after(tokens, resource);
    }

    pub fn retire_after(&self, tokens: Vec<Token>, resource: impl Send + 'static) {
        if !tokens.is_empty() {
            self.reserves().retired.lock().push((tokens, Box::new(resource)));
        }
    }

    /// Asks the driver, so no stream's lock may be held.
    fn release_retired(&self) {
        let mut entries = std::mem::take(&mut *self.reserves().retired.lock());
        if !entries.is_empty() {
            entries.retain_mut(|(tokens, _)| {
                tokens.retain(|token| !token.poll());
                !tokens.is_empty()
            });
            self.reserves().kept.store(entries.len(), Relaxed);
            self.reserves().retired.lock().append(&mut entries);
        }
    }

    pub(in crate::core) fn adopt_pool(&self, pool: Weak<dyn Reserve>) {
        let mut pools = self.reserves().pools.write();
        pools.retain(|it| it.strong_count() > 0);
        pools.push(pool);
    }

    fn pools(&self) -> Vec<Arc<dyn Reserve>> {
        self.reserves().pools.read().iter().filter_map(|it| it.upgrade()).collect()
    }

    pub(in crate::core) fn reclaim_at_synchronisation(&self) {
        self.release_retired();
        self.pools().iter().for_each(|pool| pool.release_beyond_threshold());
    }

    /// Gives the driver back all that nothing uses.
    pub fn release_caches(&self) {
        self.streams().list().iter().for_each(|stream| stream.release_kept());
        self.pools().iter().for_each(|pool| pool.trim_to(0));
        self.release_unused_blocks();
    }

    /// The same, but pools keep what they have.
    pub fn release_unused_blocks(&self) {
        self.release_retired();
        self.heaps().iter().for_each(|heap| heap.release_unused(0));
    }

    pub fn lease_without_waiting(&'static self, kind: MemoryKind, bytes: u64) -> Result<Lease> {
        // A program need never synchronise. Looking when the list has doubled costs a constant share.
        if self.reserves().retired.lock().len() > 2 * self.reserves().kept.load(Relaxed) {
            self.release_retired();
        }
        let lease = || self.heaps()[kind as usize].lease(self, kind, bytes);
        lease().or_else(|_| {
            self.release_caches();
            lease().or_else(|error| {
                self.checking_device().ok_or(error)?.end_quarantine();
                self.release_unused_blocks();
                lease()
            })
        })
    }

    /// `bytes` is not 0. Waits only where the alternative is to fail, and memory that was freed in
    /// stream order would be enough.
    pub fn lease(&'static self, kind: MemoryKind, bytes: u64) -> Result<Lease> {
        self.lease_without_waiting(kind, bytes).or_else(|error| {
            let pools = self.pools();
            let mut pending: Vec<_> = pools.iter().flat_map(|pool| pool.pending_frees()).collect();
            let retired: Vec<_> =
                self.reserves().retired.lock().iter().flat_map(|it| it.0.clone()).collect();
            let cached: u64 = pools.iter().map(|pool| pool.cached_bytes()).sum();
            let at_most = if retired.is_empty() {
                self.unleased_bytes() + cached
            } else {
                self.caps().memory_bytes
            };
            if error.code != ErrorCode::OutOfMemory || bytes > at_most {
                return Err(error);
            }
            pending.extend(retired);
            pending.iter().filter_map(Token::stream).try_for_each(|stream| stream.mark().wait())?;
            self.lease_without_waiting(kind, bytes)
        })
    }
}
