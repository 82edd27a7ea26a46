//! What tells the planner that a command is nvcc's.

use crate::error::{Result, usage};
use std::path::PathBuf;

/// The release of CUDA whose interface the headers have.
pub const RELEASE: [u32; 3] = [12, 4, 0];

#[derive(Clone, Debug)]
pub struct Toolkit {
    /// The tree's `cuda` folder.
    pub folder: PathBuf,
    pub capability: Capability,
    pub links: Links,
    /// The suffix of the module that the command asks for.
    pub module: Option<&'static str>,
}

impl Toolkit {
    pub fn include(&self) -> PathBuf {
        self.folder.join("include")
    }

    pub fn lib(&self) -> PathBuf {
        self.folder.join("lib64")
    }
}

/// What stands in for PTX, which programs handle as a string. libraries/cuda/nvrtc.cpp reads it.
pub fn module_as_text(module: &[u8]) -> Vec<u8> {
    let digits = module.iter().flat_map(|it| [it >> 4, it & 15]);
    let digits = digits.map(|it| b"0123456789abcdef"[usize::from(it)]);
    b"// Rosehip code object\n".iter().copied().chain(digits).collect()
}

/// Which of the two links a command that links asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Links {
    #[default]
    Both,
    /// An object with the linked device code, for another compiler's link.
    Device,
    Host,
}

/// The NVIDIA GPU that the code was written for: a compute capability without its point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Capability(pub u16);

/// What `-arch=all` stands for. Any later one may be named too.
pub const KNOWN: [u16; 14] = [50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90];
/// Code for later GPUs uses clusters, and other instructions that have no portable form.
const NEWEST_PORTABLE: Capability = Capability(89);

impl Default for Capability {
    /// libraries/cuda/device.cpp has it too, for a program with no CUDA source.
    fn default() -> Self {
        Self(75)
    }
}

impl Capability {
    /// Reads a name such as `sm_80`, `compute_90a` or `native`.
    pub fn named(name: &str) -> Result<Self> {
        let name = name.trim_matches(|it: char| it == '"' || it.is_ascii_whitespace());
        let number = ["sm_", "compute_", "lto_"].iter().find_map(|it| name.strip_prefix(it));
        let number = number.map(|it| it.strip_suffix(['a', 'f']).unwrap_or(it));
        match (name, number.and_then(|it| it.parse().ok())) {
            ("native" | "all" | "all-major", _) => Ok(NEWEST_PORTABLE),
            (_, Some(number @ 30..=999)) => Ok(Self(number)),
            _ => usage(format!("`{name}` names no GPU architecture; give one such as sm_80")),
        }
    }

    /// The one that stands for a list.
    pub fn among(list: &[Self]) -> Self {
        let portable = list.iter().filter(|it| **it <= NEWEST_PORTABLE).max();
        portable.or(list.iter().min()).copied().unwrap_or_default()
    }

    /// The value of `__CUDA_ARCH__`.
    pub fn as_macro(self) -> u16 {
        self.0 * 10
    }
}
