//! What kernels read through a texture or surface object: the structs of `hip/detail/image.h`.

use super::Format;
use crate::abi::{
    ErrorCode, hipChannelFormatKind, hipTextureAddressMode as AddressMode, hipTextureDesc,
    hipTextureFilterMode as Filter, hipTextureReadMode as ReadMode,
};
use crate::core::{Error, Result, ensure};
use crate::hal::Pitched;

const NORMALIZED_COORDINATES: u32 = 1;
const NORMALIZED_VALUES: u32 = 2;
const SRGB: u32 = 4;
const LINEAR_FILTER: u32 = 8;
const LINEAR_MIPMAP_FILTER: u32 = 16;

/// One mipmap level, in elements. Layers and the faces of a cube are its slices.
#[derive(Clone, Copy)]
pub struct Level {
    pub at: Pitched,
    pub size: [u32; 3],
}

pub fn encode(format: Format, how: &hipTextureDesc, levels: &[Level]) -> Result<Vec<u8>> {
    let address = how.addressMode.map(|mode| match mode {
        AddressMode::Wrap | AddressMode::Mirror if how.normalizedCoords == 0 => AddressMode::Clamp,
        mode => mode,
    });
    let mut words = vec![format.kind.0, format.channel_bytes, format.channels, flags(format, how)?];
    words.extend(address.map(|mode| mode.0));
    words.push(levels.len() as u32);
    words.extend(how.borderColor.map(f32::to_bits));
    let lod = [how.mipmapLevelBias, how.minMipmapLevelClamp, how.maxMipmapLevelClamp, 0.0];
    words.extend(lod.map(f32::to_bits));

    let mut bytes: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    for Level { at, size: [width, height, slices] } in levels {
        bytes.extend([at.address, at.row_pitch, at.slice_pitch].map(u64::to_le_bytes).concat());
        bytes.extend([*width, *height, *slices, 0].map(u32::to_le_bytes).concat());
    }
    Ok(bytes)
}

fn check_modes(how: &hipTextureDesc) -> Result<()> {
    let filters_are_known = how.filterMode.is_known() && how.mipmapFilterMode.is_known();
    let addresses_are_known = how.addressMode.iter().all(|mode| mode.is_known());
    ensure(
        filters_are_known && addresses_are_known && how.readMode.is_known(),
        ErrorCode::InvalidValue,
    )
}

/// Whether a kernel gets floats, which alone can be filtered.
pub fn yields_floats(format: Format, how: &hipTextureDesc) -> bool {
    format.kind == hipChannelFormatKind::Float || normalizes(format, how)
}

fn normalizes(format: Format, how: &hipTextureDesc) -> bool {
    let is_narrow_integer = format.kind != hipChannelFormatKind::Float && format.channel_bytes < 4;
    is_narrow_integer && how.readMode == ReadMode::NormalizedFloat
}

fn flags(format: Format, how: &hipTextureDesc) -> Result<u32> {
    check_modes(how)?;
    if how.filterMode == Filter::Linear && !yields_floats(format, how) {
        let cause = "a linear filter needs floats, or 8 or 16 bits read as normalized floats";
        return Err(Error::new(ErrorCode::InvalidValue, cause));
    }
    let is_colour = format.kind == hipChannelFormatKind::Unsigned && format.channel_bytes == 1;
    let flags = [
        (NORMALIZED_COORDINATES, how.normalizedCoords != 0),
        (NORMALIZED_VALUES, normalizes(format, how)),
        (SRGB, how.sRGB != 0 && is_colour),
        (LINEAR_FILTER, how.filterMode == Filter::Linear),
        (LINEAR_MIPMAP_FILTER, how.mipmapFilterMode == Filter::Linear),
    ];
    Ok(flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0).sum())
}
