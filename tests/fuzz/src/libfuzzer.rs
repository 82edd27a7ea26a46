//! What libFuzzer calls. `FUZZ_READER` names the target. A panic aborts, which libFuzzer reports.

use crate::{READERS, Reader};
use std::sync::LazyLock;

static READER: LazyLock<&Reader> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_READER").unwrap_or_default();
    READERS.iter().find(|it| it.name == name).expect("FUZZ_READER names no reader")
});

/// # Safety
/// `data` points to `size` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> i32 {
    // SAFETY: the caller's contract.
    (READER.run)(unsafe { std::slice::from_raw_parts(data, size) });
    0
}

unsafe extern "C" {
    fn LLVMFuzzerMutate(data: *mut u8, size: usize, capacity: usize) -> usize;
}

/// Half of the changes know the reader's format. The others are libFuzzer's own.
///
/// # Safety
/// `data` points to `size` bytes, in a buffer of `capacity`.
#[unsafe(no_mangle)]
unsafe extern "C" fn LLVMFuzzerCustomMutator(
    data: *mut u8,
    size: usize,
    capacity: usize,
    seed: u32,
) -> usize {
    // SAFETY: the caller's contract.
    let input = unsafe { std::slice::from_raw_parts(data, size) };
    let random = &mut fastrand::Rng::with_seed(seed.into());
    let changed = match (READER.name, random.bool()) {
        ("spirv", true) => crate::mutate::instruction(input, random),
        ("record", true) => crate::mutate::number(input, random),
        _ => None,
    };
    match changed.filter(|it| it.len() <= capacity) {
        Some(changed) => {
            // SAFETY: it fits the buffer, and is a copy.
            unsafe { data.copy_from_nonoverlapping(changed.as_ptr(), changed.len()) };
            changed.len()
        }
        // SAFETY: the caller's contract is libFuzzer's.
        None => unsafe { LLVMFuzzerMutate(data, size, capacity) },
    }
}
