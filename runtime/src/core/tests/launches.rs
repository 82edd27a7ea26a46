//! Launches on a driver whose builds wait for running kernels, and whose registers run out.

use super::{MIB, Rig, fill};
use crate::abi::ErrorCode;
use crate::core::scheduler::SMALL_MODULE_KERNELS;
use crate::core::{AnyStream, Command, Event, HostFunction, Stream, StreamKind};
use crate::hal::MemoryKind;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

#[test]
fn no_call_enters_the_driver_during_a_build_and_held_work_starts_by_itself() {
    let rig = Rig::new(1, MIB);
    let kernels = rig.kernels(SMALL_MODULE_KERNELS + 1);
    let [first, follower, bystander] = [(); 3].map(|()| rig.stream());
    first.submit(rig.launch(&kernels[0], 1, 1)).unwrap();
    rig.run_until_logged(1);

    rig.simulator.edit(|state| state.holds_builds = true);
    let event = Arc::new(Event::new(rig.device, true));
    first.submit(rig.launch(&kernels[1], 1, 3)).unwrap();
    rig.simulator.run_until(|| rig.simulator.edit(|state| state.builds_in_driver > 0));
    first.submit(rig.launch(&kernels[0], 1, 4)).unwrap();
    first.submit(Command::Record(event.clone())).unwrap();
    first.destroy();
    follower.submit(Command::Wait(event.clone())).unwrap();
    follower.submit(rig.launch(&kernels[0], 1, 5)).unwrap();
    bystander.submit(rig.launch(&kernels[0], 1, 2)).unwrap();
    while rig.simulator.step() {}
    assert_eq!(rig.simulator.tags(), [1]);
    assert_eq!(bystander.query().unwrap_err().code, ErrorCode::NotReady);
    assert_eq!(event.query().unwrap_err().code, ErrorCode::NotReady);

    rig.simulator.edit(|state| state.holds_builds = false);
    let mut order = rig.run_until_logged(5);
    order.retain(|&tag| tag != 2);
    assert_eq!(order, [1, 3, 4, 5]);
    assert_eq!(rig.simulator.edit(|state| state.builds), 2);
}

#[test]
fn a_build_begins_once_running_kernels_end_but_ignores_held_ones() {
    let rig = Rig::new(1, MIB);
    let kernels = rig.kernels(SMALL_MODULE_KERNELS + 1);
    let [busy, held, fresh] = [(); 3].map(|()| rig.stream());
    busy.submit(rig.launch(&kernels[0], 1, 1)).unwrap();
    rig.run_until_logged(1);
    busy.submit(rig.launch(&kernels[0], 1, 2)).unwrap();
    fresh.submit(rig.launch(&kernels[1], 1, 3)).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(100));
    assert_eq!(rig.simulator.edit(|state| state.builds), 1);
    assert_eq!(rig.run_until_logged(3), [1, 2, 3]);
    rig.waiting(|| rig.device.synchronize()).unwrap();

    held.submit(Command::Host(HostFunction::new(drop))).unwrap();
    held.submit(rig.launch(&kernels[0], 1, 4)).unwrap();
    // The device stands still meanwhile, so this returns only if the build ignores that stream.
    kernels[2].program(rig.device).unwrap().limits(1).unwrap();
    assert_eq!(rig.run_until_logged(4), [1, 2, 3, 4]);
}

#[test]
fn a_small_module_is_built_whole_before_its_first_kernel_runs() {
    let rig = Rig::new(1, MIB);
    let (kernels, stream) = (rig.kernels(5), rig.stream());
    stream.submit(rig.launch(&kernels[2], 1, 1)).unwrap();
    rig.run_until_logged(1);
    rig.simulator.edit(|state| state.holds_builds = true);
    stream.submit(rig.launch(&kernels[4], 1, 2)).unwrap();
    assert_eq!(rig.run_until_logged(2), [1, 2]);
}

#[test]
fn a_failed_build_is_reported_by_name_and_stays_until_the_reset() {
    let rig = Rig::new(1, MIB);
    let ([good, bad], stream) = ([(); 2].map(|()| rig.kernels(1).remove(0)), rig.stream());
    stream.submit(rig.launch(&good, 1, 1)).unwrap();
    rig.run_until_logged(1);
    rig.waiting(|| stream.synchronize()).unwrap();
    rig.simulator.edit(|state| (state.fails_builds, state.holds_builds) = (true, true));
    stream.submit(rig.launch(&bad, 1, 2)).unwrap();
    stream.submit(rig.launch(&good, 1, 3)).unwrap();
    rig.simulator.edit(|state| state.holds_builds = false);
    let error = rig.waiting(|| stream.synchronize()).unwrap_err();
    assert!(["kernel0", "the simulated log"].iter().all(|it| error.to_string().contains(it)));
    assert_eq!(stream.submit(rig.launch(&good, 1, 4)), Err(error.clone()));
    rig.waiting(|| rig.device.reset()).unwrap();
    assert_eq!(stream.submit(rig.launch(&bad, 1, 5)), Err(error));
    stream.submit(rig.launch(&good, 1, 6)).unwrap();
    assert_eq!(rig.waiting(|| stream.synchronize()), Ok(()));
    assert_eq!(rig.simulator.tags(), [1, 3, 6]);
}

#[test]
fn a_block_too_large_for_the_registers_gets_a_build_of_its_own() {
    let rig = Rig::new(1, MIB);
    let (kernel, stream) = (rig.kernels(1).remove(0), rig.stream());
    for threads in [512, 1024, 32, 513] {
        stream.submit(rig.launch(&kernel, threads, 1)).unwrap();
    }
    rig.run_until_logged(4);
    let builds: Vec<_> =
        rig.simulator.edit(|state| state.log.iter().map(|it| it.built_for).collect());
    assert_eq!(builds, [None, Some(1024), None, Some(1024)]);

    let program = kernel.program(rig.device).unwrap();
    let blocks = |threads, shared_bytes| program.blocks_per_unit(threads, shared_bytes).unwrap();
    assert_eq!([blocks(128, 0), blocks(96, 0), blocks(1024, 0)], [4, 5, 1]);
    assert_eq!([blocks(32, 25 << 10), blocks(32, 49 << 10)], [3, 0]);
    assert_eq!(program.best_shape(0, u32::MAX).unwrap(), (4, 512));
}

#[test]
fn launches_cost_a_barrier_only_where_a_peer_has_advanced() {
    let rig = Rig::new(1, MIB);
    let (kernel, null) = (rig.kernels(1).remove(0), rig.device.null_stream().unwrap());
    let blocking = Stream::new(rig.device, StreamKind::Blocking, 0).unwrap();
    for (tag, stream) in (0..20).zip([null; 10].into_iter().chain([&blocking; 10])) {
        stream.submit(rig.launch(&kernel, 1, tag)).unwrap();
    }
    assert_eq!(rig.run_until_logged(20), Vec::from_iter(0..20));
    // One fence in the null stream, and one wait for it.
    assert_eq!(rig.simulator.edit(|state| state.barriers), 2);
}

#[test]
fn of_ten_thousand_kernels_only_those_that_are_launched_are_built() {
    let rig = Rig::new(1, MIB);
    let (kernels, stream) = (rig.kernels(10_000), rig.stream());
    for index in [9_999, 0, 9_999] {
        stream.submit(rig.launch(&kernels[index], 1, index as u64)).unwrap();
    }
    assert_eq!(rig.run_until_logged(3), [9_999, 0, 9_999]);
    assert_eq!(rig.simulator.edit(|state| state.builds), 2);
}

#[test]
fn a_hold_on_the_host_becomes_a_gate_once_the_program_has_the_queue() {
    let rig = Rig::new(1, MIB);
    let [held, follower, late] = [(); 3].map(|()| rig.stream());
    let (release, released) = crossbeam_channel::bounded::<()>(0);
    let event = Arc::new(Event::new(rig.device, false));
    let memory = rig.device.allocate(MemoryKind::Device, 8, 0).unwrap();
    held.submit(Command::Host(HostFunction::new(move |_| _ = released.recv()))).unwrap();
    held.submit(fill(memory, 8, 1)).unwrap();
    held.submit(Command::Record(event.clone())).unwrap();
    late.native_handles().unwrap();
    for stream in [&follower, &late] {
        stream.submit(Command::Wait(event.clone())).unwrap();
        stream.submit(fill(memory, 8, 2)).unwrap();
    }
    for stream in [&follower, &held] {
        stream.native_handles().unwrap();
        assert_eq!(stream.settled_holds().unwrap().1, 0, "the driver has every command");
    }
    while rig.simulator.step() {}
    assert_eq!(rig.simulator.tags(), [0; 0]);
    drop(release);
    assert_eq!(rig.run_until_logged(3), [1, 2, 2]);
}

#[test]
#[cfg(debug_assertions)]
fn locks_out_of_order_and_waits_under_them_are_caught() {
    use crate::core::lock::{Mutex, check_may_wait, rank};
    let (outer, inner) = (Mutex::<(), { rank::GRAPH }>::new(()), Mutex::<()>::new(()));
    let panics = |run: &dyn Fn()| catch_unwind(AssertUnwindSafe(run)).is_err();
    assert!(panics(&|| drop((inner.lock(), outer.lock()))));
    assert!(panics(&|| drop((inner.lock(), check_may_wait()))));
    assert!(!panics(&|| drop((outer.lock(), check_may_wait(), inner.lock()))));
}
