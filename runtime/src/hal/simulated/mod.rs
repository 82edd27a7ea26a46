//! A back end for tests. Nothing runs until the test says so, and then in any order that queues,
//! fences and gates allow. Device memory is only addresses, and work is only logged.

mod faults;
mod queue;

pub use faults::Call;

use super::{
    Address, Api, Block, Build, Caps, ComputeUnit, Error, Identity, KernelLimits, MemoryKind,
    Result,
};
use parking_lot::{Condvar, Mutex, MutexGuard};
use queue::{Flag, Operation, Queue};
use spirv_passes::{Driver, Route, Target};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::ThreadId;
use std::time::Duration;

/// No process has addresses this high.
const DEVICE_BASE: Address = 1 << 56;
const PATIENCE: Duration = Duration::from_secs(20);

/// What a launch, copy or fill did. A fill's tag is its pattern, and a launch's its first argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Work {
    pub tag: u64,
    pub range: std::ops::Range<Address>,
    /// The size of the groups that a launched kernel was built for.
    pub built_for: Option<u32>,
}

pub struct State {
    pub log: Vec<Work>,
    /// Whether the test's thread may wait for the device. If it does, the device runs.
    pub allows_host_waits: bool,
    /// Builds block while this is set, as NVIDIA's do while a kernel runs.
    pub holds_builds: bool,
    pub fails_builds: bool,
    pub faults: faults::Faults,
    pub live_queues: usize,
    pub builds: usize,
    pub builds_in_driver: usize,
    /// Fences, waits and gates.
    pub barriers: usize,
    /// Sizes, by address.
    pub blocks: BTreeMap<Address, u64>,
    queues: Vec<VecDeque<Operation>>,
    next_address: Address,
    random: fastrand::Rng,
}

#[derive(Clone)]
pub struct Simulator(Arc<Shared>);

struct Shared {
    caps: Caps,
    test_thread: ThreadId,
    state: Mutex<State>,
    changed: Condvar,
}

fn caps(memory_bytes: u64) -> Caps {
    Caps {
        identity: Identity {
            api: Api::OpenCl,
            platform: "simulator".into(),
            nickname: None,
            name: "simulated GPU".into(),
            driver_version: "1".into(),
            uuid: None,
            pci: None,
            is_gpu: true,
        },
        target: Target {
            route: Route::OpenClC,
            driver: Driver::Nvidia { compute_capability: 90 },
            generic_pointers: true,
            double: true,
            float_atomics: false,
            max_argument_bytes: 4096,
            local_memory_bytes: 48 << 10,
        },
        routes: vec![Route::OpenClC],
        compute_units: 4,
        compute_unit: ComputeUnit {
            threads: 2048,
            groups: 32,
            registers: 65536,
            local_bytes: 100 << 10,
            reserved_local_bytes: 1024,
        },
        max_group_threads: 1024,
        max_group_size: [1024, 1024, 64],
        max_group_private_bytes: u64::MAX,
        clock_khz: 1,
        memory_bytes,
        cache_bytes: 0,
        error_correction: false,
        integrated: false,
        pageable_access: false,
        queue_priorities: false,
        builds_wait_for_kernels: true,
        launches_during_exit: true,
        reads_arguments_faster: true,
        withheld_local_bytes: 256,
        gains_from_fusion: true,
        clock_counts_cycles: true,
    }
}

impl Simulator {
    pub fn new(seed: u64, memory_bytes: u64) -> Self {
        let state = State {
            log: Vec::new(),
            allows_host_waits: false,
            holds_builds: false,
            fails_builds: false,
            faults: Default::default(),
            live_queues: 0,
            builds: 0,
            builds_in_driver: 0,
            barriers: 0,
            blocks: BTreeMap::new(),
            queues: Vec::new(),
            next_address: DEVICE_BASE,
            random: fastrand::Rng::with_seed(seed),
        };
        Self(Arc::new(Shared {
            caps: caps(memory_bytes),
            test_thread: std::thread::current().id(),
            state: Mutex::new(state),
            changed: Condvar::new(),
        }))
    }

    /// Wakes whoever waits for a change.
    pub fn edit<T>(&self, edit: impl FnOnce(&mut State) -> T) -> T {
        let result = edit(&mut self.0.state.lock());
        self.0.changed.notify_all();
        result
    }

    fn check(&self, call: Call) -> Result<()> {
        self.0.state.lock().faults.check(call)
    }

    pub fn tags(&self) -> Vec<u64> {
        self.edit(|state| state.log.iter().map(|work| work.tag).collect())
    }

    fn wait_while(
        &self,
        state: &mut MutexGuard<'_, State>,
        condition: impl Fn(&mut State) -> bool,
    ) {
        assert!(
            !self.0.changed.wait_while_for(state, condition, PATIENCE).timed_out(),
            "a deadlock"
        );
    }

    /// Runs one operation that is ready, and says whether there was one. A host function that it
    /// releases has returned by the time this does, which keeps a seed's run the same.
    pub fn step(&self) -> bool {
        let mut state = self.0.state.lock();
        let is_ready =
            |&queue: &usize| state.queues[queue].front().is_some_and(Operation::is_ready);
        let ready: Vec<_> = (0..state.queues.len()).filter(is_ready).collect();
        let Some(queue) = state.random.choice(ready) else { return false };
        match state.queues[queue].pop_front() {
            Some(Operation::Work(work)) => {
                let is_valid = state.holds(&work.range) || state.faults.is_lost;
                assert!(is_valid, "{work:?} touches memory that was freed");
                state.log.push(work);
            }
            Some(Operation::Signal(flag)) => {
                flag.store(true, Relaxed);
                self.0.changed.notify_all();
                let is_held = |state: &mut State| matches!(state.queues[queue].front(), Some(gate @ Operation::Hold(_)) if !gate.is_ready());
                self.wait_while(&mut state, is_held);
            }
            _ => {}
        }
        true
    }

    /// Runs the device until `is_done`, giving other threads time to queue their work.
    pub fn run_until(&self, is_done: impl Fn() -> bool) {
        let start = std::time::Instant::now();
        while !is_done() {
            if !self.step() {
                assert!(start.elapsed() < PATIENCE, "a deadlock");
                std::thread::sleep(Duration::from_micros(50));
            }
        }
    }

    fn wait_for(&self, flag: &Flag) {
        if std::thread::current().id() != self.0.test_thread {
            return self.0.changed.wait_while(&mut self.0.state.lock(), |_| !flag.load(Relaxed));
        }
        assert!(self.edit(|state| state.allows_host_waits), "the host waited for the device");
        self.run_until(|| flag.load(Relaxed));
    }
}

impl State {
    fn holds(&self, range: &std::ops::Range<Address>) -> bool {
        let block = self.blocks.range(..=range.start).next_back();
        range.start < DEVICE_BASE || block.is_some_and(|(start, size)| range.end <= start + size)
    }
}

impl super::Adapter for Simulator {
    fn caps(&self) -> &Caps {
        &self.0.caps
    }

    fn build_options(&self, _: spirv_passes::MathConfig, _: Option<u32>) -> String {
        String::new()
    }

    fn open(&self) -> Result<Arc<dyn super::Device>> {
        self.check(Call::Open)?;
        Ok(Arc::new(self.clone()))
    }
}

struct DeviceBlock(Address, Simulator);

struct HostBlock(Address, #[expect(dead_code, reason = "it owns the memory")] Vec<u8>);

/// It wants 128 registers unless it is told to fit larger groups.
struct Kernel(Option<u32>);

impl super::Device for Simulator {
    fn allocate(&self, kind: MemoryKind, bytes: u64) -> Result<Box<dyn Block>> {
        self.check(Call::Allocate)?;
        if kind != MemoryKind::Device {
            let mut memory = vec![0; bytes as usize];
            return Ok(Box::new(HostBlock(memory.as_mut_ptr() as Address, memory)));
        }
        self.edit(|state| {
            // As on PoCL, blocks are aligned to only 128.
            let address = state.next_address + 128;
            state.next_address += bytes.next_multiple_of(4096) + 4096;
            state.blocks.insert(address, bytes);
            Ok(Box::new(DeviceBlock(address, self.clone())) as _)
        })
    }

    fn create_queue(&self, _priority: i32) -> Result<Box<dyn super::Queue>> {
        self.check(Call::CreateQueue)?;
        Ok(Box::new(Queue::new(self.clone())))
    }

    fn build(&self, build: Build<'_>) -> Result<Box<dyn super::Kernel>> {
        assert_ne!(std::thread::current().id(), self.0.test_thread, "the host waited for a build");
        let mut state = self.0.state.lock();
        state.builds_in_driver += 1;
        self.wait_while(&mut state, |state| state.holds_builds);
        state.builds_in_driver -= 1;
        state.builds += 1;
        state.faults.check(Call::Build)?;
        if state.fails_builds {
            return Err(Error::Build("the simulated log".into()));
        }
        Ok(Box::new(Kernel(build.fit_threads)))
    }
}

impl Block for DeviceBlock {
    fn address(&self) -> Address {
        self.0
    }
}

impl Drop for DeviceBlock {
    fn drop(&mut self) {
        self.1.edit(|state| state.blocks.remove(&self.0));
    }
}

impl Block for HostBlock {
    fn address(&self) -> Address {
        self.0
    }
}

impl super::Kernel for Kernel {
    fn limits(&self) -> KernelLimits {
        let max_threads = self.0.unwrap_or(512);
        KernelLimits { max_threads, registers: 65536 / max_threads, local_bytes: 0 }
    }

    fn binary(&self) -> Option<Vec<u8>> {
        None
    }
}
