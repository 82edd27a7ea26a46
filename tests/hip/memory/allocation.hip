// Allocating, registering and freeing; what a pointer tells; advice on managed memory.
// cuda: no, it holds ROCm's error codes and extensions
#include "buffer.h"

#include <algorithm>

static const size_t page = 4096;

static hipPointerAttribute_t describe(const void *pointer) {
  hipPointerAttribute_t found;
  OK(hipPointerGetAttributes(&found, pointer));
  return found;
}

template <class T> static T ask(hipPointer_attribute name, void *pointer) {
  T value = {};
  OK(hipPointerGetAttribute(&value, name, pointer));
  return value;
}

static int range_attribute(hipMemRangeAttribute name, const void *start, size_t bytes) {
  int value = 99;
  OK(hipMemRangeGetAttribute(&value, sizeof value, name, start, bytes));
  return value;
}

TEST(no_bytes_give_a_null_pointer) {
  void *device = &device, *pinned = &pinned, *flagged = &flagged;
  OK(hipMalloc(&device, 0));
  OK(hipHostMalloc(&pinned, 0));
  OK(hipExtMallocWithFlags(&flagged, 0, hipDeviceMallocFinegrained));
  EXPECT(!device && !pinned && !flagged);
}

TEST(allocators_need_somewhere_to_put_the_pointer) {
  void **nowhere = nullptr;
  size_t pitch;
  INVALID(hipHostMalloc(nowhere, 8));
  INVALID(hipMallocManaged(nowhere, 8));
  INVALID(hipExtMallocWithFlags(nowhere, 8, hipDeviceMallocDefault));
  INVALID(hipMallocPitch(nowhere, &pitch, 8, 8));
  INVALID(hipMalloc3D(nullptr, {8, 8, 8}));
}

TEST(sizes_that_would_wrap_when_aligned_are_out_of_memory) {
  for (size_t bytes : {SIZE_MAX, SIZE_MAX - 255, SIZE_MAX - page, SIZE_MAX / 2}) {
    void *memory = &memory;
    EXPECT_ERROR(hipErrorOutOfMemory, hipMalloc(&memory, bytes));
    EXPECT_ERROR(hipErrorOutOfMemory, hipHostMalloc(&memory, bytes));
    EXPECT_ERROR(hipErrorOutOfMemory, hipMallocManaged(&memory, bytes));
    EXPECT(!memory);
  }
}

TEST(pitched_sizes_that_overflow_are_out_of_memory) {
  void *memory;
  size_t pitch;
  hipPitchedPtr volume;
  EXPECT_ERROR(hipErrorOutOfMemory, hipMallocPitch(&memory, &pitch, 1, SIZE_MAX));
  EXPECT_ERROR(hipErrorOutOfMemory, hipMalloc3D(&volume, {256, 1ull << 28, 1ull << 28}));
}

TEST(an_empty_plane_gives_a_null_pointer) {
  void *no_width = &no_width, *no_height = &no_height;
  size_t pitch;
  OK(hipMallocPitch(&no_width, &pitch, 0, 4));
  OK(hipMallocPitch(&no_height, &pitch, 4, 0));
  EXPECT(!no_width && !no_height);
}

TEST(a_pitched_allocation_covers_its_last_row) {
  hipPitchedPtr volume;
  size_t bytes;
  OK(hipMalloc3D(&volume, {300, 3, 5}));
  OK(hipMemPtrGetInfo(volume.ptr, &bytes));
  EXPECT(volume.pitch >= 300 && volume.xsize == 300 && bytes == volume.pitch * 15);
  OK(hipFree(volume.ptr));
}

TEST(pinned_and_managed_pages_are_aligned) {
  for (Kind kind : {Kind::pinned, Kind::managed}) {
    Buffer small(1, kind), one(page, kind), odd(sequence(page + 1), kind), next(page, kind);
    for (unsigned char *start : {one + 0, odd + 0, next + 0})
      EXPECT(reinterpret_cast<uintptr_t>(start) % page == 0);
    EXPECT(odd.contents() == sequence(page + 1));
  }
}

TEST(an_allocation_has_whole_pages_to_itself) {
  for (Kind kind : {Kind::device, Kind::pinned, Kind::managed}) {
    Buffer first(1, kind), second(8, kind), third(1, kind);
    std::vector<uintptr_t> starts;
    for (unsigned char *start : {first + 0, second + 0, third + 0})
      starts.push_back(reinterpret_cast<uintptr_t>(start));
    std::sort(starts.begin(), starts.end());
    EXPECT(starts[1] - starts[0] >= page && starts[2] - starts[1] >= page);
  }
}

TEST(pinned_memory_remembers_its_flags) {
  for (unsigned flags : std::initializer_list<unsigned>{
           hipHostMallocDefault, hipHostMallocPortable | hipHostMallocMapped,
           hipHostMallocWriteCombined, hipHostMallocNumaUser | hipHostMallocNonCoherent}) {
    char *memory;
    unsigned found = 99;
    OK(hipHostMalloc(&memory, 64, flags));
    OK(hipHostGetFlags(&found, memory + 63));
    EXPECT(found == flags);
    OK(hipHostFree(memory));
  }
}

TEST(pinned_memory_refuses_contradictory_and_unknown_flags) {
  void *memory;
  INVALID(hipHostMalloc(&memory, 8, hipHostMallocCoherent | hipHostMallocNonCoherent));
  INVALID(hipHostMalloc(&memory, 8, 0x100));
}

TEST(managed_memory_needs_a_size_and_one_way_to_attach) {
  void *memory;
  INVALID(hipMallocManaged(&memory, 0));
  INVALID(hipMallocManaged(&memory, 8, 0));
  INVALID(hipMallocManaged(&memory, 8, hipMemAttachSingle));
  INVALID(hipMallocManaged(&memory, 8, hipMemAttachGlobal | hipMemAttachHost));
}

TEST(signal_memory_is_one_word_that_the_host_reaches) {
  void *signal;
  INVALID(hipExtMallocWithFlags(&signal, 16, hipMallocSignalMemory));
  OK(hipExtMallocWithFlags(&signal, 8, hipMallocSignalMemory));
  OK(hipStreamWriteValue64(nullptr, signal, 1ull << 40, 0));
  OK(hipStreamSynchronize(nullptr));
  EXPECT(*static_cast<uint64_t *>(signal) == 1ull << 40);
  OK(hipFree(signal));
}

TEST(null_pointers_can_be_freed) {
  OK(hipFree(nullptr));
  OK(hipHostFree(nullptr));
  OK(hipFreeAsync(nullptr, nullptr));
  OK(hipGetLastError());
  INVALID(hipFreeArray(nullptr));
}

TEST(memory_is_freed_once) {
  void *device = Buffer(8), *pinned = Buffer(8, Kind::pinned), *managed = Buffer(8, Kind::managed);
  INVALID(hipFree(device));
  INVALID(hipHostFree(pinned));
  INVALID(hipFree(managed));
}

TEST(freeing_an_inner_pointer_frees_nothing) {
  for (Kind kind : {Kind::device, Kind::pinned, Kind::managed}) {
    Buffer memory(sequence(512), kind);
    INVALID(hipFree(memory + 256));
    EXPECT(memory.contents() == sequence(512));
  }
}

TEST(only_pinned_memory_is_freed_as_pinned) {
  for (Kind kind : {Kind::device, Kind::registered, Kind::pageable})
    INVALID(hipHostFree(Buffer(8, kind)));
}

TEST(freeing_pinned_memory_waits_for_every_stream) {
  void *memory;
  OK(hipHostMalloc(&memory, 8));
  EXPECT(waits_for(Stream(), [&] { return hipHostFree(memory); }));
}

TEST(allocating_does_not_wait_for_streams) {
  void *device, *pinned;
  EXPECT(passes_a_gate(nullptr, [&] { return hipMalloc(&device, 64); }));
  EXPECT(passes_a_gate(nullptr, [&] { return hipHostMalloc(&pinned, 64); }));
  OK(hipFree(device));
  OK(hipHostFree(pinned));
}

TEST(registering_needs_a_range_that_exists) {
  char byte;
  INVALID(hipHostRegister(nullptr, 1, 0));
  INVALID(hipHostRegister(&byte, 0, 0));
  INVALID(hipHostRegister(&byte, size_t(1) << 46, 0));
  INVALID(hipHostRegister(&byte, SIZE_MAX, 0));
}

TEST(registering_refuses_unknown_flags) {
  char byte;
  INVALID(hipHostRegister(&byte, 1, 0xf0));
  EXPECT(describe(&byte).type == hipMemoryTypeUnregistered);
}

TEST(neighbouring_ranges_register_apart) {
  char bytes[64];
  OK(hipHostRegister(bytes, 32, 0));
  OK(hipHostRegister(bytes + 32, 32, 0));
  OK(hipHostUnregister(bytes));
  EXPECT(describe(bytes + 31).type == hipMemoryTypeUnregistered);
  EXPECT(describe(bytes + 32).type == hipMemoryTypeHost);
  OK(hipHostUnregister(bytes + 32));
}

TEST(only_registered_memory_is_unregistered) {
  INVALID(hipHostUnregister(nullptr));
  for (Kind kind : {Kind::device, Kind::pinned, Kind::pageable})
    EXPECT_ERROR(hipErrorHostMemoryNotRegistered, hipHostUnregister(Buffer(8, kind)));
}

TEST(unregistering_waits_for_copies) {
  Stream stream;
  Buffer device(sequence(64));
  Bytes host(64);
  OK(hipHostRegister(host.data(), 64, 0));
  EXPECT(waits_for(stream, [&] {
    OK(hipMemcpyAsync(host.data(), device, 64, hipMemcpyDeviceToHost, stream));
    return hipHostUnregister(host.data());
  }));
  EXPECT(host == sequence(64));
}

TEST(a_device_pointer_into_pinned_memory_keeps_its_offset) {
  Buffer pinned(4, Kind::pinned);
  void *mapped;
  OK(hipHostGetDevicePointer(&mapped, pinned + 2, 0));
  OK(hipMemset(mapped, 9, 1));
  EXPECT(pinned.contents() == Bytes{0, 0, 9, 0});
}

TEST(only_host_allocations_have_host_flags_and_device_pointers) {
  void *mapped;
  unsigned flags;
  for (Kind kind : {Kind::device, Kind::pageable}) {
    INVALID(hipHostGetDevicePointer(&mapped, Buffer(8, kind), 0));
    INVALID(hipHostGetFlags(&flags, Buffer(8, kind)));
  }
  INVALID(hipHostGetDevicePointer(&mapped, Buffer(8, Kind::pinned), 1));
}

TEST(an_inner_pointer_finds_its_range) {
  for (Kind kind : {Kind::device, Kind::pinned, Kind::managed, Kind::registered}) {
    Buffer memory(5000, kind);
    void *start;
    size_t bytes;
    OK(hipMemGetAddressRange(&start, &bytes, memory + 4999));
    EXPECT(start == memory && bytes == 5000);
  }
}

TEST(the_byte_past_the_end_is_in_no_range) {
  Buffer memory(100);
  void *start;
  size_t bytes;
  EXPECT_ERROR(hipErrorNotFound, hipMemGetAddressRange(&start, &bytes, memory + 100));
  EXPECT_ERROR(hipErrorNotFound, hipMemGetAddressRange(&start, &bytes, nullptr));
}

TEST(freed_memory_is_described_as_unregistered) {
  void *freed = Buffer(64), *start;
  EXPECT(describe(freed).type == hipMemoryTypeUnregistered && !describe(freed).devicePointer);
  INVALID(hipPointerGetAttribute(&start, HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR, freed));
}

TEST(a_reused_address_has_a_new_buffer_id) {
  unsigned first = ask<unsigned>(HIP_POINTER_ATTRIBUTE_BUFFER_ID, Buffer(64));
  EXPECT(ask<unsigned>(HIP_POINTER_ATTRIBUTE_BUFFER_ID, Buffer(64)) != first);
}

TEST(an_array_has_a_memory_type_of_its_own) {
  hipArray_t array;
  hipChannelFormatDesc format = hipCreateChannelDesc<int>();
  OK(hipMallocArray(&array, &format, 4, 4));
  EXPECT(ask<unsigned>(HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, array) == hipMemoryTypeArray);
  OK(hipFreeArray(array));
}

TEST(device_memory_has_no_host_pointer) {
  Buffer memory(8);
  void *host = &host;
  int ordinal = -1;
  INVALID(hipPointerGetAttribute(&host, HIP_POINTER_ATTRIBUTE_HOST_POINTER, memory));
  hipPointer_attribute names[] = {HIP_POINTER_ATTRIBUTE_HOST_POINTER,
                                  HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  void *answers[] = {&host, &ordinal};
  OK(hipDrvPointerGetAttributes(2, names, answers, memory));
  EXPECT(!host && ordinal == 0);
}

TEST(lists_of_pointer_questions_are_checked) {
  Buffer memory(8);
  void *host, *answers[] = {&host};
  hipPointer_attribute names[] = {HIP_POINTER_ATTRIBUTE_HOST_POINTER};
  INVALID(hipDrvPointerGetAttributes(0, names, answers, memory));
  INVALID(hipDrvPointerGetAttributes(1, nullptr, answers, memory));
  INVALID(hipDrvPointerGetAttributes(1, names, nullptr, memory));
  INVALID(hipDrvPointerGetAttributes(1, names, answers, nullptr));
}

TEST(memory_that_is_marked_synchronous_makes_copies_and_fills_wait) {
  Buffer marked(8), other(8);
  auto copy = [&] { return hipMemcpyDtoD(other, marked, 8); };
  const unsigned char true_then_rubbish[4] = {1, 0xff, 0xff, 0xff}, no[4] = {};
  OK(hipPointerSetAttribute(true_then_rubbish, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, marked));
  EXPECT(waits_for(nullptr, copy));
  EXPECT(waits_for(nullptr, [&] { return hipMemset(marked, 0, 8); }));
  OK(hipPointerSetAttribute(no, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, marked));
  EXPECT(passes_a_gate(nullptr, copy));
}

TEST(only_one_attribute_of_known_memory_can_be_set) {
  Buffer memory(8);
  int value = 0;
  INVALID(hipPointerSetAttribute(&value, HIP_POINTER_ATTRIBUTE_BUFFER_ID, memory));
  INVALID(hipPointerSetAttribute(nullptr, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, memory));
  EXPECT_ERROR(hipErrorInvalidDevicePointer,
               hipPointerSetAttribute(&value, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, &value));
}

TEST(advice_and_prefetches_cover_whole_pages) {
  Buffer memory(3 * page, Kind::managed);
  OK(hipMemAdvise(memory + page - 1, 2, hipMemAdviseSetReadMostly, 0));
  OK(hipMemPrefetchAsync(memory + page + 100, 1, 0));
  EXPECT(range_attribute(hipMemRangeAttributeReadMostly, memory, 2 * page) == 1);
  EXPECT(range_attribute(hipMemRangeAttributeReadMostly, memory + 2 * page, 1) == 0);
  EXPECT(range_attribute(hipMemRangeAttributeLastPrefetchLocation, memory + page, page) == 0);
  EXPECT(range_attribute(hipMemRangeAttributeLastPrefetchLocation, memory, page) ==
         hipInvalidDeviceId);
}

TEST(advice_ends_with_its_allocation) {
  OK(hipMemAdvise(Buffer(page, Kind::managed), page, hipMemAdviseSetReadMostly, 0));
  EXPECT(range_attribute(hipMemRangeAttributeReadMostly, Buffer(page, Kind::managed), page) == 0);
}

TEST(withdrawing_one_advice_leaves_the_others) {
  Buffer memory(page, Kind::managed);
  for (auto advice : {hipMemAdviseSetReadMostly, hipMemAdviseSetPreferredLocation,
                      hipMemAdviseSetAccessedBy, hipMemAdviseUnsetPreferredLocation})
    OK(hipMemAdvise(memory, page, advice, 0));
  EXPECT(range_attribute(hipMemRangeAttributeReadMostly, memory, page) == 1);
  EXPECT(range_attribute(hipMemRangeAttributeAccessedBy, memory, page) == 0);
  EXPECT(range_attribute(hipMemRangeAttributePreferredLocation, memory, page) ==
         hipInvalidDeviceId);
}

TEST(a_prefetch_keeps_the_contents_and_does_not_wait) {
  Stream stream;
  Buffer memory(sequence(page), Kind::managed);
  for (int place : {0, int(hipCpuDeviceId)})
    EXPECT(passes_a_gate(stream, [&] { return hipMemPrefetchAsync(memory, page, place, stream); }));
  EXPECT(Bytes(memory + 0, memory + page) == sequence(page));
}

TEST(a_prefetch_checks_its_range_device_and_stream) {
  Buffer memory(page, Kind::managed);
  INVALID(hipMemPrefetchAsync(nullptr, page, 0));
  INVALID(hipMemPrefetchAsync(memory, 0, 0));
  INVALID(hipMemPrefetchAsync(memory, page + 1, 0));
  EXPECT_ERROR(hipErrorInvalidDevice, hipMemPrefetchAsync(memory, page, device_count()));
  EXPECT_ERROR(hipErrorContextIsDestroyed,
               hipMemPrefetchAsync(memory, page, 0, destroyed_stream()));
}

TEST(every_allocation_has_a_coherency_mode) {
  auto mode = [](void *it) { return range_attribute(hipMemRangeAttributeCoherencyMode, it, 8); };
  void *fine, *coarse;
  OK(hipExtMallocWithFlags(&fine, 8, hipDeviceMallocFinegrained));
  OK(hipHostMalloc(&coarse, 8, hipHostMallocNonCoherent));
  EXPECT(mode(Buffer(8)) == hipMemRangeCoherencyModeCoarseGrain);
  EXPECT(mode(coarse) == hipMemRangeCoherencyModeCoarseGrain);
  EXPECT(mode(fine) == hipMemRangeCoherencyModeFineGrain);
  EXPECT(mode(Buffer(8, Kind::pinned)) == hipMemRangeCoherencyModeFineGrain);
  OK(hipFree(fine));
  OK(hipHostFree(coarse));
}

TEST(the_host_reaches_fine_grained_memory_where_the_device_has_it) {
  int has_it = -1, is_flat = -1;
  OK(hipDeviceGetAttribute(&has_it, hipDeviceAttributeFineGrainSupport, 0));
  OK(hipDeviceGetAttribute(&is_flat, hipDeviceAttributePageableMemoryAccess, 0));
  EXPECT(has_it == is_flat);
  void *memory;
  OK(hipExtMallocWithFlags(&memory, 1, hipDeviceMallocFinegrained));
  OK(hipMemset(memory, 7, 1));
  OK(hipDeviceSynchronize());
  EXPECT(!has_it || *static_cast<char *>(memory) == 7);
  OK(hipFree(memory));
}

TEST(other_range_attributes_need_managed_memory_and_the_right_size) {
  Buffer managed(8, Kind::managed);
  int values[2];
  INVALID(hipMemRangeGetAttribute(values, 4, hipMemRangeAttributeReadMostly, Buffer(8), 8));
  INVALID(hipMemRangeGetAttribute(values, 8, hipMemRangeAttributeReadMostly, managed, 8));
  INVALID(hipMemRangeGetAttribute(values, 4, hipMemRangeAttributeReadMostly, managed, 0));
  INVALID(hipMemRangeGetAttribute(nullptr, 4, hipMemRangeAttributeReadMostly, managed, 8));
}

TEST(managed_memory_attaches_whole_to_a_stream_of_the_programs) {
  Stream stream;
  Buffer memory(page, Kind::managed);
  OK(hipStreamAttachMemAsync(stream, memory, 0, hipMemAttachSingle));
  INVALID(hipStreamAttachMemAsync(stream, memory, page / 2, hipMemAttachSingle));
  INVALID(hipStreamAttachMemAsync(nullptr, memory, 0, hipMemAttachSingle));
  INVALID(hipStreamAttachMemAsync(stream, memory, 0, hipMemAttachHost | hipMemAttachGlobal));
  INVALID(hipStreamAttachMemAsync(stream, Buffer(8), 0, hipMemAttachSingle));
}

TEST(what_rocm_refuses_of_arrays_and_device_memory) {
  hipChannelFormatDesc format = hipCreateChannelDesc<char>();
  hipArray_t array;
  hipMipmappedArray_t mipmap;
  char host[16] = {};
  OK(hipMallocArray(&array, &format, 8, 2));
  OK(hipMemcpyHtoA(array, 0, host, 8));
  INVALID(hipMemcpyHtoA(array, 0, host, 16));
  INVALID(hipMemcpyAtoH(host, array, 4, 8));
  OK(hipFreeArray(array));
  INVALID(hipMallocMipmappedArray(&mipmap, &format, make_hipExtent(6, 6, 0), 4, 0));

  Buffer device(4096);
  INVALID(hipMemAdvise(device, 4096, hipMemAdviseSetReadMostly, 0));
  for (auto name : {HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE,
                    HIP_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE})
    EXPECT_ERROR(hipErrorNotSupported, hipPointerGetAttribute(host, name, device));
}

TEST(a_range_can_be_registered_again_and_is_unregistered_once) {
  std::vector<char> memory(64);
  OK(hipHostRegister(memory.data(), 32, 0));
  OK(hipHostRegister(memory.data(), 32, 0));
  EXPECT_ERROR(hipErrorHostMemoryAlreadyRegistered, hipHostRegister(&memory[16], 32, 0));
  OK(hipHostUnregister(memory.data()));
  EXPECT_ERROR(hipErrorHostMemoryNotRegistered, hipHostUnregister(memory.data()));
}

TEST(a_queued_copy_from_host_to_host_has_ended_when_it_returns) {
  Stream stream;
  Buffer to(4, Kind::pinned), from(4, Kind::pinned);
  EXPECT(
      waits_for(stream, [&] { return hipMemcpyAsync(to, from, 4, hipMemcpyHostToHost, stream); }));
}
