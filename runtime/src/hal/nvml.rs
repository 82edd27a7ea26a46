//! What NVIDIA's OpenCL does not tell of a GPU's memory. The management library that comes with the
//! same driver does, and needs no context.

use super::MemoryBus;
use libloading::Library;
use once_cell::sync::Lazy;
use std::ffi::{CString, c_char};

const SUCCESS: u32 = 0;
const MEMORY_CLOCK: u32 = 2;

type Handle = usize;

static LIBRARY: Lazy<Option<Library>> = Lazy::new(|| {
    // SAFETY: the library's initialisers have no preconditions, and this is the call's signature.
    unsafe {
        let library = Library::new("libnvidia-ml.so.1").ok()?;
        let start = *library.get::<unsafe extern "C" fn() -> u32>(b"nvmlInit_v2\0").ok()?;
        (start() == SUCCESS).then_some(library)
    }
});

/// Calls a function of the library whose last parameter receives the answer.
macro_rules! query {
    ($name:ident($($argument:expr => $type:ty),*) -> $answer:ty) => {(|| {
        type Function = unsafe extern "C" fn($($type,)* *mut $answer) -> u32;
        let (name, mut answer) = (concat!(stringify!($name), "\0"), <$answer>::default());
        // SAFETY: each use gives the function's signature in `nvml.h`, and valid arguments.
        let status = unsafe {
            LIBRARY.as_ref()?.get::<Function>(name.as_bytes()).ok()?($($argument,)* &mut answer)
        };
        (status == SUCCESS).then_some(answer)
    })()};
}

pub struct Gpu(Handle);

impl Gpu {
    /// Finds a whole GPU, or a partition of one.
    pub fn find(uuid: [u8; 16]) -> Option<Self> {
        let groups = [0..4, 4..6, 6..8, 8..10, 10..16];
        let groups =
            groups.map(|it| String::from_iter(uuid[it].iter().map(|it| format!("{it:02x}"))));
        ["GPU", "MIG"].into_iter().find_map(|kind| {
            let name = CString::new(format!("{kind}-{}", groups.join("-"))).ok()?;
            query!(nvmlDeviceGetHandleByUUID(name.as_ptr() => *const c_char) -> Handle).map(Self)
        })
    }

    pub fn free_bytes(&self) -> Option<u64> {
        let [_total, free, _used] = query!(nvmlDeviceGetMemoryInfo(self.0 => Handle) -> [u64; 3])?;
        Some(free)
    }

    pub fn memory_bus(&self) -> MemoryBus {
        let megahertz =
            query!(nvmlDeviceGetMaxClockInfo(self.0 => Handle, MEMORY_CLOCK => u32) -> u32);
        let bits = query!(nvmlDeviceGetMemoryBusWidth(self.0 => Handle) -> u32);
        MemoryBus { clock_khz: megahertz.unwrap_or(0) * 1000, bits: bits.unwrap_or(0) }
    }
}
