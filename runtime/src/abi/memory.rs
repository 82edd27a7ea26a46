//! Allocations, pointer attributes and managed memory.

use super::*;

c_types! {
    enum hipMemoryType("hipMemoryType") {
        Unregistered = 0,
        Host = 1,
        Device = 2,
        Managed = 3,
        Array = 10,
        Unified = 11,
    }

    struct hipPointerAttribute_t[32] {
        r#type: hipMemoryType,
        device: c_int,
        devicePointer: *mut c_void,
        hostPointer: *mut c_void,
        isManaged: c_int,
        allocationFlags: u32,
    }

    enum hipPointer_attribute("HIP_POINTER_ATTRIBUTE_") {
        CONTEXT = 1,
        MEMORY_TYPE = 2,
        DEVICE_POINTER = 3,
        HOST_POINTER = 4,
        P2P_TOKENS = 5,
        SYNC_MEMOPS = 6,
        BUFFER_ID = 7,
        IS_MANAGED = 8,
        DEVICE_ORDINAL = 9,
        IS_LEGACY_HIP_IPC_CAPABLE = 10,
        RANGE_START_ADDR = 11,
        RANGE_SIZE = 12,
        MAPPED = 13,
        ALLOWED_HANDLE_TYPES = 14,
        IS_GPU_DIRECT_RDMA_CAPABLE = 15,
        ACCESS_FLAGS = 16,
        MEMPOOL_HANDLE = 17,
    }

    enum hipMemoryAdvise("hipMemAdvise") {
        SetReadMostly = 1,
        UnsetReadMostly = 2,
        SetPreferredLocation = 3,
        UnsetPreferredLocation = 4,
        SetAccessedBy = 5,
        UnsetAccessedBy = 6,
        SetCoarseGrain = 100,
        UnsetCoarseGrain = 101,
    }

    enum hipMemRangeCoherencyMode("hipMemRangeCoherencyMode") {
        FineGrain = 0,
        CoarseGrain = 1,
        Indeterminate = 2,
    }

    enum hipMemRangeAttribute("hipMemRangeAttribute") {
        ReadMostly = 1,
        PreferredLocation = 2,
        AccessedBy = 3,
        LastPrefetchLocation = 4,
        CoherencyMode = 100,
    }

    flags {
        hipHostMallocDefault = 0x0,
        hipHostMallocPortable = 0x1,
        hipHostMallocMapped = 0x2,
        hipHostMallocWriteCombined = 0x4,
        hipHostMallocNumaUser = 0x2000_0000,
        hipHostMallocCoherent = 0x4000_0000,
        hipHostMallocNonCoherent = 0x8000_0000,
        hipMemAttachGlobal = 0x01,
        hipMemAttachHost = 0x02,
        hipMemAttachSingle = 0x04,
        hipDeviceMallocDefault = 0x0,
        hipDeviceMallocFinegrained = 0x1,
        hipMallocSignalMemory = 0x2,
        hipDeviceMallocUncached = 0x3,
        hipDeviceMallocContiguous = 0x4,
        hipHostRegisterDefault = 0x0,
        hipHostRegisterPortable = 0x1,
        hipHostRegisterMapped = 0x2,
        hipHostRegisterIoMemory = 0x4,
        hipHostRegisterReadOnly = 0x08,
        hipExtHostRegisterCoarseGrained = 0x8,
    }
}

pub type hipDeviceptr_t = *mut c_void;
