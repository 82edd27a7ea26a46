//! A module's variables on one device. They are uploaded on a private stream, and the first use in
//! any other stream waits for that on the device.

use super::Constants;
use crate::core::memory::{ALIGNMENT, Allocation, Kind, Lease};
use crate::core::{Command, Device, Fill, Mark, Result, Stream, Transfer};
use crate::hal::{Address, MemoryKind, Pattern};
use spirv_passes::CodeObject;
use std::sync::Arc;

pub struct Variables {
    pub address: Address,
    pub constants: Option<Arc<Constants>>,
    device: &'static Device,
    object: Arc<CodeObject>,
    initialised: Mark,
    lease: Option<Lease>,
}

fn upload(device: &'static Device, object: &CodeObject, address: Address) -> Result<Mark> {
    let (uploads, block) = (device.upload_stream()?, object.variable_block());
    let image = object.variable_image(address);
    let zeros = block.layout.size - block.image_bytes;
    uploads.submit(Command::Copy(Transfer::linear(
        address,
        image.as_ptr() as Address,
        block.image_bytes,
    )))?;
    uploads.submit(Command::Fill(Fill::linear(
        address + block.image_bytes,
        Pattern::byte(0),
        zeros,
    )))?;
    Ok(uploads.mark())
}

impl Variables {
    pub(super) fn new(device: &'static Device, object: Arc<CodeObject>) -> Result<Arc<Self>> {
        let (layout, allocations) = (object.variable_block().layout, &device.runtime.allocations);
        let bytes = layout.size.max(1);
        let lease = device
            .lease(MemoryKind::Device, bytes + u64::from(layout.align).saturating_sub(ALIGNMENT))?;
        let address = lease.address.next_multiple_of(layout.align.into());
        let describe = || Allocation::new(device, Kind::Internal, address, bytes);
        allocations.insert(describe());
        let initialised = match upload(device, &object, address) {
            Ok(mark) => mark,
            Err(error) => {
                allocations.remove(address, |_| true);
                device.retire(lease);
                return Err(error);
            }
        };
        let mut allocation = describe();
        let constants = device.wants_constants_by_value().then(|| Constants::new(&object, address));
        let constants = constants.flatten().map(Arc::new);
        allocation.initialised = Some(initialised.clone());
        allocation.constants = constants.clone();
        allocations.insert(allocation);
        let variables =
            Arc::new(Self { address, constants, device, object, initialised, lease: Some(lease) });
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
        upload(self.device, &self.object, self.address)?.wait()
    }
}

impl Drop for Variables {
    fn drop(&mut self) {
        self.device.runtime.allocations.remove(self.address, |_| true);
        self.device.retire(self.lease.take());
    }
}
