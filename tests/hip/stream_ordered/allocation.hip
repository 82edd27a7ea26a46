// The life of pools and of their allocations. memory/pools.hip has the rules of reuse.
// cuda: no, it holds ROCm's error codes
#include "buffer.h"
#include "pool.h"

static const hipMemPoolAttr reuse_rules[] = {hipMemPoolReuseFollowEventDependencies,
                                             hipMemPoolReuseAllowOpportunistic,
                                             hipMemPoolReuseAllowInternalDependencies};

static hipMemPool_t default_pool() {
  hipMemPool_t pool;
  OK(hipDeviceGetDefaultMemPool(&pool, 0));
  return pool;
}

static hipMemPool_t current_pool() {
  hipMemPool_t pool;
  OK(hipDeviceGetMemPool(&pool, 0));
  return pool;
}

TEST(a_new_pool_is_empty_and_allows_every_reuse) {
  Pool pool;
  for (hipMemPoolAttr rule : reuse_rules)
    EXPECT(pool.get(rule) == 1);
  for (hipMemPoolAttr count : {hipMemPoolAttrReleaseThreshold, hipMemPoolAttrReservedMemCurrent,
                               hipMemPoolAttrReservedMemHigh, hipMemPoolAttrUsedMemHigh})
    EXPECT(pool.get(count) == 0);
}

TEST(each_rule_of_reuse_is_switched_alone) {
  for (hipMemPoolAttr switched : reuse_rules) {
    Pool pool;
    pool.set(switched, 0);
    for (hipMemPoolAttr rule : reuse_rules)
      EXPECT(pool.get(rule) == (rule != switched));
  }
}

TEST(a_rule_is_written_as_an_int) {
  int values[2] = {7, 7};
  OK(hipMemPoolGetAttribute(Pool().handle, hipMemPoolReuseAllowOpportunistic, values));
  EXPECT(values[0] == 1 && values[1] == 7);
}

TEST(counters_cannot_be_set_to_a_value) {
  Pool pool;
  uint64_t value = 1;
  for (hipMemPoolAttr count : {hipMemPoolAttrReservedMemCurrent, hipMemPoolAttrReservedMemHigh,
                               hipMemPoolAttrUsedMemCurrent, hipMemPoolAttrUsedMemHigh})
    INVALID(hipMemPoolSetAttribute(pool.handle, count, &value));
}

TEST(attributes_need_a_known_name_and_a_value) {
  uint64_t value = 0;
  INVALID(hipMemPoolGetAttribute(default_pool(), hipMemPoolAttr(9), &value));
  INVALID(hipMemPoolSetAttribute(default_pool(), hipMemPoolAttr(9), &value));
  INVALID(hipMemPoolGetAttribute(default_pool(), hipMemPoolAttrReleaseThreshold, nullptr));
  INVALID(hipMemPoolSetAttribute(default_pool(), hipMemPoolAttrReleaseThreshold, nullptr));
}

TEST(a_pool_needs_pinned_memory_on_a_device_that_exists) {
  hipMemPool_t pool;
  hipMemPoolProps properties = {};
  properties.location = {hipMemLocationTypeDevice, 0};
  INVALID(hipMemPoolCreate(&pool, nullptr));
  INVALID(hipMemPoolCreate(&pool, &properties));
  properties.allocType = hipMemAllocationTypePinned;
  INVALID(hipMemPoolCreate(nullptr, &properties));
  for (hipMemLocation place :
       {hipMemLocation{hipMemLocationTypeInvalid, 0}, {hipMemLocationTypeDevice, device_count()}}) {
    properties.location = place;
    INVALID(hipMemPoolCreate(&pool, &properties));
  }
}

TEST(a_destroyed_or_null_pool_is_refused_everywhere) {
  void *memory;
  uint64_t value;
  hipMemPool_t destroyed = Pool().handle;
  for (hipMemPool_t pool : {destroyed, hipMemPool_t(nullptr)}) {
    INVALID(hipMallocFromPoolAsync(&memory, 8, pool, nullptr));
    INVALID(hipMemPoolGetAttribute(pool, hipMemPoolAttrUsedMemHigh, &value));
    INVALID(hipMemPoolTrimTo(pool, 0));
    INVALID(hipDeviceSetMemPool(0, pool));
    INVALID(hipMemPoolDestroy(pool));
  }
}

TEST(a_missing_device_has_no_pool) {
  hipMemPool_t pool;
  for (int missing : {-1, device_count()}) {
    EXPECT_ERROR(hipErrorInvalidDevice, hipDeviceGetDefaultMemPool(&pool, missing));
    INVALID(hipDeviceGetMemPool(&pool, missing));
    INVALID(hipDeviceSetMemPool(missing, default_pool()));
  }
}

TEST(destroying_the_current_pool_brings_back_the_default) {
  hipMemPool_t standard = default_pool();
  {
    Pool pool;
    OK(hipDeviceSetMemPool(0, pool.handle));
    EXPECT(current_pool() == pool.handle && default_pool() == standard);
  }
  EXPECT(current_pool() == standard);
}

TEST(an_allocation_outlives_its_pool) {
  Stream stream;
  int *memory = Pool().allocate(sizeof(int), stream);
  OK(hipMemsetD32Async(memory, 77, 1, stream));
  OK(hipStreamSynchronize(stream));
  EXPECT(download(memory, 1)[0] == 77);
  OK(hipFreeAsync(memory, stream));
}

TEST(an_allocation_outlives_its_stream) {
  Pool pool;
  int *memory = pool.allocate(256, Stream());
  OK(hipMemsetD32(memory, 5, 64));
  EXPECT(download(memory, 64)[63] == 5);
  OK(hipFreeAsync(memory, nullptr));
}

TEST(no_bytes_take_nothing_from_the_pool) {
  Pool pool;
  EXPECT(!pool.allocate(0, nullptr) && pool.get(hipMemPoolAttrReservedMemCurrent) == 0);
}

TEST(allocating_and_freeing_do_not_wait) {
  Stream stream;
  Pool pool;
  EXPECT(passes_a_gate(stream, [&] { return hipFreeAsync(pool.allocate(64, stream), stream); }));
}

TEST(queued_copies_read_memory_that_is_freed_behind_them) {
  Stream stream;
  Pool pool;
  Buffer results(2);
  Gate gate(stream);
  for (int round = 0; round < 2; ++round) {
    int *scratch = pool.allocate(64, stream);
    OK(hipMemsetAsync(scratch, 10 + round, 64, stream));
    OK(hipMemcpyDtoDAsync(results + round, scratch, 1, stream));
    OK(hipFreeAsync(scratch, stream));
  }
  gate.open();
  EXPECT(results.contents() == Bytes{10, 11});
}

TEST(live_allocations_are_aligned_and_apart) {
  Pool pool;
  std::vector<int *> all;
  for (int i = 0; i < 16; ++i) {
    all.push_back(pool.allocate(4 + 100 * i, nullptr));
    OK(hipMemsetD32Async(all[i], i, 1 + 25 * i, nullptr));
  }
  for (int i = 0; i < 16; ++i) {
    EXPECT(reinterpret_cast<uintptr_t>(all[i]) % 256 == 0);
    EXPECT(download(all[i], 1 + 25 * i) == std::vector<int>(1 + 25 * i, i));
    OK(hipFreeAsync(all[i], nullptr));
  }
}

TEST(pool_memory_is_described_as_device_memory) {
  Pool pool;
  int *memory = pool.allocate(400, nullptr);
  hipPointerAttribute_t found;
  size_t bytes;
  OK(hipPointerGetAttributes(&found, memory + 99));
  OK(hipMemPtrGetInfo(memory, &bytes));
  EXPECT(found.type == hipMemoryTypeDevice && bytes == 400);
  OK(hipFreeAsync(memory, nullptr));
}

TEST(a_plain_free_gives_memory_back_to_its_pool) {
  Pool pool;
  OK(hipFree(pool.allocate(1024, nullptr)));
  EXPECT(pool.get(hipMemPoolAttrUsedMemCurrent) == 0);
  EXPECT(pool.get(hipMemPoolAttrUsedMemHigh) == 1024);
}

TEST(plain_allocations_do_not_count_in_the_current_pool) {
  Pool pool;
  OK(hipDeviceSetMemPool(0, pool.handle));
  Buffer memory(1024);
  EXPECT(pool.get(hipMemPoolAttrReservedMemHigh) == 0);
}

TEST(a_high_water_mark_is_reset_to_what_is_in_use) {
  Pool pool;
  int *kept = pool.allocate(512, nullptr);
  OK(hipFreeAsync(pool.allocate(2048, nullptr), nullptr));
  EXPECT(pool.get(hipMemPoolAttrUsedMemHigh) == 2560);
  pool.set(hipMemPoolAttrUsedMemHigh, 0);
  EXPECT(pool.get(hipMemPoolAttrUsedMemHigh) == 512);
  OK(hipFreeAsync(kept, nullptr));
}

TEST(trimming_spares_memory_whose_free_is_still_queued) {
  skip_if_checked();
  Stream stream;
  Pool pool;
  Gate gate(stream);
  OK(hipFreeAsync(pool.allocate(mib, stream), stream));
  OK(hipMemPoolTrimTo(pool.handle, 0));
  EXPECT(pool.get(hipMemPoolAttrReservedMemCurrent) >= mib);
}

TEST(a_pool_stops_at_its_largest_size) {
  Pool pool(4 * mib);
  void *more;
  int *first = pool.allocate(3 * mib, nullptr);
  EXPECT_ERROR(hipErrorOutOfMemory, hipMallocFromPoolAsync(&more, 2 * mib, pool.handle, nullptr));
  OK(hipFreeAsync(first, nullptr));
  OK(hipFreeAsync(pool.allocate(2 * mib, nullptr), nullptr));
}

TEST(a_free_takes_the_start_of_live_device_memory) {
  Pool pool;
  int *memory = pool.allocate(1024, nullptr);
  INVALID(hipFreeAsync(memory + 64, nullptr));
  INVALID(hipFreeAsync(Buffer(8, Kind::pageable), nullptr));
  OK(hipFreeAsync(memory, nullptr));
  INVALID(hipFreeAsync(memory, nullptr));
}

TEST(a_destroyed_stream_neither_allocates_nor_frees) {
  Pool pool;
  void *memory, *kept = pool.allocate(256, nullptr);
  hipStream_t gone = destroyed_stream();
  EXPECT_ERROR(hipErrorInvalidHandle, hipMallocAsync(&memory, 8, gone));
  EXPECT_ERROR(hipErrorInvalidHandle, hipMallocFromPoolAsync(&memory, 8, pool.handle, gone));
  EXPECT_ERROR(hipErrorInvalidHandle, hipFreeAsync(kept, gone));
  EXPECT(pool.get(hipMemPoolAttrUsedMemCurrent) == 256);
  OK(hipFreeAsync(kept, nullptr));
}

TEST(a_device_cannot_give_up_access_to_its_own_pool) {
  hipMemAccessDesc none = {{hipMemLocationTypeDevice, 0}, hipMemAccessFlagsProtNone};
  hipMemAccessFlags flags = hipMemAccessFlagsProtNone;
  EXPECT_ERROR(hipErrorInvalidDevice, hipMemPoolSetAccess(default_pool(), &none, 1));
  OK(hipMemPoolGetAccess(&flags, default_pool(), &none.location));
  EXPECT(flags == hipMemAccessFlagsProtReadWrite);
}

TEST(a_list_of_accesses_is_no_longer_than_the_list_of_devices) {
  hipMemAccessDesc one = {{hipMemLocationTypeDevice, 0}, hipMemAccessFlagsProtReadWrite};
  EXPECT_ERROR(hipErrorInvalidDevice,
               hipMemPoolSetAccess(default_pool(), &one, device_count() + 1));
  INVALID(hipMemPoolSetAccess(default_pool(), nullptr, 1));
}
