//! What a program has said of the ranges of an allocation. No driver acts on it, but it reads back.

use crate::core::lock::Mutex;
use crate::hal::Address;
use rangemap::RangeMap;
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    ReadMostly,
    PreferredLocation,
    /// With the device's ordinal.
    AccessedBy(i32),
    CoarseGrain,
    LastPrefetch,
    SynchronousCopies,
}

#[derive(Default)]
pub struct Advice(Mutex<BTreeMap<Topic, RangeMap<Address, i32>>>);

/// Ranges are never empty.
impl Advice {
    pub fn set(&self, topic: Topic, range: Range<Address>, value: Option<i32>) {
        let mut topics = self.0.lock();
        let values = topics.entry(topic).or_default();
        match value {
            Some(value) => values.insert(range, value),
            None => values.remove(range),
        }
    }

    /// The value, if the whole range has the same one.
    pub fn get(&self, topic: Topic, range: &Range<Address>) -> Option<i32> {
        let topics = self.0.lock();
        let (found, value) = topics.get(&topic)?.get_key_value(&range.start)?;
        (range.end <= found.end).then_some(*value)
    }

    pub fn touches(&self, topic: Topic, range: &Range<Address>) -> bool {
        self.0.lock().get(&topic).is_some_and(|values| values.overlaps(range))
    }
}
