// Copies and fills of memory and arrays: their edges, what they refuse, and when they wait.
// cuda: no, it holds ROCm's error codes and mixes runtime and driver calls
#include "api/volume.h"
#include "buffer.h"

static const Kind allocated_kinds[] = {Kind::device, Kind::pinned, Kind::managed, Kind::registered};

// An array of bytes.
struct Array {
  explicit Array(size_t width, size_t height = 0, size_t depth = 0) {
    hipChannelFormatDesc format = hipCreateChannelDesc<unsigned char>();
    OK(hipMalloc3DArray(&handle, &format, {width, height, depth}, hipArrayDefault));
  }
  Array(const Array &) = delete;
  ~Array() { OK(hipFreeArray(handle)); }
  operator hipArray_t() const { return handle; }
  hipArray_t handle;
};

static hip_Memcpy2D driver_copy(void *to, void *from, size_t width, size_t height) {
  hip_Memcpy2D copy = {};
  copy.dstMemoryType = copy.srcMemoryType = hipMemoryTypeDevice;
  copy.dstDevice = to;
  copy.srcDevice = from;
  copy.dstPitch = copy.srcPitch = copy.WidthInBytes = width;
  copy.Height = height;
  return copy;
}

TEST(copies_at_odd_offsets_touch_only_their_bytes) {
  for (Kind kind : allocated_kinds) {
    Buffer to(300, kind), from(sequence(300));
    Bytes expected(300);
    std::memcpy(&expected[5], &sequence(300)[3], 259);
    OK(hipMemcpy(to + 5, from + 3, 259, hipMemcpyDefault));
    EXPECT(to.contents() == expected);
  }
}

TEST(a_copy_of_several_pageable_pieces_has_no_seams) {
  Bytes contents = sequence((4 << 20) + 13);
  EXPECT(Buffer(contents).contents() == contents);
}

TEST(a_copy_that_avoids_compute_units_moves_the_same_bytes) {
  Buffer to(64), from(sequence(64));
  OK(hipMemcpy(to, from, 64, hipMemcpyDeviceToDeviceNoCU));
  EXPECT(to.contents() == sequence(64));
}

TEST(a_copy_needs_both_pointers) {
  Buffer memory(8);
  INVALID(hipMemcpy(nullptr, memory, 8, hipMemcpyDefault));
  INVALID(hipMemcpy(memory, nullptr, 8, hipMemcpyDefault));
  INVALID(hipMemcpyAsync(nullptr, nullptr, 8, hipMemcpyHostToHost));
  INVALID(hipMemcpyHtoD(memory, nullptr, 8));
  INVALID(hipMemcpyDtoHAsync(nullptr, memory, 8, nullptr));
}

TEST(an_unknown_direction_is_refused) {
  Buffer to(8), from(sequence(8));
  EXPECT_ERROR(hipErrorInvalidMemcpyDirection, hipMemcpyAsync(to, from, 8, hipMemcpyKind(7)));
  EXPECT_ERROR(hipErrorInvalidMemcpyDirection, hipMemcpy2D(to, 4, from, 4, 4, 2, hipMemcpyKind(7)));
  EXPECT(to.contents() == Bytes(8));
}

TEST(a_copy_one_byte_too_long_moves_nothing) {
  for (Kind kind : {Kind::device, Kind::pinned, Kind::managed}) {
    Buffer small(100, kind), large(sequence(200));
    INVALID(hipMemcpy(small + 1, large, 100, hipMemcpyDefault));
    INVALID(hipMemcpyAsync(large, small, 101, hipMemcpyDefault));
    EXPECT(small.contents() == Bytes(100) && large.contents() == sequence(200));
  }
}

TEST(a_peer_copy_works_within_one_device_and_checks_its_ordinals) {
  Buffer to(8), from(sequence(8));
  EXPECT_ERROR(hipErrorInvalidDevice, hipMemcpyPeer(to, device_count(), from, 0, 8));
  EXPECT_ERROR(hipErrorInvalidDevice, hipMemcpyPeerAsync(to, 0, from, -1, 8, nullptr));
  OK(hipMemcpyPeer(to, 0, from, 0, 8));
  EXPECT(to.contents() == sequence(8));
}

TEST(a_synchronous_copy_to_or_from_the_host_waits) {
  Buffer device(8);
  for (Kind kind : {Kind::pinned, Kind::managed, Kind::registered, Kind::pageable}) {
    Buffer host(8, kind);
    EXPECT(waits_for(nullptr, [&] { return hipMemcpy(device, host, 8, hipMemcpyDefault); }));
    EXPECT(waits_for(nullptr, [&] { return hipMemcpy(host, device, 8, hipMemcpyDefault); }));
  }
}

TEST(a_synchronous_copy_between_host_buffers_waits) {
  Bytes to(8), from = sequence(8);
  EXPECT(waits_for(nullptr,
                   [&] { return hipMemcpy(to.data(), from.data(), 8, hipMemcpyHostToHost); }));
  EXPECT(to == from);
}

TEST(a_synchronous_copy_within_the_device_does_not_wait) {
  Buffer to(8), from(sequence(8));
  EXPECT(passes_a_gate(nullptr, [&] { return hipMemcpyDtoD(to, from, 8); }));
  EXPECT(to.contents() == sequence(8));
}

TEST(a_synchronous_copy_ignores_non_blocking_streams) {
  Buffer device(8), host(8, Kind::pageable);
  EXPECT(passes_a_gate(Stream(), [&] { return hipMemcpyDtoH(host, device, 8); }));
}

TEST(a_copy_with_a_stream_waits_for_that_stream_alone) {
  Stream stream;
  Buffer device(8), host(8, Kind::pinned);
  auto copy = [&] { return hipMemcpyWithStream(host, device, 8, hipMemcpyDeviceToHost, stream); };
  EXPECT(waits_for(stream, copy));
  EXPECT(passes_a_gate(nullptr, copy));
}

TEST(asynchronous_copies_between_allocations_never_wait) {
  Stream stream;
  for (Kind to_kind : allocated_kinds)
    for (Kind from_kind : allocated_kinds) {
      Buffer to(8, to_kind), from(sequence(8), from_kind);
      EXPECT(passes_a_gate(stream,
                           [&] { return hipMemcpyAsync(to, from, 8, hipMemcpyDefault, stream); }));
      EXPECT(to.contents() == sequence(8));
    }
}

TEST(a_fill_takes_the_low_byte_of_its_value) {
  Buffer memory(3);
  OK(hipMemset(memory, 0x1234, 2));
  OK(hipMemsetAsync(memory + 2, -1, 1));
  EXPECT(memory.contents() == Bytes{0x34, 0x34, 0xff});
}

TEST(wide_fills_count_elements_in_every_kind_of_memory) {
  for (Kind kind : allocated_kinds) {
    Buffer memory(12, kind);
    OK(hipMemsetD16(memory + 2, 0x0201, 1));
    OK(hipMemsetD32Async(memory + 4, 0x06050403, 2, nullptr));
    EXPECT(memory.contents() == Bytes{0, 0, 1, 2, 3, 4, 5, 6, 3, 4, 5, 6});
  }
}

TEST(wide_fills_need_their_alignment) {
  Buffer memory(16);
  INVALID(hipMemsetD16(memory + 1, 1, 2));
  INVALID(hipMemsetD32(memory + 2, 1, 2));
  EXPECT(memory.contents() == Bytes(16));
}

TEST(a_count_that_overflows_in_bytes_fills_nothing) {
  Buffer memory(16);
  INVALID(hipMemsetD32(memory, 1, (size_t(1) << 62) + 1));
  INVALID(hipMemsetD16Async(memory, 1, (size_t(1) << 63) + 1, nullptr));
  EXPECT(memory.contents() == Bytes(16));
}

TEST(a_fill_needs_allocated_memory) {
  Buffer pageable(8, Kind::pageable), device(8);
  for (unsigned char *bad : {pageable + 0, device + 8, static_cast<unsigned char *>(nullptr)}) {
    INVALID(hipMemset(bad, 1, 4));
    INVALID(hipMemsetD32Async(bad, 1, 1, nullptr));
    INVALID(hipMemset2D(bad, 4, 1, 2, 2));
  }
  EXPECT(pageable.contents() == Bytes(8));
}

TEST(an_empty_box_fills_nothing) {
  Buffer memory(sequence(64));
  for (hipExtent box : {hipExtent{0, 4, 4}, {4, 0, 4}, {4, 4, 0}})
    OK(hipMemset3D({memory, 4, 4, 4}, 0, box));
  OK(hipMemset2DAsync(memory, 8, 0, 0, 8));
  OK(hipMemset2D(memory, 8, 0, 8, 0));
  EXPECT(memory.contents() == sequence(64));
}

TEST(a_box_larger_than_its_memory_fills_nothing) {
  Buffer memory(64);
  for (hipExtent box : {hipExtent{5, 4, 4}, {4, 5, 4}, {4, 4, 5}, {4, 4, SIZE_MAX}})
    INVALID(hipMemset3DAsync({memory, 4, 4, 4}, 1, box));
  EXPECT(memory.contents() == Bytes(64));
}

TEST(a_synchronous_fill_of_host_memory_waits) {
  for (Kind kind : {Kind::pinned, Kind::managed, Kind::registered}) {
    Buffer memory(8, kind);
    EXPECT(waits_for(nullptr, [&] { return hipMemset(memory, 1, 8); }));
    EXPECT(waits_for(nullptr, [&] { return hipMemset2D(memory, 4, 1, 2, 2); }));
  }
}

TEST(a_synchronous_fill_of_device_memory_does_not_wait) {
  Buffer memory(4);
  EXPECT(passes_a_gate(nullptr, [&] { return hipMemset(memory, 1, 4); }));
  EXPECT(passes_a_gate(nullptr, [&] { return hipMemset2D(memory, 2, 2, 1, 2); }));
  EXPECT(memory.contents() == Bytes{2, 1, 2, 1});
}

TEST(an_asynchronous_fill_of_host_memory_happens_in_stream_order) {
  Stream stream;
  for (Kind kind : {Kind::pinned, Kind::registered}) {
    Buffer memory(1, kind);
    Gate gate(stream);
    OK(hipMemsetAsync(memory, 5, 1, stream));
    EXPECT(memory[0] == 0);
    gate.open();
    EXPECT(memory.contents() == Bytes{5});
  }
}

TEST(the_last_row_needs_no_padding) {
  Buffer to(10), from(Bytes{1, 2, 3, 4, 5, 6});
  OK(hipMemcpy2D(to, 4, from, 2, 2, 3, hipMemcpyDeviceToDevice));
  EXPECT(to.contents() == Bytes{1, 2, 0, 0, 3, 4, 0, 0, 5, 6});
}

TEST(a_column_of_many_rows_is_gathered) {
  Buffer from(sequence(700));
  Bytes column(100);
  OK(hipMemcpy2D(column.data(), 1, from + 2, 7, 1, 100, hipMemcpyDeviceToHost));
  for (size_t row = 0; row < 100; ++row)
    EXPECT(column[row] == sequence(700)[7 * row + 2]);
}

TEST(a_pitch_lies_between_the_width_and_the_devices_limit) {
  Buffer to(64), from(64);
  size_t too_long = size_t(attribute(hipDeviceAttributeMaxPitch)) + 1;
  EXPECT_ERROR(hipErrorInvalidPitchValue, hipMemcpy2D(to, 7, from, 8, 8, 2, hipMemcpyDefault));
  EXPECT_ERROR(hipErrorInvalidPitchValue, hipMemcpy2DAsync(to, 8, from, 0, 8, 2, hipMemcpyDefault));
  INVALID(hipMemcpy2D(to, too_long, from, 8, 8, 2, hipMemcpyDefault));
}

TEST(a_copy_of_a_box_needs_its_description) {
  INVALID(hipMemcpy3D(nullptr));
  INVALID(hipMemcpy3DAsync(nullptr));
  INVALID(hipDrvMemcpy3D(nullptr));
  INVALID(hipMemcpyParam2D(nullptr));
  INVALID(hipDrvMemcpy2DUnaligned(nullptr));
}

TEST(a_side_of_a_box_is_memory_or_an_array) {
  Buffer memory(8);
  Array array(2, 2, 2);
  hipMemcpy3DParms copy = copy_3d({}, {memory, 2, 2, 2}, {2, 2, 2});
  INVALID(hipMemcpy3D(&copy));
  copy.dstArray = copy.srcArray = array;
  INVALID(hipMemcpy3D(&copy));
  copy.srcArray = nullptr;
  OK(hipMemcpy3D(&copy));
}

TEST(a_position_cannot_push_a_box_out_of_an_array) {
  Volume host(4, 4, 4);
  Array array(4, 4, 4);
  hipMemcpy3DParms copy = copy_3d({}, host.pitched(), host.extent());
  copy.dstArray = array;
  for (hipPos position : {hipPos{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {SIZE_MAX, 0, 0}}) {
    copy.dstPos = position;
    INVALID(hipMemcpy3D(&copy));
  }
}

TEST(a_driver_style_copy_stays_within_its_allocations) {
  Buffer to(16), from(sequence(16));
  hip_Memcpy2D copy = driver_copy(to, from, 4, 4);
  copy.srcY = 1;
  INVALID(hipDrvMemcpy2DUnaligned(&copy));
  copy.Height = 3;
  OK(hipDrvMemcpy2DUnaligned(&copy));
  EXPECT(to.contents()[0] == sequence(16)[4] && to.contents()[12] == 0);
}

TEST(a_driver_style_copy_needs_the_pointer_that_its_type_names) {
  Buffer to(16), from(16);
  hip_Memcpy2D copy = driver_copy(to, from, 4, 4);
  for (hipMemoryType type : {hipMemoryTypeHost, hipMemoryTypeArray}) {
    copy.srcMemoryType = type;
    INVALID(hipMemcpyParam2D(&copy));
  }
}

TEST(a_row_passes_through_two_arrays_and_the_device) {
  Array first(8), second(8);
  Buffer device(4);
  Bytes host = {1, 2, 3, 4, 5, 6, 7, 8};
  OK(hipMemcpyHtoA(first, 0, host.data(), 8));
  OK(hipMemcpyAtoA(second, 1, first, 2, 5));
  OK(hipMemcpyAtoD(device, second, 2, 4));
  EXPECT(device.contents() == Bytes{4, 5, 6, 7});
}

TEST(a_copy_of_a_row_needs_an_array_that_holds_it) {
  Array array(8);
  char host[16] = {};
  INVALID(hipMemcpyHtoA(nullptr, 0, host, 8));
  INVALID(hipMemcpyAtoH(host, nullptr, 0, 8));
  INVALID(hipMemcpyAtoH(nullptr, array, 0, 8));
  INVALID(hipMemcpyAtoH(host, array, 0, 9));
  INVALID(hipMemcpyHtoA(array, 9, host, 1));
}

TEST(a_copy_of_a_plane_needs_an_array_that_holds_it) {
  Array array(4, 4);
  char host[32] = {};
  EXPECT_ERROR(hipErrorInvalidHandle,
               hipMemcpy2DFromArray(host, 4, nullptr, 0, 0, 4, 4, hipMemcpyDeviceToHost));
  INVALID(hipMemcpy2DFromArray(host, 4, array, 1, 0, 4, 4, hipMemcpyDeviceToHost));
  INVALID(hipMemcpy2DToArray(array, 0, 1, host, 4, 4, 4, hipMemcpyHostToDevice));
  INVALID(hipMemcpy2DToArray(array, 0, 0, nullptr, 4, 4, 4, hipMemcpyHostToDevice));
}

TEST(asynchronous_copies_of_arrays_do_not_wait) {
  Stream stream;
  Array array(4, 4);
  Buffer to(16, Kind::pinned), from(sequence(16), Kind::pinned);
  EXPECT(passes_a_gate(stream, [&] {
    OK(hipMemcpy2DToArrayAsync(array, 0, 0, from, 4, 4, 4, hipMemcpyHostToDevice, stream));
    return hipMemcpy2DFromArrayAsync(to, 4, array, 0, 0, 4, 4, hipMemcpyDeviceToHost, stream);
  }));
  EXPECT(to.contents() == sequence(16));
}

TEST(freeing_an_array_waits_for_every_stream) {
  hipArray_t array;
  HIP_ARRAY_DESCRIPTOR shape = {4, 4, HIP_AD_FORMAT_FLOAT, 1};
  OK(hipArrayCreate(&array, &shape));
  EXPECT(waits_for(Stream(), [&] { return hipArrayDestroy(array); }));
}

TEST(a_freed_array_answers_nothing) {
  hipArray_t freed = Array(4);
  HIP_ARRAY3D_DESCRIPTOR shape;
  EXPECT_ERROR(hipErrorInvalidHandle, hipArray3DGetDescriptor(&shape, freed));
  EXPECT_ERROR(hipErrorInvalidHandle, hipArrayGetInfo(nullptr, nullptr, nullptr, freed));
  EXPECT_ERROR(hipErrorContextIsDestroyed, hipFreeArray(freed));
}

TEST(a_mipmap_is_freed_once_with_its_levels) {
  hipMipmappedArray_t mipmap;
  hipArray_t level;
  hipChannelFormatDesc format = hipCreateChannelDesc<float>();
  OK(hipMallocMipmappedArray(&mipmap, &format, {8, 8, 0}, 2, hipArrayDefault));
  OK(hipGetMipmappedArrayLevel(&level, mipmap, 1));
  OK(hipFreeMipmappedArray(mipmap));
  EXPECT_ERROR(hipErrorInvalidHandle, hipGetChannelDesc(&format, level));
  EXPECT_ERROR(hipErrorContextIsDestroyed, hipFreeMipmappedArray(mipmap));
  INVALID(hipFreeMipmappedArray(nullptr));
}

TEST(an_array_may_be_as_wide_as_the_device_says_and_no_wider) {
  size_t widest = attribute(hipDeviceAttributeMaxTexture1DWidth);
  hipChannelFormatDesc format;
  hipArray_t array;
  OK(hipGetChannelDesc(&format, Array(widest)));
  INVALID(hipMallocArray(&array, &format, widest + 1));
}

TEST(channels_are_alike_and_have_no_gaps) {
  hipArray_t array;
  const hipChannelFormatKind kind = hipChannelFormatKindUnsigned;
  for (hipChannelFormatDesc format : {hipChannelFormatDesc{8, 16, 0, 0, kind},
                                      {8, 0, 8, 0, kind},
                                      {8, 8, 8, 0, kind},
                                      {12, 0, 0, 0, kind},
                                      {8, 0, 0, 0, hipChannelFormatKindFloat}})
    INVALID(hipMallocArray(&array, &format, 4, 4));
}
