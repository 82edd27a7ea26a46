//! Devices: attributes, limits and settings.

use super::*;

c_types! {
    enum hipDeviceAttribute_t("hipDeviceAttribute") {
        EccEnabled = 0,
        AccessPolicyMaxWindowSize = 1,
        AsyncEngineCount = 2,
        CanMapHostMemory = 3,
        CanUseHostPointerForRegisteredMem = 4,
        ClockRate = 5,
        ComputeMode = 6,
        ComputePreemptionSupported = 7,
        ConcurrentKernels = 8,
        ConcurrentManagedAccess = 9,
        CooperativeLaunch = 10,
        CooperativeMultiDeviceLaunch = 11,
        DeviceOverlap = 12,
        DirectManagedMemAccessFromHost = 13,
        GlobalL1CacheSupported = 14,
        HostNativeAtomicSupported = 15,
        Integrated = 16,
        IsMultiGpuBoard = 17,
        KernelExecTimeout = 18,
        L2CacheSize = 19,
        LocalL1CacheSupported = 20,
        Luid = 21,
        LuidDeviceNodeMask = 22,
        ComputeCapabilityMajor = 23,
        ManagedMemory = 24,
        MaxBlocksPerMultiProcessor = 25,
        MaxBlockDimX = 26,
        MaxBlockDimY = 27,
        MaxBlockDimZ = 28,
        MaxGridDimX = 29,
        MaxGridDimY = 30,
        MaxGridDimZ = 31,
        MaxSurface1D = 32,
        MaxSurface1DLayered = 33,
        MaxSurface2D = 34,
        MaxSurface2DLayered = 35,
        MaxSurface3D = 36,
        MaxSurfaceCubemap = 37,
        MaxSurfaceCubemapLayered = 38,
        MaxTexture1DWidth = 39,
        MaxTexture1DLayered = 40,
        MaxTexture1DLinear = 41,
        MaxTexture1DMipmap = 42,
        MaxTexture2DWidth = 43,
        MaxTexture2DHeight = 44,
        MaxTexture2DGather = 45,
        MaxTexture2DLayered = 46,
        MaxTexture2DLinear = 47,
        MaxTexture2DMipmap = 48,
        MaxTexture3DWidth = 49,
        MaxTexture3DHeight = 50,
        MaxTexture3DDepth = 51,
        MaxTexture3DAlt = 52,
        MaxTextureCubemap = 53,
        MaxTextureCubemapLayered = 54,
        MaxThreadsDim = 55,
        MaxThreadsPerBlock = 56,
        MaxThreadsPerMultiProcessor = 57,
        MaxPitch = 58,
        MemoryBusWidth = 59,
        MemoryClockRate = 60,
        ComputeCapabilityMinor = 61,
        MultiGpuBoardGroupID = 62,
        MultiprocessorCount = 63,
        PageableMemoryAccess = 65,
        PageableMemoryAccessUsesHostPageTables = 66,
        PciBusId = 67,
        PciDeviceId = 68,
        PciDomainID = 69,
        PersistingL2CacheMaxSize = 70,
        MaxRegistersPerBlock = 71,
        MaxRegistersPerMultiprocessor = 72,
        ReservedSharedMemPerBlock = 73,
        MaxSharedMemoryPerBlock = 74,
        SharedMemPerBlockOptin = 75,
        SharedMemPerMultiprocessor = 76,
        SingleToDoublePrecisionPerfRatio = 77,
        StreamPrioritiesSupported = 78,
        SurfaceAlignment = 79,
        TccDriver = 80,
        TextureAlignment = 81,
        TexturePitchAlignment = 82,
        TotalConstantMemory = 83,
        TotalGlobalMem = 84,
        UnifiedAddressing = 85,
        WarpSize = 87,
        MemoryPoolsSupported = 88,
        VirtualMemoryManagementSupported = 89,
        HostRegisterSupported = 90,
        MemoryPoolSupportedHandleTypes = 91,
        ClockInstructionRate = 10000,
        MaxSharedMemoryPerMultiprocessor = 10002,
        HdpMemFlushCntl = 10005,
        HdpRegFlushCntl = 10006,
        CooperativeMultiDeviceUnmatchedFunc = 10007,
        CooperativeMultiDeviceUnmatchedGridDim = 10008,
        CooperativeMultiDeviceUnmatchedBlockDim = 10009,
        CooperativeMultiDeviceUnmatchedSharedMem = 10010,
        IsLargeBar = 10011,
        AsicRevision = 10012,
        CanUseStreamWaitValue = 10013,
        ImageSupport = 10014,
        PhysicalMultiProcessorCount = 10015,
        FineGrainSupport = 10016,
        WallClockRate = 10017,
    }

    enum hipComputeMode("hipComputeMode") {
        Default = 0,
        Exclusive = 1,
        Prohibited = 2,
        ExclusiveProcess = 3,
    }

    enum hipDeviceP2PAttr("hipDevP2PAttr") {
        PerformanceRank = 0,
        AccessSupported = 1,
        NativeAtomicSupported = 2,
        HipArrayAccessSupported = 3,
    }

    enum hipLimit_t("hipLimit") {
        StackSize = 0,
        PrintfFifoSize = 1,
        MallocHeapSize = 2,
        Range = 3,
    }

    enum hipFuncCache_t("hipFuncCache") {
        PreferNone = 0,
        PreferShared = 1,
        PreferL1 = 2,
        PreferEqual = 3,
    }

    enum hipSharedMemConfig("hipSharedMemBankSize") {
        Default = 0,
        FourByte = 1,
        EightByte = 2,
    }

    enum hipDriverProcAddressQueryResult("HIP_GET_PROC_ADDRESS_") {
        SUCCESS = 0,
        SYMBOL_NOT_FOUND = 1,
        VERSION_NOT_SUFFICIENT = 2,
    }

    flags {
        hipDeviceScheduleAuto = 0x0,
        hipDeviceScheduleSpin = 0x1,
        hipDeviceScheduleYield = 0x2,
        hipDeviceScheduleBlockingSync = 0x4,
        hipDeviceScheduleMask = 0x7,
        hipDeviceMapHost = 0x8,
        hipDeviceLmemResizeToMax = 0x10,
    }
}

pub type hipDevice_t = c_int;

pub const hipCpuDeviceId: c_int = -1;
pub const hipInvalidDeviceId: c_int = -2;
