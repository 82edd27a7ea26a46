//! A set of streams. Adding or removing one takes a time that hardly depends on how many there are.

use super::lock::RwLock;
use once_cell::sync::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

/// With a list for walks that hold no lock, which is made at the first one after a change.
type Members<T> = (BTreeMap<u64, Arc<T>>, OnceCell<Arc<[Arc<T>]>>);

pub struct Registry<T: ?Sized>(RwLock<Members<T>>);

impl<T: ?Sized> Default for Registry<T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<T: ?Sized> Registry<T> {
    #[inline]
    pub fn list(&self) -> Arc<[Arc<T>]> {
        let (by_id, list) = &*self.0.read();
        list.get_or_init(|| by_id.values().cloned().collect()).clone()
    }

    pub fn insert(&self, id: u64, member: Arc<T>) {
        let (by_id, list) = &mut *self.0.write();
        by_id.insert(id, member);
        list.take();
    }

    /// The caller has a reference of its own, so that nothing is dropped under the lock.
    pub fn remove(&self, id: u64) {
        let (by_id, list) = &mut *self.0.write();
        by_id.remove(&id).inspect(|_| _ = list.take());
    }
}
