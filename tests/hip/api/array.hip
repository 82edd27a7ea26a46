// Arrays: their shapes, their levels and their copies.
// cuda: no, it mixes runtime and driver calls
#include "volume.h"

static const hipChannelFormatDesc shorts =
    hipCreateChannelDesc(16, 0, 0, 0, hipChannelFormatKindSigned);

// An array of shorts with the volume's bytes. A size of 1 makes no dimension.
static hipArray_t array_of(Volume host) {
  hipArray_t array;
  hipExtent extent = {host.width / 2, host.height > 1 ? host.height : 0,
                      host.depth > 1 ? host.depth : 0};
  OK(hipMalloc3DArray(&array, &shorts, extent, 0));
  hipMemcpy3DParms copy = copy_3d({}, host.pitched(), {extent.width, host.height, host.depth});
  copy.dstArray = array;
  OK(hipMemcpy3D(&copy));
  return array;
}

static bool holds(hipArray_t array, const Volume &model) {
  Volume host(model.width, model.height, model.depth);
  hipMemcpy3DParms copy = copy_3d(host.pitched(), {}, {host.width / 2, host.height, host.depth});
  copy.srcArray = array;
  OK(hipMemcpy3D(&copy));
  return host == model;
}

TEST(arrays_describe_themselves) {
  hipChannelFormatDesc format = hipCreateChannelDesc<float2>(), found;
  hipArray_t array;
  OK(hipMallocArray(&array, &format, 12, 5, hipArraySurfaceLoadStore));
  hipExtent extent;
  unsigned flags;
  OK(hipArrayGetInfo(&found, &extent, &flags, array));
  EXPECT(!std::memcmp(&found, &format, sizeof found) && flags == hipArraySurfaceLoadStore);
  EXPECT(extent.width == 12 && extent.height == 5 && extent.depth == 0);
  HIP_ARRAY_DESCRIPTOR flat;
  OK(hipArrayGetDescriptor(&flat, array));
  EXPECT(flat.Width == 12 && flat.Height == 5 && flat.Format == HIP_AD_FORMAT_FLOAT &&
         flat.NumChannels == 2);
  OK(hipFreeArray(array));
  EXPECT(hipArrayGetDescriptor(&flat, array) != hipSuccess);
  EXPECT(hipFreeArray(array) != hipSuccess);

  flat = {7, 0, HIP_AD_FORMAT_HALF, 4};
  OK(hipArrayCreate(&array, &flat));
  OK(hipGetChannelDesc(&found, array));
  EXPECT(found.x == 16 && found.w == 16 && found.f == hipChannelFormatKindFloat);
  OK(hipArrayDestroy(array));
  EXPECT(hipGetChannelDesc(&found, array) != hipSuccess);

  HIP_ARRAY3D_DESCRIPTOR deep = {4, 0, 3, HIP_AD_FORMAT_SIGNED_INT8, 1, hipArrayLayered}, read;
  OK(hipArray3DCreate(&array, &deep));
  OK(hipArray3DGetDescriptor(&read, array));
  EXPECT(read.Width == 4 && read.Height == 0 && read.Depth == 3 && read.Format == deep.Format &&
         read.Flags == hipArrayLayered);
  OK(hipArrayDestroy(array));
}

TEST(bad_shapes_and_formats_are_refused) {
  hipArray_t array;
  auto create = [&](hipExtent extent, unsigned flags, hipChannelFormatDesc format = shorts) {
    return hipMalloc3DArray(&array, &format, extent, flags);
  };
  EXPECT_ERROR(hipErrorInvalidValue, create({0, 4, 0}, 0));
  EXPECT_ERROR(hipErrorInvalidValue, create({4, 0, 4}, 0));
  EXPECT_ERROR(hipErrorInvalidValue, create({4, 4, 0}, hipArrayLayered));
  EXPECT_ERROR(hipErrorInvalidValue, create({4, 5, 6}, hipArrayCubemap));
  EXPECT_ERROR(hipErrorInvalidValue, create({4, 4, 12}, hipArrayCubemap));
  EXPECT_ERROR(hipErrorInvalidValue, create({4, 4, 4}, hipArrayTextureGather));
  EXPECT_ERROR(hipErrorInvalidValue, create({4, 4, 0}, 0x100));
  EXPECT_ERROR(hipErrorInvalidValue, create({SIZE_MAX, SIZE_MAX, SIZE_MAX}, 0));
  EXPECT_ERROR(hipErrorInvalidValue, create({4, 4, 0}, 0, hipCreateChannelDesc<float3>()));
  EXPECT_ERROR(hipErrorInvalidValue, create({4, 4, 0}, 0, hipCreateChannelDesc<double>()));
  EXPECT_ERROR(hipErrorInvalidValue,
               create({4, 4, 0}, 0, {8, 16, 0, 0, hipChannelFormatKindSigned}));
  EXPECT_ERROR(hipErrorInvalidValue, create({4, 4, 0}, 0, {8, 0, 0, 0, hipChannelFormatKindFloat}));
  EXPECT_ERROR(hipErrorInvalidValue, hipMallocArray(&array, nullptr, 4));
}

TEST(copies_in_one_dimension) {
  Volume model(64, 1, 1, 1), other_model(64, 1, 1, 2), host(64, 1, 1, 3);
  hipArray_t array = array_of(model), other = array_of(other_model);
  unsigned char *device = upload(host.bytes);
  OK(hipMemcpyHtoA(array, 2, host.at(), 6));
  OK(hipMemcpyHtoAAsync(array, 10, host.at(), 6, nullptr));
  OK(hipMemcpyDtoA(array, 20, device, 6));
  for (size_t x : {2, 10, 20})
    model.copy({x, 0, 0}, host, {}, {6, 1, 1});
  OK(hipMemcpyAtoA(array, 40, other, 4, 24));
  model.copy({40, 0, 0}, other_model, {4, 0, 0}, {24, 1, 1});
  EXPECT(holds(array, model));

  OK(hipMemcpyAtoH(host.at(), array, 0, 30));
  OK(hipMemcpyAtoHAsync(host.at(30), array, 30, 34, nullptr));
  OK(hipMemcpyAtoD(device, array, 0, 64));
  EXPECT(download(device, 64) == model.bytes && host == model);
  EXPECT_ERROR(hipErrorInvalidValue, hipMemcpyHtoA(array, 60, host.at(), 6));
}

TEST(copies_in_two_dimensions) {
  Volume model(20, 8, 1, 1), other_model(12, 5, 1, 2), host(30, 8, 1, 3);
  hipArray_t array = array_of(model), other = array_of(other_model);
  OK(hipMemcpy2DToArray(array, 2, 1, host.at(), 30, 6, 3, hipMemcpyHostToDevice));
  model.copy({2, 1, 0}, host, {}, {6, 3, 1});
  OK(hipMemcpy2DToArrayAsync(array, 12, 0, host.at(1), 30, 8, 2, hipMemcpyHostToDevice));
  model.copy({12, 0, 0}, host, {1, 0, 0}, {8, 2, 1});
  OK(hipMemcpy2DArrayToArray(array, 10, 5, other, 2, 1, 10, 3, hipMemcpyDeviceToDevice));
  model.copy({10, 5, 0}, other_model, {2, 1, 0}, {10, 3, 1});
  EXPECT(holds(array, model));

  Volume expected = host;
  OK(hipMemcpy2DFromArray(host.at(), 30, array, 4, 2, 16, 6, hipMemcpyDeviceToHost));
  expected.copy({}, model, {4, 2, 0}, {16, 6, 1});
  OK(hipMemcpy2DFromArrayAsync(host.at(20), 30, array, 0, 0, 10, 8, hipMemcpyDeviceToHost));
  expected.copy({20, 0, 0}, model, {}, {10, 8, 1});
  OK(hipDeviceSynchronize());
  EXPECT(host == expected);

  EXPECT_ERROR(hipErrorInvalidValue,
               hipMemcpy2DToArray(array, 16, 0, host.at(), 30, 6, 1, hipMemcpyHostToDevice));
  EXPECT_ERROR(hipErrorInvalidValue,
               hipMemcpy2DToArray(array, 0, 6, host.at(), 30, 6, 3, hipMemcpyHostToDevice));
  EXPECT_ERROR(hipErrorInvalidPitchValue,
               hipMemcpy2DToArray(array, 0, 0, host.at(), 4, 6, 3, hipMemcpyHostToDevice));
  EXPECT(holds(array, model));
}

TEST(a_run_of_bytes_wraps_from_row_to_row) {
  Volume model(20, 8, 1, 1), host(100, 1, 1, 2);
  hipArray_t array = array_of(model);
  OK(hipMemcpyToArray(array, 14, 1, host.at(), 70, hipMemcpyHostToDevice));
  std::memcpy(model.at(14, 1), host.at(), 70);
  EXPECT(holds(array, model));
  OK(hipMemcpyFromArray(host.at(), array, 0, 3, 100, hipMemcpyDeviceToHost));
  EXPECT(!std::memcmp(host.at(), model.at(0, 3), 100));
  EXPECT_ERROR(hipErrorInvalidValue,
               hipMemcpyFromArray(host.at(), array, 2, 3, 100, hipMemcpyDeviceToHost));
}

TEST(copies_in_three_dimensions_count_elements) {
  Volume model(20, 6, 5, 1), other_model(10, 4, 3, 2);
  hipMemcpy3DParms copy = copy_3d({}, {}, {3, 2, 2});
  copy.dstArray = array_of(model);
  copy.dstPos = {7, 3, 2};
  copy.srcArray = array_of(other_model);
  copy.srcPos = {1, 2, 1};
  OK(hipMemcpy3D(&copy));
  model.copy({14, 3, 2}, other_model, {2, 2, 1}, {6, 2, 2});
  copy.dstPos.z = 4;
  EXPECT_ERROR(hipErrorInvalidValue, hipMemcpy3D(&copy));
  EXPECT(holds(copy.dstArray, model));
}

TEST(mipmap_levels_halve) {
  hipMipmappedArray_t mipmap;
  OK(hipMallocMipmappedArray(&mipmap, &shorts, make_hipExtent(20, 3, 4), 5, hipArrayLayered));
  hipArray_t level;
  hipExtent extent;
  OK(hipGetMipmappedArrayLevel(&level, mipmap, 2));
  OK(hipArrayGetInfo(nullptr, &extent, nullptr, level));
  EXPECT(extent.width == 5 && extent.height == 1 && extent.depth == 4);
  EXPECT_ERROR(hipErrorInvalidValue, hipFreeArray(level));
  OK(hipGetMipmappedArrayLevel(&level, mipmap, 4));
  EXPECT_ERROR(hipErrorInvalidValue, hipGetMipmappedArrayLevel(&level, mipmap, 5));
  OK(hipFreeMipmappedArray(mipmap));
  EXPECT(hipArrayGetInfo(nullptr, &extent, nullptr, level) != hipSuccess);

  HIP_ARRAY3D_DESCRIPTOR volume = {8, 8, 8, HIP_AD_FORMAT_FLOAT, 1, 0};
  OK(hipMipmappedArrayCreate(&mipmap, &volume, 2));
  OK(hipMipmappedArrayGetLevel(&level, mipmap, 1));
  OK(hipArrayGetInfo(nullptr, &extent, nullptr, level));
  EXPECT(extent.width == 4 && extent.height == 4 && extent.depth == 4);
  OK(hipMipmappedArrayDestroy(mipmap));
  EXPECT(hipMipmappedArrayGetLevel(&level, mipmap, 0) != hipSuccess);
}
