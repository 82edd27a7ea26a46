//! `rosehip devices`.

use crate::drivers::{self, Driver, State};
use crate::output::{Report, counted, print_text, size};
use crate::{Result, child};
use rosehip::tooling::{self, DeviceFacts, Devices};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::process::Command;

#[derive(Serialize)]
pub struct Listing {
    #[serde(flatten)]
    found: Devices,
    opencl_drivers: Vec<Driver>,
}

pub fn list() -> Listing {
    let found = survey(|_| ()).unwrap_or_else(|error| Devices {
        devices: Vec::new(),
        notes: Vec::new(),
        error: Some(format!("the runtime does not start: {error}")),
    });
    Listing { found, opencl_drivers: drivers::examine() }
}

/// What a program would find, in the environment that `prepare` gives it.
pub fn survey(prepare: impl FnOnce(&mut Command)) -> Result<Devices> {
    let mut command = child::probe(&["devices"])?;
    prepare(&mut command);
    // Drivers and their layers print too.
    let printed = child::output_of(&mut command)?;
    let answer = printed.lines().find_map(|line| serde_json::from_str(line).ok());
    Ok(answer.ok_or("a driver ended the process")?)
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
