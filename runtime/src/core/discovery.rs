//! Chooses the devices that the program sees.

use super::settings::Settings;
use super::{Error, Result};
use crate::abi::ErrorCode;
use crate::hal::{self, Adapter, Api, Discovery, Identity};

type Adapters = Vec<Box<dyn Adapter>>;
type Backend = (Api, fn() -> Discovery);

pub fn discover(settings: &Settings) -> Result<Adapters> {
    // In order of preference, for a device that both have.
    let backends: [Backend; _] =
        [(Api::OpenCl, hal::opencl::discover), (Api::LevelZero, hal::level_zero::discover)];
    let mut all = Discovery::default();
    for (_, discover) in backends.iter().filter(|it| settings.backend.is_none_or(|api| api == it.0))
    {
        let Discovery { mut adapters, problems } = discover();
        adapters
            .retain(|new| !all.adapters.iter().any(|old| is_same(identity(old), identity(new))));
        all.adapters.extend(adapters);
        all.problems.extend(problems);
    }
    if all.adapters.is_empty() {
        return Err(no_device(format!("no device was found: {}", all.problems.join("; "))));
    }
    all.problems.iter().for_each(|problem| tracing::info!("{problem}"));
    select(all.adapters, settings)
}

fn identity(adapter: &impl AsRef<dyn Adapter>) -> &Identity {
    &adapter.as_ref().caps().identity
}

fn is_same(first: &Identity, second: &Identity) -> bool {
    (first.uuid.is_some() && first.uuid == second.uuid)
        || (first.pci.is_some() && first.pci == second.pci)
}

fn no_device(message: String) -> Error {
    Error::new(ErrorCode::NoDevice, message)
}

fn select(mut adapters: Adapters, settings: &Settings) -> Result<Adapters> {
    let title =
        |adapter: &_| format!("{} ({})", identity(adapter).name, identity(adapter).platform);
    if let Some(wanted) = &settings.device {
        let known: Vec<_> = adapters.iter().map(title).collect();
        adapters.retain(|adapter| {
            title(adapter).to_lowercase().contains(wanted) || is_pocl(adapter, wanted)
        });
        if adapters.is_empty() {
            let known = known.join("; ");
            return Err(no_device(format!(
                "ROSEHIP_DEVICE: no device's name contains `{wanted}`; the known ones are: {known}"
            )));
        }
    } else if adapters.iter().any(|adapter| identity(adapter).is_gpu) {
        adapters.retain(|adapter| identity(adapter).is_gpu);
    }
    // The loader's order is arbitrary. Device 0 should be the strongest.
    adapters.sort_by_key(|it| {
        let caps = it.caps();
        (
            !caps.identity.is_gpu,
            caps.integrated,
            std::cmp::Reverse(caps.routes.len() * usize::from(caps.integrated)),
        )
    });
    let Some(list) = &settings.visible_devices else { return Ok(adapters) };
    let count = adapters.len();
    let mut adapters: Vec<_> = adapters.into_iter().map(Some).collect();
    // As in ROCm, the list ends at its first entry that names no further device.
    let visible: Adapters = list
        .split(',')
        .map_while(|entry| adapters.get_mut(entry.trim().parse::<usize>().ok()?)?.take())
        .collect();
    if visible.is_empty() {
        return Err(no_device(format!(
            "HIP_VISIBLE_DEVICES: `{list}` hides every device; the known numbers are 0 to {}",
            count - 1
        )));
    }
    Ok(visible)
}

/// PoCL's platform goes by its full name, which nobody types.
fn is_pocl(adapter: &impl AsRef<dyn Adapter>, wanted: &str) -> bool {
    wanted == "pocl" && identity(adapter).platform == "Portable Computing Language"
}
