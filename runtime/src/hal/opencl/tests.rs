//! The buffer model is NVIDIA's, but a CPU driver's buffers behave alike, so it is checked there.

use super::adapter::{MemoryModel, adapters};
use crate::hal::{Adapter, Extent, MemoryKind, Pattern, Pitched};

const BYTES: u64 = 1 << 16;

#[test]
fn buffers_copy_and_fill_boxes_as_the_host_does() {
    let mut problems = Vec::new();
    let mut adapter = adapters(&mut problems).pop().unwrap_or_else(|| panic!("{problems:?}"));
    adapter.memory_model = MemoryModel::Buffers;
    let device = adapter.open().unwrap();
    let blocks =
        [MemoryKind::Device, MemoryKind::Host].map(|it| device.allocate(it, BYTES).unwrap());
    let [memory, pinned] = blocks.each_ref().map(|block| block.address());
    let mut queue = device.create_queue(0, false).unwrap();
    let all = Extent::linear(BYTES);
    let whole = |address| Pitched::dense(address, all);
    let mut expected = vec![0; BYTES as usize];
    let mut random = fastrand::Rng::with_seed(1);
    // SAFETY: each box lies in one half of the block, and the host reads only after the wait.
    unsafe {
        queue.fill(whole(memory), Pattern::byte(0), all).unwrap();
        for _ in 0..200 {
            let size = 1 << random.u64(0..4);
            let [width, height, depth] =
                [size * random.u64(1..40), random.u64(1..5), random.u64(1..4)];
            let extent = Extent { width, height, depth };
            let halves = if random.bool() { [0, BYTES / 2] } else { [BYTES / 2, 0] };
            let [to, from] = halves.map(|half| {
                let row_pitch = width + size * random.u64(0..9);
                let slice_pitch = row_pitch * height + size * random.u64(0..9);
                Pitched {
                    address: memory + half + size * random.u64(0..99),
                    row_pitch,
                    slice_pitch,
                }
            });
            let row = |start: u64| (start - memory) as usize..(start - memory + width) as usize;
            let pattern = Pattern::new(random.u64(..), size as u32).unwrap();
            queue.fill(from, pattern, extent).unwrap();
            queue.copy(to, from, extent).unwrap();
            let filled = pattern.as_bytes().repeat((width / size) as usize);
            for start in from.rows(extent).chain(to.rows(extent)) {
                expected[row(start)].copy_from_slice(&filled);
            }
        }
        queue.copy(whole(pinned), whole(memory), all).unwrap();
        queue.signal(false).unwrap().wait().unwrap();
        assert!(std::slice::from_raw_parts(pinned as *const u8, BYTES as usize) == expected);
    }
}
