//! Gives a module's variables their first values. They are uploaded on a private stream, and the
//! first use in any other stream waits for that on the device.

use crate::core::lock::Mutex;
use crate::core::memory::{ALIGNMENT, Allocation, Constants, Kind};
use crate::core::program::{ManagedVariables, Module, Variables};
use crate::core::side_table::SideTable;
use crate::core::{AnyStream, Command, Device, Fill, Mark, Result, Stream, Transfer};
use crate::hal::{Address, MemoryKind, Pattern};
use spirv_passes::CodeObject;
use std::sync::{Arc, Weak};

/// Gives what it uploads too.
fn upload(
    device: &'static Device,
    object: &CodeObject,
    managed: &ManagedVariables,
    address: Address,
) -> Result<(Mark, Vec<u8>)> {
    let (uploads, block) = (device.upload_stream()?, object.variable_block());
    let mut image = object.variable_image(address);
    managed.link(device, object, &mut image)?;
    let image_bytes = image.len() as u64;
    let zeros = block.layout.size - image_bytes;
    uploads.submit(Command::Copy(Transfer::linear(
        address,
        image.as_ptr() as Address,
        image_bytes,
    )))?;
    uploads.submit(Command::Fill(Fill::linear(address + image_bytes, Pattern::byte(0), zeros)))?;
    Ok((uploads.mark(), image))
}

impl Variables {
    fn new(
        device: &'static Device,
        object: Arc<CodeObject>,
        managed: Arc<ManagedVariables>,
    ) -> Result<Arc<Self>> {
        let (layout, allocations) = (object.variable_block().layout, device.runtime.allocations());
        let bytes = layout.size.max(1);
        let lease = device
            .lease(MemoryKind::Device, bytes + u64::from(layout.align).saturating_sub(ALIGNMENT))?;
        let address = lease.address.next_multiple_of(layout.align.into());
        let describe = || Allocation::new(device, Kind::Internal, address, bytes);
        allocations.insert(describe());
        let (initialised, image) = match upload(device, &object, &managed, address) {
            Ok(uploaded) => uploaded,
            Err(error) => {
                allocations.remove(address, |_| true);
                device.retire(lease);
                return Err(error);
            }
        };
        let mut allocation = describe();
        let constants =
            device.wants_constants_by_value().then(|| Constants::new(&object, address, image));
        let constants = constants.flatten().map(Arc::new);
        allocation.initialised = Some(initialised.clone());
        allocation.constants = constants.clone();
        allocations.insert(allocation);
        device.watcher().inspect(|it| it.add_variables(&object, address));
        let variables = Arc::new(Self {
            address,
            constants,
            device,
            object,
            managed,
            initialised,
            lease: Some(lease),
        });
        device.adopt_variables(&variables);
        Ok(variables)
    }

    #[inline]
    pub(in crate::core) fn order_before(&self, stream: &Stream) -> Result<()> {
        if self.initialised.token().is_known_complete() {
            Ok(())
        } else {
            stream.wait_for(&self.initialised)
        }
    }

    /// Comes before the program gets an address, through which any kernel may then read and
    /// write. It waits for the upload, and for no work of the program's.
    pub fn wait(&self) -> Result<()> {
        self.constants.iter().for_each(|constants| constants.forget(self.address));
        self.initialised.wait()
    }

    pub(in crate::core) fn reset(&self) -> Result<()> {
        upload(self.device, &self.object, &self.managed, self.address)?.0.wait()
    }
}

impl Module {
    /// A variable's address and size. Copies and fills come after its initialisation by
    /// themselves; the program gets the address from [`Self::expose_variable`].
    pub fn variable(&self, index: usize, device: &'static Device) -> Result<(Address, u64)> {
        let address = self.variables(device)?.address + self.object.variable_block().offsets[index];
        Ok(self
            .managed
            .find(index)
            .unwrap_or((address, self.object.record().variables[index].layout.size)))
    }

    /// Any kernel may be given the address, so no later wait for the upload can be placed.
    pub fn expose_variable(&self, index: usize, device: &'static Device) -> Result<(Address, u64)> {
        self.variables(device)?.wait()?;
        self.variable(index, device)
    }

    pub fn variables(&self, device: &'static Device) -> Result<&Arc<Variables>> {
        self.variables_slot(device)
            .get_or_try_init(|| Variables::new(device, self.object.clone(), self.managed.clone()))
    }
}

static VARIABLES: SideTable<Mutex<Vec<Weak<Variables>>>> = SideTable::new();

impl Device {
    fn adopt_variables(&self, variables: &Arc<Variables>) {
        let mut all = VARIABLES.of(&self.key).lock();
        all.retain(|it| it.strong_count() > 0);
        all.push(Arc::downgrade(variables));
    }

    pub(super) fn reset_variables(&self) -> Result<()> {
        let all: Vec<_> = VARIABLES.of(&self.key).lock().iter().filter_map(Weak::upgrade).collect();
        all.iter().try_for_each(|variables| variables.reset())
    }
}
