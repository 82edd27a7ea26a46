//! Textures and surfaces.

use super::*;

c_types! {
    enum hipResourceType("hipResourceType") {
        Array = 0,
        MipmappedArray = 1,
        Linear = 2,
        Pitch2D = 3,
    }

    enum hipTextureAddressMode("hipAddressMode") {
        Wrap = 0,
        Clamp = 1,
        Mirror = 2,
        Border = 3,
    }

    enum hipTextureFilterMode("hipFilterMode") {
        Point = 0,
        Linear = 1,
    }

    enum hipTextureReadMode("hipReadMode") {
        ElementType = 0,
        NormalizedFloat = 1,
    }

    enum hipResourceViewFormat("hipResViewFormat") {
        None = 0,
        UnsignedChar1 = 1,
        UnsignedChar2 = 2,
        UnsignedChar4 = 3,
        SignedChar1 = 4,
        SignedChar2 = 5,
        SignedChar4 = 6,
        UnsignedShort1 = 7,
        UnsignedShort2 = 8,
        UnsignedShort4 = 9,
        SignedShort1 = 10,
        SignedShort2 = 11,
        SignedShort4 = 12,
        UnsignedInt1 = 13,
        UnsignedInt2 = 14,
        UnsignedInt4 = 15,
        SignedInt1 = 16,
        SignedInt2 = 17,
        SignedInt4 = 18,
        Half1 = 19,
        Half2 = 20,
        Half4 = 21,
        Float1 = 22,
        Float2 = 23,
        Float4 = 24,
        UnsignedBlockCompressed1 = 25,
        UnsignedBlockCompressed2 = 26,
        UnsignedBlockCompressed3 = 27,
        UnsignedBlockCompressed4 = 28,
        SignedBlockCompressed4 = 29,
        UnsignedBlockCompressed5 = 30,
        SignedBlockCompressed5 = 31,
        UnsignedBlockCompressed6H = 32,
        SignedBlockCompressed6H = 33,
        UnsignedBlockCompressed7 = 34,
    }

    struct hipResourceDesc[64] {
        resType: hipResourceType,
        res: Resource,
    }

    union Resource[56] = "__typeof__(((hipResourceDesc*)0)->res)" {
        array: ResourceArray,
        mipmap: ResourceMipmap,
        linear: ResourceLinear,
        pitch2D: ResourcePitch2D,
    }

    struct ResourceArray[8] = "__typeof__(((hipResourceDesc*)0)->res.array)" {
        array: hipArray_t,
    }

    struct ResourceMipmap[8] = "__typeof__(((hipResourceDesc*)0)->res.mipmap)" {
        mipmap: hipMipmappedArray_t,
    }

    struct ResourceLinear[40] = "__typeof__(((hipResourceDesc*)0)->res.linear)" {
        devPtr: *mut c_void,
        desc: hipChannelFormatDesc,
        sizeInBytes: usize,
    }

    struct ResourcePitch2D[56] = "__typeof__(((hipResourceDesc*)0)->res.pitch2D)" {
        devPtr: *mut c_void,
        desc: hipChannelFormatDesc,
        width: usize,
        height: usize,
        pitchInBytes: usize,
    }

    struct hipResourceViewDesc[48] {
        format: hipResourceViewFormat,
        width: usize,
        height: usize,
        depth: usize,
        firstMipmapLevel: u32,
        lastMipmapLevel: u32,
        firstLayer: u32,
        lastLayer: u32,
    }

    struct hipTextureDesc[64] {
        addressMode: [hipTextureAddressMode; 3],
        filterMode: hipTextureFilterMode,
        readMode: hipTextureReadMode,
        sRGB: c_int,
        borderColor: [f32; 4],
        normalizedCoords: c_int,
        maxAnisotropy: u32,
        mipmapFilterMode: hipTextureFilterMode,
        mipmapLevelBias: f32,
        minMipmapLevelClamp: f32,
        maxMipmapLevelClamp: f32,
    }

    struct textureReference[88] {
        normalized: c_int,
        readMode: hipTextureReadMode,
        filterMode: hipTextureFilterMode,
        addressMode: [hipTextureAddressMode; 3],
        channelDesc: hipChannelFormatDesc,
        sRGB: c_int,
        maxAnisotropy: u32,
        mipmapFilterMode: hipTextureFilterMode,
        mipmapLevelBias: f32,
        minMipmapLevelClamp: f32,
        maxMipmapLevelClamp: f32,
        textureObject: hipTextureObject_t,
        numChannels: c_int,
        format: hipArray_Format,
    }

    struct HIP_RESOURCE_DESC[144] {
        resType: hipResourceType,
        res: DriverResource,
        flags: u32,
    }

    union DriverResource[128] = "__typeof__(((HIP_RESOURCE_DESC*)0)->res)" {
        array: DriverResourceArray,
        mipmap: DriverResourceMipmap,
        linear: DriverResourceLinear,
        pitch2D: DriverResourcePitch2D,
        reserved: DriverResourceerved,
    }

    struct DriverResourceArray[8] = "__typeof__(((HIP_RESOURCE_DESC*)0)->res.array)" {
        hArray: hipArray_t,
    }

    struct DriverResourceMipmap[8] = "__typeof__(((HIP_RESOURCE_DESC*)0)->res.mipmap)" {
        hMipmappedArray: hipMipmappedArray_t,
    }

    struct DriverResourceLinear[24] = "__typeof__(((HIP_RESOURCE_DESC*)0)->res.linear)" {
        devPtr: hipDeviceptr_t,
        format: hipArray_Format,
        numChannels: u32,
        sizeInBytes: usize,
    }

    struct DriverResourcePitch2D[40] = "__typeof__(((HIP_RESOURCE_DESC*)0)->res.pitch2D)" {
        devPtr: hipDeviceptr_t,
        format: hipArray_Format,
        numChannels: u32,
        width: usize,
        height: usize,
        pitchInBytes: usize,
    }

    struct DriverResourceerved[128] = "__typeof__(((HIP_RESOURCE_DESC*)0)->res.reserved)" {
        reserved: [c_int; 32],
    }

    struct HIP_RESOURCE_VIEW_DESC[112] {
        format: hipResourceViewFormat,
        width: usize,
        height: usize,
        depth: usize,
        firstMipmapLevel: u32,
        lastMipmapLevel: u32,
        firstLayer: u32,
        lastLayer: u32,
        reserved: [u32; 16],
    }

    struct HIP_TEXTURE_DESC[104] {
        addressMode: [hipTextureAddressMode; 3],
        filterMode: hipTextureFilterMode,
        flags: u32,
        maxAnisotropy: u32,
        mipmapFilterMode: hipTextureFilterMode,
        mipmapLevelBias: f32,
        minMipmapLevelClamp: f32,
        maxMipmapLevelClamp: f32,
        borderColor: [f32; 4],
        reserved: [c_int; 12],
    }

    flags {
        HIP_TRSA_OVERRIDE_FORMAT = 0x01,
        HIP_TRSF_READ_AS_INTEGER = 0x01,
        HIP_TRSF_NORMALIZED_COORDINATES = 0x02,
        HIP_TRSF_SRGB = 0x10,
    }
}
