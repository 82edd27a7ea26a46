//! Tables that turn the numbers that C holds into objects. A stale or foreign number finds nothing.

use parking_lot::RwLock;
use std::marker::PhantomData;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

const INDEX_BITS: u32 = 24;

/// Shared by all tables, so that no handle is valid in two.
static NEXT_GENERATION: AtomicUsize = AtomicUsize::new(1 << 24);

pub struct Table<Handle, T> {
    slots: RwLock<Slots<T>>,
    handle: PhantomData<fn(Handle)>,
}

struct Slots<T> {
    entries: Vec<Option<(usize, T)>>,
    vacant: Vec<usize>,
}

impl<Handle: From<usize> + Into<usize>, T: Clone> Table<Handle, T> {
    pub const fn new() -> Self {
        Self {
            slots: RwLock::new(Slots { entries: Vec::new(), vacant: Vec::new() }),
            handle: PhantomData,
        }
    }

    pub fn insert(&self, value: T) -> Handle {
        let mut slots = self.slots.write();
        let index = slots.vacant.pop().unwrap_or(slots.entries.len());
        assert!(index < 1 << INDEX_BITS, "too many live handles");
        if index == slots.entries.len() {
            slots.entries.push(None);
        }
        let handle = NEXT_GENERATION.fetch_add(1, Relaxed) << INDEX_BITS | index;
        slots.entries[index] = Some((handle, value));
        handle.into()
    }

    #[inline]
    pub fn get(&self, handle: Handle) -> Option<T> {
        let (handle, slots) = (handle.into(), self.slots.read());
        let entry = slots.entries.get(handle % (1 << INDEX_BITS))?.as_ref()?;
        (entry.0 == handle).then(|| entry.1.clone())
    }

    pub fn remove(&self, handle: Handle) -> Option<T> {
        let (handle, mut slots) = (handle.into(), self.slots.write());
        let index = handle % (1 << INDEX_BITS);
        let entry = slots.entries.get_mut(index)?.take_if(|entry| entry.0 == handle)?;
        slots.vacant.push(index);
        Some(entry.1)
    }

    pub fn remove_where(&self, is_removed: impl Fn(&T) -> bool) -> Vec<T> {
        let slots = self.slots.read();
        let handles: Vec<_> =
            slots.entries.iter().flatten().filter(|it| is_removed(&it.1)).map(|it| it.0).collect();
        drop(slots);
        handles.into_iter().filter_map(|handle| self.remove(handle.into())).collect()
    }
}
