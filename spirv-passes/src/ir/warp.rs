//! How many lanes a warp has. That belongs to the code object, and not to the device.

use super::{Type, Value};
use serde::{Deserialize, Serialize};

/// Stored as its number of lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub enum Warp {
    /// 32 lanes.
    #[default]
    Narrow,
    /// 64 lanes.
    Wide,
}

impl Warp {
    pub fn lanes(self) -> u32 {
        self.mask_type().bits()
    }

    /// Of masks and ballots, which have a bit for each lane.
    pub fn mask_type(self) -> Type {
        match self {
            Self::Narrow => Type::I32,
            Self::Wide => Type::I64,
        }
    }

    /// The mask of the forms without `_sync`.
    pub fn no_mask(self) -> Value {
        Value::zero(self.mask_type())
    }

    pub fn all_lanes(self) -> Value {
        Value::constant(self.mask_type(), u64::MAX)
    }
}

impl TryFrom<u32> for Warp {
    type Error = String;

    fn try_from(lanes: u32) -> Result<Self, String> {
        match lanes {
            32 => Ok(Self::Narrow),
            64 => Ok(Self::Wide),
            _ => Err(format!("a warp has 32 or 64 lanes, not {lanes}")),
        }
    }
}

impl From<Warp> for u32 {
    fn from(warp: Warp) -> Self {
        warp.lanes()
    }
}
