//! Random streams, events, pools and graphs, beside a model of the order that HIP promises.
//!
//! Each piece of work has a tag, and the model lists the tags that must come before it. The
//! simulator runs the device in a random legal order, and fails on any host wait.

use super::{MIB, Rig, fill};
use crate::core::capture::Mode;
use crate::core::graph::{Executable, Graph, NodeId};
use crate::core::memory::{Pool, Reserve};
use crate::core::program::Function;
use crate::core::{Command, Event, HostFunction, Stream, StreamKind};
use crate::hal::simulated::Work;
use crate::hal::{Address, MemoryKind};
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

/// The latest work that a point comes after.
type Frontier = BTreeSet<u64>;

#[derive(Clone)]
struct Lane {
    stream: Arc<Stream>,
    frontier: Frontier,
}

struct Block {
    range: Range<Address>,
    /// Where its allocation and each use stand.
    frontier: Frontier,
    uses: Vec<u64>,
    is_live: bool,
}

struct Instance {
    executable: Executable,
    /// Each node with its dependencies, as indices.
    nodes: Vec<(NodeId, Vec<usize>)>,
    last_launch: Frontier,
}

struct Model {
    rig: Rig,
    random: fastrand::Rng,
    kernels: Vec<Function>,
    pools: [Arc<Pool>; 2],
    /// The null stream comes first.
    lanes: Vec<Lane>,
    events: Vec<(Arc<Event>, Frontier)>,
    blocks: Vec<Block>,
    instances: Vec<Instance>,
    /// Indexed by tag.
    predecessors: Vec<Frontier>,
    scratch: Address,
}

impl Model {
    fn new(seed: u64) -> Self {
        let (rig, mut random) = (Rig::new(seed, 1 << 40), fastrand::Rng::with_seed(seed));
        let pools = [rig.device.default_pool().clone(), Pool::new(rig.device, None)];
        pools[1].state().follows_events = random.bool();
        pools[1].state().is_opportunistic = random.bool();
        let null =
            Lane { stream: rig.device.null_stream().unwrap().clone(), frontier: Frontier::new() };
        let mut model = Self {
            kernels: rig.kernels(if seed.is_multiple_of(4) { 20 } else { 1 }),
            pools,
            lanes: vec![null; 5],
            events: (0..3)
                .map(|it| (Arc::new(Event::new(rig.device, it == 0)), Frontier::new()))
                .collect(),
            blocks: Vec::new(),
            instances: Vec::new(),
            predecessors: Vec::new(),
            scratch: rig.device.allocate(MemoryKind::Device, 8, 0).unwrap(),
            random,
            rig,
        };
        (1..5).for_each(|lane| model.renew(lane));
        // Where the one kernel is built already, no thread's timing has a say in the run.
        model.kernels[0].program(model.rig.device).unwrap().limits(1).unwrap();
        model
    }

    fn renew(&mut self, lane: usize) {
        let kind = if self.random.bool() { StreamKind::Blocking } else { StreamKind::NonBlocking };
        let stream = Stream::new(self.rig.device, kind, 0).unwrap();
        self.lanes[lane] = Lane { stream, frontier: Frontier::new() };
    }

    /// Applies the null stream's rules, as each call does, and gives the stream.
    fn enter(&mut self, lane: usize) -> Arc<Stream> {
        let kind = self.lanes[lane].stream.kind;
        let is_peer = |other: &&Lane| {
            matches!(
                (kind, other.stream.kind),
                (StreamKind::Null, StreamKind::Blocking) | (StreamKind::Blocking, StreamKind::Null)
            )
        };
        let before: Frontier =
            self.lanes.iter().filter(is_peer).flat_map(|it| it.frontier.clone()).collect();
        self.lanes[lane].frontier.extend(before);
        self.lanes[lane].stream.clone()
    }

    fn tag(&mut self, predecessors: Frontier) -> u64 {
        self.predecessors.push(predecessors);
        self.predecessors.len() as u64 - 1
    }

    /// A launch, a fill or a host function, as `kind` says.
    fn work(&mut self, kind: usize, tag: u64) -> Command {
        let (simulator, kernel) =
            (self.rig.simulator.clone(), self.random.usize(..self.kernels.len()));
        match kind % 3 {
            0 => self.rig.launch(&self.kernels[kernel], 1, tag),
            1 => fill(self.scratch, 8, tag),
            _ => Command::Host(HostFunction::new(move |_| {
                simulator.edit(|state| state.log.push(Work { tag, range: 0..0, built_for: None }));
            })),
        }
    }

    fn submit(&mut self, lane: usize, command: impl FnOnce(&mut Self, u64) -> Command) -> u64 {
        let stream = self.enter(lane);
        let tag = self.tag(self.lanes[lane].frontier.clone());
        self.lanes[lane].frontier = [tag].into();
        stream.submit(command(self, tag)).unwrap();
        tag
    }

    fn allocate(&mut self, lane: usize) {
        let bytes = [256, 4096, MIB, 3 * MIB][self.random.usize(..4)] * self.random.u64(1..4);
        let stream = self.enter(lane);
        let address = self.pools[self.random.usize(..2)].allocate(&stream, bytes).unwrap();
        let range = address..address + bytes;
        let overlapping = self
            .blocks
            .iter()
            .filter(|it| it.range.start < range.end && range.start < it.range.end);
        assert!(overlapping.clone().all(|it| !it.is_live), "a block was handed out twice");
        let earlier_uses: Vec<_> = overlapping.flat_map(|it| it.uses.clone()).collect();
        let tag = self.submit(lane, |_, tag| fill(address, bytes, tag));
        self.predecessors[tag as usize].extend(earlier_uses);
        self.blocks.push(Block { range, frontier: [tag].into(), uses: vec![tag], is_live: true });
    }

    /// Only a stream that the program has ordered after the block's last use may touch it.
    fn use_block(&mut self, lane: usize, frees: bool) {
        let mut known = self.lanes[lane].frontier.clone();
        let mut pending = Vec::from_iter(known.clone());
        while let Some(tag) = pending.pop() {
            // A block's first use also lists what the pool must order, which the program cannot count on.
            let is_first_use = self.blocks.iter().any(|it| it.uses[0] == tag);
            pending.extend(
                self.predecessors[tag as usize]
                    .iter()
                    .filter(|&&it| !is_first_use && known.insert(it)),
            );
        }
        let usable = (0..self.blocks.len())
            .filter(|&it| self.blocks[it].is_live && self.blocks[it].frontier.is_subset(&known));
        let Some(index) = self.random.choice(usable.collect::<Vec<_>>()) else { return };
        let range = self.blocks[index].range.clone();
        let tag = self.submit(lane, |_, tag| fill(range.start, range.end - range.start, tag));
        let block = &mut self.blocks[index];
        block.uses.push(tag);
        (block.frontier, block.is_live) = ([tag].into(), !frees);
        if frees {
            self.enter(lane).free(range.start).unwrap();
        }
    }

    fn build_graph(&mut self) -> (Arc<Graph>, Vec<(NodeId, Vec<usize>)>) {
        let (graph, mut nodes) = (Graph::new(), Vec::<(NodeId, Vec<usize>)>::new());
        for index in 0..self.random.usize(1..14) {
            let dependencies: Vec<_> =
                (0..index).filter(|_| self.random.usize(..index + 1) == 0).collect();
            let ids: Vec<_> = dependencies.iter().map(|&it| nodes[it].0).collect();
            nodes.push((graph.add(self.work(index, u64::MAX), &ids).unwrap(), dependencies));
        }
        (graph, nodes)
    }

    /// Work on two streams that wait for each other at random, and join at the end.
    fn capture_graph(&mut self) -> (Arc<Graph>, Vec<(NodeId, Vec<usize>)>) {
        let streams = [self.rig.stream(), self.rig.stream()];
        let event = Arc::new(Event::new(self.rig.device, false));
        let mut frontiers = [BTreeSet::new(), BTreeSet::new()];
        let follow = |frontiers: &mut [BTreeSet<usize>; 2], side: usize| {
            streams[1 - side].submit(Command::Record(event.clone())).unwrap();
            streams[side].submit(Command::Wait(event.clone())).unwrap();
            frontiers[side] = &frontiers[0] | &frontiers[1];
        };
        streams[0].capture.begin(Mode::ThreadLocal, Graph::new(), Vec::new()).unwrap();
        follow(&mut frontiers, 1);
        let mut nodes = Vec::new();
        for index in 0..self.random.usize(1..8) {
            let side = self.random.usize(..2);
            if self.random.bool() {
                follow(&mut frontiers, side);
            }
            streams[side].submit(self.work(index, u64::MAX)).unwrap();
            let dependencies = std::mem::replace(&mut frontiers[side], [index].into());
            nodes.push((
                streams[side].capture.point().unwrap().nodes[0],
                Vec::from_iter(dependencies),
            ));
        }
        follow(&mut frontiers, 0);
        let graph = streams[0].capture.end().unwrap();
        streams.iter().for_each(Stream::destroy);
        (graph, nodes)
    }

    /// Gives every node a new tag first, while earlier launches may still be queued.
    fn launch_graph(&mut self, lane: usize) {
        let mut instance = self.instances.swap_remove(self.random.usize(..self.instances.len()));
        let stream = self.enter(lane);
        let start = &self.lanes[lane].frontier | &instance.last_launch;
        let first = self.predecessors.len() as u64;
        for (index, (node, dependencies)) in instance.nodes.iter().enumerate() {
            let tag = self.tag(
                dependencies.iter().map(|&it| first + it as u64).chain(start.clone()).collect(),
            );
            instance.executable.set_command(*node, |_, _| Ok(self.work(index, tag))).unwrap();
        }
        instance.executable.launch(&stream).unwrap();
        instance.last_launch = (first..self.predecessors.len() as u64).collect();
        self.lanes[lane].frontier = instance.last_launch.clone();
        if self.random.usize(..5) > 0 {
            self.instances.push(instance);
        }
    }

    fn act(&mut self) {
        let (lane, event) = (self.random.usize(..5), self.random.usize(..3));
        match self.random.usize(..100) {
            kind @ 0..15 => drop(self.submit(lane, |model, tag| model.work(kind, tag))),
            15..25 => {
                self.enter(lane).submit(Command::Record(self.events[event].0.clone())).unwrap();
                self.events[event].1 = self.lanes[lane].frontier.clone();
            }
            25..37 => {
                self.enter(lane).submit(Command::Wait(self.events[event].0.clone())).unwrap();
                self.lanes[lane].frontier.extend(&self.events[event].1);
            }
            37..50 => self.allocate(lane),
            kind @ 50..68 => self.use_block(lane, kind >= 54),
            68..70 => self.pools[event % 2].trim_to(0),
            70 => self.rig.device.release_caches(),
            kind @ 71..74 => {
                let (graph, nodes) =
                    if kind == 71 { self.capture_graph() } else { self.build_graph() };
                let executable = Executable::new(self.rig.device.runtime, &graph, false).unwrap();
                self.instances.push(Instance { executable, nodes, last_launch: Frontier::new() });
            }
            74..80 if !self.instances.is_empty() => self.launch_graph(lane),
            80..82 if lane > 0 => {
                self.lanes[lane].stream.destroy();
                self.renew(lane);
            }
            82..88 if self.events[event].0.query().is_ok() => {
                self.expect_done(&self.events[event].1)
            }
            88..92 if self.lanes[lane].stream.query().is_ok() => {
                self.expect_done(&self.lanes[lane].frontier)
            }
            _ => (0..self.random.usize(..20)).for_each(|_| _ = self.step()),
        }
    }

    /// The streams' workers catch up around each operation, which keeps a seed's run the same.
    fn step(&self) -> bool {
        self.settle();
        let has_run = self.rig.simulator.step();
        self.settle();
        has_run
    }

    fn settle(&self) {
        let streams = self.rig.device.streams().list();
        let look = || streams.iter().map(|it| it.settled_holds()).collect::<Option<Vec<_>>>();
        while look().is_none_or(|first| Some(first) != look()) {
            std::thread::yield_now();
        }
    }

    fn expect_done(&self, frontier: &Frontier) {
        assert!(
            frontier.is_subset(&self.rig.simulator.tags().into_iter().collect()),
            "a query passed early"
        );
    }

    /// Gives the order in which the work ran.
    fn run(mut self) -> Vec<u64> {
        (0..300).for_each(|_| self.act());
        while self.step() {}
        let order = self.rig.run_until_logged(self.predecessors.len());
        self.rig.waiting(|| self.rig.device.synchronize()).unwrap();
        assert_eq!(self.rig.simulator.tags().len(), self.predecessors.len(), "work ran twice");
        let times: HashMap<_, _> = order.iter().copied().zip(0..).collect();
        for (predecessors, tag) in self.predecessors.iter().zip(0..) {
            assert!(
                predecessors.iter().all(|it| times[it] < times[&tag]),
                "{tag} ran before one of {predecessors:?}"
            );
        }
        self.lanes[1..].iter().for_each(|lane| lane.stream.destroy());
        order
    }
}

#[test]
fn no_order_is_broken_no_block_is_shared_and_the_host_never_waits() {
    for seed in 0..100 {
        println!("seed {seed}");
        Model::new(seed).run();
    }
}

#[test]
fn a_seed_gives_the_same_run() {
    assert_eq!(Model::new(1).run(), Model::new(1).run());
}
