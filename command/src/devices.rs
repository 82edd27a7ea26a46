//! `rosehip devices`.

use crate::drivers::{self, Driver, State};
use crate::output::{Report, counted, print_text, size};
use crate::{Result, child};
use rosehip::tooling::{self, DeviceFacts, Devices};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

#[derive(Serialize)]
pub struct Listing {
    #[serde(flatten)]
    found: Devices,
    opencl_drivers: Vec<Driver>,
}

pub fn list() -> Listing {
    let found = child::survey(|_| ()).unwrap_or_else(|error| Devices {
        devices: Vec::new(),
        notes: Vec::new(),
        error: Some(format!("the runtime does not start: {error}")),
    });
    Listing { found, opencl_drivers: drivers::examine() }
}

pub fn probe() -> Result<()> {
    print_text(&format!("\n{}\n", serde_json::to_string(&tooling::devices()?)?))
}

pub fn title(device: &DeviceFacts) -> String {
    let place = device.number.map_or("left out".into(), |number| format!("device {number}"));
    format!("{place}: {}", device.name)
}

impl Report for Listing {
    fn is_well(&self) -> bool {
        self.found.error.is_none()
    }
}

impl Display for Listing {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        for device in &self.found.devices {
            let DeviceFacts { backend, platform, driver, route, routes, .. } = device;
            writeln!(out, "{}", title(device))?;
            if let Some(reason) = &device.left_out {
                writeln!(out, "  because   {reason}")?;
            }
            writeln!(
                out,
                "  hardware  {}, {}, {}{}",
                device.kind.to_uppercase(),
                counted(device.compute_units.into(), "compute unit"),
                size(device.memory_bytes),
                if device.double { "" } else { ", no double precision" }
            )?;
            writeln!(out, "  driver    {platform}: {driver}")?;
            writeln!(out, "  back end  {backend}")?;
            writeln!(out, "  route     {route} (it takes {})", routes.join(" and "))?;
        }
        for Driver { source, state, detail, .. } in &self.opencl_drivers {
            if *state != State::Works {
                writeln!(out, "left out: {source}: {detail}")?;
            }
        }
        match &self.found.error {
            Some(error) => writeln!(out, "error: {error}"),
            None => self.found.notes.iter().try_for_each(|it| writeln!(out, "note: {}", it.text)),
        }
    }
}
