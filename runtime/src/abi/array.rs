//! Arrays and their element formats.

use super::*;

c_types! {
    enum hipChannelFormatKind("hipChannelFormatKind") {
        Signed = 0,
        Unsigned = 1,
        Float = 2,
        None = 3,
    }

    struct hipChannelFormatDesc[20] {
        x: c_int,
        y: c_int,
        z: c_int,
        w: c_int,
        f: hipChannelFormatKind,
    }

    enum hipArray_Format("HIP_AD_FORMAT_") {
        UNSIGNED_INT8 = 1,
        UNSIGNED_INT16 = 2,
        UNSIGNED_INT32 = 3,
        SIGNED_INT8 = 8,
        SIGNED_INT16 = 9,
        SIGNED_INT32 = 10,
        HALF = 16,
        FLOAT = 32,
    }

    struct HIP_ARRAY_DESCRIPTOR[24] {
        Width: usize,
        Height: usize,
        Format: hipArray_Format,
        NumChannels: u32,
    }

    struct HIP_ARRAY3D_DESCRIPTOR[40] {
        Width: usize,
        Height: usize,
        Depth: usize,
        Format: hipArray_Format,
        NumChannels: u32,
        Flags: u32,
    }

    flags {
        hipArrayDefault = 0x00,
        hipArrayLayered = 0x01,
        hipArraySurfaceLoadStore = 0x02,
        hipArrayCubemap = 0x04,
        hipArrayTextureGather = 0x08,
    }
}
