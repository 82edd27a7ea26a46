//! How much more a program can allocate, and then use.

use crate::core::Device;
use crate::core::lock::Mutex;
use crate::core::side_table::SideTable;
use crate::hal::{MemoryKind, host_memory};

/// The estimate lies below the truth by up to twice this. It moves only when it has to, so that the
/// difference between two answers is the program's own allocations, with no noise from the machine.
const MARGIN_BYTES: u64 = 32 << 20;

/// The memory that the device's heaps have or could get, as last estimated.
#[derive(Default)]
struct Share(Mutex<Option<u64>>);

static SHARES: SideTable<Share> = SideTable::new();

impl Share {
    fn update(&self, measured: u64) -> u64 {
        let mut estimate = self.0.lock();
        estimate.take_if(|it| !(*it..=*it + 2 * MARGIN_BYTES).contains(&measured));
        *estimate.get_or_insert(measured.saturating_sub(MARGIN_BYTES))
    }
}

impl Device {
    /// Leaves out what other processes and the driver have taken, where the driver can tell.
    pub fn free_bytes(&self) -> u64 {
        // A driver takes memory of its own as it opens the device.
        let Some(unclaimed) =
            self.driver().ok().and_then(|_| self.adapter.memory_facts()?.free_bytes())
        else {
            return self.unleased_bytes();
        };
        let is_host = self.caps().pageable_access;
        let device_heap = std::slice::from_ref(&self.heaps()[MemoryKind::Device as usize]);
        let heaps = if is_host { &self.heaps()[..] } else { device_heap };
        let claimed = heaps.iter().flat_map(|heap| heap.blocks()).map(|(start, bytes)| {
            if is_host { host_memory::resident_bytes(start, bytes) } else { bytes }
        });
        let share = SHARES.of(&self.key).update(unclaimed + claimed.sum::<u64>());
        let leased = heaps.iter().map(|heap| heap.leased_bytes()).sum();
        share.saturating_sub(leased).min(self.unleased_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_ignores_noise_and_never_exceeds_the_truth() {
        let (share, mut random) = (Share::default(), fastrand::Rng::with_seed(1));
        for level in [8 << 30, 1 << 30, 4 << 30] {
            let first = share.update(level);
            assert!((level - 2 * MARGIN_BYTES..=level).contains(&first));
            let noisy = || random.u64(level - MARGIN_BYTES..=level + MARGIN_BYTES);
            assert!(std::iter::repeat_with(noisy).take(100).all(|it| share.update(it) == first));
        }
        assert_eq!(share.update(0), 0);
    }
}
