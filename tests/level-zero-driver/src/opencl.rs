//! The CPU OpenCL driver that compiles and runs the kernels.

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_CPU, Device};
use opencl3::error_codes::ClError;
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::program::Program;
use parking_lot::Mutex;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

pub struct Cpu {
    pub device: Device,
    context: Context,
    idle_queues: Mutex<Vec<CommandQueue>>,
}

pub static CPU: LazyLock<Option<Cpu>> = LazyLock::new(|| keeping_signal_handlers(Cpu::open));

/// Set once the OpenCL driver may have begun to tear itself down.
static EXITING: AtomicBool = AtomicBool::new(false);

pub fn cpu() -> &'static Cpu {
    CPU.as_ref().expect("there is no handle to call with until zeInit succeeds")
}

#[derive(Clone, Debug)]
pub enum Argument {
    Bytes(Vec<u8>),
    Local(usize),
}

/// Releases a driver object, unless the process is exiting.
pub struct Released<T>(Option<T>);

impl<T> std::ops::Deref for Released<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("it is taken only on drop")
    }
}

impl<T> Drop for Released<T> {
    fn drop(&mut self) {
        if EXITING.load(Ordering::Relaxed) {
            std::mem::forget(self.0.take());
        }
    }
}

impl Cpu {
    fn open() -> Option<Self> {
        extern "C" fn note_exit() {
            EXITING.store(true, Ordering::Relaxed);
        }
        let device = opencl3::platform::get_platforms()
            .ok()?
            .iter()
            .flat_map(|platform| platform.get_devices(CL_DEVICE_TYPE_CPU).unwrap_or_default())
            .map(Device::new)
            .find(|device| device.il_version().is_ok_and(|languages| !languages.is_empty()))?;
        let context = Context::from_device(&device).ok()?;
        // SAFETY: the handler touches only an atomic, and this library is never unloaded.
        unsafe { libc::atexit(note_exit) };
        Some(Self { device, context, idle_queues: Mutex::default() })
    }

    /// The error is the compiler's log.
    pub fn build(
        &self,
        code: &[u8],
        native: bool,
        flags: &str,
    ) -> Result<Released<Program>, String> {
        let devices = [self.device.id()];
        let mut program = if native {
            // SAFETY: the device is the context's.
            unsafe { Program::create_from_binary(&self.context, &devices, &[code]) }
        } else {
            Program::create_from_il(&self.context, code)
        }
        .map_err(|error| error.to_string())?;
        match program.build(&devices, flags) {
            Ok(()) => Ok(Released(Some(program))),
            Err(error) => Err(program.get_build_log(devices[0]).unwrap_or(error.to_string())),
        }
    }

    /// Runs the kernel to its end. Several threads may run one kernel.
    pub fn run(
        &self,
        kernel: &Mutex<Kernel>,
        arguments: &[Argument],
        groups: [u32; 3],
        group_size: [u32; 3],
    ) -> Result<(), ClError> {
        let idle = self.idle_queues.lock().pop();
        let queue = idle.map_or_else(
            || CommandQueue::create_default_with_properties(&self.context, 0, 0),
            Ok,
        )?;
        let local = group_size.map(|size| size as usize);
        let global: [usize; 3] = std::array::from_fn(|axis| local[axis] * groups[axis] as usize);
        let kernel = kernel.lock();
        for (index, argument) in (0..).zip(arguments) {
            set_argument(&kernel, index, argument)?;
        }
        // SAFETY: every argument is set, and both sizes have three items.
        unsafe {
            let (global, local) = (global.as_ptr(), local.as_ptr());
            queue.enqueue_nd_range_kernel(kernel.get(), 3, std::ptr::null(), global, local, &[])
        }?;
        drop(kernel);
        queue.finish()?;
        self.idle_queues.lock().push(queue);
        Ok(())
    }
}

pub fn create_kernel(program: &Program, name: &str) -> Result<Released<Mutex<Kernel>>, ClError> {
    Ok(Released(Some(Mutex::new(Kernel::create(program, name)?))))
}

/// Fails if the argument does not fit the parameter.
pub fn set_argument(kernel: &Kernel, index: u32, argument: &Argument) -> Result<(), ClError> {
    let (size, value) = match argument {
        Argument::Bytes(bytes) => (bytes.len(), bytes.as_ptr()),
        Argument::Local(size) => (*size, std::ptr::null()),
    };
    // SAFETY: `value` is null or has `size` bytes.
    Ok(unsafe { set_kernel_arg(kernel.get(), index, size, value.cast()) }?)
}

/// CPU drivers replace the program's signal handlers, which a GPU's driver would not do.
fn keeping_signal_handlers<T>(start: impl FnOnce() -> T) -> T {
    // SAFETY: all zeros is a valid `sigaction`.
    let mut actions: [libc::sigaction; 32] = unsafe { std::mem::zeroed() };
    for (signal, action) in (0..).zip(&mut actions) {
        // SAFETY: this only reads the action. An invalid signal fails harmlessly.
        unsafe { libc::sigaction(signal, std::ptr::null(), action) };
    }
    let started = start();
    for (signal, action) in (0..).zip(&actions) {
        // SAFETY: this installs what was there before.
        unsafe { libc::sigaction(signal, action, std::ptr::null_mut()) };
    }
    started
}
