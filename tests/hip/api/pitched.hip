// Pitched memory, and its copies and fills of two and three dimensions.
// cuda: no, it mixes runtime and driver calls
#include "volume.h"

static hipPitchedPtr on_device(Volume host) {
  hipPitchedPtr memory;
  OK(hipMalloc3D(&memory, host.extent()));
  hipMemcpy3DParms copy = copy_3d(memory, host.pitched(), host.extent());
  OK(hipMemcpy3D(&copy));
  return memory;
}

static Volume on_host(hipPitchedPtr memory, size_t depth) {
  Volume host(memory.xsize, memory.ysize, depth);
  hipMemcpy3DParms copy = copy_3d(host.pitched(), memory, host.extent());
  OK(hipMemcpy3D(&copy));
  return host;
}

TEST(pitches_are_aligned_for_textures) {
  int alignment = 0;
  OK(hipDeviceGetAttribute(&alignment, hipDeviceAttributeTexturePitchAlignment, 0));
  char *memory;
  size_t pitch = 0, size = 0;
  OK(hipMallocPitch(&memory, &pitch, 1000, 7));
  OK(hipMemPtrGetInfo(memory, &size));
  EXPECT(pitch >= 1000 && pitch % alignment == 0 && size == 7 * pitch);
  OK(hipFree(memory));

  hipDeviceptr_t pointer;
  OK(hipMemAllocPitch(&pointer, &pitch, 12, 3, 4));
  OK(hipMemPtrGetInfo(pointer, &size));
  EXPECT(pitch >= 12 && size == 3 * pitch);
  OK(hipFree(pointer));

  OK(hipMallocPitch(&memory, &pitch, 0, 7));
  EXPECT(!memory);
  EXPECT_ERROR(hipErrorInvalidValue, hipMemAllocPitch(&pointer, &pitch, 12, 3, 5));
  EXPECT_ERROR(hipErrorInvalidValue, hipMallocPitch(&memory, nullptr, 1, 1));
  EXPECT_ERROR(hipErrorInvalidValue, hipMallocPitch(&memory, &pitch, SIZE_MAX, 1));
  EXPECT_ERROR(hipErrorOutOfMemory, hipMallocPitch(&memory, &pitch, 1ul << 40, 1ul << 40));
}

TEST(copies_in_two_dimensions_leave_the_gaps_alone) {
  Volume model(50, 9, 1, 1), source(33, 6, 1, 2);
  hipPitchedPtr memory = on_device(model);
  char *base = (char *)memory.ptr;
  OK(hipMemcpy2D(base + memory.pitch + 3, memory.pitch, source.at(2, 1), 33, 21, 4,
                 hipMemcpyHostToDevice));
  model.copy({3, 1, 0}, source, {2, 1, 0}, {21, 4, 1});
  // Side by side in one allocation, so that the two spans interleave.
  OK(hipMemcpy2DAsync(base + 30, memory.pitch, base + 1, memory.pitch, 17, 8,
                      hipMemcpyDeviceToDevice));
  model.copy({30, 0, 0}, model, {1, 0, 0}, {17, 8, 1});
  EXPECT(on_host(memory, 1) == model);

  Volume expected = source;
  OK(hipMemcpy2D(source.at(5, 2), 33, base, memory.pitch, 11, 3, hipMemcpyDeviceToHost));
  expected.copy({5, 2, 0}, model, {}, {11, 3, 1});
  EXPECT(source == expected);
  OK(hipMemcpy2D(source.at(), 33, model.at(), 50, 4, 5, hipMemcpyHostToHost));
  expected.copy({}, model, {}, {4, 5, 1});
  EXPECT(source == expected);
}

TEST(random_boxes_match_the_model) {
  Volume models[2] = {{19, 7, 5, 3}, {300, 8, 6, 4}};
  hipPitchedPtr memories[2] = {on_device(models[0]), on_device(models[1])};
  hipStream_t stream;
  OK(hipStreamCreate(&stream));
  std::srand(6);
  auto below = [](size_t limit) { return std::rand() % limit; };
  for (int round = 0; round < 40; ++round) {
    hipExtent box = {1 + below(19), 1 + below(7), 1 + below(5)};
    auto place = [&](Volume &volume) {
      return hipPos{below(volume.width - box.width + 1), below(volume.height - box.height + 1),
                    below(volume.depth - box.depth + 1)};
    };
    int to = below(2), from = 1 - to;
    Volume pageable(19, 7, 5, round + 1);
    bool uploads = round % 3 == 0;
    Volume &source = uploads ? pageable : models[from];
    hipMemcpy3DParms copy =
        copy_3d(memories[to], uploads ? pageable.pitched() : memories[from], box);
    copy.dstPos = place(models[to]);
    copy.srcPos = place(source);
    OK(hipMemcpy3DAsync(&copy, stream));
    models[to].copy(copy.dstPos, source, copy.srcPos, box);
  }
  OK(hipStreamDestroy(stream));
  OK(hipDeviceSynchronize());
  EXPECT(on_host(memories[0], 5) == models[0]);
  EXPECT(on_host(memories[1], 6) == models[1]);
}

TEST(fills_cover_their_box) {
  Volume model(21, 6, 4, 5);
  hipPitchedPtr memory = on_device(model);
  OK(hipMemset3D(memory, 0x101, make_hipExtent(13, 5, 3)));
  model.fill({}, 1, {13, 5, 3});
  OK(hipMemset3DAsync(memory, 2, make_hipExtent(7, 4, 4)));
  model.fill({}, 2, {7, 4, 4});
  OK(hipMemset2D((char *)memory.ptr + 1, memory.pitch, 3, 5, 3));
  model.fill({1, 0, 0}, 3, {5, 3, 1});
  OK(hipMemset2DAsync((char *)memory.ptr + 2, memory.pitch, 4, 1, 2));
  model.fill({2, 0, 0}, 4, {1, 2, 1});
  EXPECT(on_host(memory, 4) == model);
}

TEST(driver_style_copies) {
  Volume model(40, 6, 3), source(16, 5, 3, 9);
  hipPitchedPtr memory = on_device(model);
  hip_Memcpy2D flat = {};
  flat.srcMemoryType = hipMemoryTypeHost;
  flat.srcHost = source.at();
  flat.srcPitch = 16;
  flat.srcXInBytes = flat.srcY = 1;
  flat.dstMemoryType = hipMemoryTypeDevice;
  flat.dstDevice = memory.ptr;
  flat.dstPitch = memory.pitch;
  flat.dstY = 2;
  flat.WidthInBytes = 7;
  flat.Height = 4;
  OK(hipMemcpyParam2D(&flat));
  flat.dstXInBytes = 10;
  OK(hipMemcpyParam2DAsync(&flat));
  flat.dstXInBytes = 21;
  OK(hipDrvMemcpy2DUnaligned(&flat));
  for (size_t x : {0, 10, 21})
    model.copy({x, 2, 0}, source, {1, 1, 0}, {7, 4, 1});

  HIP_MEMCPY3D deep = {};
  deep.srcMemoryType = hipMemoryTypeHost;
  deep.srcHost = source.at();
  deep.srcPitch = 16;
  deep.srcHeight = 5;
  deep.dstMemoryType = hipMemoryTypeUnified;
  deep.dstDevice = memory.ptr;
  deep.dstPitch = memory.pitch;
  deep.dstHeight = 6;
  deep.dstZ = deep.srcY = 1;
  deep.WidthInBytes = deep.Height = 3;
  deep.Depth = 2;
  OK(hipDrvMemcpy3D(&deep));
  deep.dstXInBytes = 37;
  OK(hipDrvMemcpy3DAsync(&deep, nullptr));
  for (size_t x : {0, 37})
    model.copy({x, 0, 1}, source, {0, 1, 0}, {3, 3, 2});
  EXPECT(on_host(memory, 3) == model);

  deep.srcMemoryType = hipMemoryType(77);
  EXPECT_ERROR(hipErrorInvalidValue, hipDrvMemcpy3D(&deep));
}

TEST(asynchronous_forms_do_not_wait) {
  Volume model(24, 4, 1, 1), source(24, 4, 1, 2);
  hipPitchedPtr memory = on_device(model);
  hipStream_t stream;
  OK(hipStreamCreate(&stream));
  Gate gate(stream);
  OK(hipMemcpy2DAsync(memory.ptr, memory.pitch, source.at(), 24, 20, 4, hipMemcpyHostToDevice,
                      stream));
  model.copy({}, source, {}, {20, 4, 1});
  source.fill({}, 0, source.extent());
  OK(hipMemset2DAsync(memory.ptr, memory.pitch, 9, 2, 2, stream));
  model.fill({}, 9, {2, 2, 1});
  gate.open();
  EXPECT(on_host(memory, 1) == model);
  OK(hipStreamDestroy(stream));
}

TEST(bad_boxes_are_refused_and_change_nothing) {
  Volume model(32, 4, 2, 1), host(32, 40, 2);
  hipPitchedPtr memory = on_device(model);
  auto upload_rows = [&](size_t source_pitch, size_t width, size_t height,
                         int kind = hipMemcpyDefault) {
    return hipMemcpy2D(memory.ptr, memory.pitch, host.at(), source_pitch, width, height,
                       hipMemcpyKind(kind));
  };
  OK(upload_rows(32, 0, 4));
  EXPECT_ERROR(hipErrorInvalidPitchValue, upload_rows(31, 32, 4));
  EXPECT_ERROR(hipErrorInvalidValue, upload_rows(32, 32, 9));
  EXPECT_ERROR(hipErrorInvalidValue, upload_rows(32, 32, SIZE_MAX));
  EXPECT_ERROR(hipErrorInvalidValue, upload_rows(SIZE_MAX, 32, 4));
  EXPECT_ERROR(hipErrorInvalidMemcpyDirection, upload_rows(32, 32, 4, 77));
  EXPECT_ERROR(hipErrorInvalidValue,
               hipMemcpy2D(nullptr, 32, host.at(), 32, 32, 4, hipMemcpyDefault));

  hipMemcpy3DParms copy = copy_3d(memory, host.pitched(), model.extent());
  copy.dstPos = {0, 1, 0};
  EXPECT_ERROR(hipErrorInvalidValue, hipMemcpy3D(&copy));
  copy.dstPos = {memory.pitch - 31, 0, 0};
  EXPECT_ERROR(hipErrorInvalidValue, hipMemcpy3D(&copy));
  copy.dstPos = {0, 0, SIZE_MAX};
  EXPECT_ERROR(hipErrorInvalidValue, hipMemcpy3D(&copy));
  EXPECT_ERROR(hipErrorInvalidValue, hipMemcpy3D(nullptr));

  EXPECT_ERROR(hipErrorInvalidValue, hipMemset2D(memory.ptr, 16, 0, 17, 2));
  EXPECT_ERROR(hipErrorInvalidValue, hipMemset3D(memory, 0, make_hipExtent(32, 4, 3)));
  EXPECT_ERROR(hipErrorInvalidValue, hipMemset3D(memory, 0, make_hipExtent(32, 5, 1)));
  EXPECT(on_host(memory, 2) == model);
}

TEST(a_copy_of_one_row_needs_no_pitch) {
  Volume model(20, 1, 1, 1), source(20, 1, 1, 2);
  hipPitchedPtr memory = on_device(model);
  hipMemcpy3DParms copy = copy_3d(memory, source.pitched(), {9, 1, 1});
  copy.dstPtr.pitch = copy.srcPtr.pitch = 0;
  copy.dstPos.x = 5;
  OK(hipMemcpy3D(&copy));
  model.copy({5, 0, 0}, source, {0, 0, 0}, {9, 1, 1});
  EXPECT(on_host(memory, 1) == model);
  copy.extent.height = 2;
  EXPECT_ERROR(hipErrorInvalidPitchValue, hipMemcpy3D(&copy));
}
