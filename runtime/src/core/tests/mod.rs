//! The core's rules, on the simulated back end.

mod failures;
mod launches;
mod model;
mod pools;
mod sharing;

use super::program::{Function, Launch, Module};
use super::settings::Settings;
use super::{Command, Device, Fill, Runtime, Stream, StreamKind};
use crate::hal::simulated::Simulator;
use crate::hal::{Address, Pattern};
use spirv_passes::ir::{self, BlockId, Builder, Layout, Terminator, Type};
use spirv_passes::{CodeObject, Kernel, Record, Shape, Variable};
use std::sync::Arc;

const MIB: u64 = 1 << 20;

struct Rig {
    simulator: Simulator,
    device: &'static Device,
}

impl Rig {
    fn new(seed: u64, memory_bytes: u64) -> Self {
        let simulator = Simulator::new(seed, memory_bytes);
        let runtime = Runtime::new(Settings::default(), vec![Box::new(simulator.clone())]).unwrap();
        Self { simulator, device: &runtime.devices()[0] }
    }

    fn stream(&self) -> Arc<Stream> {
        Stream::new(self.device, StreamKind::NonBlocking, 0).unwrap()
    }

    /// The kernels of a new module. Each takes a tag, and uses it so that it is kept.
    fn kernels(&self, count: usize) -> Vec<Function> {
        self.kernels_with(count, Vec::new(), |_, _| {})
    }

    /// The same, with more in each body. The module has eight bytes of data.
    fn kernels_with(
        &self,
        count: usize,
        variables: Vec<Variable>,
        add: impl Fn(&mut ir::Module, &mut Builder),
    ) -> Vec<Function> {
        let mut module = ir::Module::default();
        let mut record = Record { variables, ..Record::default() };
        for name in (0..count).map(|index| format!("kernel{index}")) {
            let mut function = ir::Function::new(&name, None);
            function.is_kernel = true;
            let tag = function.add_parameter(Type::Ptr).id;
            let mut builder = Builder::new(&mut function, BlockId::ENTRY);
            builder.store(tag.into(), tag);
            add(&mut module, &mut builder);
            builder.terminate(Terminator::Return(None));
            module.add_function(function);
            let arguments = vec![Layout { size: 8, align: 8 }];
            let math = Default::default();
            record.kernels.push(Kernel {
                name,
                arguments,
                max_threads: None,
                min_blocks: None,
                math,
                refusal: None,
            });
        }
        let object =
            CodeObject::parse(&CodeObject::write(&module, &record, &[1; 8]).unwrap()).unwrap();
        let module = Module::load(self.device.runtime, object);
        record.kernels.iter().map(|kernel| module.function(&kernel.name).unwrap()).collect()
    }

    fn launch(&self, function: &Function, threads: u32, tag: u64) -> Command {
        let shape = Shape::new([1; 3], [threads, 1, 1], 0);
        let launch =
            Launch::with_packed_arguments(function.clone(), self.device, shape, &tag.to_le_bytes());
        Command::Launch(launch.unwrap())
    }

    fn waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.simulator.edit(|state| state.allows_host_waits = true);
        let outcome = wait();
        self.simulator.edit(|state| state.allows_host_waits = false);
        outcome
    }

    /// With no call into the runtime, runs the device until that much work has been done.
    fn run_until_logged(&self, count: usize) -> Vec<u64> {
        self.simulator.run_until(|| self.simulator.edit(|state| state.log.len() >= count));
        self.simulator.tags()
    }
}

fn fill(address: Address, bytes: u64, tag: u64) -> Command {
    Command::Fill(Fill::linear(address, Pattern::new(tag, 8).unwrap(), bytes))
}
