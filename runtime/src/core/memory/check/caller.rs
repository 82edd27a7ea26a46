//! Where the program made a call, as `addr2line` takes it.

use std::ffi::{CStr, c_int, c_void};

/// Enough to get out of this library in a build with no inlining.
const FRAMES: usize = 32;
/// The first may be one of HIP's own templates.
const FRAMES_SHOWN: usize = 3;

pub(super) struct Caller(Box<[usize]>);

/// The path of the file that holds some code, and where it is loaded.
fn file_of(code: usize) -> Option<(String, usize)> {
    // SAFETY: `dladdr` only fills `info`, with a name that lasts while its file is loaded.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        (libc::dladdr(code as *const c_void, &mut info) != 0 && !info.dli_fname.is_null())
            .then(|| (CStr::from_ptr(info.dli_fname).to_string_lossy().into(), info.dli_fbase as _))
    }
}

/// What the loader added to the addresses in the file at `base`: nothing, unless it may be moved.
fn load_bias(base: usize) -> usize {
    // SAFETY: a loaded file starts with its header.
    let kind = unsafe { (*(base as *const libc::Elf64_Ehdr)).e_type };
    if kind == libc::ET_EXEC { 0 } else { base }
}

impl Caller {
    pub fn capture() -> Self {
        let mut frames = [std::ptr::null_mut(); FRAMES];
        // SAFETY: there is room for that many.
        let count = unsafe { libc::backtrace(frames.as_mut_ptr(), FRAMES as c_int) };
        Self(frames[..count as usize].iter().map(|it| *it as usize).collect())
    }

    /// The first file outside this library, and the calls in it, innermost first.
    pub fn describe(&self) -> Option<String> {
        let own = file_of(Self::capture as *const () as usize)?.1;
        // A return address lies just past its call.
        let frames = self.0.iter().map_while(|it| Some((file_of(it - 1)?, it - 1)));
        let mut frames = frames.skip_while(|it| it.0.1 == own).peekable();
        let (mut text, base) = frames.peek()?.0.clone();
        for (_, code) in frames.take_while(|it| it.0.1 == base).take(FRAMES_SHOWN) {
            text += &format!(" {:#x}", code - load_bias(base));
        }
        Some(text)
    }
}
