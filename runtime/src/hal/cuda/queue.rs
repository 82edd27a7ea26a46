//! A stream of the driver.

use super::calls::{Handle, LaunchConfig, STARTS_EARLY, call, get};
use super::context::Context;
use super::drain::Words;
use super::event::{Clock, Fence, Timer};
use super::graph::Graph;
use super::kernel::{Kernel, parameters};
use super::memory::{Block, device_number};
use super::transfers::{self, RowsFill};
use crate::hal::{self, Address, Argument, Extent, Location, MemoryKind, NativeHandles};
use crate::hal::{Pattern, Pitched, Result};
use spirv_passes::Dispatch;
use std::any::Any;
use std::ops::Range;
use std::ptr::null;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// The core orders streams against the null stream.
const NON_BLOCKING: u32 = 1;
const WAIT_UNTIL_AT_LEAST: u32 = 0;

pub struct Queue {
    stream: Arc<Stream>,
    clock: &'static Clock,
    /// A pinned count of the gates that have been opened, and how many have been made.
    gates: Option<(Arc<Block>, u32)>,
}

struct Stream {
    context: &'static Context,
    raw: Handle,
    words: &'static Words,
}

struct Gate(Arc<Block>, u32);

impl Queue {
    pub fn new(
        context: &'static Context,
        priority: i32,
        clock: &'static Clock,
        words: &'static Words,
    ) -> Result<Self> {
        let _entered = context.enter()?;
        // SAFETY: the call has no precondition.
        let raw = unsafe { get!(cuStreamCreateWithPriority(NON_BLOCKING, priority)) }?;
        context.streams.lock().insert(raw);
        Ok(Self { stream: Arc::new(Stream { context, raw, words }), clock, gates: None })
    }

    fn record(&self, is_timed: bool) -> Result<Arc<Fence>> {
        // SAFETY: the stream is live.
        unsafe { Fence::record(self.stream.context, self.clock, self.stream.raw, is_timed) }
            .map(Arc::new)
    }
}

impl hal::Queue for Queue {
    unsafe fn launch(
        &mut self,
        kernel: &dyn hal::Kernel,
        arguments: &[Argument<'_>],
        dispatch: &Dispatch,
    ) -> Result<()> {
        let (function, stream) = (Kernel::of(kernel).function, self.stream.raw);
        let (list, shared) = parameters(arguments);
        let ([x, y, z], [w, h, d]) = (dispatch.groups.map(|it| it as u32), dispatch.group_size);
        let (_entered, list) = (self.stream.context.enter_to_launch()?, list.as_ptr());
        // SAFETY: the caller's contract.
        unsafe {
            match dispatch.cooperative {
                true => call!(cuLaunchCooperativeKernel(
                    function, x, y, z, w, h, d, shared, stream, list
                )),
                false if dispatch.starts_early => {
                    let config = LaunchConfig {
                        grid: [x, y, z],
                        block: [w, h, d],
                        shared_bytes: shared,
                        stream,
                        attributes: &STARTS_EARLY,
                        attribute_count: 1,
                    };
                    call!(cuLaunchKernelEx(&config, function, list, null()))
                }
                false => {
                    call!(cuLaunchKernel(function, x, y, z, w, h, d, shared, stream, list, null()))
                }
            }
        }
    }

    unsafe fn copy(&mut self, to: Pitched, from: Pitched, extent: Extent) -> Result<()> {
        let (_entered, stream) = (self.stream.context.enter()?, self.stream.raw);
        // SAFETY: the caller's contract.
        unsafe {
            if extent.is_linear() {
                return call!(cuMemcpyAsync(to.address, from.address, extent.width, stream));
            }
            transfers::copies(to, from, extent)
                .try_for_each(|it| call!(cuMemcpy3DAsync_v2(&it, stream)))
        }
    }

    unsafe fn fill(&mut self, to: Pitched, pattern: Pattern, extent: Extent) -> Result<()> {
        let (_entered, stream) = (self.stream.context.enter()?, self.stream.raw);
        // SAFETY: the caller's contract.
        unsafe {
            // Whoever polls such a word must not see half of it.
            if extent == Extent::linear(8) && pattern.as_bytes().len() == 8 {
                let written =
                    call!(cuStreamWriteValue64_v2(stream, to.address, pattern.repeated(), 0));
                // The driver refuses managed memory.
                if written.is_ok() {
                    return written;
                }
            }
            transfers::fills(to, pattern, extent).into_iter().try_for_each(|fill| {
                let RowsFill { address, pitch, value, element_bytes, width, height } = fill;
                match (element_bytes, height) {
                    (1, 1) => call!(cuMemsetD8Async(address, value as u8, width, stream)),
                    (2, 1) => call!(cuMemsetD16Async(address, value as u16, width, stream)),
                    (_, 1) => call!(cuMemsetD32Async(address, value, width, stream)),
                    (1, _) => {
                        call!(cuMemsetD2D8Async(address, pitch, value as u8, width, height, stream))
                    }
                    (2, _) => call!(cuMemsetD2D16Async(
                        address,
                        pitch,
                        value as u16,
                        width,
                        height,
                        stream
                    )),
                    _ => call!(cuMemsetD2D32Async(address, pitch, value, width, height, stream)),
                }
            })
        }
    }

    fn signal(&mut self, timed: bool) -> Result<Arc<dyn hal::Fence>> {
        Ok(self.record(timed)?)
    }

    fn wait(&mut self, fence: &Arc<dyn hal::Fence>) -> Result<()> {
        let _entered = self.stream.context.enter()?;
        let fence: &Fence = (&**fence as &dyn Any).downcast_ref().expect("a CUDA fence");
        // SAFETY: the stream and the event are live.
        unsafe { call!(cuStreamWaitEvent(self.stream.raw, fence.event.raw, 0)) }
    }

    fn prefetch(&mut self, range: Range<Address>, to: Location) -> Result<()> {
        let Stream { context, raw, .. } = *self.stream;
        let (_entered, device) = (context.enter()?, device_number(context, to));
        // SAFETY: the driver checks the range.
        unsafe { call!(cuMemPrefetchAsync(range.start, range.end - range.start, device, raw)) }
    }

    fn drain(&self) -> Option<Arc<dyn hal::Drain>> {
        Some(self.stream.clone())
    }

    fn graphs(&mut self) -> Option<&mut dyn hal::Graphs> {
        Some(self)
    }

    fn native(&mut self) -> Option<&mut dyn hal::NativeQueue> {
        Some(self)
    }

    fn profiler(&mut self) -> Option<&mut dyn hal::Profiler> {
        Some(self)
    }
}

impl hal::Graphs for Queue {
    fn create(&self) -> Result<Box<dyn hal::Graph>> {
        Ok(Box::new(Graph::new(self.stream.context)?))
    }

    unsafe fn launch(&mut self, graph: &mut dyn hal::Graph) -> Result<()> {
        let graph: &mut Graph = (graph as &mut dyn Any).downcast_mut().expect("a CUDA graph");
        let _entered = self.stream.context.enter_to_launch()?;
        // SAFETY: the caller's contract.
        unsafe { call!(cuGraphLaunch(graph.executable()?, self.stream.raw)) }
    }
}

impl Stream {
    fn handles(&self) -> NativeHandles {
        let Self { context, raw: queue, .. } = *self;
        NativeHandles { platform: 0, device: context.device as usize, context: context.raw, queue }
    }
}

impl hal::LentQueue for Stream {
    fn with_handles(&self, call: &mut dyn FnMut(NativeHandles) -> Result<()>) -> Result<()> {
        let _entered = self.context.enter_to_launch()?;
        call(self.handles())
    }
}

impl hal::NativeQueue for Queue {
    fn handles(&self) -> NativeHandles {
        self.stream.handles()
    }

    fn lend(&self) -> Option<Arc<dyn hal::LentQueue>> {
        Some(self.stream.clone())
    }

    fn expose(&mut self) -> Result<()> {
        Ok(())
    }

    fn gates(&mut self) -> Option<&mut dyn hal::Gates> {
        Some(self)
    }
}

impl hal::Gates for Queue {
    fn hold(&mut self) -> Result<Box<dyn hal::Gate>> {
        let Stream { context, raw, .. } = *self.stream;
        let (word, made) = match &mut self.gates {
            Some(gates) => gates,
            none => {
                let word = Block::new(context, MemoryKind::Host, 4)?;
                // SAFETY: the block is pinned, aligned and ours alone.
                unsafe { (word.address as *mut u32).write(0) };
                none.insert((Arc::new(word), 0))
            }
        };
        *made = made.wrapping_add(1);
        let _entered = context.enter()?;
        // SAFETY: the queue keeps the word.
        unsafe { call!(cuStreamWaitValue32_v2(raw, word.address, *made, WAIT_UNTIL_AT_LEAST)) }?;
        Ok(Box::new(Gate(word.clone(), *made)))
    }
}

impl hal::Gate for Gate {
    /// A queue's gates open in order.
    fn open(self: Box<Self>) {
        // SAFETY: the word is aligned, and the gate keeps it.
        unsafe { AtomicU32::from_ptr(self.0.address as _) }.store(self.1, Ordering::Release);
    }
}

impl hal::Profiler for Queue {
    unsafe fn timed_launch(
        &mut self,
        kernel: &dyn hal::Kernel,
        arguments: &[Argument<'_>],
        dispatch: &Dispatch,
    ) -> Result<Box<dyn hal::Timer>> {
        let start = self.record(true)?;
        // SAFETY: the caller's contract.
        unsafe { hal::Queue::launch(self, kernel, arguments, dispatch) }?;
        Ok(Box::new(Timer(start, self.record(true)?)))
    }

    fn timed_marker(&mut self) -> Result<Box<dyn hal::Timer>> {
        let end = self.record(true)?;
        Ok(Box::new(Timer(end.clone(), end)))
    }
}

impl hal::Drain for Stream {
    fn wait(&self) -> Result<()> {
        let _entered = self.context.enter()?;
        // SAFETY: the stream is live.
        unsafe { self.words.wait_for(self.raw) }?;
        self.context.release_if_idle();
        Ok(())
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.context.streams.lock().remove(&self.raw);
        // SAFETY: nothing else has the handle any more.
        let _ = self
            .context
            .enter()
            .and_then(|_entered| unsafe { call!(cuStreamDestroy_v2(self.raw)) });
    }
}
