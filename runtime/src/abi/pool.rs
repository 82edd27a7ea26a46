//! Memory pools.

use super::*;

c_types! {
    enum hipMemPoolAttr("hipMemPool") {
        ReuseFollowEventDependencies = 1,
        ReuseAllowOpportunistic = 2,
        ReuseAllowInternalDependencies = 3,
        AttrReleaseThreshold = 4,
        AttrReservedMemCurrent = 5,
        AttrReservedMemHigh = 6,
        AttrUsedMemCurrent = 7,
        AttrUsedMemHigh = 8,
    }

    enum hipMemLocationType("hipMemLocationType") {
        Invalid = 0,
        Device = 1,
    }

    struct hipMemLocation[8] {
        r#type: hipMemLocationType,
        id: c_int,
    }

    enum hipMemAccessFlags("hipMemAccessFlagsProt") {
        None = 0,
        Read = 1,
        ReadWrite = 3,
    }

    struct hipMemAccessDesc[12] {
        location: hipMemLocation,
        flags: hipMemAccessFlags,
    }

    enum hipMemAllocationType("hipMemAllocationType") {
        Invalid = 0,
        Pinned = 1,
        Max = 2147483647,
    }

    enum hipMemAllocationHandleType("hipMemHandleType") {
        None = 0,
        PosixFileDescriptor = 1,
        Win32 = 2,
        Win32Kmt = 4,
    }

    struct hipMemPoolProps[88] {
        allocType: hipMemAllocationType,
        handleTypes: hipMemAllocationHandleType,
        location: hipMemLocation,
        win32SecurityAttributes: *mut c_void,
        maxSize: usize,
        reserved: [u8; 56],
    }
}
