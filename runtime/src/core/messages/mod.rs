//! The host's side of `printf`, `assert` and traps in kernels.

mod format;
mod ring;

use crate::core::lock::Mutex;
use ring::{Destination, Ring};
use spirv_passes::ir::Intrinsic;
use std::fmt::{self, Display, Formatter};
use std::ptr::NonNull;

/// Why a kernel's thread ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Trap,
    Assertion,
    StackOverflow,
    BadCall,
}

impl Display for Fault {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Trap => "a kernel trapped or called abort",
            Self::Assertion => "an assertion failed in a kernel",
            Self::StackOverflow => "a kernel's recursion outgrew hipLimitStackSize",
            Self::BadCall => "a kernel called through a pointer that names no fitting function",
        })
    }
}

/// One device's message block.
pub struct Messages {
    ring: Mutex<Ring>,
}

impl Messages {
    /// The block's usual size: room for about 200,000 short lines between synchronisations.
    pub const BLOCK_BYTES: usize = 16 << 20;

    /// Makes the block empty.
    ///
    /// # Safety
    /// `block` is aligned to 8 and has `bytes` bytes, 1,024 or more, that outlive the result.
    /// Nothing else uses them until this returns, and from then on only kernels do.
    pub unsafe fn new(block: NonNull<u8>, bytes: usize) -> Self {
        // SAFETY: the contract is the same.
        Self { ring: Mutex::new(unsafe { Ring::new(block, bytes) }) }
    }

    /// Writes what kernels have printed to the C library's streams, which keeps it in order with
    /// the program's own output. Kernels may be running.
    pub fn drain(&self) {
        let mut ring = self.ring.lock();
        let mut text = Vec::new();
        let mut printed = false;
        ring.drain(|record| {
            text.clear();
            format::render(record.arguments, record.text, &mut text);
            write(record.destination, &text);
            printed = true;
        });
        if printed {
            flush_output();
        }
        let dropped = ring.take_dropped();
        if dropped > 0 {
            let notice = format!(
                "{dropped} device printf or assert messages were dropped because their \
                 buffer of {} KiB was full; synchronise more often",
                ring.block_bytes() / 1024
            );
            print_notice(&notice);
        }
    }

    /// No kernel may be running.
    pub fn clear_fault(&self) {
        self.ring.lock().clear_fault();
    }

    /// The latest fault. It stays, so every thread that looks sees it.
    pub fn fault(&self) -> Option<Fault> {
        Some(match self.ring.lock().fault() {
            0 => return None,
            Intrinsic::FAULT_ASSERT => Fault::Assertion,
            Intrinsic::FAULT_STACK_OVERFLOW => Fault::StackOverflow,
            Intrinsic::FAULT_BAD_CALL => Fault::BadCall,
            _ => Fault::Trap,
        })
    }
}

unsafe extern "C" {
    static mut stdout: *mut libc::FILE;
    static mut stderr: *mut libc::FILE;
}

/// Writes a line of Rosehip's own to the C library's stderr, whatever the log's level.
pub fn print_notice(text: &str) {
    write(Destination::Error, format!("rosehip: {text}\n").as_bytes());
}

fn flush_output() {
    // SAFETY: the C library keeps its standard streams valid and locks them.
    unsafe { libc::fflush(stdout) };
}

fn write(destination: Destination, text: &[u8]) {
    if destination == Destination::Error {
        flush_output();
    }
    // SAFETY: as in `flush_output`, and the pointer and length are a slice's.
    unsafe {
        let stream = if destination == Destination::Error { stderr } else { stdout };
        libc::fwrite(text.as_ptr().cast(), 1, text.len(), stream);
    }
}
