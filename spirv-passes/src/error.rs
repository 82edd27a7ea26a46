//! Why a kernel cannot be lowered.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LowerError {
    /// Completes "the kernel uses …". The module's other kernels are not affected.
    #[error("it uses {0}")]
    Unsupported(String),
    #[error("its SPIR-V is malformed: {0}")]
    Malformed(String),
}
