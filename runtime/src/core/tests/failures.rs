//! Fails each driver call of one program in turn.
//!
//! The program's work is one chain across its streams, so the tags in the log must never fall. It
//! repeats a call that fails, and that must then succeed, unless work that had been accepted has
//! failed the device. The simulator itself fails on freed memory that is used, on a busy queue that
//! is dropped, and on a deadlock.

use super::{MIB, Rig, fill};
use crate::core::graph::{Executable, Graph};
use crate::core::program::Function;
use crate::core::{Command, Event, HostFunction, Result, Stream, StreamKind, Transfer};
use crate::hal::simulated::{Call, Work};
use crate::hal::{Address, Error, MemoryKind};
use spirv_passes::ir::{Global, Intrinsic, Layout, Value};
use spirv_passes::{Access, Variable};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// The runtime's own fills have other tags.
const TAGS: std::ops::Range<u64> = 1000..2000;
/// Two pieces of staging.
const COPY_BYTES: u64 = 2 * MIB + 8;

struct Program {
    rig: Rig,
    last_tag: u64,
    /// The tags of the work that a call accepted.
    accepted: Vec<u64>,
    /// Whether a wait gave an error, which is how work that was accepted reports its failure.
    has_failed_wait: bool,
    streams: Vec<Arc<Stream>>,
}

impl Program {
    fn call<T>(&mut self, mut call: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        call(self).or_else(|_| call(self))
    }

    /// The device runs only meanwhile.
    fn wait(&mut self, wait: impl Fn() -> Result<()> + Clone + Send + 'static) -> Result<()> {
        self.call(|program| {
            let waiter = std::thread::spawn(wait.clone());
            program.rig.simulator.run_until(|| waiter.is_finished());
            waiter.join().unwrap().inspect_err(|_| program.has_failed_wait = true)
        })
    }

    fn synchronize(&mut self) -> Result<()> {
        let device = self.rig.device;
        self.wait(move || device.synchronize())
    }

    fn stream(&mut self, kind: StreamKind) -> Result<Arc<Stream>> {
        let stream = self.call(|it| Stream::new(it.rig.device, kind, 0))?;
        self.streams.push(stream.clone());
        Ok(stream)
    }

    fn tag(&mut self) -> u64 {
        self.last_tag += 1;
        self.last_tag
    }

    fn submit(&mut self, on: &Arc<Stream>, work: impl Fn(&Rig, u64) -> Command) -> Result<()> {
        self.call(|program| {
            let tag = program.tag();
            on.submit(work(&program.rig, tag)).map(|()| program.accepted.push(tag))
        })
    }

    fn follow(&mut self, follower: &Arc<Stream>, leader: &Arc<Stream>) -> Result<Arc<Event>> {
        let event = Arc::new(Event::new(self.rig.device, true));
        self.call(|_| leader.submit(Command::Record(event.clone())))?;
        self.call(|_| follower.submit(Command::Wait(event.clone()))).map(|()| event)
    }

    /// A launch, two fills side by side, and a host function.
    fn launch_graph(&mut self, stream: &Stream, kernel: &Function, memory: Address) -> Result<()> {
        let [first, middle, last] = [(); 3].map(|()| self.tag());
        let graph = Graph::new();
        let root = graph.add(self.rig.launch(kernel, 1, first), &[])?;
        let branch = || graph.add(fill(memory, 8, middle), &[root]);
        graph.add(on_host(&self.rig, last), &[branch()?, branch()?])?;
        Executable::new(self.rig.device.runtime, &graph, false)?.launch(stream)?;
        self.accepted.extend([first, middle, middle, last]);
        Ok(())
    }

    /// With `is_held`, the kernel's build keeps all of it on the host until the calls have returned.
    /// Otherwise the program has one stream's queue, so that host functions there take gates.
    fn round(&mut self, is_held: bool) -> Result<()> {
        let device = self.rig.device;
        let (kernel, null) = (kernel(&self.rig), self.call(|_| device.null_stream())?);
        let blocking = self.stream(StreamKind::Blocking)?;
        let free = self.stream(StreamKind::NonBlocking)?;
        if !is_held {
            blocking.native_handles()?;
        }
        let memory = self.call(|_| device.allocate(MemoryKind::Device, COPY_BYTES, 0))?;
        self.rig.simulator.edit(|state| state.holds_builds = is_held);
        let program = kernel.program(device)?;
        let simulator = &self.rig.simulator;
        match is_held {
            true => simulator.run_until(|| {
                simulator.edit(|state| state.builds_in_driver > 0 || state.faults.is_lost)
            }),
            false => drop(program.limits(1)),
        }

        self.submit(null, |rig, tag| rig.launch(&kernel, 1, tag))?;
        let pageable = vec![0u8; COPY_BYTES as usize];
        let upload = Transfer::linear(memory, pageable.as_ptr() as Address, COPY_BYTES);
        self.call(|_| blocking.submit(Command::Copy(upload)))?;
        let pooled = self.call(|_| device.default_pool().allocate(&blocking, 40 * MIB))?;
        self.submit(&blocking, |_, tag| fill(pooled, 8, tag))?;
        self.submit(&blocking, on_host)?;
        let start = self.follow(&free, &blocking)?;
        self.submit(&free, |_, tag| fill(pooled, 8, tag))?;
        self.call(|it| it.launch_graph(&free, &kernel, pooled))?;
        let stop = self.follow(&blocking, &free)?;
        free.destroy();
        self.call(|_| blocking.free(pooled))?;
        device.release_caches();
        self.submit(null, |_, tag| fill(memory, 8, tag))?;
        self.rig.simulator.edit(|state| state.holds_builds = false);

        self.wait(move || {
            let mut pageable = vec![0u8; COPY_BYTES as usize];
            let download = Transfer::linear(pageable.as_mut_ptr() as Address, memory, COPY_BYTES);
            null.submit(Command::Copy(download))
        })?;
        self.wait(move || {
            stop.synchronize().and_then(|()| stop.milliseconds_since(&start)).map(drop)
        })?;
        self.wait(move || device.runtime.free(memory, |_| true))?;
        self.synchronize()
    }

    fn check_work(&self) {
        let mut log = self.rig.simulator.tags();
        log.retain(|tag| TAGS.contains(tag));
        assert!(log.is_sorted(), "work ran out of order: {log:?}");
        log.retain(|tag| self.accepted.contains(tag));
        let count = |tags: &[u64], tag| tags.iter().filter(|it| *it == tag).count();
        assert!(
            log.iter().all(|it| count(&log, it) <= count(&self.accepted, it)),
            "work ran twice"
        );
        assert!(self.has_failed_wait || log == self.accepted, "work was lost with no error");
    }

    /// All goes back to the driver, but for the queues of the null stream and of uploads.
    fn check_leaks(&mut self) {
        let (device, simulator) = (self.rig.device, self.rig.simulator.clone());
        self.streams.drain(..).for_each(|stream| stream.destroy());
        // A build or a worker may still hold the last reference to something.
        let start = std::time::Instant::now();
        loop {
            self.wait(move || device.reset()).unwrap();
            let leased = device.heaps().each_ref().map(|heap| heap.leased_bytes());
            let (blocks, queues) = simulator.edit(|state| (state.blocks.len(), state.live_queues));
            let known = device.runtime.allocations().of_device(device).len();
            if (leased, blocks, known) == ([0; 3], 0, 0) && queues <= 2 {
                return;
            }
            let left =
                format!("{leased:?} bytes, {blocks} blocks, {known} ranges, {queues} queues");
            assert!(start.elapsed().as_secs() < 10, "it leaks {left}");
        }
    }
}

/// It needs its module's variables and the device's heap, which the runtime sets up itself.
fn kernel(rig: &Rig) -> Function {
    let variable = Variable {
        name: "variable".into(),
        layout: Layout { size: 64, align: 8 },
        access: Access::Mutable,
        data: 0..8,
        relocations: Vec::new(),
    };
    let mut kernels = rig.kernels_with(1, vec![variable], |module, builder| {
        let heap = builder.query(Intrinsic::Heap, &[]);
        builder.store(Value::Global(module.add_global(Global::Variable(0))), heap);
    });
    kernels.remove(0)
}

/// As a HIP callback, it is told when the work before it may not have run.
fn on_host(rig: &Rig, tag: u64) -> Command {
    let simulator = rig.simulator.clone();
    Command::Host(HostFunction::new(move |status| {
        let work = status.ok().map(|()| Work { tag, range: 0..0, built_for: None });
        simulator.edit(|state| state.log.extend(work));
    }))
}

/// Says whether the program made that many calls.
fn run(call: Call, successes: usize, error: &Error) -> bool {
    println!("{call:?} {successes} gives {error:?}");
    let rig = Rig::new(successes as u64, 1 << 40);
    let (simulator, device) = (rig.simulator.clone(), rig.device);
    simulator.edit(|state| state.faults.planned = Some((call, successes, error.clone())));
    let mut program = Program {
        rig,
        last_tag: TAGS.start,
        accepted: Vec::new(),
        has_failed_wait: false,
        streams: Vec::new(),
    };
    let outcome = program.round(false).and_then(|()| program.round(true));
    simulator.edit(|state| state.holds_builds = false);
    let (is_reached, is_lost) =
        simulator.edit(|state| (state.faults.planned.take().is_none(), state.faults.is_lost));
    if is_lost || call == Call::Open && is_reached {
        assert!(outcome.is_err() || program.round(false).is_err(), "a lost device goes unnoticed");
        let _ = program.synchronize();
        simulator.run_until(|| device.host_tasks.load(Relaxed) == 0);
        return true;
    }
    if outcome.is_err() {
        let has_failed = device.outcome().get().is_err();
        assert!(has_failed || call == Call::Build, "a call that was repeated failed again");
        assert_eq!(program.synchronize(), device.outcome().get(), "the failure must stay");
        program.wait(move || device.reset()).unwrap();
        program.round(false).unwrap();
    }
    assert!(is_reached || !program.has_failed_wait);
    program.check_work();
    program.check_leaks();
    is_reached
}

fn fail_each_call_with(error: Error) {
    use Call::*;
    let queue = [Launch, Copy, Fill, Signal, QueueWait, Hold];
    let fence = [IsComplete, HostWait, Nanoseconds];
    for call in [Open, Allocate, CreateQueue, Build].into_iter().chain(queue).chain(fence) {
        let count = (0..).take_while(|successes| run(call, *successes, &error)).count();
        assert!(count > 0, "the program never calls {call:?}");
    }
}

#[test]
fn after_any_call_runs_out_of_memory_no_order_is_broken_and_nothing_leaks() {
    fail_each_call_with(Error::OutOfMemory);
}

#[test]
fn a_device_that_is_lost_at_any_call_gives_errors_and_hangs_nothing() {
    fail_each_call_with(Error::DeviceLost("it was unplugged".into()));
}
