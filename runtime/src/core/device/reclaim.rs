//! Gets memory, and gives it back once no queued work can be using it.

use super::Device;
use crate::abi::ErrorCode;
use crate::core::memory::{Lease, Pool};
use crate::core::{Result, Token};
use crate::hal::MemoryKind;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

type Entry = (Vec<Token>, Box<dyn Send>);

#[derive(Default)]
pub(super) struct Retired {
    entries: Mutex<Vec<Entry>>,
    /// How many the last look at them had to keep.
    kept: AtomicUsize,
}

impl Device {
    /// Drops `resource` once all work that the device has now is complete.
    pub fn retire(&self, resource: impl Send + 'static) {
        let tokens = self
            .streams()
            .iter()
            .map(|it| it.token())
            .filter(|it| !it.is_known_complete())
            .collect();
        self.retire_after(tokens, resource);
    }

    pub fn retire_after(&self, tokens: Vec<Token>, resource: impl Send + 'static) {
        if !tokens.is_empty() {
            self.retired.entries.lock().push((tokens, Box::new(resource)));
        }
    }

    /// Asks the driver, so no stream's lock may be held.
    fn release_retired(&self) {
        let mut entries = std::mem::take(&mut *self.retired.entries.lock());
        if !entries.is_empty() {
            entries.retain_mut(|(tokens, _)| {
                tokens.retain(|token| !token.poll());
                !tokens.is_empty()
            });
            self.retired.kept.store(entries.len(), Relaxed);
            self.retired.entries.lock().append(&mut entries);
        }
    }

    pub(in crate::core) fn adopt_pool(&self, pool: &Arc<Pool>) {
        let mut pools = self.pools.write();
        pools.retain(|it| it.strong_count() > 0);
        pools.push(Arc::downgrade(pool));
    }

    fn pools(&self) -> Vec<Arc<Pool>> {
        self.pools.read().iter().filter_map(|it| it.upgrade()).collect()
    }

    pub(in crate::core) fn reclaim_at_synchronisation(&self) {
        self.release_retired();
        self.pools().iter().for_each(|pool| pool.release_beyond_threshold());
    }

    /// Gives the driver back all that nothing uses.
    pub fn release_caches(&self) {
        self.streams().iter().for_each(|stream| stream.release_kept());
        self.pools().iter().for_each(|pool| pool.trim_to(0));
        self.release_unused_blocks();
    }

    /// The same, but pools keep what they have.
    pub fn release_unused_blocks(&self) {
        self.release_retired();
        self.heaps.iter().for_each(|heap| heap.release_unused(0));
    }

    pub fn lease_without_waiting(&'static self, kind: MemoryKind, bytes: u64) -> Result<Lease> {
        // A program need never synchronise. Looking when the list has doubled costs a constant share.
        if self.retired.entries.lock().len() > 2 * self.retired.kept.load(Relaxed) {
            self.release_retired();
        }
        let lease = || self.heaps[kind as usize].lease(self, kind, bytes);
        lease().or_else(|_| {
            self.release_caches();
            lease().or_else(|error| {
                self.checker().ok_or(error)?.end_quarantine();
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
                self.retired.entries.lock().iter().flat_map(|it| it.0.clone()).collect();
            let cached: u64 = pools.iter().map(|pool| pool.cached_bytes()).sum();
            let at_most = if retired.is_empty() {
                self.unleased_bytes() + cached
            } else {
                self.caps.memory_bytes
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
