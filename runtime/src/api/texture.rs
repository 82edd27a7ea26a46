//! Texture and surface objects. A handle is the device address of its descriptor.

use super::prelude::*;
use super::{find_array, mipmap_levels};
use crate::core::image::{Format, Image, Texture};
use parking_lot::Mutex;
use std::collections::BTreeMap;

/// As the program described it.
#[derive(Clone, Copy)]
struct Description {
    resource: hipResourceDesc,
    how: hipTextureDesc,
    view: Option<hipResourceViewDesc>,
}

// SAFETY: its pointers are addresses on the device, which the host only compares and hands back.
unsafe impl Send for Description {}

static TEXTURES: Mutex<BTreeMap<usize, (Texture, Description)>> = Mutex::new(BTreeMap::new());
static SURFACES: Mutex<BTreeMap<usize, Texture>> = Mutex::new(BTreeMap::new());

pub(super) fn image_of(resource: &hipResourceDesc) -> Result<Image> {
    // SAFETY: every member of the union is plain numbers and pointers.
    let (array, mipmap, linear, pitched) = unsafe {
        (
            resource.res.array.array,
            resource.res.mipmap.mipmap,
            resource.res.linear,
            resource.res.pitch2D,
        )
    };
    let invalid = |_| Error::from(ErrorCode::InvalidValue);
    match resource.resType {
        hipResourceType::Array => Ok(Image::of_arrays(&[find_array(array).map_err(invalid)?])),
        hipResourceType::MipmappedArray => {
            Ok(Image::of_arrays(&mipmap_levels(mipmap).map_err(invalid)?))
        }
        hipResourceType::Linear => {
            let format = Format::from_channels(linear.desc)?;
            let bytes = linear.sizeInBytes as u64;
            Image::of_row(runtime()?, format, linear.devPtr as u64, bytes / format.bytes())
        }
        hipResourceType::Pitch2D => {
            let format = Format::from_channels(pitched.desc)?;
            let size = [pitched.width as u64, pitched.height as u64];
            Image::of_rows(
                runtime()?,
                format,
                pitched.devPtr as u64,
                size,
                pitched.pitchInBytes as u64,
            )
        }
        _ => Err(ErrorCode::InvalidValue.into()),
    }
}

fn create(out: Out<hipTextureObject_t>, description: Description) -> Result<()> {
    out.write(hipTextureObject_t::NULL)?;
    let mut image = image_of(&description.resource)?;
    if let Some(view) = &description.view {
        let has_view = matches!(
            description.resource.resType,
            hipResourceType::Array | hipResourceType::MipmappedArray
        );
        ensure(has_view, ErrorCode::InvalidValue)?;
        image = image.view(view)?;
    }
    let texture = Texture::new(current_device()?, &image, &description.how)?;
    let handle = texture.address as usize;
    TEXTURES.lock().insert(handle, (texture, description));
    out.write(hipTextureObject_t(handle))
}

fn destroy<T>(objects: &Mutex<BTreeMap<usize, T>>, handle: usize) -> Result<()> {
    let removed = objects.lock().remove(&handle);
    ensure(removed.is_some() || handle == 0, ErrorCode::InvalidValue)
}

pub(super) fn forget_textures(device: &Device) {
    TEXTURES.lock().retain(|_, (texture, _)| texture.device != device);
    SURFACES.lock().retain(|_, surface| surface.device != device);
}

fn describe(handle: hipTextureObject_t) -> Result<Description> {
    Ok(TEXTURES.lock().get(&handle.0).ok_or(ErrorCode::InvalidValue)?.1)
}

fn view_of(handle: hipTextureObject_t) -> Result<hipResourceViewDesc> {
    Ok(describe(handle)?.view.ok_or(ErrorCode::InvalidValue)?)
}

pub(super) fn read_mode(flags: u32) -> hipTextureReadMode {
    match flags & HIP_TRSF_READ_AS_INTEGER {
        0 => hipTextureReadMode::NormalizedFloat,
        _ => hipTextureReadMode::ElementType,
    }
}

pub(super) fn driver_flags(how: &hipTextureDesc) -> u32 {
    let flag = |is_set, flag| if is_set { flag } else { 0 };
    flag(how.readMode == hipTextureReadMode::ElementType, HIP_TRSF_READ_AS_INTEGER)
        | flag(how.normalizedCoords != 0, HIP_TRSF_NORMALIZED_COORDINATES)
        | flag(how.sRGB != 0, HIP_TRSF_SRGB)
}

/// Builds a `$type` from the like-named fields of `$source`, and the fields after them.
macro_rules! convert {
    ($source:expr => $type:ident { $($same:ident)* $(, $field:ident: $value:expr)* }) => {{
        let mut converted = $type::default();
        $(converted.$same = $source.$same;)*
        $(converted.$field = $value;)*
        converted
    }};
}
pub(super) use convert;

macro_rules! convert_sampling {
    ($source:expr => $type:ident { $($field:ident: $value:expr),* }) => {
        convert!($source => $type {
            addressMode filterMode maxAnisotropy mipmapFilterMode mipmapLevelBias
            minMipmapLevelClamp maxMipmapLevelClamp $(, $field: $value)*
        })
    };
}
pub(super) use convert_sampling;

macro_rules! convert_view {
    ($source:expr => $type:ident) => {
        convert!($source => $type {
            format width height depth firstMipmapLevel lastMipmapLevel firstLayer lastLayer
        })
    };
}

fn resource_from_driver(resource: &HIP_RESOURCE_DESC) -> Result<hipResourceDesc> {
    // SAFETY: every member of the union is plain numbers and pointers.
    let (array, mipmap, linear, pitched) = unsafe {
        (
            resource.res.array.hArray,
            resource.res.mipmap.hMipmappedArray,
            resource.res.linear,
            resource.res.pitch2D,
        )
    };
    let mut converted = hipResourceDesc { resType: resource.resType, ..Default::default() };
    match resource.resType {
        hipResourceType::Linear => {
            let desc = Format::new(linear.format, linear.numChannels)?.to_channels();
            converted.res.linear =
                convert!(linear => ResourceLinear { devPtr sizeInBytes, desc: desc });
        }
        hipResourceType::Pitch2D => {
            let desc = Format::new(pitched.format, pitched.numChannels)?.to_channels();
            converted.res.pitch2D = convert!(pitched => ResourcePitch2D { devPtr width height pitchInBytes, desc: desc });
        }
        hipResourceType::MipmappedArray => converted.res.mipmap.mipmap = mipmap,
        _ => converted.res.array.array = array,
    }
    Ok(converted)
}

fn resource_to_driver(resource: &hipResourceDesc) -> Result<HIP_RESOURCE_DESC> {
    let mut converted = HIP_RESOURCE_DESC { resType: resource.resType, ..Default::default() };
    // SAFETY: every member of the union is plain numbers and pointers.
    let (array, mipmap, linear, pitched) = unsafe {
        (
            resource.res.array.array,
            resource.res.mipmap.mipmap,
            resource.res.linear,
            resource.res.pitch2D,
        )
    };
    match resource.resType {
        hipResourceType::Linear => {
            let Format { name, channels, .. } = Format::from_channels(linear.desc)?;
            converted.res.linear = convert!(linear => DriverResourceLinear { devPtr sizeInBytes, format: name, numChannels: channels });
        }
        hipResourceType::Pitch2D => {
            let Format { name, channels, .. } = Format::from_channels(pitched.desc)?;
            converted.res.pitch2D = convert!(pitched => DriverResourcePitch2D { devPtr width height pitchInBytes, format: name, numChannels: channels });
        }
        hipResourceType::MipmappedArray => converted.res.mipmap.hMipmappedArray = mipmap,
        _ => converted.res.array.hArray = array,
    }
    Ok(converted)
}

entry_points!(
    fn hipCreateTextureObject(
        out: Out<hipTextureObject_t>,
        resource: In<hipResourceDesc>,
        how: In<hipTextureDesc>,
        view: In<hipResourceViewDesc>,
    ) {
        create(
            out,
            Description { resource: resource.get()?, how: how.get()?, view: view.get().ok() },
        )
    }

    fn hipTexObjectCreate(
        out: Out<hipTextureObject_t>,
        resource: In<HIP_RESOURCE_DESC>,
        how: In<HIP_TEXTURE_DESC>,
        view: In<HIP_RESOURCE_VIEW_DESC>,
    ) {
        let how = how.get()?;
        let how = convert_sampling!(how => hipTextureDesc {
            borderColor: how.borderColor,
            readMode: read_mode(how.flags),
            normalizedCoords: (how.flags & HIP_TRSF_NORMALIZED_COORDINATES != 0).into(),
            sRGB: (how.flags & HIP_TRSF_SRGB != 0).into()
        });
        let view = view.get().ok().map(|view| convert_view!(view => hipResourceViewDesc));
        create(out, Description { resource: resource_from_driver(&resource.get()?)?, how, view })
    }

    fn hipDestroyTextureObject(texture: hipTextureObject_t) {
        destroy(&TEXTURES, texture.0)
    }

    fn hipTexObjectDestroy(texture: hipTextureObject_t) {
        destroy(&TEXTURES, texture.0)
    }

    fn hipGetTextureObjectResourceDesc(out: Out<hipResourceDesc>, texture: hipTextureObject_t) {
        out.write(describe(texture)?.resource)
    }

    fn hipTexObjectGetResourceDesc(out: Out<HIP_RESOURCE_DESC>, texture: hipTextureObject_t) {
        out.write(resource_to_driver(&describe(texture)?.resource)?)
    }

    fn hipGetTextureObjectTextureDesc(out: Out<hipTextureDesc>, texture: hipTextureObject_t) {
        out.write(describe(texture)?.how)
    }

    fn hipTexObjectGetTextureDesc(out: Out<HIP_TEXTURE_DESC>, texture: hipTextureObject_t) {
        let how = describe(texture)?.how;
        out.write(convert_sampling!(how => HIP_TEXTURE_DESC { borderColor: how.borderColor, flags: driver_flags(&how) }))
    }

    fn hipGetTextureObjectResourceViewDesc(
        out: Out<hipResourceViewDesc>,
        texture: hipTextureObject_t,
    ) {
        out.write(view_of(texture)?)
    }

    fn hipTexObjectGetResourceViewDesc(
        out: Out<HIP_RESOURCE_VIEW_DESC>,
        texture: hipTextureObject_t,
    ) {
        let view = view_of(texture)?;
        out.write(convert_view!(view => HIP_RESOURCE_VIEW_DESC))
    }

    fn hipCreateSurfaceObject(out: Out<hipSurfaceObject_t>, resource: In<hipResourceDesc>) {
        out.write(hipSurfaceObject_t::NULL)?;
        let resource = resource.get()?;
        ensure(resource.resType == hipResourceType::Array, ErrorCode::InvalidValue)?;
        let surface =
            Texture::new(current_device()?, &image_of(&resource)?, &hipTextureDesc::default())?;
        let handle = surface.address as usize;
        SURFACES.lock().insert(handle, surface);
        out.write(hipSurfaceObject_t(handle))
    }

    fn hipDestroySurfaceObject(surface: hipSurfaceObject_t) {
        destroy(&SURFACES, surface.0)
    }
);
