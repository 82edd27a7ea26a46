//! Relates a device's clock to the host's, from the commands alone.

use crate::hal::Times;
use std::ops::Range;

/// Two clocks drift apart by less than one part in this many.
const DRIFT: i64 = 10_000;

/// What to add to the device's time to get the host's.
#[derive(Default)]
pub struct ClockOffset {
    nanoseconds: Option<i64>,
    /// The host's time of the latest sample.
    sampled: i64,
}

impl ClockOffset {
    /// No command is queued before the `call` that queues it, so the offset rises at once. A time
    /// after the call may only mean that NVIDIA's driver held the command back, so the offset
    /// falls no faster than a clock can drift.
    pub fn update(&mut self, times: Times, call: &Range<i64>) -> i64 {
        let lowest = call.start - times.queued.unwrap_or(times.start) as i64;
        let highest = times.queued.map_or(i64::MAX, |queued| call.end - queued as i64);
        let (old, drift) =
            (self.nanoseconds.unwrap_or(lowest), (call.start - self.sampled) / DRIFT);
        self.sampled += drift.max(0) * DRIFT;
        *self.nanoseconds.insert(highest.clamp(old - drift.max(0), old).max(lowest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_drift_and_is_not_misled_by_commands_that_were_held_back() {
        let mut random = fastrand::Rng::with_seed(9);
        for parts_per_million in [-50, 0, 50] {
            let on_device = |host: i64| (1 << 60) + host + host * parts_per_million / 1_000_000;
            let (mut offset, mut now) = (ClockOffset::default(), 0);
            for sample in 0..100_000 {
                now += random.i64(5_000..200_000);
                let delay = if sample % 10 == 9 { 20_000_000 } else { random.i64(0..4_000) };
                let time = on_device(now + delay) as u64;
                let times = Times { queued: Some(time), start: time, end: time };
                let error = on_device(now) + offset.update(times, &(now..now + 4_000)) - now;
                assert!(error.abs() < 5_000, "{error} ns after {sample} samples");
            }
        }
    }
}
