// Making texture objects, what they report, and how they read narrow integers.
// cuda: no, CUDA's codes differ, and it takes empty resources
#include "objects.h"

#include <cmath>

#define INVALID(...) EXPECT_ERROR(hipErrorInvalidValue, __VA_ARGS__)

__global__ void sample(hipTextureObject_t object, float x, float y, float4 *out) {
  *out = tex2D<float4>(object, x, y);
}

static float4 sampled(hipResourceDesc resource, hipTextureDesc how, float x, float y = 0.5f) {
  hipTextureObject_t object = texture_of(resource, how);
  float4 *out = device_zeros<float4>(1);
  sample<<<1, 1>>>(object, x, y, out);
  OK(hipDestroyTextureObject(object));
  return download(out, 1)[0];
}

static hipError_t create(hipResourceDesc resource, hipTextureDesc how = sampling(),
                         const hipResourceViewDesc *view = nullptr) {
  hipTextureObject_t object;
  return hipCreateTextureObject(&object, &resource, &how, view);
}

static hipResourceDesc row() {
  hipResourceDesc resource = {};
  resource.resType = hipResourceTypeLinear;
  resource.res.linear = {upload(ramp(4)), hipCreateChannelDesc<float>(), 16};
  return resource;
}

// Two rows of three, with a gap after each.
static hipResourceDesc rows() {
  hipResourceDesc resource = {};
  resource.resType = hipResourceTypePitch2D;
  resource.res.pitch2D = {upload(ramp(8)), hipCreateChannelDesc<float>(), 3, 2, 16};
  return resource;
}

static hipTextureDesc as_fractions(hipTextureFilterMode filter = hipFilterModePoint) {
  hipTextureDesc how = sampling(filter);
  how.readMode = hipReadModeNormalizedFloat;
  return how;
}

static bool near(float a, float b) { return std::fabs(a - b) < 1e-4f; }

TEST(an_object_needs_a_place_a_resource_and_a_way_to_sample) {
  hipResourceDesc resource = row();
  hipTextureDesc how = sampling();
  hipTextureObject_t object;
  INVALID(hipCreateTextureObject(nullptr, &resource, &how, nullptr));
  INVALID(hipCreateTextureObject(&object, nullptr, &how, nullptr));
  INVALID(hipCreateTextureObject(&object, &resource, nullptr, nullptr));
}

TEST(a_null_resource_of_any_kind_is_refused) {
  for (hipResourceType type : {hipResourceTypeArray, hipResourceTypeMipmappedArray,
                               hipResourceTypeLinear, hipResourceTypePitch2D})
    INVALID(create({type, {}}));
}

TEST(linear_memory_must_be_aligned_and_lie_in_its_allocation) {
  std::vector<hipResourceDesc> resources(3, row());
  resources[0].res.linear.sizeInBytes = 0;
  resources[1].res.linear.sizeInBytes = ~size_t(0);
  resources[2].res.linear.devPtr = static_cast<char *>(resources[2].res.linear.devPtr) + 1;
  for (const hipResourceDesc &resource : resources)
    INVALID(create(resource));
}

TEST(pitched_memory_needs_a_size_and_a_pitch_that_holds_a_row) {
  std::vector<hipResourceDesc> resources(4, rows());
  resources[0].res.pitch2D.width = 0;
  resources[1].res.pitch2D.height = ~size_t(0);
  resources[2].res.pitch2D.pitchInBytes = 8;
  resources[3].res.pitch2D.pitchInBytes = ~size_t(3);
  for (const hipResourceDesc &resource : resources)
    INVALID(create(resource));
}

TEST(only_arrays_have_views) {
  hipResourceViewDesc view = {hipResViewFormatFloat1, 4};
  INVALID(create(row(), sampling(), &view));
  OK(create(array_of(ramp(4), {4, 0, 0}), sampling(), &view));
}

TEST(integers_cannot_be_filtered) {
  INVALID(create(array_of(std::vector<int>{1, 2}, {2, 0, 0}), sampling(hipFilterModeLinear)));
}

TEST(an_object_reports_its_resource_and_sampling) {
  hipResourceDesc given = rows(), resource;
  hipTextureObject_t object =
      texture_of(given, sampling(hipFilterModeLinear, hipAddressModeMirror, true));
  hipTextureDesc how;
  OK(hipGetTextureObjectResourceDesc(&resource, object));
  OK(hipGetTextureObjectTextureDesc(&how, object));
  EXPECT(resource.res.pitch2D.devPtr == given.res.pitch2D.devPtr);
  EXPECT(resource.resType == hipResourceTypePitch2D && resource.res.pitch2D.pitchInBytes == 16);
  EXPECT(how.filterMode == hipFilterModeLinear && how.addressMode[1] == hipAddressModeMirror);
}

TEST(a_destroyed_object_answers_no_query) {
  hipTextureObject_t object = texture_of(row());
  OK(hipDestroyTextureObject(object));
  hipResourceDesc resource;
  INVALID(hipGetTextureObjectResourceDesc(&resource, object));
  INVALID(hipDestroyTextureObject(object));
  OK(hipDestroyTextureObject(nullptr));
}

TEST(an_array_reports_its_channels) {
  hipArray_t array = array_of(std::vector<short2>(1), {1, 0, 0}).res.array.array;
  hipChannelFormatDesc format;
  OK(hipGetChannelDesc(&format, array));
  EXPECT(format.y == 16 && format.z == 0 && format.f == hipChannelFormatKindSigned);
  EXPECT_ERROR(hipErrorInvalidHandle, hipGetChannelDesc(&format, nullptr));
}

TEST(clamping_never_reads_the_gap_after_a_row) {
  EXPECT(sampled(rows(), sampling(), 3.5f, 0.5f).x == 3);
  EXPECT(sampled(rows(), sampling(hipFilterModeLinear), 3, 1).x == 5);
}

TEST(each_axis_has_its_own_address_mode) {
  hipTextureDesc how = sampling(hipFilterModePoint, hipAddressModeWrap, true);
  how.addressMode[1] = hipAddressModeBorder;
  EXPECT(sampled(rows(), how, 1.5f, 0.75f).x == 6 && sampled(rows(), how, 0.5f, 1.25f).x == 0);
}

TEST(a_filter_blends_the_edge_with_the_border) {
  EXPECT(sampled(rows(), sampling(hipFilterModeLinear, hipAddressModeBorder), 3.25f).x == 0.75f);
}

TEST(signed_fractions_reach_minus_one_twice) {
  float4 texel = sampled(array_of(std::vector<char4>{make_char4(-128, -127, 0, 127)}, {1, 1, 0}),
                         as_fractions(), 0);
  EXPECT(texel.x == -1 && texel.y == -1 && texel.z == 0 && texel.w == 1);
}

TEST(a_filter_of_fractions_falls_between_the_integers) {
  hipResourceDesc pair = array_of(std::vector<unsigned char>{7, 8}, {2, 1, 0});
  EXPECT(near(sampled(pair, as_fractions(hipFilterModeLinear), 0.75f).x, 7.25f / 255));
}

TEST(srgb_decodes_the_colours_and_leaves_alpha) {
  hipTextureDesc how = as_fractions();
  how.sRGB = 1;
  float4 texel =
      sampled(array_of(std::vector<uchar4>{make_uchar4(5, 128, 255, 128)}, {1, 1, 0}), how, 0);
  EXPECT(near(texel.x, 0.001518f) && near(texel.y, 0.215861f) && near(texel.z, 1));
  EXPECT(near(texel.w, 128.f / 255));
}
