//! Keeps the program out of a driver whose builds wait for running kernels. While NVIDIA's does,
//! it blocks every other thread's enqueue and flush.

use super::Device;
use parking_lot::{Condvar, Mutex};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

#[derive(Default)]
pub(super) struct Builds {
    count: AtomicU32,
    lock: Mutex<()>,
    ended: Condvar,
}

/// While one lives, the device's streams hold their commands on the host.
pub struct BuildTurn<'a>(&'a Builds);

impl Drop for BuildTurn<'_> {
    fn drop(&mut self) {
        let _waiters = self.0.lock.lock();
        self.0.count.fetch_sub(1, SeqCst);
        self.0.ended.notify_all();
    }
}

impl Device {
    /// Running kernels get their time first, with the streams still free: one of them may be
    /// waiting for a kernel that is yet to be launched.
    pub(in crate::core) fn take_build_turn(&self) -> BuildTurn<'_> {
        let fences: Vec<_> = {
            let _unpaused = self.idle_builds.exclude_pauses();
            self.streams().iter().flat_map(|it| it.fence_running_kernels()).collect()
        };
        for fence in fences {
            while fence.is_complete() == Ok(false) && !self.runtime.is_exiting() {
                std::thread::sleep(Duration::from_micros(200));
            }
        }
        self.hold_streams()
    }

    /// Adds to the builds that hold the streams, if there are any.
    pub(super) fn join_build_turn(&self) -> Option<BuildTurn<'_>> {
        let joined = self.builds.count.try_update(SeqCst, SeqCst, |it| (it > 0).then_some(it + 1));
        joined.ok().map(|_| BuildTurn(&self.builds))
    }

    pub(super) fn hold_streams(&self) -> BuildTurn<'_> {
        self.builds.count.fetch_add(1, SeqCst);
        self.streams().iter().for_each(|stream| stream.wait_for_enqueue());
        BuildTurn(&self.builds)
    }

    #[inline]
    pub(in crate::core) fn is_building(&self) -> bool {
        self.builds.count.load(SeqCst) > 0
    }

    pub(in crate::core) fn wait_for_builds(&self) {
        self.builds.ended.wait_while(&mut self.builds.lock.lock(), |()| self.is_building());
    }
}
