//! The settings of a texture reference, one at a time. A bound reference takes each at once.

use super::prelude::*;
use super::{Reference, driver_flags, read_mode};
use crate::core::image::Format;

fn rebind(reference: Reference) -> Result<()> {
    reference.resource()?.map_or(Ok(()), |resource| reference.bind(resource))
}

fn set(reference: Reference, change: impl FnOnce(&mut textureReference)) -> Result<()> {
    let mut changed = reference.get()?;
    change(&mut changed);
    reference.0.write(changed)?;
    rebind(reference)
}

fn axis(dimension: c_int) -> Result<usize> {
    ensure((0..3).contains(&dimension), ErrorCode::InvalidValue).map(|()| dimension as usize)
}

/// What the reference is bound to, if that is of one of these kinds.
fn bound(reference: Reference, kinds: &[hipResourceType]) -> Result<Resource> {
    let resource = reference.resource()?.filter(|it| kinds.contains(&it.resType));
    Ok(resource.ok_or(ErrorCode::InvalidValue)?.res)
}

entry_points!(
    fn hipTexRefSetAddressMode(
        reference: Reference,
        dimension: c_int,
        mode: hipTextureAddressMode,
    ) {
        ensure(mode.is_known(), ErrorCode::InvalidValue)?;
        let axis = axis(dimension)?;
        set(reference, |it| it.addressMode[axis] = mode)
    }

    fn hipTexRefGetAddressMode(
        out: Out<hipTextureAddressMode>,
        reference: Reference,
        dimension: c_int,
    ) {
        out.write(reference.get()?.addressMode[axis(dimension)?])
    }

    fn hipTexRefSetFilterMode(reference: Reference, mode: hipTextureFilterMode) {
        ensure(mode.is_known(), ErrorCode::InvalidValue)?;
        set(reference, |it| it.filterMode = mode)
    }

    fn hipTexRefGetFilterMode(out: Out<hipTextureFilterMode>, reference: Reference) {
        out.write(reference.get()?.filterMode)
    }

    fn hipTexRefSetMipmapFilterMode(reference: Reference, mode: hipTextureFilterMode) {
        ensure(mode.is_known(), ErrorCode::InvalidValue)?;
        set(reference, |it| it.mipmapFilterMode = mode)
    }

    fn hipTexRefGetMipmapFilterMode(out: Out<hipTextureFilterMode>, reference: Reference) {
        out.write(reference.get()?.mipmapFilterMode)
    }

    fn hipTexRefSetFlags(reference: Reference, flags: u32) {
        set(reference, |it| {
            it.readMode = read_mode(flags);
            it.normalized = (flags & HIP_TRSF_NORMALIZED_COORDINATES != 0).into();
            it.sRGB = (flags & HIP_TRSF_SRGB != 0).into();
        })
    }

    fn hipTexRefGetFlags(out: Out<u32>, reference: Reference) {
        out.write(driver_flags(&reference.sampling()?))
    }

    fn hipTexRefSetFormat(reference: Reference, name: hipArray_Format, channels: c_int) {
        let format = Format::new(name, channels as u32)?.to_channels();
        reference.with_state(|state| {
            if let Some(row) =
                state.resource.as_mut().filter(|it| it.resType == hipResourceType::Linear)
            {
                row.res.linear.desc = format;
            }
        })?;
        set(reference, |it| (it.channelDesc, it.format, it.numChannels) = (format, name, channels))
    }

    fn hipTexRefGetFormat(name: Out<hipArray_Format>, channels: Out<c_int>, reference: Reference) {
        let format = Format::from_channels(reference.get()?.channelDesc)?;
        name.write_optional(format.name);
        channels.write_optional(format.channels as c_int);
        Ok(())
    }

    fn hipTexRefSetMaxAnisotropy(reference: Reference, anisotropy: u32) {
        set(reference, |it| it.maxAnisotropy = anisotropy)
    }

    fn hipTexRefGetMaxAnisotropy(out: Out<c_int>, reference: Reference) {
        out.write(reference.get()?.maxAnisotropy as c_int)
    }

    fn hipTexRefSetMipmapLevelBias(reference: Reference, bias: f32) {
        set(reference, |it| it.mipmapLevelBias = bias)
    }

    fn hipTexRefGetMipmapLevelBias(out: Out<f32>, reference: Reference) {
        out.write(reference.get()?.mipmapLevelBias)
    }

    fn hipTexRefSetMipmapLevelClamp(reference: Reference, lowest: f32, highest: f32) {
        set(reference, |it| (it.minMipmapLevelClamp, it.maxMipmapLevelClamp) = (lowest, highest))
    }

    fn hipTexRefGetMipmapLevelClamp(lowest: Out<f32>, highest: Out<f32>, reference: Reference) {
        let it = reference.get()?;
        lowest.write(it.minMipmapLevelClamp)?;
        highest.write(it.maxMipmapLevelClamp)
    }

    fn hipTexRefSetBorderColor(reference: Reference, colour: In<[f32; 4]>) {
        let colour = colour.get()?;
        reference.with_state(|state| state.border = colour)?;
        rebind(reference)
    }

    fn hipTexRefGetBorderColor(out: Out<[f32; 4]>, reference: Reference) {
        out.write(reference.sampling()?.borderColor)
    }

    fn hipTexRefGetAddress(out: Out<hipDeviceptr_t>, reference: Reference) {
        let resource = bound(reference, &[hipResourceType::Linear, hipResourceType::Pitch2D])?;
        // SAFETY: both kinds start with the pointer.
        out.write(unsafe { resource.linear.devPtr })
    }

    fn hipTexRefGetArray(out: Out<hipArray_t>, reference: Reference) {
        // SAFETY: the kind names the member.
        out.write(unsafe { bound(reference, &[hipResourceType::Array])?.array.array })
    }

    fn hipTexRefGetMipMappedArray(out: Out<hipMipmappedArray_t>, reference: Reference) {
        // SAFETY: the kind names the member.
        out.write(unsafe { bound(reference, &[hipResourceType::MipmappedArray])?.mipmap.mipmap })
    }
);
