// Texture references, and texture objects in the driver API's spelling.
// cuda: no, CUDA 12 removed texture references
#include "own_code.h"

texture<float, 1> row;
texture<float, 2> plane;
texture<unsigned char, 2, hipReadModeNormalizedFloat> shade;

extern "C" __global__ void fetch(int which, hipTextureObject_t object, float x, float y,
                                 float *out) {
  *out = which == 0   ? tex1Dfetch(row, int(x))
         : which == 1 ? tex2DLod(plane, x, y, 1)
         : which == 2 ? tex2D(shade, x, y)
                      : tex2D<float>(object, x, y);
}

enum { from_row, from_plane, from_shade, from_object };

static float sample(int which, float x, float y = 0, hipTextureObject_t object = nullptr) {
  static float *out = device_zeros<float>(1);
  (void)hipGetLastError();
  fetch<<<1, 1>>>(which, object, x, y, out);
  OK(hipGetLastError());
  return download(out, 1)[0];
}

static float *ramp() {
  std::vector<float> values(1024);
  for (int i = 0; i < 1024; ++i)
    values[i] = i;
  return upload(values);
}

// Two rows of two.
template <class T> static hipArray_t square(const std::vector<T> &texels) {
  hipChannelFormatDesc format = hipCreateChannelDesc<T>();
  hipArray_t array;
  OK(hipMallocArray(&array, &format, 2, 2));
  OK(hipMemcpyToArray(array, 0, 0, texels.data(), 4 * sizeof(T), hipMemcpyHostToDevice));
  return array;
}

TEST(binding_to_memory) {
  float *memory = ramp();
  size_t offset = 1;
  OK(hipBindTexture(&offset, row, memory + 3, 8 * sizeof(float)));
  EXPECT(offset == 0 && sample(from_row, 7) == 10 && sample(from_row, 8) == 0);
  offset = 1;
  OK(hipGetTextureAlignmentOffset(&offset, &row));
  EXPECT(offset == 0);
  OK(hipBindTexture(nullptr, row, memory));
  EXPECT(sample(from_row, 1023) == 1023 && sample(from_row, 1024) == 0);
  OK(hipUnbindTexture(row));
  hipDeviceptr_t address;
  EXPECT_ERROR(hipErrorInvalidValue, hipTexRefGetAddress(&address, &row));

  plane.filterMode = hipFilterModePoint;
  OK(hipBindTexture2D(nullptr, plane, memory, 10, 4, 1024));
  EXPECT(sample(from_plane, 12, 2.5f) == 2 * 256 + 9);

  const textureReference *found;
  OK(hipGetTextureReference(&found, &plane));
  EXPECT(found == &plane);
  textureReference stranger = row;
  EXPECT_ERROR(hipErrorInvalidSymbol, hipGetTextureReference(&found, &stranger));
  EXPECT_ERROR(hipErrorInvalidSymbol, hipBindTexture(nullptr, &stranger, memory, &row.channelDesc));
}

TEST(binding_to_arrays) {
  shade.filterMode = hipFilterModeLinear;
  OK(hipBindTextureToArray(shade, square<unsigned char>({0, 255, 255, 255})));
  EXPECT(sample(from_shade, 1, 1) == 0.75f);

  hipMipmappedArray_t mipmap, found;
  hipArray_t level;
  float value = 5;
  OK(hipMallocMipmappedArray(&mipmap, &plane.channelDesc, make_hipExtent(2, 2, 0), 2));
  OK(hipGetMipmappedArrayLevel(&level, mipmap, 1));
  OK(hipMemcpyToArray(level, 0, 0, &value, sizeof value, hipMemcpyHostToDevice));
  plane.maxMipmapLevelClamp = 1;
  OK(hipBindTextureToMipmappedArray(plane, mipmap));
  EXPECT(sample(from_plane, 0, 0) == 5);
  OK(hipUnbindTexture(plane));
  OK(hipTexRefSetMipmappedArray(&plane, mipmap, HIP_TRSA_OVERRIDE_FORMAT));
  OK(hipTexRefGetMipMappedArray(&found, &plane));
  EXPECT(found == mipmap && sample(from_plane, 0, 0) == 5);
}

TEST(each_launch_has_its_binding) {
  float *memory = ramp(), *out = device_zeros<float>(2);
  for (int i = 0; i < 2; ++i) {
    OK(hipBindTexture(nullptr, row, memory + 64 * (i + 1)));
    fetch<<<1, 1>>>(from_row, nullptr, 1, 0, out + i);
  }
  OK(hipUnbindTexture(row));
  EXPECT(download(out, 2) == std::vector<float>{65, 129});
}

TEST(a_module_has_references_of_its_own) {
  hipModule_t module = load_own_module();
  hipFunction_t function;
  OK(hipModuleGetFunction(&function, module, "fetch"));
  float *out = device_zeros<float>(1);
  auto sample = [&](int which, float x, float y) {
    hipTextureObject_t none = nullptr;
    void *arguments[] = {&which, &none, &x, &y, &out};
    OK(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    return download(out, 1)[0];
  };

  textureReference *reference;
  EXPECT_ERROR(hipErrorNotFound, hipModuleGetTexRef(&reference, module, "absent"));
  OK(hipModuleGetTexRef(&reference, module, "plane"));
  hipArray_t array = square<float>({1, 2, 3, 4}), found;
  OK(hipTexRefSetArray(reference, array, HIP_TRSA_OVERRIDE_FORMAT));
  OK(hipTexRefGetArray(&found, reference));
  EXPECT(found == array && sample(from_plane, 1, 0.5f) == 2);
  OK(hipTexRefSetFilterMode(reference, hipFilterModeLinear));
  EXPECT(sample(from_plane, 1, 0.5f) == 1.5f);
  OK(hipTexRefSetFlags(reference, HIP_TRSF_NORMALIZED_COORDINATES));
  OK(hipTexRefSetAddressMode(reference, 0, hipAddressModeBorder));
  float border[4] = {8, 7, 6, 5};
  OK(hipTexRefSetBorderColor(reference, border));
  EXPECT(sample(from_plane, 0.75f, 0.75f) == 4 && sample(from_plane, 2, 0.5f) == 8);

  float *memory = ramp();
  HIP_ARRAY_DESCRIPTOR shape = {2, 2, HIP_AD_FORMAT_FLOAT, 1};
  OK(hipTexRefSetAddress2D(reference, &shape, memory, 1024));
  EXPECT(sample(from_plane, 0.75f, 0.75f) == 257);

  OK(hipModuleGetTexRef(&reference, module, "row"));
  OK(hipTexRefSetFormat(reference, HIP_AD_FORMAT_FLOAT, 1));
  size_t offset;
  hipDeviceptr_t address;
  OK(hipTexRefSetAddress(&offset, reference, memory + 64, 64));
  OK(hipTexRefGetAddress(&address, reference));
  EXPECT(address == memory + 64 && sample(from_row, 2, 0) == 66);
  OK(hipModuleUnload(module));
}

TEST(settings_read_back) {
  hipModule_t module = load_own_module();
  textureReference *reference;
  OK(hipModuleGetTexRef(&reference, module, "shade"));
  float border[4] = {1, 2, 3, 4}, found_border[4], bias, lowest, highest;
  OK(hipTexRefSetAddressMode(reference, 2, hipAddressModeMirror));
  OK(hipTexRefSetFilterMode(reference, hipFilterModeLinear));
  OK(hipTexRefSetMipmapFilterMode(reference, hipFilterModeLinear));
  OK(hipTexRefSetFlags(reference, HIP_TRSF_READ_AS_INTEGER | HIP_TRSF_SRGB));
  OK(hipTexRefSetFormat(reference, HIP_AD_FORMAT_SIGNED_INT16, 2));
  OK(hipTexRefSetMaxAnisotropy(reference, 4));
  OK(hipTexRefSetMipmapLevelBias(reference, 0.5f));
  OK(hipTexRefSetMipmapLevelClamp(reference, 1, 3));
  OK(hipTexRefSetBorderColor(reference, border));

  hipTextureAddressMode address;
  hipTextureFilterMode filter, mipmap_filter;
  hipArray_Format format;
  unsigned flags;
  int channels, anisotropy;
  OK(hipTexRefGetAddressMode(&address, reference, 2));
  OK(hipTexRefGetFilterMode(&filter, reference));
  OK(hipTexRefGetMipmapFilterMode(&mipmap_filter, reference));
  OK(hipTexRefGetFlags(&flags, reference));
  OK(hipTexRefGetFormat(&format, &channels, reference));
  OK(hipTexRefGetMaxAnisotropy(&anisotropy, reference));
  OK(hipTexRefGetMipmapLevelBias(&bias, reference));
  OK(hipTexRefGetMipmapLevelClamp(&lowest, &highest, reference));
  OK(hipTexRefGetBorderColor(found_border, reference));
  EXPECT(address == hipAddressModeMirror && filter == hipFilterModeLinear &&
         mipmap_filter == hipFilterModeLinear);
  EXPECT(flags == (HIP_TRSF_READ_AS_INTEGER | HIP_TRSF_SRGB) &&
         format == HIP_AD_FORMAT_SIGNED_INT16 && channels == 2);
  EXPECT(anisotropy == 4 && bias == 0.5f && lowest == 1 && highest == 3);
  EXPECT(!std::memcmp(border, found_border, sizeof border));
  EXPECT_ERROR(hipErrorInvalidValue, hipTexRefSetAddressMode(reference, 3, hipAddressModeWrap));
  EXPECT_ERROR(hipErrorInvalidValue, hipTexRefGetFlags(&flags, nullptr));
  OK(hipModuleUnload(module));
}

TEST(driver_style_objects) {
  HIP_RESOURCE_DESC resource = {}, found_resource;
  resource.resType = HIP_RESOURCE_TYPE_ARRAY;
  resource.res.array.hArray = square<unsigned char>({0, 255, 255, 255});
  HIP_TEXTURE_DESC how = {}, found_how;
  how.filterMode = HIP_TR_FILTER_MODE_LINEAR;
  how.flags = HIP_TRSF_NORMALIZED_COORDINATES;
  HIP_RESOURCE_VIEW_DESC view = {HIP_RES_VIEW_FORMAT_UINT_1X8, 2, 2}, found_view;
  hipTextureObject_t object;
  OK(hipTexObjectCreate(&object, &resource, &how, &view));
  EXPECT(sample(from_object, 0.5f, 0.5f, object) == 0.75f);
  OK(hipTexObjectGetResourceDesc(&found_resource, object));
  OK(hipTexObjectGetTextureDesc(&found_how, object));
  OK(hipTexObjectGetResourceViewDesc(&found_view, object));
  EXPECT(found_resource.res.array.hArray == resource.res.array.hArray);
  EXPECT(found_how.flags == how.flags && found_view.format == view.format);
  OK(hipTexObjectDestroy(object));
  EXPECT_ERROR(hipErrorInvalidValue, hipTexObjectGetTextureDesc(&found_how, object));
}
