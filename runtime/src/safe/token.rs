use super::{Error, Result};
use crate::core::Mark;
use std::fmt::{self, Debug, Formatter};

/// Stands for the completion of one or more asynchronous operations.
///
/// Pass it to later operations, on any stream or device, to order them. Dropping it cancels
/// nothing. The default token is complete.
#[derive(Clone, Default)]
pub struct Token(pub(super) Vec<Mark>);

/// Joins tokens into one that completes when all of them have. It never blocks; that is
/// [`Token::synchronize`]. The two are MLIR's `gpu.wait async` and `gpu.wait`.
pub fn wait<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> Token {
    let mut marks: Vec<_> = tokens.into_iter().flat_map(|token| token.0.clone()).collect();
    // A stream's latest mark covers its others.
    marks.sort_by_key(|it| (it.token().stream_id(), std::cmp::Reverse(it.token().sequence())));
    marks.dedup_by_key(|it| it.token().stream_id());
    // Of the complete ones, one is enough to learn of its device's failure.
    let mut devices = std::collections::HashSet::new();
    marks.retain(|it| !it.token().is_known_complete() || devices.insert(it.device().ordinal));
    Token(marks)
}

impl Token {
    /// Whether the operations have finished. It never blocks.
    pub fn is_complete(&self) -> Result<bool> {
        self.0.iter().try_fold(true, |all, mark| Ok(all && mark.is_complete().map_err(Error)?))
    }

    /// Blocks this thread until the operations have finished.
    ///
    /// It prints what kernels printed, and fails if a kernel trapped or could not be built.
    pub fn synchronize(&self) -> Result<()> {
        self.0.iter().try_for_each(Mark::wait).map_err(Error)?;
        self.0.iter().try_for_each(|mark| mark.device().wait_for([mark.clone()])).map_err(Error)
    }
}

impl Debug for Token {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.debug_struct("Token").finish_non_exhaustive()
    }
}
