use super::buffer::Memory;
use super::device::check_owner;
use super::{Argument, Buffer, Device, Download, Error, Kernel, Result, Shape, Token};
use crate::core::{self, AnyStream, Command, Fill, HostFunction, StreamKind, Transfer};
use crate::hal::{Address, MemoryKind, Pattern};
use bytemuck::Pod;
use parking_lot::Mutex;
use std::fmt::{self, Debug, Formatter};
use std::marker::PhantomData;
use std::sync::Arc;

/// Runs operations one after the other, and independently of other streams.
///
/// No method blocks. Each operation also waits, on the device, for the tokens in `after`, and
/// gives a token of its own. Its buffers must be on the stream's device. Dropping a stream cancels
/// nothing.
pub struct Stream(Arc<core::Stream>);

fn check_lengths(to: usize, from: usize) -> Result<()> {
    let unequal =
        || Error::invalid(format_args!("{from} values cannot be copied into room for {to}"));
    (to == from).then_some(()).ok_or_else(unequal)
}

impl Stream {
    /// Makes a stream on `device`.
    pub fn new(device: Device) -> Result<Self> {
        device.0.check_failure().map_err(Error)?;
        core::Stream::new(device.0, StreamKind::NonBlocking, 0).map(Self).map_err(Error)
    }

    /// The device that it runs on.
    pub fn device(&self) -> Device {
        Device(self.0.device)
    }

    fn run(&self, command: Command, after: &[&Token]) -> Result<Token> {
        let outcomes = vec![self.0.device.outcome()];
        for token in after {
            token.check_outcomes()?;
            token.marks.iter().try_for_each(|mark| self.0.wait_for(mark)).map_err(Error)?;
        }
        self.0.submit(command).map_err(Error)?;
        Ok(Token { marks: vec![self.0.mark()], outcomes })
    }

    fn address<T>(&self, buffer: &Buffer<T>) -> Result<Address> {
        check_owner(buffer.memory.device, self.device()).map(|()| buffer.memory.address)
    }

    /// Copies `from` into a buffer of the same length. `from` has been read when this returns.
    pub fn upload<T: Pod>(&self, to: &Buffer<T>, from: &[T], after: &[&Token]) -> Result<Token> {
        check_lengths(to.len(), from.len())?;
        let transfer =
            Transfer::linear(self.address(to)?, from.as_ptr() as Address, to.memory.bytes);
        self.run(Command::Copy(transfer), after)
    }

    /// Starts copying a buffer to the host.
    pub fn download<T: Pod>(&self, from: &Buffer<T>, after: &[&Token]) -> Result<Download<T>> {
        let pinned = Memory::new(self.device(), MemoryKind::Host, from.memory.bytes)?;
        let transfer = Transfer::linear(pinned.address, self.address(from)?, pinned.bytes);
        let token = self.run(Command::Copy(transfer), after)?;
        Ok(Download { pinned, token, len: from.len(), element: PhantomData })
    }

    /// Copies one buffer into another of the same length.
    pub fn copy<T: Pod>(
        &self,
        to: &Buffer<T>,
        from: &Buffer<T>,
        after: &[&Token],
    ) -> Result<Token> {
        check_lengths(to.len(), from.len())?;
        let transfer = Transfer::linear(self.address(to)?, self.address(from)?, to.memory.bytes);
        self.run(Command::Copy(transfer), after)
    }

    /// Sets every byte of a buffer to zero.
    pub fn zero<T: Pod>(&self, buffer: &Buffer<T>, after: &[&Token]) -> Result<Token> {
        let fill = Fill::linear(self.address(buffer)?, Pattern::byte(0), buffer.memory.bytes);
        self.run(Command::Fill(fill), after)
    }

    /// Launches a kernel. The number and sizes of the arguments are checked against its parameters.
    ///
    /// # Safety
    /// A kernel is C++, and on a CPU it shares this process's memory. With this shape and these
    /// arguments it must be free of undefined behaviour. In particular, it may touch only its
    /// module's variables, the device's heap, and buffers of this device that are live during this
    /// call, each within its bounds. A buffer may be dropped as soon as the call returns. A
    /// kernel that uses the heap or variables must not be launched during a [`Device::reset`].
    ///
    /// ```compile_fail,E0133
    /// # use rosehip::{Kernel, Shape, Stream};
    /// fn anywhere(stream: &Stream, kernel: &Kernel) {
    ///     let _ = stream.launch(kernel, Shape::new([u32::MAX / 2, 1, 1], [1; 3]), &[], &[]);
    /// }
    /// ```
    pub unsafe fn launch(
        &self,
        kernel: &Kernel,
        shape: Shape,
        arguments: &[Argument<'_>],
        after: &[&Token],
    ) -> Result<Token> {
        self.run(Command::Launch(kernel.prepare(self.device(), shape, arguments)?), after)
    }

    /// Runs `function` on another thread, and holds the stream until it returns. It must not wait
    /// for work that comes after it. A panic in it fails the device, as a kernel's failure does, and
    /// on a device that has failed it is dropped without being run.
    pub fn call(
        &self,
        function: impl FnOnce() + Send + 'static,
        after: &[&Token],
    ) -> Result<Token> {
        let function = Mutex::new(Some(function));
        let once = HostFunction::unless_failed(move || {
            function.lock().take().into_iter().for_each(|it| it())
        });
        self.run(Command::Host(once), after)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

impl Debug for Stream {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Stream").field(&self.device()).finish()
    }
}
