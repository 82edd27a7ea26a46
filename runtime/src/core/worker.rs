//! Runs a stream's jobs on the host. A stream has a thread to itself for as long as it has a job,
//! so one that blocks delays only what would have had to wait anyway. An idle stream has none.

use crate::abi::ErrorCode;
use crate::core::{Error, Result};
use crossbeam_channel::{Receiver, Sender, unbounded};
use once_cell::sync::Lazy;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

/// Host functions expect what the main thread has.
const STACK_BYTES: usize = 8 << 20;
/// Threads that wait for the next stream with a job. Any further one ends.
const MAX_SPARE_THREADS: usize = 4;

type Job = Box<dyn FnOnce() + Send>;
type Channel<T> = (Sender<T>, Receiver<T>);

/// How many spare threads no worker has been sent to.
static SPARE_THREADS: AtomicUsize = AtomicUsize::new(0);
static TO_SPARE_THREADS: Lazy<Channel<Arc<Worker>>> = Lazy::new(unbounded);

thread_local!(static SERVED: Cell<u64> = const { Cell::new(0) });

/// The id of the stream whose job this thread is running, or 0.
pub fn served_by_this_thread() -> u64 {
    SERVED.get()
}

pub struct Worker {
    stream_id: u64,
    jobs: Channel<Job>,
    /// The jobs that have been reserved and have not ended. It has a thread unless this is 0.
    unfinished: AtomicUsize,
}

/// The promise of a thread for one job, which is handed over on drop.
pub struct Reservation {
    worker: Arc<Worker>,
    job: Option<Job>,
}

impl Worker {
    pub fn new(stream_id: u64) -> Arc<Self> {
        Arc::new(Self { stream_id, jobs: unbounded(), unfinished: 0.into() })
    }

    /// Only under the stream's lock.
    pub fn reserve(self: &Arc<Self>) -> Result<Reservation> {
        if self.unfinished.fetch_add(1, AcqRel) == 0 {
            self.clone().find_thread().inspect_err(|_| _ = self.unfinished.fetch_sub(1, AcqRel))?;
        }
        Ok(Reservation { worker: self.clone(), job: None })
    }

    fn find_thread(self: Arc<Self>) -> Result<()> {
        if SPARE_THREADS.try_update(AcqRel, Acquire, |it| it.checked_sub(1)).is_ok() {
            TO_SPARE_THREADS.0.send(self).expect("the receiver is never dropped");
            return Ok(());
        }
        let thread =
            std::thread::Builder::new().name("rosehip-stream".into()).stack_size(STACK_BYTES);
        let started = thread.spawn(move || {
            // A host function may call `exit`.
            crate::core::drain_at_exit();
            self.serve();
            let one_more = |spare| (spare < MAX_SPARE_THREADS).then_some(spare + 1);
            while SPARE_THREADS.try_update(AcqRel, Acquire, one_more).is_ok() {
                TO_SPARE_THREADS.1.recv().expect("the sender is never dropped").serve();
            }
        });
        started.map(drop).map_err(|error| {
            Error::new(ErrorCode::OperatingSystem, format_args!("no thread: {error}"))
        })
    }

    fn serve(self: Arc<Self>) {
        SERVED.set(self.stream_id);
        for job in &self.jobs.1 {
            job();
            if self.unfinished.fetch_sub(1, AcqRel) == 1 {
                break;
            }
        }
        SERVED.set(0);
    }
}

impl Reservation {
    pub fn post(mut self, job: impl FnOnce() + Send + 'static) {
        self.job = Some(Box::new(job));
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let job = self.job.take().unwrap_or_else(|| Box::new(|| ()));
        self.worker.jobs.0.send(job).expect("the worker holds the receiver");
    }
}
