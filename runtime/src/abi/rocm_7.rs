//! What ROCm 7 adds. Its further values of older enums are among the flags.

use super::*;

c_types! {
    enum hipStreamBatchMemOpType("hipStreamMemOp") {
        WaitValue32 = 1,
        WriteValue32 = 2,
        WaitValue64 = 4,
        WriteValue64 = 5,
    }

    struct ValueOperation[40] = "decltype(hipStreamBatchMemOpParams::waitValue)" {
        operation: hipStreamBatchMemOpType,
        address: hipDeviceptr_t,
        value64: u64,
        flags: u32,
        alias: hipDeviceptr_t,
    }

    union hipStreamBatchMemOpParams[48] {
        waitValue: ValueOperation,
        writeValue: ValueOperation,
        pad: [u64; 6],
    }

    struct hipBatchMemOpNodeParams[32] {
        ctx: hipCtx_t,
        count: u32,
        paramArray: *const hipStreamBatchMemOpParams,
        flags: u32,
    }

    enum hipSynchronizationPolicy("hipSyncPolicy") {
        Auto = 1,
        Spin = 2,
        Yield = 3,
        BlockingSync = 4,
    }

    union hipLaunchAttributeValue[64] {
        pad: [u64; 8],
        cooperative: c_int,
        clusterDim: dim3,
    }

    struct hipLaunchAttribute[72] {
        id: hipLaunchAttributeID,
        val: hipLaunchAttributeValue,
    }

    struct hipLaunchConfig_t[56] {
        gridDim: dim3,
        blockDim: dim3,
        dynamicSmemBytes: usize,
        stream: hipStream_t,
        attrs: *const hipLaunchAttribute,
        numAttrs: u32,
    }

    struct HIP_LAUNCH_CONFIG[56] {
        gridDimX: u32,
        gridDimY: u32,
        gridDimZ: u32,
        blockDimX: u32,
        blockDimY: u32,
        blockDimZ: u32,
        sharedMemBytes: u32,
        hStream: hipStream_t,
        attrs: *const hipLaunchAttribute,
        numAttrs: u32,
    }

    enum hipMemcpySrcAccessOrder("hipMemcpySrcAccessOrder") {
        Stream = 1,
        DuringApiCall = 2,
        Any = 3,
    }

    struct hipMemcpyAttributes[24] {
        srcAccessOrder: hipMemcpySrcAccessOrder,
        srcLocHint: hipMemLocation,
        dstLocHint: hipMemLocation,
        flags: u32,
    }

    enum hipMemcpy3DOperandType("hipMemcpyOperandType") {
        Pointer = 1,
        Array = 2,
    }

    struct PointerOperand[32] = "decltype(hipMemcpy3DOperand::op.ptr)" {
        ptr: *mut c_void,
        rowLength: usize,
        layerHeight: usize,
        locHint: hipMemLocation,
    }

    struct ArrayOperand[32] = "decltype(hipMemcpy3DOperand::op.array)" {
        array: hipArray_t,
        offset: hipPos,
    }

    union Operand[32] = "decltype(hipMemcpy3DOperand::op)" {
        ptr: PointerOperand,
        array: ArrayOperand,
    }

    struct hipMemcpy3DOperand[40] {
        r#type: hipMemcpy3DOperandType,
        op: Operand,
    }

    struct hipMemcpy3DBatchOp[112] {
        src: hipMemcpy3DOperand,
        dst: hipMemcpy3DOperand,
        extent: hipExtent,
        srcAccessOrder: hipMemcpySrcAccessOrder,
        flags: u32,
    }

    struct hipMemcpy3DPeerParms[168] {
        srcArray: hipArray_t,
        srcPos: hipPos,
        srcPtr: hipPitchedPtr,
        srcDevice: c_int,
        dstArray: hipArray_t,
        dstPos: hipPos,
        dstPtr: hipPitchedPtr,
        dstDevice: c_int,
        extent: hipExtent,
    }

    struct hipArrayMemoryRequirements[16] {
        alignment: usize,
        size: usize,
    }

    flags {
        HIP_GET_PROC_ADDRESS_DEFAULT = 0,
        HIP_GET_PROC_ADDRESS_LEGACY_STREAM = 1,
        HIP_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM = 2,
        hipDeviceAttributeHostNumaId = 92,
        hipDeviceAttributeHandleTypeFabricSupported = 95,
        hipDeviceAttributeNumberOfXccs = 10018,
        hipDeviceAttributeMaxAvailableVgprsPerThread = 10019,
        hipDeviceAttributeMaxDynDataPrefetchRegions = 10022,
        hipEventRecordDefault = 0,
        hipEventRecordExternal = 1,
        hipEventWaitExternal = 1,
        hipExtHostRegisterUncached = 0x8000_0000,
        hipExtLimitScratchMin = 0x1000,
        hipExtLimitScratchCurrent = 0x1002,
        hipExtStreamWriteValueIncrement = 0x1000,
        hipExtStreamWriteValueDecrement = 0x1001,
        hipGraphNodeTypeBatchMemOp = 14,
        hipHostMallocUncached = 0x1000_0000,
        hipJitInputFatBinary = 2,
        hipJitInputSpirv = 103,
        hipLaunchAttributeIgnore = 0,
        hipLaunchAttributeSynchronizationPolicy = 3,
        hipLaunchAttributeClusterDimension = 4,
        hipLaunchAttributeClusterSchedulingPolicyPreference = 5,
        hipLaunchAttributeMemSyncDomainMap = 9,
        hipLaunchAttributeMemSyncDomain = 10,
        hipLaunchAttributeExtDynDataPrefetch = 1024,
        hipMemAllocationTypeManaged = 2,
        hipMemLocationTypeHost = 2,
        hipMemLocationTypeHostNumaCurrent = 4,
        hipMemcpyFlagPreferOverlapWithCompute = 0x1,
        hipMemcpyFlagExtPreferCE = 0x100,
        hipMemcpyFlagExtOpSwap = 0x200,
        hipMemcpyFlagExtOpIndirectSrc = 0x400,
        hipMemcpyFlagExtOpIndirectDst = 0x800,
    }
}
