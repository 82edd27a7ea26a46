//! `__managed__` variables. For each, the device code has a pointer of its name, through which
//! kernels reach it, and its first value under `NAME.managed`.

use crate::abi::ErrorCode;
use crate::core::memory::{ALIGNMENT, Allocation, Kind, Lease};
use crate::core::{Device, Error, Result};
use crate::hal::{Address, MemoryKind};
use once_cell::sync::OnceCell;
use spirv_passes::CodeObject;
use std::collections::HashMap;

/// A module's managed variables, by the index of their pointers. Every device shares them.
#[derive(Default)]
pub struct ManagedVariables(OnceCell<HashMap<usize, Managed>>);

struct Managed {
    device: &'static Device,
    address: Address,
    bytes: u64,
    lease: Option<Lease>,
}

impl ManagedVariables {
    /// Writes their addresses into the first contents of a device's variables. The first call
    /// allocates them, and takes their values from there.
    pub fn link(
        &self,
        device: &'static Device,
        object: &CodeObject,
        image: &mut Vec<u8>,
    ) -> Result<()> {
        for (&pointer, managed) in self.0.get_or_try_init(|| allocate(device, object, image))? {
            if !device.shares_memory_with(managed.device) {
                let cause = "__managed__ variables serve one GPU: the first that HIP lists";
                return Err(Error::new(ErrorCode::NotSupported, cause));
            }
            let start = object.variable_block().offsets[pointer] as usize;
            image.resize(image.len().max(start + size_of::<Address>()), 0);
            image[start..][..size_of::<Address>()].copy_from_slice(&managed.address.to_le_bytes());
        }
        Ok(())
    }

    /// The address and size of the variable behind a pointer, once they have been linked.
    pub fn find(&self, pointer: usize) -> Option<(Address, u64)> {
        self.0.get()?.get(&pointer).map(|it| (it.address, it.bytes))
    }
}

fn allocate(
    device: &'static Device,
    object: &CodeObject,
    image: &[u8],
) -> Result<HashMap<usize, Managed>> {
    let variables = &object.record().variables;
    let values = variables.iter().zip(&object.variable_block().offsets);
    let values: HashMap<_, _> = values
        .filter_map(|(it, &offset)| Some((it.name.strip_suffix(".managed")?, (it.layout, offset))))
        .collect();
    let mut all = HashMap::new();
    for (index, pointer) in variables.iter().enumerate().filter(|it| it.1.layout.size == 8) {
        let Some(&(layout, offset)) = values.get(pointer.name.as_str()) else { continue };
        // The host may assume more alignment than the device does.
        let (bytes, align) = (layout.size.max(1), ALIGNMENT.max(layout.align.into()));
        let lease = device.lease(MemoryKind::Shared, bytes + align - ALIGNMENT)?;
        let address = lease.address.next_multiple_of(align);
        // SAFETY: the host reaches shared memory, and the range lies in a lease that is ours alone.
        let memory = unsafe { std::slice::from_raw_parts_mut(address as *mut u8, bytes as usize) };
        let value = image.get(offset as usize..).unwrap_or_default();
        let (initialised, zeros) = memory.split_at_mut(value.len().min(layout.size as usize));
        initialised.copy_from_slice(&value[..initialised.len()]);
        zeros.fill(0);
        device.runtime.allocations().insert(Allocation::new(
            device,
            Kind::ManagedVariable,
            address,
            bytes,
        ));
        all.insert(index, Managed { device, address, bytes, lease: Some(lease) });
    }
    Ok(all)
}

impl Drop for Managed {
    fn drop(&mut self) {
        self.device.runtime.allocations().remove(self.address, |_| true);
        self.device.retire(self.lease.take());
    }
}
