// Stream-ordered memory.
#include "order.h"
#include "pool.h"

TEST(a_freed_block_is_reused_at_once_on_its_own_stream_only) {
  skip_if_checked();
  Pool pool;
  pool.set(hipMemPoolReuseAllowInternalDependencies, 0);
  Stream first, second;
  Gate gate(first);
  int *memory = pool.cycle(first);
  EXPECT(pool.cycle(first) == memory);
  EXPECT(pool.cycle(second) != memory);
  OK(hipStreamSynchronize(second));
}

TEST(an_event_hands_a_block_on_if_the_pool_follows_events) {
  skip_if_checked();
  for (int follows : {1, 0}) {
    Pool pool;
    pool.set(hipMemPoolReuseAllowInternalDependencies, 0);
    pool.set(hipMemPoolReuseFollowEventDependencies, follows);
    EXPECT(pool.get(hipMemPoolReuseFollowEventDependencies) == uint64_t(follows));
    Stream first, second;
    Gate gate(first);
    int *memory = pool.cycle(first);
    follow(second, first);
    EXPECT((pool.cycle(second) == memory) == follows);
  }
}

TEST(a_finished_block_goes_to_any_stream_if_the_pool_is_opportunistic) {
  skip_if_checked();
  Pool pool;
  pool.set(hipMemPoolAttrReleaseThreshold, UINT64_MAX);
  pool.set(hipMemPoolReuseAllowInternalDependencies, 0);
  Stream first, second;
  int *memory = pool.cycle(first);
  EXPECT(eventually([&] { return hipStreamQuery(first) == hipSuccess; }));
  EXPECT(pool.cycle(second) == memory);
}

TEST(a_full_pool_makes_the_stream_wait_for_anothers_free) {
  skip_if_checked();
  int *result = pinned_zeros<int>(1);
  Pool pool(block);
  Stream first, second;
  Gate gate(first);
  int *memory = pool.allocate(block, first);
  append<<<1, 1, 0, first>>>(result, 1);
  OK(hipFreeAsync(memory, first));
  EXPECT(pool.allocate(block, second) == memory);
  append<<<1, 1, 0, second>>>(result, 2);
  void *another;
  EXPECT_ERROR(hipErrorOutOfMemory, hipMallocFromPoolAsync(&another, block, pool.handle, second));
  gate.open();
  OK(hipFreeAsync(memory, second));
  OK(hipStreamSynchronize(second));
  EXPECT(*result == 12);
}

TEST(counters_threshold_and_trimming) {
  skip_if_checked();
  Pool pool;
  Stream stream;
  pool.set(hipMemPoolAttrReleaseThreshold, UINT64_MAX);
  int *first = pool.allocate(block, stream), *second = pool.allocate(block, stream);
  OK(hipFreeAsync(first, stream));
  OK(hipStreamSynchronize(stream));
  EXPECT(pool.get(hipMemPoolAttrUsedMemCurrent) == block);
  EXPECT(pool.get(hipMemPoolAttrUsedMemHigh) == 2 * block);
  EXPECT(pool.get(hipMemPoolAttrReservedMemCurrent) == 2 * block);
  OK(hipMemPoolTrimTo(pool.handle, 2 * block));
  EXPECT(pool.get(hipMemPoolAttrReservedMemCurrent) == 2 * block);
  OK(hipMemPoolTrimTo(pool.handle, 0));
  EXPECT(pool.get(hipMemPoolAttrReservedMemCurrent) == block);
  pool.set(hipMemPoolAttrReservedMemHigh, 0);
  EXPECT(pool.get(hipMemPoolAttrReservedMemHigh) <= block);

  pool.set(hipMemPoolAttrReleaseThreshold, 0);
  OK(hipFreeAsync(second, stream));
  OK(hipStreamSynchronize(stream));
  EXPECT(pool.get(hipMemPoolAttrReservedMemCurrent) == 0);
}

TEST(the_devices_current_pool_serves_plain_allocations) {
  hipMemPool_t standard, current;
  int *memory;
  OK(hipDeviceGetDefaultMemPool(&standard, 0));
  {
    Pool pool;
    OK(hipDeviceSetMemPool(0, pool.handle));
    OK(hipMallocAsync(reinterpret_cast<void **>(&memory), 1024, nullptr));
    EXPECT(pool.get(hipMemPoolAttrUsedMemCurrent) == 1024);
    hipMemAccessFlags access;
    hipMemAccessDesc wanted = {{hipMemLocationTypeDevice, 0}, hipMemAccessFlagsProtReadWrite};
    OK(hipMemPoolSetAccess(pool.handle, &wanted, 1));
    OK(hipMemPoolGetAccess(&access, pool.handle, &wanted.location));
    EXPECT(access == hipMemAccessFlagsProtReadWrite);
  }
  OK(hipDeviceGetMemPool(&current, 0));
  EXPECT(current == standard);
  // An allocation outlives its pool, and either kind of free takes either kind of memory.
  OK(hipMemset(memory, 0, 4));
  append<<<1, 1>>>(memory, 3);
  EXPECT(download(memory, 1)[0] == 3);
  OK(hipFree(memory));
  OK(hipFreeAsync(device_zeros<int>(1), nullptr));
}

TEST(cached_blocks_are_released_before_an_allocation_fails) {
  Pool pool(4 * block);
  pool.set(hipMemPoolAttrReleaseThreshold, UINT64_MAX);
  Stream stream;
  int *blocks[3];
  for (int *&memory : blocks)
    memory = pool.allocate(block, stream);
  for (int *memory : blocks)
    OK(hipFreeAsync(memory, stream));
  OK(hipStreamSynchronize(stream));
  OK(hipFreeAsync(pool.allocate(4 * block, stream), stream));
  EXPECT(pool.get(hipMemPoolAttrReservedMemHigh) == 4 * block);
}

TEST(bad_input_gets_errors_and_leaves_the_pool_usable) {
  skip_if_checked();
  Pool pool;
  Stream stream;
  hipMemPool_t standard;
  void *memory;
  uint64_t one = 1;
  OK(hipDeviceGetDefaultMemPool(&standard, 0));
  EXPECT_ERROR(hipErrorInvalidValue, hipMemPoolDestroy(standard));
  EXPECT_ERROR(hipErrorInvalidValue,
               hipMemPoolSetAttribute(pool.handle, hipMemPoolAttrUsedMemHigh, &one));
  EXPECT_ERROR(hipErrorOutOfMemory, hipMallocAsync(&memory, size_t{1} << 50, stream));
  int *freed = pool.cycle(stream);
  EXPECT_ERROR(hipErrorInvalidValue, hipFreeAsync(freed, stream));
  EXPECT_ERROR(hipErrorInvalidValue, hipFreeAsync(&one, stream));
  EXPECT(pool.cycle(stream) == freed && pool.get(hipMemPoolAttrUsedMemCurrent) == 0);
}
