//! Decides what is built when.
//!
//! With most drivers a kernel is built at its first launch, beside whatever else runs. The rest of
//! this file serves those whose builds wait for running kernels, and block every other thread's
//! enqueue while they do. There the device's streams are held on the host during a build.

use super::lock::{Mutex, rank};
use super::side_table::SideTable;
use super::{Device, Mark, Phase, Token};
use parking_lot::Condvar;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// A module of up to this many kernels can be built whole.
pub const SMALL_MODULE_KERNELS: usize = 16;
const MAX_THREADS: usize = 8;
/// Compilers recurse deeply.
const STACK_BYTES: usize = 64 << 20;
/// How long a pause may hold the streams while their work ends.
const LONGEST_PAUSE: Duration = Duration::from_millis(20);
/// How long they are then left alone. It doubles, since a kernel may run for good.
const FIRST_DELAY: Duration = Duration::from_millis(50);
const LONGEST_DELAY: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_micros(200);

/// Why a job is wanted.
pub enum Need {
    /// It builds a kernel that a launch may be waiting for. It starts when a thread is free.
    Launch,
    /// It has each of a module's kernels built, and waits for that. It is run only where a later
    /// first launch could not overlap running kernels, and only for a small module.
    Module { kernels: usize },
    /// Nothing waits for it. It runs only while no kernel does, so it never holds the streams
    /// behind a kernel that may be waiting for one of them.
    Idle,
}

type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct Scheduler {
    /// A leaf, with no rank because of the condition variables.
    state: parking_lot::Mutex<State>,
    has_job: Condvar,
    has_ended: Condvar,
    /// While this is not 0, the streams hold their commands on the host.
    holds: AtomicU32,
    /// The streams are held, but kernels may still be running.
    is_pausing: Mutex<bool, { rank::PAUSE }>,
}

#[derive(Default)]
struct State {
    for_launches: VecDeque<Job>,
    /// Of those, with the ones that have begun.
    unfinished: usize,
    threads: usize,
    /// `None` while no thread serves them.
    for_idle: Option<Vec<Job>>,
    in_compiler: usize,
}

pub struct Hold(&'static Scheduler);

/// While one lives, the exit leaves the driver's compiler alone.
pub struct Permit(&'static Scheduler);

/// A hold that may have begun with kernels running, and marks behind all that the driver has.
struct Pause {
    scheduler: &'static Scheduler,
    hold: Option<Hold>,
    marks: Vec<Mark>,
}

fn spawn(job: impl FnOnce() + Send + 'static) -> bool {
    std::thread::Builder::new()
        .name("rosehip-build".into())
        .stack_size(STACK_BYTES)
        .spawn(job)
        .is_ok()
}

impl Device {
    #[inline]
    fn scheduler(&self) -> &'static Scheduler {
        static SCHEDULERS: SideTable<Scheduler> = SideTable::new();
        SCHEDULERS.of(&self.key)
    }

    /// Says whether `job` will run. One for a launch always does.
    pub(super) fn schedule_build(
        &'static self,
        need: Need,
        job: impl FnOnce() + Send + 'static,
    ) -> bool {
        match need {
            Need::Launch => self.scheduler().add_for_launch(Box::new(job)),
            Need::Module { kernels } => {
                self.caps().builds_wait_for_kernels && kernels <= SMALL_MODULE_KERNELS && spawn(job)
            }
            Need::Idle => self.add_for_idle(Box::new(job)),
        }
    }

    /// Comes before each build. `None` once the process is exiting, when a build would crash.
    pub(super) fn enter_compiler(&self) -> Option<(Option<Hold>, Permit)> {
        let hold = self.caps().builds_wait_for_kernels.then(|| self.hold_after_running_kernels());
        self.scheduler().state.lock().in_compiler += 1;
        Some((hold, Permit(self.scheduler()))).filter(|_| !Phase::Closed.is_reached())
    }

    /// For the exit. A build ends by itself, unless it may be waiting for a kernel.
    pub(super) fn wait_for_compiler(&self, deadline: Instant) {
        let Scheduler { state, has_ended, .. } = self.scheduler();
        let is_busy = |state: &mut State| state.in_compiler > 0;
        match self.caps().builds_wait_for_kernels {
            true => _ = has_ended.wait_while_until(&mut state.lock(), is_busy, deadline),
            false => has_ended.wait_while(&mut state.lock(), is_busy),
        }
    }

    #[inline]
    pub(super) fn is_building(&self) -> bool {
        self.scheduler().holds.load(SeqCst) > 0
    }

    pub(super) fn wait_for_builds(&self) {
        let Scheduler { state, has_ended, .. } = self.scheduler();
        has_ended.wait_while(&mut state.lock(), |_| self.is_building());
    }

    /// Running kernels get their time first, with the streams still free: one of them may be
    /// waiting for a kernel that is yet to be launched.
    fn hold_after_running_kernels(&self) -> Hold {
        let fences: Vec<_> = loop {
            if let Some(_unpaused) = Some(self.scheduler().is_pausing.lock()).filter(|it| !**it) {
                break self
                    .streams()
                    .list()
                    .iter()
                    .flat_map(|it| it.fence_running_kernels())
                    .collect();
            }
            sleep(POLL);
        };
        for fence in fences {
            while fence.is_complete() == Ok(false) && !Phase::Closing.is_reached() {
                sleep(POLL);
            }
        }
        self.hold_streams()
    }

    fn hold_streams(&self) -> Hold {
        self.scheduler().holds.fetch_add(1, SeqCst);
        self.streams().list().iter().for_each(|stream| stream.wait_for_enqueue());
        Hold(self.scheduler())
    }

    fn add_for_idle(&'static self, job: Job) -> bool {
        let mut state = self.scheduler().state.lock();
        let is_served = state.for_idle.is_some();
        state.for_idle.get_or_insert_default().push(job);
        drop(state);
        // Begun here, so that the delay comes now and not amid the program's later work.
        let start = |pause| spawn(move || self.serve_when_idle(pause));
        let will_run = is_served || start(self.pause());
        let _dropped_after_the_lock = self.scheduler().state.lock().for_idle.take_if(|_| !will_run);
        will_run
    }

    fn serve_when_idle(&self, mut pause: Option<Pause>) {
        let mut delay = FIRST_DELAY;
        let _hold = loop {
            if let Some(hold) = pause.and_then(Pause::reach_idle) {
                break hold;
            }
            sleep(delay);
            delay = LONGEST_DELAY.min(2 * delay);
            if Phase::Closing.is_reached() {
                return;
            }
            pause = self.pause();
        };
        let next = || {
            let jobs = &mut self.scheduler().state.lock().for_idle;
            jobs.take_if(|it| it.is_empty());
            jobs.as_mut()?.pop()
        };
        std::iter::from_fn(next).for_each(|job| drop(catch_unwind(AssertUnwindSafe(job))));
    }

    fn pause(&self) -> Option<Pause> {
        if self.host_tasks.load(Relaxed) > 0 {
            return None;
        }
        let scheduler = self.scheduler();
        *scheduler.is_pausing.lock() = true;
        let joined = scheduler.holds.try_update(SeqCst, SeqCst, |it| (it > 0).then_some(it + 1));
        let mut pause =
            Pause { scheduler, hold: joined.ok().map(|_| Hold(scheduler)), marks: Vec::new() };
        if pause.hold.is_some() {
            return Some(pause);
        }
        pause.marks = self.marks();
        pause.hold = Some(self.hold_streams());
        let point = |it: &Token| (it.stream_id(), it.sequence());
        let is_marked = |token| pause.marks.iter().any(|it| point(it.token()) == point(&token));
        self.streams().list().iter().all(|it| is_marked(it.token())).then_some(pause)
    }
}

impl Scheduler {
    fn add_for_launch(&'static self, job: Job) -> bool {
        let most = std::thread::available_parallelism().map_or(1, |it| it.get().min(MAX_THREADS));
        let mut state = self.state.lock();
        if state.threads < most.min(state.unfinished + 1) && spawn(|| self.serve_launches()) {
            state.threads += 1;
        }
        if state.threads == 0 {
            drop(state);
            job();
        } else {
            state.unfinished += 1;
            state.for_launches.push_back(job);
            self.has_job.notify_one();
        }
        true
    }

    fn serve_launches(&self) {
        let mut state = self.state.lock();
        loop {
            let Some(job) = state.for_launches.pop_front() else {
                self.has_job.wait(&mut state);
                continue;
            };
            parking_lot::MutexGuard::unlocked(&mut state, job);
            state.unfinished -= 1;
        }
    }

    fn end(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state.lock());
        self.has_ended.notify_all();
    }
}

impl Pause {
    fn reach_idle(mut self) -> Option<Hold> {
        let deadline = Instant::now() + LONGEST_PAUSE;
        while self.marks.iter().any(|it| it.is_complete() != Ok(true)) {
            if Instant::now() > deadline {
                return None;
            }
            sleep(POLL);
        }
        self.hold.take()
    }
}

impl Drop for Pause {
    fn drop(&mut self) {
        self.hold = None;
        *self.scheduler.is_pausing.lock() = false;
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.end(|_| _ = self.0.holds.fetch_sub(1, SeqCst));
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.end(|state| state.in_compiler -= 1);
    }
}
