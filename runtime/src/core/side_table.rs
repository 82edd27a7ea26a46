//! Lets a higher floor keep state for each device, or for the runtime, without the lower floor
//! naming that state's type.

use once_cell::sync::OnceCell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// Names an owner that is never dropped. It is never 0.
pub struct Key(usize);

impl Default for Key {
    fn default() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// Each row is twice as long as the one before, so nothing moves and a look-up takes no lock.
pub struct SideTable<T>([OnceCell<Box<[T]>>; 32]);

impl<T: Default> SideTable<T> {
    pub const fn new() -> Self {
        Self([const { OnceCell::new() }; 32])
    }

    #[inline]
    pub fn of(&self, key: &Key) -> &T {
        let row = key.0.ilog2();
        let make = || std::iter::repeat_with(T::default).take(1 << row).collect();
        &self.0[row as usize].get_or_init(make)[key.0 - (1 << row)]
    }
}
