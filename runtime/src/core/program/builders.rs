//! The threads that run the driver's compiler.

use crossbeam::channel::{Receiver, Sender, unbounded};
use parking_lot::{RwLock, RwLockReadGuard};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Instant;

const MAX_THREADS: usize = 8;
/// Compilers recurse deeply.
const STACK_BYTES: usize = 64 << 20;

type Job = Box<dyn FnOnce() + Send>;

pub struct Builders {
    jobs: (Sender<Job>, Receiver<Job>),
    threads: AtomicUsize,
    unfinished: AtomicUsize,
    is_stopped: AtomicBool,
    /// Each build holds it for reading.
    building: RwLock<()>,
}

impl Default for Builders {
    fn default() -> Self {
        Self {
            jobs: unbounded(),
            threads: 0.into(),
            unfinished: 0.into(),
            is_stopped: false.into(),
            building: RwLock::new(()),
        }
    }
}

impl Builders {
    pub fn run(&'static self, job: impl FnOnce() + Send + 'static) {
        let unfinished = self.unfinished.fetch_add(1, AcqRel) + 1;
        let _ = self.jobs.0.send(Box::new(job));
        let most = std::thread::available_parallelism().map_or(1, |it| it.get().min(MAX_THREADS));
        if self.threads.load(Acquire) < unfinished.min(most) {
            let thread =
                std::thread::Builder::new().name("rosehip-build".into()).stack_size(STACK_BYTES);
            match thread.spawn(|| self.work(self.jobs.1.iter())) {
                Ok(_) => drop(self.threads.fetch_add(1, AcqRel)),
                Err(_) => self.work(self.jobs.1.try_iter()),
            }
        }
    }

    fn work(&self, jobs: impl Iterator<Item = Job>) {
        for job in jobs {
            job();
            self.unfinished.fetch_sub(1, AcqRel);
        }
    }

    /// To hold during a build. `None` once the process is exiting, when a build would crash.
    pub fn permit(&self) -> Option<RwLockReadGuard<'_, ()>> {
        Some(self.building.read()).filter(|_| !self.is_stopped.load(Acquire))
    }

    /// Waits for the builds that have begun.
    pub fn stop(&self, deadline: Option<Instant>) {
        self.is_stopped.store(true, Release);
        match deadline {
            Some(deadline) => drop(self.building.try_write_until(deadline)),
            None => drop(self.building.write()),
        }
    }
}
