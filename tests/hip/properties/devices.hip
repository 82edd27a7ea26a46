// Choosing a device, asking about it, and its limits and flags.
// cuda: no, it holds ROCm's error codes
#include "buffer.h"

#include <string>
#include <sys/mman.h>

static hipDeviceProp_t properties() {
  hipDeviceProp_t found;
  OK(hipGetDeviceProperties(&found, 0));
  return found;
}

static size_t limit(hipLimit_t name) {
  size_t value = 0;
  OK(hipDeviceGetLimit(&value, name));
  return value;
}

static unsigned device_flags() {
  unsigned flags = 99;
  OK(hipGetDeviceFlags(&flags));
  return flags;
}

TEST(init_may_be_repeated_and_takes_no_flags) {
  OK(hipInit(0));
  OK(hipInit(0));
  INVALID(hipInit(1));
}

TEST(each_counted_device_can_be_made_current) {
  for (int ordinal = device_count() - 1; ordinal >= 0; --ordinal) {
    int current = -1;
    OK(hipSetDevice(ordinal));
    OK(hipGetDevice(&current));
    EXPECT(current == ordinal);
  }
}

TEST(a_refused_device_leaves_the_current_one) {
  int current = -1;
  EXPECT_ERROR(hipErrorInvalidDevice, hipSetDevice(-1));
  EXPECT_ERROR(hipErrorInvalidDevice, hipSetDevice(device_count()));
  OK(hipGetDevice(&current));
  EXPECT(current == 0);
}

TEST(questions_need_somewhere_to_put_the_answer) {
  int number;
  INVALID(hipGetDeviceCount(nullptr));
  INVALID(hipGetDevice(nullptr));
  INVALID(hipDeviceGet(nullptr, 0));
  INVALID(hipGetDeviceFlags(nullptr));
  INVALID(hipDriverGetVersion(nullptr));
  INVALID(hipRuntimeGetVersion(nullptr));
  INVALID(hipGetDeviceProperties(nullptr, 0));
  INVALID(hipDeviceGetAttribute(nullptr, hipDeviceAttributeWarpSize, 0));
  INVALID(hipDeviceTotalMem(nullptr, 0));
  INVALID(hipDeviceGetUuid(nullptr, 0));
  INVALID(hipDeviceComputeCapability(nullptr, &number, 0));
  INVALID(hipDeviceComputeCapability(&number, nullptr, 0));
  INVALID(hipDeviceGetLimit(nullptr, hipLimitStackSize));
  INVALID(hipDeviceGetCacheConfig(nullptr));
  INVALID(hipDeviceGetSharedMemConfig(nullptr));
}

TEST(questions_about_a_missing_device_are_refused) {
  for (int missing : {-1, device_count()}) {
    hipDeviceProp_t all;
    int number;
    size_t bytes;
    char text[64];
    EXPECT_ERROR(hipErrorInvalidDevice, hipDeviceGet(&number, missing));
    EXPECT_ERROR(hipErrorInvalidDevice, hipGetDeviceProperties(&all, missing));
    EXPECT_ERROR(hipErrorInvalidDevice,
                 hipDeviceGetAttribute(&number, hipDeviceAttributeWarpSize, missing));
    EXPECT_ERROR(hipErrorInvalidDevice, hipDeviceTotalMem(&bytes, missing));
    EXPECT_ERROR(hipErrorInvalidDevice, hipDeviceGetUuid(&all.uuid, missing));
    EXPECT_ERROR(hipErrorInvalidDevice, hipDeviceGetName(text, sizeof text, missing));
    EXPECT_ERROR(hipErrorInvalidDevice, hipDeviceGetPCIBusId(text, sizeof text, missing));
    EXPECT_ERROR(hipErrorInvalidDevice, hipDeviceComputeCapability(&number, &number, missing));
  }
}

TEST(an_unknown_attribute_is_refused_and_writes_nothing) {
  int value = 7;
  INVALID(hipDeviceGetAttribute(&value, hipDeviceAttribute_t(5000), 0));
  EXPECT(value == 7);
}

TEST(a_name_is_cut_to_fit_and_terminated) {
  char text[8] = "xxxxxxx";
  OK(hipDeviceGetName(text, 4, 0));
  EXPECT(text == std::string(properties().name, 3) && text[4] == 'x');
}

TEST(a_name_needs_room) {
  char text[8];
  INVALID(hipDeviceGetName(nullptr, 8, 0));
  INVALID(hipDeviceGetName(text, 0, 0));
  INVALID(hipDeviceGetName(text, -1, 0));
}

TEST(the_bus_id_spells_the_pci_attributes) {
  char text[32];
  unsigned domain, bus, device;
  OK(hipDeviceGetPCIBusId(text, sizeof text, 0));
  EXPECT(std::sscanf(text, "%x:%x:%x.0", &domain, &bus, &device) == 3);
  EXPECT(int(domain) == attribute(hipDeviceAttributePciDomainID));
  EXPECT(int(bus) == attribute(hipDeviceAttributePciBusId));
  EXPECT(int(device) == attribute(hipDeviceAttributePciDeviceId));
}

TEST(a_bus_id_that_does_not_fit_is_cut_and_reported) {
  char text[16] = "xxxxxxxxxxxxxxx";
  INVALID(hipDeviceGetPCIBusId(text, 6, 0));
  EXPECT(std::strlen(text) == 5 && text[6] == 'x');
}

TEST(malformed_and_unknown_bus_ids_find_nothing) {
  int ordinal;
  for (const char *text : {"", "0000", "zz:zz:zz.0", "0:0:0:0.0", "ffff:ff:1f.0"})
    INVALID(hipDeviceGetByPCIBusId(&ordinal, text));
  INVALID(hipDeviceGetByPCIBusId(&ordinal, nullptr));
}

TEST(the_uuid_is_not_blank_and_does_not_change) {
  hipUUID first, second, blank = {};
  OK(hipDeviceGetUuid(&first, 0));
  OK(hipDeviceGetUuid(&second, 0));
  EXPECT(!std::memcmp(&first, &second, sizeof first) && std::memcmp(&first, &blank, sizeof first));
}

TEST(three_calls_give_one_total_of_memory) {
  size_t total, free, also_total;
  OK(hipDeviceTotalMem(&total, 0));
  OK(hipMemGetInfo(&free, &also_total));
  EXPECT(total == also_total && total == properties().totalGlobalMem && 0 < free && free <= total);
}

static long long free_mib() {
  size_t free, total;
  OK(hipMemGetInfo(&free, &total));
  return free >> 20;
}

// Other processes change the answer too, but not in every attempt. Linux does not count the pages
// that it has cached for each core, so an attempt keeps its memory, and the next takes other pages.
template <class Take> static bool lowers_free_memory_by(long long mib, Take take) {
  for (int attempt = 0; attempt < 10; ++attempt) {
    long long before = free_mib();
    take();
    if (std::llabs(before - free_mib() - mib) < 100)
      return true;
  }
  return false;
}

TEST(a_cpus_free_memory_is_what_the_host_has_left) {
  if (std::strncmp(suite::configuration(), "intel", 5))
    SKIP("only Intel's CPU runtime reports all of the host's memory as its own");
  skip_if_checked();
  constexpr size_t bytes = 300 << 20;
  std::vector<void *> mapped, allocated;
  EXPECT(lowers_free_memory_by(300, [&] {
    mapped.push_back(mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0));
  }));
  // An allocation counts once, whether or not it has been written.
  for (size_t written : {size_t{0}, bytes})
    EXPECT(lowers_free_memory_by(300, [&] {
      OK(hipMalloc(&allocated.emplace_back(), bytes));
      OK(hipMemset(allocated.back(), 1, written));
      OK(hipDeviceSynchronize());
    }));
  for (void *memory : mapped)
    EXPECT(munmap(memory, bytes) == 0);
  for (void *memory : allocated)
    OK(hipFree(memory));
}

TEST(a_gpu_knows_its_memorys_clock_and_width) {
  hipDeviceProp_t it = properties();
  EXPECT(attribute(hipDeviceAttributeMemoryClockRate) == it.memoryClockRate);
  EXPECT(attribute(hipDeviceAttributeMemoryBusWidth) == it.memoryBusWidth);
  if (!std::strcmp(suite::configuration(), "level-zero"))
    EXPECT(it.memoryClockRate == 1'600'000 && it.memoryBusWidth == 64);
  if (std::strstr(it.name, "NVIDIA"))
    EXPECT(it.memoryClockRate > 100'000 && it.memoryBusWidth >= 32);
}

TEST(block_and_grid_limits_are_consistent) {
  hipDeviceProp_t it = properties();
  EXPECT(it.maxThreadsPerBlock % it.warpSize == 0);
  EXPECT(it.maxThreadsPerBlock <= it.maxThreadsPerMultiProcessor);
  EXPECT(it.sharedMemPerBlock <= it.sharedMemPerMultiprocessor);
  for (int axis = 0; axis < 3; ++axis)
    EXPECT(it.maxThreadsDim[axis] <= it.maxThreadsPerBlock && it.maxGridSize[axis] >= 65535);
}

TEST(texture_attributes_agree_with_the_properties) {
  hipDeviceProp_t it = properties();
  EXPECT(attribute(hipDeviceAttributeMaxTexture1DWidth) == it.maxTexture1D);
  EXPECT(attribute(hipDeviceAttributeMaxTexture1DLinear) == it.maxTexture1DLinear);
  EXPECT(attribute(hipDeviceAttributeMaxTexture2DHeight) == it.maxTexture2D[1]);
  EXPECT(attribute(hipDeviceAttributeMaxTexture3DDepth) == it.maxTexture3D[2]);
  EXPECT(size_t(attribute(hipDeviceAttributeTexturePitchAlignment)) == it.texturePitchAlignment);
}

TEST(memory_attributes_agree_with_the_properties) {
  hipDeviceProp_t it = properties();
  EXPECT(attribute(hipDeviceAttributeManagedMemory) == it.managedMemory);
  EXPECT(attribute(hipDeviceAttributeConcurrentManagedAccess) == it.concurrentManagedAccess);
  EXPECT(attribute(hipDeviceAttributePageableMemoryAccess) == it.pageableMemoryAccess);
  EXPECT(attribute(hipDeviceAttributeMemoryPoolsSupported) == it.memoryPoolsSupported);
  EXPECT(size_t(attribute(hipDeviceAttributeMaxPitch)) == it.memPitch);
}

TEST(a_device_is_chosen_even_if_none_meets_the_wish) {
  hipDeviceProp_t wish = {};
  wish.totalGlobalMem = SIZE_MAX;
  int chosen = -1;
  OK(hipChooseDevice(&chosen, &wish));
  EXPECT(0 <= chosen && chosen < device_count());
  INVALID(hipChooseDevice(nullptr, &wish));
  INVALID(hipChooseDevice(&chosen, nullptr));
}

TEST(the_stack_limit_goes_down_and_up) {
  size_t before = limit(hipLimitStackSize);
  for (size_t bytes : {size_t(512), size_t(16384), before}) {
    OK(hipDeviceSetLimit(hipLimitStackSize, bytes));
    EXPECT(limit(hipLimitStackSize) == bytes);
  }
}

TEST(an_impossible_limit_leaves_the_old_one) {
  for (hipLimit_t name : {hipLimitStackSize, hipLimitPrintfFifoSize, hipLimitMallocHeapSize}) {
    size_t before = limit(name);
    INVALID(hipDeviceSetLimit(name, SIZE_MAX));
    EXPECT(before > 0 && limit(name) == before);
  }
}

TEST(unknown_limits_are_invalid_or_unsupported) {
  size_t value;
  INVALID(hipDeviceGetLimit(&value, hipLimitRange));
  INVALID(hipDeviceSetLimit(hipLimitRange, 1024));
  EXPECT_ERROR(hipErrorUnsupportedLimit, hipDeviceGetLimit(&value, hipLimit_t(-1)));
  EXPECT_ERROR(hipErrorUnsupportedLimit, hipDeviceSetLimit(hipLimit_t(-1), 1024));
}

TEST(a_device_keeps_only_its_scheduling_flag) {
  for (unsigned flag : {hipDeviceScheduleSpin, hipDeviceScheduleYield,
                        hipDeviceScheduleBlockingSync, hipDeviceScheduleAuto}) {
    OK(hipSetDeviceFlags(flag | hipDeviceMapHost | hipDeviceLmemResizeToMax));
    EXPECT(device_flags() == flag);
  }
}

TEST(contradictory_and_unknown_device_flags_change_nothing) {
  unsigned before = device_flags();
  INVALID(hipSetDeviceFlags(hipDeviceScheduleSpin | hipDeviceScheduleYield));
  INVALID(hipSetDeviceFlags(0x100));
  EXPECT(device_flags() == before);
}

TEST(a_context_keeps_all_its_flags) {
  hipCtx_t context;
  OK(hipCtxCreate(&context, hipDeviceScheduleYield | hipDeviceMapHost, 0));
  EXPECT(device_flags() == (hipDeviceScheduleYield | hipDeviceMapHost));
  OK(hipCtxDestroy(context));
}

TEST(the_bank_size_stays_four_bytes) {
  hipSharedMemConfig config;
  OK(hipDeviceSetSharedMemConfig(hipSharedMemBankSizeEightByte));
  INVALID(hipDeviceSetSharedMemConfig(hipSharedMemConfig(3)));
  OK(hipDeviceGetSharedMemConfig(&config));
  EXPECT(config == hipSharedMemBankSizeFourByte);
}

TEST(a_device_is_not_its_own_peer) {
  int can = 1;
  OK(hipDeviceCanAccessPeer(&can, 0, 0));
  EXPECT(can == 0);
  EXPECT_ERROR(hipErrorInvalidDevice, hipDeviceEnablePeerAccess(0, 0));
}

TEST(peers_that_do_not_exist_are_refused) {
  int can;
  for (int missing : {-1, device_count()}) {
    EXPECT_ERROR(hipErrorInvalidDevice, hipDeviceCanAccessPeer(&can, 0, missing));
    EXPECT_ERROR(hipErrorInvalidDevice, hipDeviceCanAccessPeer(&can, missing, 0));
    EXPECT_ERROR(hipErrorInvalidDevice, hipDeviceEnablePeerAccess(missing, 0));
    EXPECT_ERROR(hipErrorInvalidDevice, hipDeviceDisablePeerAccess(missing));
  }
}

TEST(waiting_for_the_device_covers_non_blocking_streams) {
  EXPECT(waits_for(Stream(), hipDeviceSynchronize));
}

// No case of this file keeps anything, so resets can share its process.

TEST(a_reset_restores_flags_and_preferences) {
  hipFuncCache_t config;
  OK(hipSetDeviceFlags(hipDeviceScheduleBlockingSync));
  OK(hipDeviceSetCacheConfig(hipFuncCachePreferL1));
  OK(hipDeviceReset());
  OK(hipDeviceGetCacheConfig(&config));
  EXPECT(device_flags() == 0 && config == hipFuncCachePreferNone);
}

TEST(a_reset_ends_streams_events_and_allocations) {
  hipStream_t stream;
  hipEvent_t event;
  void *device, *pinned;
  OK(hipStreamCreate(&stream));
  OK(hipEventCreate(&event));
  OK(hipMalloc(&device, 64));
  OK(hipHostMalloc(&pinned, 64));
  OK(hipDeviceReset());
  EXPECT_ERROR(hipErrorContextIsDestroyed, hipStreamQuery(stream));
  EXPECT_ERROR(hipErrorInvalidHandle, hipEventQuery(event));
  INVALID(hipFree(device));
  INVALID(hipHostFree(pinned));
}

TEST(a_reset_lets_queued_work_finish) { EXPECT(waits_for(nullptr, hipDeviceReset)); }

TEST(default_streams_work_after_a_reset) {
  OK(hipStreamSynchronize(hipStreamPerThread));
  OK(hipDeviceReset());
  Buffer memory(2);
  OK(hipMemsetAsync(memory, 1, 1, hipStreamPerThread));
  OK(hipMemsetAsync(memory + 1, 2, 1, nullptr));
  EXPECT(memory.contents() == Bytes{1, 2});
}
