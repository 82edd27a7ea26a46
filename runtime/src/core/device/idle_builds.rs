//! Builds that nothing needs. They run only while no kernel does, so they never hold the streams
//! behind a kernel that may be waiting for one of them.

use super::Device;
use super::build_turn::BuildTurn;
use crate::core::Mark;
use parking_lot::{Mutex, MutexGuard};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// How long the streams may be held while their work ends.
const PATIENCE: Duration = Duration::from_millis(20);
/// How long they are then left alone. It doubles, since a kernel may run for good.
const FIRST_RETREAT: Duration = Duration::from_millis(50);
const LONGEST_RETREAT: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_micros(200);

type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub(super) struct IdleBuilds {
    /// `None` while no thread serves them.
    jobs: Mutex<Option<Vec<Job>>>,
    /// The streams are held, but kernels may still be running.
    is_pausing: Mutex<bool>,
}

/// Holds the streams, with marks behind all the work that the driver has of them.
struct Pause {
    device: &'static Device,
    turn: Option<BuildTurn<'static>>,
    marks: Vec<Mark>,
}

impl IdleBuilds {
    /// While the guard lives, streams are held only by builds that wait for the running kernels.
    pub fn exclude_pauses(&self) -> MutexGuard<'_, bool> {
        loop {
            if let Some(guard) = Some(self.is_pausing.lock()).filter(|it| !**it) {
                return guard;
            }
            sleep(POLL);
        }
    }
}

impl Device {
    /// Runs `build` on another thread, with the streams held.
    pub(in crate::core) fn build_when_idle(&'static self, build: impl FnOnce() + Send + 'static) {
        let mut jobs = self.idle_builds.jobs.lock();
        if let Some(jobs) = &mut *jobs {
            return jobs.push(Box::new(build));
        }
        // Begun here, so that the delay comes now and not amid the program's later work.
        let pause = Pause::begin(self);
        let thread = std::thread::Builder::new().name("rosehip-idle".into()).stack_size(8 << 20);
        if thread.spawn(move || self.serve_idle_builds(pause)).is_ok() {
            *jobs = Some(vec![Box::new(build)]);
        }
    }

    fn serve_idle_builds(&'static self, mut pause: Option<Pause>) {
        let mut retreat = FIRST_RETREAT;
        let _turn = loop {
            if let Some(turn) = pause.and_then(Pause::reach_idle) {
                break turn;
            }
            sleep(retreat);
            retreat = LONGEST_RETREAT.min(2 * retreat);
            if self.runtime.is_exiting() {
                return;
            }
            pause = Pause::begin(self);
        };
        let next = || {
            let mut jobs = self.idle_builds.jobs.lock();
            jobs.take_if(|it| it.is_empty());
            jobs.as_mut()?.pop()
        };
        std::iter::from_fn(next).for_each(|job| drop(catch_unwind(AssertUnwindSafe(job))));
    }
}

impl Pause {
    fn begin(device: &'static Device) -> Option<Self> {
        if device.closed_gates.load(std::sync::atomic::Ordering::Relaxed) > 0 {
            return None;
        }
        *device.idle_builds.is_pausing.lock() = true;
        let mut pause = Self { device, turn: device.join_build_turn(), marks: Vec::new() };
        if pause.turn.is_some() {
            return Some(pause);
        }
        pause.marks = device.marks();
        pause.turn = Some(device.hold_streams());
        let is_marked = |id, sequence| {
            let mut tokens = pause.marks.iter().map(Mark::token);
            tokens.any(|it| (it.stream_id(), it.sequence()) == (id, sequence))
        };
        let streams = device.streams();
        streams.iter().all(|it| is_marked(it.id(), it.token().sequence())).then_some(pause)
    }

    fn reach_idle(mut self) -> Option<BuildTurn<'static>> {
        let deadline = Instant::now() + PATIENCE;
        while self.marks.iter().any(|it| it.is_complete() != Ok(true)) {
            if Instant::now() > deadline {
                return None;
            }
            sleep(POLL);
        }
        self.turn.take()
    }
}

impl Drop for Pause {
    fn drop(&mut self) {
        self.turn = None;
        *self.device.idle_builds.is_pausing.lock() = false;
    }
}
