//! A loaded code object. Nothing is done for a device or a kernel until it is used.

use super::compile::{Recipe, Variant};
use super::managed::ManagedVariables;
use super::{Program, Variables};
use crate::core::lock::{Mutex, RwLock, rank};
use crate::core::memory::Constants;
use crate::core::scheduler::Need;
use crate::core::{Device, Result, Runtime};
use once_cell::sync::OnceCell;
use spirv_passes::CodeObject;
use std::collections::HashMap;
use std::sync::Arc;

pub struct Module {
    pub object: Arc<CodeObject>,
    /// Indexed by device.
    instances: Box<[OnceCell<Instance>]>,
    pub(in crate::core) managed: Arc<ManagedVariables>,
    /// By the kernel's index.
    preferences: Mutex<HashMap<usize, Preferences>>,
}

/// What `hipFuncSetAttribute` was told. As in ROCm, it reads back and lowers no limit.
#[derive(Clone, Copy, Default)]
pub struct Preferences {
    pub dynamic_shared_bytes: Option<u32>,
    pub shared_percentage: Option<i32>,
}

/// With the stack size that it was lowered for.
type Lowered = Option<(u32, Result<Arc<Program>>)>;

struct Instance {
    /// For each kernel: with constants behind a pointer, and by value.
    programs: Box<[[RwLock<Lowered, { rank::LOWERING }>; Variant::COUNT]]>,
    has_constants_for_arguments: bool,
    variables: OnceCell<Arc<Variables>>,
    all_built: OnceCell<Option<Arc<OnceCell<()>>>>,
}

#[derive(Clone)]
pub struct Function {
    pub module: Arc<Module>,
    /// Into the record's kernels.
    pub index: usize,
    /// What the C API calls it, for queries of a graph's node.
    pub handle: usize,
}

impl Module {
    pub fn load(runtime: &Runtime, object: CodeObject) -> Arc<Self> {
        let instances = runtime.devices().iter().map(|_| OnceCell::new()).collect();
        Arc::new(Self {
            object: Arc::new(object.checked(runtime.settings.checks)),
            instances,
            managed: Arc::default(),
            preferences: Mutex::default(),
        })
    }

    pub fn function(self: &Arc<Self>, name: &str) -> Option<Function> {
        Some(Function { module: self.clone(), index: self.object.find_kernel(name)?, handle: 0 })
    }

    /// An index into the record's variables.
    pub fn find_variable(&self, name: &str) -> Option<usize> {
        self.object.record().variables.iter().position(|it| it.name == name)
    }

    pub(in crate::core) fn variables_slot(&self, device: &Device) -> &OnceCell<Arc<Variables>> {
        &self.instance(device).variables
    }

    #[inline]
    fn instance(&self, device: &Device) -> &Instance {
        self.instances[device.ordinal].get_or_init(|| Instance {
            programs: self.object.record().kernels.iter().map(|_| Default::default()).collect(),
            has_constants_for_arguments: device.wants_constants_by_value()
                && Constants::size(&self.object).is_some(),
            variables: OnceCell::new(),
            all_built: OnceCell::new(),
        })
    }

    /// Where the scheduler has the module built whole, what the launches of a kernel must wait for.
    pub fn build_whole(
        self: &Arc<Self>,
        device: &'static Device,
        kernel_spins: bool,
    ) -> Option<Arc<OnceCell<()>>> {
        let kernels = self.object.record().kernels.len();
        let start = || {
            let all_built = Arc::new(OnceCell::new());
            let (module, done) = (self.clone(), all_built.clone());
            let build_all = move || {
                let function = |index| Function { module: module.clone(), index, handle: 0 };
                let lower = |index| {
                    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                        function(index).program(device)
                    }))
                };
                let programs: Vec<_> = (0..kernels).flat_map(lower).flatten().collect();
                programs.iter().for_each(|program| _ = program.wait_for_first_build());
                let _ = done.set(());
            };
            device.schedule_build(Need::Module, build_all).then_some(all_built)
        };
        let is_wanted = device.builds_whole(kernels, kernel_spins);
        is_wanted.then(|| self.instance(device).all_built.get_or_init(start).clone())?
    }
}

impl Function {
    pub fn with_preferences<T>(&self, use_them: impl FnOnce(&mut Preferences) -> T) -> T {
        use_them(self.module.preferences.lock().entry(self.index).or_default())
    }

    /// As in CUDA, a launch gets more than the usual shared memory only if its kernel has asked.
    pub fn may_have(&self, program: &Program, dynamic_shared_bytes: u64) -> bool {
        let asked = || self.with_preferences(|it| it.dynamic_shared_bytes.unwrap_or(0));
        dynamic_shared_bytes <= program.usual_dynamic_shared_bytes().into()
            || dynamic_shared_bytes <= asked().into()
    }

    pub fn record(&self) -> &spirv_passes::Kernel {
        &self.module.object.record().kernels[self.index]
    }

    /// Lowers the kernel at the first call, and starts its build.
    #[inline]
    pub fn program(&self, device: &'static Device) -> Result<Arc<Program>> {
        let constants_by_value = self.wants_constants_by_value(device);
        self.program_with(device, Variant { constants_by_value, ..Variant::default() })
    }

    #[inline]
    pub(super) fn wants_constants_by_value(&self, device: &Device) -> bool {
        let instance = self.module.instance(device);
        let is_known = |it: &Arc<Variables>| it.constants.as_ref().is_some_and(|it| it.is_known());
        instance.has_constants_for_arguments && instance.variables.get().is_none_or(is_known)
    }

    pub(super) fn recipe(&self, device: &'static Device, variant: Variant) -> Recipe {
        let (object, stack_bytes) = (self.module.object.clone(), device.stack_bytes());
        Recipe { device, object, kernel: self.index, stack_bytes, variant, fit_threads: None }
    }

    #[inline]
    pub(in crate::core) fn program_with(
        &self,
        device: &'static Device,
        variant: Variant,
    ) -> Result<Arc<Program>> {
        let slot = &self.module.instance(device).programs[self.index][variant.index()];
        let stack_bytes = device.stack_bytes();
        let current = |lowered: &Lowered| {
            lowered.as_ref().filter(|it| it.0 == stack_bytes).map(|it| it.1.clone())
        };
        if let Some(program) = current(&slot.read()) {
            return program;
        }
        let mut lowered = slot.write();
        current(&lowered).unwrap_or_else(|| {
            let recipe = Recipe { stack_bytes, ..self.recipe(device, variant) };
            let program = Program::new(recipe, |spins| self.module.build_whole(device, spins));
            lowered.insert((stack_bytes, program)).1.clone()
        })
    }
}
