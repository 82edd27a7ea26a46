//! Reads a code object from the program's memory.

use crate::core::Result;
use spirv_passes::CodeObject;

const SMALLEST_PAGE: usize = 4096;

/// Asks the kernel, which reads the signal set before it refuses the operation. Unlike `msync`,
/// this also tells of pages that are mapped without access, as guard pages are.
fn is_readable(address: usize) -> bool {
    // SAFETY: the operation is invalid, so the call has no effect.
    unsafe { libc::syscall(libc::SYS_rt_sigprocmask, -1, address & !7, 0usize, 8usize) };
    address >= SMALLEST_PAGE && std::io::Error::last_os_error().raw_os_error() != Some(libc::EFAULT)
}

/// Reads a bundle whose length only its own header tells, and that header may be corrupt.
pub(super) fn parse_from_memory(bundle: usize) -> Result<CodeObject> {
    let read = |offset: u64, size: u64| {
        let start = bundle.checked_add(offset as usize)?;
        let pages = start - start % SMALLEST_PAGE..start.checked_add(size as usize)?;
        let exists = pages.step_by(SMALLEST_PAGE).all(is_readable);
        // SAFETY: the range is readable, and the caller leaves it alone during the call.
        exists.then(|| unsafe { std::slice::from_raw_parts(start as *const u8, size as usize) })
    };
    Ok(CodeObject::parse_with(read)?)
}
