//! The failure of work that a call had already accepted. Its caller has gone, and any later work may
//! have read its output, so as in CUDA the error stays until the device is reset.

use super::Device;
use crate::abi::ErrorCode;
use crate::core::{Error, Result};
use once_cell::sync::OnceCell;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// The first failure between two resets of a device. A reset does not change it.
#[derive(Clone, Default)]
pub struct Outcome(Arc<OnceCell<Error>>);

impl Outcome {
    pub fn get(&self) -> Result<()> {
        self.0.get().cloned().map_or(Ok(()), Err)
    }
}

impl PartialEq for Outcome {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Default)]
pub(super) struct Failure {
    outcome: Mutex<Outcome>,
    /// Lets a launch ask with no lock.
    has_failed: AtomicBool,
    is_reported: AtomicBool,
    /// The memory checker prints each bad access and goes on, so its error is given once.
    has_bad_access: AtomicBool,
}

impl Device {
    pub(in crate::core) fn note_failure(&self, error: Error) {
        let outcome = self.failure.outcome.lock();
        let _ = outcome.0.set(error);
        self.failure.has_failed.store(true, Release);
    }

    pub(in crate::core) fn note_bad_access(&self) {
        self.failure.has_bad_access.store(true, Release);
    }

    /// Of all work from the last reset to the next.
    pub fn outcome(&self) -> Outcome {
        self.failure.outcome.lock().clone()
    }

    /// Gives the program a failure that the host has already seen.
    #[inline]
    pub fn check_failure(&self) -> Result<()> {
        if !self.failure.has_failed.load(Acquire) {
            return Ok(());
        }
        self.failure.is_reported.store(true, Relaxed);
        self.outcome().get()
    }

    /// Looks for a new failure too, for a caller that may not tell the program.
    pub(in crate::core) fn peek_failure(&self) -> Result<()> {
        self.print_messages();
        self.outcome().get()
    }

    /// Ends a synchronisation: prints what kernels printed, and gives their failure.
    pub fn report(&self) -> Result<()> {
        self.print_messages();
        self.check_failure()?;
        let bad_access = &self.failure.has_bad_access;
        match bad_access.load(Acquire) && bad_access.swap(false, Acquire) {
            true => Err(ErrorCode::IllegalAddress.into()),
            false => Ok(()),
        }
    }

    /// For the end of the process, after which no call can give it.
    pub(super) fn log_unreported_failure(&self) {
        let was_reported = self.failure.is_reported.load(Relaxed);
        if let (Err(error), false) = (self.report(), was_reported) {
            tracing::error!("{error}");
        }
    }

    /// The device is idle, and its fault has been read and erased.
    pub(super) fn clear_failure(&self) {
        let Failure { outcome, has_failed, is_reported, has_bad_access } = &self.failure;
        let mut outcome = outcome.lock();
        if has_failed.load(Acquire) {
            *outcome = Outcome::default();
        }
        [has_failed, is_reported, has_bad_access].iter().for_each(|it| it.store(false, Release));
    }
}
