//! The element of an array or texture.

use crate::abi::hipResourceViewFormat;
use crate::abi::{ErrorCode, hipArray_Format, hipChannelFormatDesc, hipChannelFormatKind as Kind};
use crate::core::{Error, Result, ensure};

/// In the order in which view formats list them.
const CHANNEL_TYPES: [(hipArray_Format, Kind, u32); 8] = [
    (hipArray_Format::UNSIGNED_INT8, Kind::Unsigned, 1),
    (hipArray_Format::SIGNED_INT8, Kind::Signed, 1),
    (hipArray_Format::UNSIGNED_INT16, Kind::Unsigned, 2),
    (hipArray_Format::SIGNED_INT16, Kind::Signed, 2),
    (hipArray_Format::UNSIGNED_INT32, Kind::Unsigned, 4),
    (hipArray_Format::SIGNED_INT32, Kind::Signed, 4),
    (hipArray_Format::HALF, Kind::Float, 2),
    (hipArray_Format::FLOAT, Kind::Float, 4),
];
const CHANNEL_COUNTS: [u32; 3] = [1, 2, 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub name: hipArray_Format,
    pub kind: Kind,
    pub channel_bytes: u32,
    pub channels: u32,
}

impl Format {
    pub fn new(name: hipArray_Format, channels: u32) -> Result<Self> {
        let found = CHANNEL_TYPES.into_iter().find(|it| it.0 == name);
        let (_, kind, channel_bytes) = found.ok_or(ErrorCode::InvalidValue)?;
        ensure(CHANNEL_COUNTS.contains(&channels), ErrorCode::InvalidValue)?;
        Ok(Self { name, kind, channel_bytes, channels })
    }

    pub fn from_channels(wanted: hipChannelFormatDesc) -> Result<Self> {
        let fields = |it: hipChannelFormatDesc| (it.x, it.y, it.z, it.w, it.f);
        let found = Self::all().find(|it| fields(it.to_channels()) == fields(wanted));
        Ok(found.ok_or(ErrorCode::InvalidValue)?)
    }

    /// `None` for a view that keeps its resource's format.
    pub fn from_view(view: hipResourceViewFormat) -> Result<Option<Self>> {
        ensure(view.is_known(), ErrorCode::InvalidValue)?;
        let Some(index) = view.0.checked_sub(1) else { return Ok(None) };
        let compressed = || Error::new(ErrorCode::NotSupported, "block-compressed texture views");
        Self::all().nth(index as usize).map(Some).ok_or_else(compressed)
    }

    fn all() -> impl Iterator<Item = Self> {
        CHANNEL_TYPES.into_iter().flat_map(|(name, kind, channel_bytes)| {
            CHANNEL_COUNTS.map(|channels| Self { name, kind, channel_bytes, channels })
        })
    }

    pub fn to_channels(self) -> hipChannelFormatDesc {
        let bits =
            |channel| if channel < self.channels { 8 * self.channel_bytes as i32 } else { 0 };
        hipChannelFormatDesc { x: bits(0), y: bits(1), z: bits(2), w: bits(3), f: self.kind }
    }

    pub fn bytes(self) -> u64 {
        (self.channel_bytes * self.channels).into()
    }
}
