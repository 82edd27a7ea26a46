// cuda: no, the suite does not rename hiprtc to NVRTC
// only: intel-spirv, hiprtc needs clang where it runs, and does not depend on the driver
// flags: -lhiprtc
#include "printf/capture.h"

#include <hip/hiprtc.h>

#include <csignal>
#include <string>

#define RTC_OK(call) EXPECT((call) == HIPRTC_SUCCESS)

using Strings = std::vector<const char *>;

struct Program {
  explicit Program(const char *source, Strings headers = {}, Strings names = {}) {
    RTC_OK(hiprtcCreateProgram(&handle, source, "my \"kernel\".cu", headers.size(), headers.data(),
                               names.data()));
  }
  ~Program() { RTC_OK(hiprtcDestroyProgram(&handle)); }

  hiprtcResult compile(Strings options = {}) {
    return hiprtcCompileProgram(handle, options.size(), options.data());
  }
  template <class GetSize, class Get> std::string bytes(GetSize get_size, Get get) {
    size_t size = 0;
    RTC_OK(get_size(handle, &size));
    std::string text(size, '?');
    RTC_OK(get(handle, text.data()));
    return text;
  }
  std::string log() { return bytes(hiprtcGetProgramLogSize, hiprtcGetProgramLog); }
  std::string code() { return bytes(hiprtcGetCodeSize, hiprtcGetCode); }
  std::string bitcode() { return bytes(hiprtcGetBitcodeSize, hiprtcGetBitcode); }
  const char *lowered(const char *expression) {
    const char *name = nullptr;
    RTC_OK(hiprtcGetLoweredName(handle, expression, &name));
    return name;
  }

  hiprtcProgram handle;
};

static bool has(const std::string &text, const char *part) { return text.find(part) != text.npos; }

static hipModule_t load(const void *code) {
  hipModule_t module;
  OK(hipModuleLoadData(&module, code));
  return module;
}

// What one thread of `kernel(int *)` stores.
static int run(hipModule_t module, const char *kernel) {
  hipFunction_t function;
  OK(hipModuleGetFunction(&function, module, kernel));
  int *result = device_zeros<int>(1);
  void *arguments[] = {&result};
  OK(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  return download(result, 1)[0];
}

static void write_file(const char *path, const std::string &contents) {
  FILE *file = fopen(path, "wb");
  EXPECT(file && fwrite(contents.data(), 1, contents.size(), file) == contents.size());
  fclose(file);
}

TEST(headers_in_memory_and_quoted_options) {
  Program program(
      "\xef\xbb\xbf#include \"sub dir/a.h\"\r\n#include <../up.h>\r\n"
      "typedef unsigned int uint32_t;\n"
      "extern \"C\" __global__ void k(int *out) {\n"
      "  *out = TWICE(A + UP) + sizeof(TEXT) + __half2float(__float2half(sqrtf(4)));\n}",
      {"#include \"b.h\"\n#define A (B + 10)", "#define B 100", "#define UP 1000"},
      {"sub dir/a.h", "sub dir/b.h", "../up.h"});
  RTC_OK(program.compile({"-DTWICE(x)=(2 * (x))", "-DTEXT=\"it's $(a) \\\"b\\\"\"", "-std=c++17",
                          "--gpu-architecture=gfx1030", "-Wall"}));
  EXPECT(program.log().empty());
  EXPECT(run(load(program.code().data()), "k") == 2220 + sizeof("it's $(a) \"b\"") + 2);
}

TEST_ALONE(the_architecture_follows_the_process_unless_an_option_names_one) {
  const char *source = "extern \"C\" __global__ void k(int *out) {\n"
                       "  *out = 1000 * warpSize + __amdgcn_processor__[5]; }";
  auto seen = [&](Strings options) {
    Program program(source);
    RTC_OK(program.compile(options));
    return run(load(program.code().data()), "k");
  };
  // This program has no kernels of its own, so its first module sets the properties.
  hipDeviceProp_t device;
  EXPECT(seen({"--offload-arch=gfx90a"}) == 64000 + 'a');
  OK(hipGetDeviceProperties(&device, 0));
  EXPECT(device.warpSize == 64 && std::string(device.gcnArchName) == "gfx90a");
  EXPECT(seen({}) == 64000 + 'a');
  EXPECT(seen({"--offload-arch=gfx1030"}) == 32000 + '3');
}

TEST(name_expressions_instantiate_and_name) {
  Program program(
      "namespace space { static __device__ int added = 5; }\n"
      "template <int N, class T> __global__ void k(T *out) { *out = N + space::added; }\n"
      "__global__ void twin(int *) {}\n__global__ void twin(float *) {}\n"
      "__global__ void caf\xc3\xa9(int *) {}");
  const char *overload = "static_cast<void (*)(float *)>(twin)", *name;
  for (const char *expression : {"k<(1 + 2), int>", "&space::added", overload, "caf\xc3\xa9"})
    RTC_OK(hiprtcAddNameExpression(program.handle, expression));
  EXPECT(hiprtcGetLoweredName(program.handle, overload, &name) ==
         HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  RTC_OK(program.compile());
  EXPECT(!strcmp(program.lowered("k<(1 + 2), int>"), "_Z1kILi3EiEvPT0_"));
  EXPECT(!strcmp(program.lowered(overload), "_Z4twinPf"));
  EXPECT(!strcmp(program.lowered("caf\xc3\xa9"), "_Z5caf\xc3\xa9Pi"));
  EXPECT(hiprtcGetLoweredName(program.handle, "k<4, int>", &name) ==
         HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
  EXPECT(hiprtcAddNameExpression(program.handle, "k<4, int>") ==
         HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);

  hipModule_t module = load(program.code().data());
  hipDeviceptr_t address;
  size_t size;
  int added = 40;
  OK(hipModuleGetGlobal(&address, &size, module, program.lowered("&space::added")));
  OK(hipMemcpyHtoD(address, &added, size));
  EXPECT(run(module, program.lowered("k<(1 + 2), int>")) == 43);
}

TEST(the_log_names_the_file_and_line) {
  Program program("#include <a.h>\n__global__ void k() { int unused; WRONG; }", {"\n#warning here"},
                  {"a.h"});
  EXPECT(program.compile() == HIPRTC_ERROR_COMPILATION);
  EXPECT(has(program.log(), "a.h:2:2: warning") && program.log().back() == '\0');
  EXPECT(has(program.log(), "my \"kernel\".cu:2:35: error") && program.code().empty());
  EXPECT(program.compile({"--no-such-option"}) == HIPRTC_ERROR_COMPILATION);
  EXPECT(has(program.log(), "--no-such-option"));
  RTC_OK(program.compile({"-DWRONG=", "-Wall"}));
  EXPECT(has(program.log(), "unused variable") && !has(program.log(), "error"));
}

TEST(bitcode_links_from_memory_and_from_a_file) {
  Program user("__device__ int f();\nextern \"C\" __global__ void k(int *out) { *out = f(); }");
  Program library("__device__ int f() { return 6; }");
  RTC_OK(user.compile({"-fgpu-rdc"}));
  RTC_OK(library.compile({"-fgpu-rdc"}));
  std::string bitcode = user.bitcode();
  write_file("library.bc", library.bitcode());

  char errors[200] = "";
  hiprtcJIT_option options[] = {HIPRTC_JIT_ERROR_LOG_BUFFER,
                                HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {errors, reinterpret_cast<void *>(sizeof errors)}, *code;
  hiprtcLinkState link;
  size_t size;
  const hiprtcJITInputType type = HIPRTC_JIT_INPUT_LLVM_BITCODE;
  RTC_OK(hiprtcLinkCreate(2, options, values, &link));
  RTC_OK(hiprtcLinkAddData(link, type, bitcode.data(), bitcode.size(), "user", 0, 0, 0));
  EXPECT(hiprtcLinkComplete(link, &code, &size) == HIPRTC_ERROR_LINKING && has(errors, "f()"));
  EXPECT(hiprtcLinkAddFile(link, type, "absent", 0, 0, 0) == HIPRTC_ERROR_PROGRAM_CREATION_FAILURE);
  EXPECT(hiprtcLinkAddFile(link, HIPRTC_JIT_INPUT_PTX, "library.bc", 0, 0, 0) ==
         HIPRTC_ERROR_INVALID_INPUT);
  RTC_OK(hiprtcLinkAddFile(link, type, "library.bc", 0, 0, 0));
  RTC_OK(hiprtcLinkComplete(link, &code, &size));
  EXPECT(size > 0 && run(load(code), "k") == 6);

  RTC_OK(hiprtcLinkAddData(link, type, bitcode.data(), bitcode.size() / 2, "cut", 0, 0, 0));
  EXPECT(hiprtcLinkComplete(link, &code, &size) == HIPRTC_ERROR_LINKING);
  RTC_OK(hiprtcLinkDestroy(link));
  EXPECT(hiprtcLinkDestroy(link) == HIPRTC_ERROR_INVALID_INPUT);
}

TEST_ALONE(the_cache_serves_until_a_header_changes) {
  // Some servers do this, and then no child's status can be had.
  signal(SIGCHLD, SIG_IGN);
  auto compile = [] {
    Program program("#include <on disk.h>\nextern \"C\" __global__ void k(int *out) { *out = N; }");
    return program.compile({"-I."}) == HIPRTC_SUCCESS ? program.code() : "";
  };
  write_file("on disk.h", "#define N 1");
  std::string first = compile();
  // Without a temporary folder hipcc cannot run, so only the cache can answer.
  setenv("TMPDIR", "/absent", 1);
  EXPECT(!first.empty() && compile() == first);
  write_file("on disk.h", "#define N 2");
  EXPECT(compile().empty());
  unsetenv("TMPDIR");
  std::string second = compile();
  // The same code from another temporary folder, so that the kernel cache is hit too.
  write_file("on disk.h", "#define N 1");
  EXPECT(compile() == first);
  signal(SIGCHLD, SIG_DFL);
  EXPECT(run(load(second.data()), "k") == 2);
}

TEST(bad_arguments_get_an_error) {
  hiprtcProgram handle = nullptr;
  size_t size;
  int major = 0, minor = -1;
  RTC_OK(hiprtcVersion(&major, &minor));
  EXPECT(major == 9 && minor == 0 && hiprtcVersion(&major, nullptr) == HIPRTC_ERROR_INVALID_INPUT);
  EXPECT(!strcmp(hiprtcGetErrorString(HIPRTC_ERROR_LINKING), "HIPRTC_ERROR_LINKING"));
  EXPECT(hiprtcCreateProgram(nullptr, "", 0, 0, 0, 0) == HIPRTC_ERROR_INVALID_PROGRAM);
  EXPECT(hiprtcCreateProgram(&handle, nullptr, 0, 0, 0, 0) == HIPRTC_ERROR_INVALID_INPUT);
  EXPECT(hiprtcCreateProgram(&handle, "", 0, -1, 0, 0) == HIPRTC_ERROR_INVALID_INPUT);
  EXPECT(hiprtcCreateProgram(&handle, "", 0, 1, 0, 0) == HIPRTC_ERROR_INVALID_INPUT);
  RTC_OK(hiprtcCreateProgram(&handle, "", nullptr, 0, nullptr, nullptr));
  EXPECT(hiprtcCompileProgram(handle, 1, nullptr) == HIPRTC_ERROR_INVALID_INPUT);
  EXPECT(hiprtcAddNameExpression(handle, "") == HIPRTC_ERROR_INVALID_INPUT);
  EXPECT(hiprtcGetBitcodeSize(handle, &size) == HIPRTC_ERROR_INVALID_PROGRAM);
  hiprtcProgram stale = handle;
  RTC_OK(hiprtcDestroyProgram(&handle));
  EXPECT(hiprtcGetCodeSize(stale, &size) == HIPRTC_ERROR_INVALID_PROGRAM);
}

TEST(a_missing_place_for_bitcode_is_bad_input_whatever_the_program) {
  EXPECT(hiprtcGetBitcodeSize(nullptr, nullptr) == HIPRTC_ERROR_INVALID_INPUT);
  EXPECT(hiprtcGetBitcode(Program("").handle, nullptr) == HIPRTC_ERROR_INVALID_INPUT);
}

TEST(a_link_takes_no_empty_data_and_needs_places_for_its_result) {
  hiprtcLinkState link;
  RTC_OK(hiprtcLinkCreate(0, nullptr, nullptr, &link));
  EXPECT(hiprtcLinkAddData(link, HIPRTC_JIT_INPUT_LLVM_BITCODE, nullptr, 0, "none", 0, 0, 0) ==
         HIPRTC_ERROR_INVALID_INPUT);
  EXPECT(hiprtcLinkComplete(link, nullptr, nullptr) == HIPRTC_ERROR_INVALID_INPUT);
  RTC_OK(hiprtcLinkDestroy(link));
}

TEST(later_options_undefine_a_macro_and_make_a_warning_an_error) {
  Program program("__global__ void k(unsigned *out) { *out = -1; *out = GONE; }");
  EXPECT(program.compile({"-DGONE=1", "-UGONE", "-Werror=sign-conversion"}) ==
         HIPRTC_ERROR_COMPILATION);
  EXPECT(has(program.log(), "undeclared identifier 'GONE'"));
  EXPECT(has(program.log(), "error: implicit conversion changes signedness"));
}

TEST(llvm_prints_the_device_code_on_stderr_when_asked) {
  Program program("extern \"C\" __global__ void k(int *out) { *out = warpSize + 1200; }");
  Capture errors(2);
  hiprtcResult result = program.compile({"-mllvm", "-print-after=constmerge"});
  EXPECT(has(errors.finish(), "store i32 1232") && result == HIPRTC_SUCCESS);
  EXPECT(run(load(program.code().data()), "k") == 1232);
}

TEST(the_headers_that_rocm_builds_in_need_no_include) {
  Program program("#include <hip/hip_complex.h>\n"
                  "static_assert(__hip_internal::is_same<ptrdiff_t, long long>::value);\n"
                  "static_assert(HIP_IMAGE_OBJECT_SIZE_DWORD > HIP_SAMPLER_OBJECT_SIZE_DWORD);\n"
                  "extern \"C\" __global__ void k(int *out) {\n"
                  "  uint threads = cooperative_groups::this_thread_block().size();\n"
                  "  uchar is_less = operator<(hip_bfloat16(2), hip_bfloat16(HIP_PI_F));\n"
                  "  *out = 100 * hipCabsf(make_hipComplex(0, -5)) + 10 * is_less + threads;\n}");
  RTC_OK(program.compile({"-D__HIPRTC_PTRDIFF_T_IS_LONG_LONG__=1"}));
  EXPECT(run(load(program.code().data()), "k") == 511);
}

// The value of `expression` in a kernel that follows `prologue`.
static int value_after(const std::string &prologue, const std::string &expression,
                       Strings options = {}) {
  std::string kernel = "\nextern \"C\" __global__ void k(int *out) { *out = " + expression + "; }";
  Program program((prologue + kernel).c_str());
  hiprtcResult result = program.compile(options);
  printf("%s", program.log().c_str());
  EXPECT(result == HIPRTC_SUCCESS && program.log().empty());
  return run(load(program.code().data()), "k");
}

TEST(a_source_defines_what_the_c_library_and_the_host_api_would) {
  EXPECT(value_after("typedef long long int64_t; typedef unsigned long long uint64_t;\n"
                     "typedef char int8_t; typedef long long intptr_t; typedef int hipStream_t;\n"
                     "#define INT_MAX 7\n#define NULL 0\nenum hipError_t { hipSuccess = 30 };\n"
                     "__device__ int strlen(int) { register int five = 5; return five; }",
                     "INT_MAX + hipSuccess + strlen(NULL)") == 42);
}

TEST(rocms_integers_and_traits_are_built_in) {
  EXPECT(value_after("struct Real; template <> struct std::is_floating_point<Real> : true_type {};",
                     "std::enable_if<std::is_same<std::uint64_t, ullong>::value, int>::type(40) +"
                     "std::is_floating_point<Real>() + std::is_convertible<int32_t, float>() +"
                     "std::is_integral<float>() + std::is_signed<uint32_t>()") == 42);
}

TEST(built_in_standard_names_give_way_to_other_definitions) {
  EXPECT(
      value_after("typedef long int64_t;\n"
                  "namespace std { template <class> struct is_scalar { enum { value = 34 }; }; }",
                  "std::is_scalar<int>::value + sizeof(int64_t)") == 42);
  const char *includes = "#include <cmath>\n#include <cstdint>\n#include <type_traits>\n"
                         "#include <hip/hip_runtime_api.h>";
  const char *expression = "std::make_signed_t<uint8_t>(std::sqrt(1764.f)) + hipSuccess";
  EXPECT(value_after(includes, expression) == 42);
  EXPECT(value_after(includes, expression, {"--hiprtc-no-builtin-header"}) == 42);

  Program mistaken("#include <type_traits>\nint i = missing;");
  EXPECT(mistaken.compile() == HIPRTC_ERROR_COMPILATION);
  EXPECT(has(mistaken.log(), "missing") && !has(mistaken.log(), "redefinition"));
}

TEST(a_const_variable_has_an_address) {
  Program program("__device__ const int answer = 42;");
  RTC_OK(hiprtcAddNameExpression(program.handle, "&answer"));
  RTC_OK(program.compile());
  hipDeviceptr_t address;
  OK(hipModuleGetGlobal(&address, nullptr, load(program.code().data()),
                        program.lowered("&answer")));
  EXPECT(download(static_cast<int *>(address), 1)[0] == 42);
}
