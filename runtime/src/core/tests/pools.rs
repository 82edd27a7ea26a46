//! Pools on a device that is nearly full.

use super::{MIB, Rig, fill};
use crate::abi::ErrorCode;
use crate::hal::MemoryKind;

#[test]
fn a_full_pool_orders_the_stream_after_anothers_free_if_it_may() {
    let rig = Rig::new(1, 100 * MIB);
    let (pool, first, second) = (rig.device.default_pool(), rig.stream(), rig.stream());
    let address = pool.allocate(&first, 60 * MIB).unwrap();
    (1..=20).for_each(|tag| first.submit(fill(address, 8, tag)).unwrap());
    first.free(address).unwrap();
    assert_eq!(pool.allocate(&second, 60 * MIB), Ok(address));
    second.submit(fill(address, 8, 21)).unwrap();
    assert_eq!(rig.run_until_logged(21), Vec::from_iter(1..=21));
}

#[test]
fn cached_blocks_are_released_before_an_allocation_fails() {
    let rig = Rig::new(1, 100 * MIB);
    let (pool, stream) = (rig.device.default_pool(), rig.stream());
    pool.state().release_threshold = u64::MAX;
    let addresses = [(); 2].map(|()| pool.allocate(&stream, 40 * MIB).unwrap());
    stream.submit(fill(addresses[0], 8, 1)).unwrap();
    addresses.iter().for_each(|&address| stream.free(address).unwrap());

    // Nothing could make room for this, so it is refused with no wait.
    assert_eq!(pool.allocate(&stream, 101 * MIB).unwrap_err().code, ErrorCode::OutOfMemory);
    assert_eq!(
        rig.device.allocate(MemoryKind::Device, 101 * MIB, 0).unwrap_err().code,
        ErrorCode::OutOfMemory
    );

    rig.waiting(|| rig.device.allocate(MemoryKind::Device, 99 * MIB, 0)).unwrap();
    assert_eq!(pool.state().reserved.current, 0);
    assert_eq!(rig.simulator.edit(|state| state.blocks.len()), 1);
    assert_eq!(rig.simulator.tags(), [1]);
}
