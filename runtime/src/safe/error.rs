use crate::{ErrorCode, core};

/// Why a call failed. Its text names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(super) core::Error);

/// What every call that can fail gives.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// What the C API would have returned.
    pub fn code(&self) -> ErrorCode {
        self.0.code
    }

    pub(super) fn invalid(cause: impl std::fmt::Display) -> Self {
        Self(core::Error::new(ErrorCode::InvalidValue, cause))
    }
}
