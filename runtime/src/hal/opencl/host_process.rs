//! Shields the program from what drivers do to the process as they start.

use std::ffi::CStr;
use std::mem::zeroed;
use std::ptr::{null, null_mut};

/// PoCL keeps a whole group's private memory on the stack of one of its threads, and crashes past
/// the usual 8 MiB. Untouched stack costs only addresses.
pub const DRIVER_STACK_BYTES: usize = 256 << 20;

unsafe extern "C" {
    fn pthread_getattr_default_np(attributes: *mut libc::pthread_attr_t) -> i32;
    fn pthread_setattr_default_np(attributes: *const libc::pthread_attr_t) -> i32;
}

/// Runs code that may start a driver.
pub fn starting_driver<T>(start: impl FnOnce() -> T) -> T {
    static ONE_AT_A_TIME: parking_lot::Mutex<()> = parking_lot::Mutex::new(());
    let _only_start = ONE_AT_A_TIME.lock();
    let handlers: Vec<_> = (1..32).map(|signal| (signal, handler(signal))).collect();
    let stack_bytes = swap_default_stack(DRIVER_STACK_BYTES);
    let started = keeping_driver_list(start);
    swap_default_stack(stack_bytes);
    // The LLVM inside a CPU driver replaces 15 handlers, the program's SIGUSR1 among them.
    for (signal, before) in handlers {
        let now = handler(signal).sa_sigaction;
        // PoCL steps over a kernel's division by zero in its own handler.
        if now != before.sa_sigaction && !(signal == libc::SIGFPE && is_in_pocl(now)) {
            // SAFETY: `before` is what `sigaction` gave for this signal.
            unsafe { libc::sigaction(signal, &before, null_mut()) };
        }
    }
    started
}

/// The Khronos loader splits `OCL_ICD_FILENAMES` in place, which would leave the program's child
/// processes only its first driver.
fn keeping_driver_list<T>(start: impl FnOnce() -> T) -> T {
    // SAFETY: the name ends with NUL.
    let list = || unsafe { libc::getenv(c"OCL_ICD_FILENAMES".as_ptr()) };
    let text = list();
    // SAFETY: `getenv` gives null or a string that ends with NUL.
    let saved = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_owned());
    let started = start();
    // SAFETY: it is still the environment's string, and only one that is writable can have changed.
    unsafe {
        if let Some(saved) =
            saved.filter(|saved| list() == text && CStr::from_ptr(text) != &**saved)
        {
            text.copy_from(saved.as_ptr(), saved.count_bytes());
        }
    }
    started
}

fn handler(signal: i32) -> libc::sigaction {
    // SAFETY: zeros are a valid `sigaction`, and a null new action changes nothing.
    unsafe {
        let mut action = zeroed();
        libc::sigaction(signal, null(), &mut action);
        action
    }
}

fn is_in_pocl(function: usize) -> bool {
    // SAFETY: `dladdr` takes any address, and on success gives a file name that ends with NUL.
    unsafe {
        let mut info: libc::Dl_info = zeroed();
        libc::dladdr(function as _, &mut info) != 0
            && CStr::from_ptr(info.dli_fname).to_string_lossy().contains("libpocl")
    }
}

/// Sets the stack size of threads that ask for none, and gives the size before.
fn swap_default_stack(bytes: usize) -> usize {
    let mut before = bytes;
    // SAFETY: the attributes are used only once the first call has initialised them.
    unsafe {
        let mut attributes = zeroed();
        if pthread_getattr_default_np(&mut attributes) == 0 {
            libc::pthread_attr_getstacksize(&attributes, &mut before);
            libc::pthread_attr_setstacksize(&mut attributes, bytes);
            pthread_setattr_default_np(&attributes);
            libc::pthread_attr_destroy(&mut attributes);
        }
    }
    before
}
