//! Turns the device's timestamps, which wrap, into a time that does not.

use super::adapter::Adapter;
use super::calls::{Handle, call};
use crate::hal::{Error, Result};
use parking_lot::Mutex;
use std::time::{Duration, Instant};

/// The two clocks drift apart, so they are compared again when this much time has passed.
const ANCHOR_LIFE: Duration = Duration::from_secs(1);

/// A counter that wraps.
#[derive(Clone, Copy)]
struct Counter {
    ticks_per_second: i128,
    period: i128,
}

/// The counter, with its wraps added back, at an instant of the host.
#[derive(Clone, Copy)]
struct Anchor {
    instant: Instant,
    ticks: i128,
}

impl Counter {
    /// The first time after `earliest` at which the counter's valid bits were those of `reading`.
    fn extend(self, anchor: Anchor, earliest: Instant, reading: u64) -> i128 {
        let after = earliest.saturating_duration_since(anchor.instant).as_nanos() as i128;
        let before = anchor.instant.saturating_duration_since(earliest).as_nanos() as i128;
        let estimate = anchor.ticks + (after - before) * self.ticks_per_second / 1_000_000_000;
        // The slack covers drift, and the time that reading the anchor took.
        let lowest = estimate - self.period / 8;
        lowest + (i128::from(reading) - lowest).rem_euclid(self.period)
    }
}

pub struct Clock {
    device: Handle,
    counter: Counter,
    origin: Instant,
    anchor: Mutex<Option<Anchor>>,
}

impl Clock {
    pub fn new(adapter: &Adapter) -> Self {
        let period = 1 << adapter.timestamp_bits.min(64);
        let counter = Counter { ticks_per_second: adapter.ticks_per_second.into(), period };
        Self { device: adapter.device, counter, origin: Instant::now(), anchor: Mutex::new(None) }
    }

    /// How often a waiting thread should note that a timestamp is still to come. It must also soon
    /// leave a driver that is [about to shut down](crate::hal::shutdown).
    pub fn patience_nanoseconds(&self) -> u64 {
        let period = self.counter.period * 1_000_000_000 / self.counter.ticks_per_second.max(1);
        (period / 4).clamp(1_000_000, 100_000_000) as u64
    }

    /// `reading` was taken after `earliest`, and less than 7/8 of the counter's period after.
    pub fn nanoseconds(&self, reading: u64, earliest: Instant) -> Result<u64> {
        if self.counter.ticks_per_second == 0 || self.counter.period == 1 {
            return Err(Error::Driver("the device reports no timer".into()));
        }
        let ticks = self.counter.extend(self.anchor()?, earliest, reading);
        Ok((ticks * 1_000_000_000 / self.counter.ticks_per_second) as u64)
    }

    /// The device's time at this moment, by the host's clock.
    pub fn now(&self) -> Result<u64> {
        let anchor = self.anchor()?;
        let anchored = anchor.ticks * 1_000_000_000 / self.counter.ticks_per_second.max(1);
        Ok(anchored as u64 + anchor.instant.elapsed().as_nanos() as u64)
    }

    fn anchor(&self) -> Result<Anchor> {
        let mut anchor = self.anchor.lock();
        if let Some(fresh) = anchor.filter(|anchor| anchor.instant.elapsed() < ANCHOR_LIFE) {
            return Ok(fresh);
        }
        let (instant, mut host, mut reading) = (Instant::now(), 0, 0);
        // SAFETY: the device is the loader's.
        unsafe { call!(zeDeviceGetGlobalTimestamps(self.device.raw(), &mut host, &mut reading)) }?;
        // The first anchor may add any number of wraps that keeps earlier times positive.
        let previous =
            anchor.unwrap_or(Anchor { instant: self.origin, ticks: self.counter.period / 4 });
        let ticks = self.counter.extend(previous, instant, reading);
        Ok(*anchor.insert(Anchor { instant, ticks }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readings_are_extended_across_any_number_of_wraps() {
        let mut random = fastrand::Rng::with_seed(5);
        let origin = Instant::now();
        for _ in 0..10_000 {
            let bits = random.u32(24..=64);
            let counter = Counter { ticks_per_second: 19_200_000, period: 1 << bits };
            let start = i128::from(random.u64(..));
            let ticks_at = |microseconds: u64| start + i128::from(microseconds) * 192 / 10;
            let [anchored, earliest] = [(); 2].map(|()| random.u64(..1 << 38));
            let instant = |microseconds| origin + Duration::from_micros(microseconds);
            let anchor = Anchor { instant: instant(anchored), ticks: ticks_at(anchored) };
            let ticks = ticks_at(earliest) + random.i128(0..counter.period * 3 / 4);
            let noise = random.u64(..).unbounded_shl(bits);
            let reading = (ticks % counter.period) as u64 | noise;
            assert_eq!(counter.extend(anchor, instant(earliest), reading), ticks);
        }
    }
}
