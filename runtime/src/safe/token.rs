use super::{Error, Result};
use crate::core::{Mark, Outcome};
use std::fmt::{self, Debug, Formatter};

/// Stands for the completion of one or more asynchronous operations.
///
/// Pass it to later operations, on any stream or device, to order them. Dropping it cancels
/// nothing. The default token is complete. If its device fails, the token gives that error, even
/// after [`Device::reset`](super::Device::reset).
#[derive(Clone, Default)]
pub struct Token {
    pub(super) marks: Vec<Mark>,
    pub(super) outcomes: Vec<Outcome>,
}

/// Joins tokens into one that completes when all of them have. It never blocks; that is
/// [`Token::synchronize`]. The two are MLIR's `gpu.wait async` and `gpu.wait`.
pub fn wait<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> Token {
    let Token { mut marks, mut outcomes } = Token::default();
    for token in tokens {
        marks.extend_from_slice(&token.marks);
        for outcome in &token.outcomes {
            if !outcomes.contains(outcome) {
                outcomes.push(outcome.clone());
            }
        }
    }
    // A stream's latest mark covers its others.
    marks.sort_by_key(|it| (it.token().stream_id(), std::cmp::Reverse(it.token().sequence())));
    marks.dedup_by_key(|it| it.token().stream_id());
    // Of the complete ones, one is enough to learn of its device's failure.
    let mut devices = std::collections::HashSet::new();
    marks.retain(|it| !it.token().is_known_complete() || devices.insert(it.device().ordinal));
    Token { marks, outcomes }
}

impl Token {
    /// Whether the operations have finished. It never blocks, and once they have, it fails as
    /// [`Token::synchronize`] does.
    pub fn is_complete(&self) -> Result<bool> {
        self.check_outcomes()?;
        for mark in &self.marks {
            if !mark.is_complete().map_err(Error)? {
                return Ok(false);
            }
        }
        self.synchronize().map(|()| true)
    }

    /// Blocks this thread until the operations have finished.
    ///
    /// It prints what kernels printed, and fails if their device has.
    pub fn synchronize(&self) -> Result<()> {
        let report = |mark: &Mark| mark.device().wait_for([mark.clone()]);
        self.marks.iter().try_for_each(Mark::wait).map_err(Error)?;
        self.marks.iter().try_for_each(report).map_err(Error)?;
        self.check_outcomes()
    }

    pub(super) fn check_outcomes(&self) -> Result<()> {
        self.outcomes.iter().try_for_each(Outcome::get).map_err(Error)
    }
}

impl Debug for Token {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.debug_struct("Token").finish_non_exhaustive()
    }
}
