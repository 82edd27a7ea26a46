//! The options that say which GPU the code was written for.

use super::Flag;
use crate::error::{Result, usage};
use spirv_passes::Architecture;
use spirv_passes::ir::Warp;
use std::ffi::OsStr;

const ADD: [&str; 5] =
    ["--offload-arch", "--amdgpu-target", "--cuda-gpu-arch", "--gpu-architecture", "-arch="];
const REMOVE: [&str; 2] = ["--no-offload-arch", "--no-cuda-gpu-arch"];

/// These ask for no one AMD GPU, and so get the default.
const UNSPECIFIC: &str = "native generic all all-major amdgcnspirv spirv* sm_* compute_*";

#[derive(Default)]
pub struct Architectures {
    /// `None` stands for the default.
    listed: Vec<Option<Architecture>>,
    asks_for_64_lanes: Option<bool>,
    /// hiprtc passes that of its process.
    default: Architecture,
}

impl Architectures {
    pub fn note(&mut self, flag: &Flag) -> Result<()> {
        let value = |options: &[&str]| options.iter().find_map(|option| flag.value_of(option));
        let added = match () {
            () if flag.is("-mcpu=gfx* -march=gfx*") => value(&["-mcpu=", "-march="]),
            () if flag.is("-arch") => flag.value.as_deref(),
            () => value(&ADD),
        };
        if let Some(list) = added {
            self.add(list)?;
        } else if let Some(list) = value(&REMOVE) {
            let removed = if list == "all" { self.listed.clone() } else { parse(list)? };
            self.listed.retain(|it| !removed.contains(it));
        } else if flag.is("-mwavefrontsize64 -mno-wavefrontsize64") {
            self.asks_for_64_lanes = Some(flag.is("-mwavefrontsize64"));
        } else if let Some(stamp) = flag.value_of("--rosehip-default-architecture") {
            let Some(default) = stamp.to_str().and_then(Architecture::from_stamp) else {
                return usage(format!("`{}` needs a value such as gfx90a/64", flag.word.display()));
            };
            self.default = default;
        }
        Ok(())
    }

    pub fn add(&mut self, list: &OsStr) -> Result<()> {
        self.listed.extend(parse(list)?);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    pub fn chosen(&self) -> Architecture {
        let listed = self.listed.iter().map(|it| it.unwrap_or(self.default));
        let mut chosen = Architecture::among(listed).unwrap_or(self.default);
        chosen.warp = match self.asks_for_64_lanes {
            Some(true) => Warp::Wide,
            None if chosen.has_name_of(self.default) => self.default.warp,
            _ => chosen.usual_warp(),
        };
        chosen
    }
}

fn parse(list: &OsStr) -> Result<Vec<Option<Architecture>>> {
    let list = list.to_string_lossy().to_lowercase();
    // `rocm_agent_enumerator` lists the CPU as gfx000.
    let names = list.split([',', ';', ' ']).filter(|it| !it.is_empty() && *it != "gfx000");
    let parse = |name: &str| match Architecture::named(name) {
        None if !super::is_listed(name, UNSPECIFIC) => usage(format!(
            "`{name}` names no GPU architecture; give one such as gfx1100 (32 lanes) or gfx90a \
             (64 lanes), or leave the option out"
        )),
        named => Ok(named),
    };
    names.map(parse).collect()
}
