// printf, assert, abort and trap.
// cuda: no, CUDA's printf and assert differ in their limits and words
// flags: -D_GLIBCXX_ASSERTIONS -D_FORTIFY_SOURCE=2
#include "checks.h"
#include "printf/capture.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <string>

bool contains(const std::string &text, const std::string &part) {
  return text.find(part) != text.npos;
}

enum Colour { red = 3 };

__host__ __device__ void print_everything(int n, const char *global_text) {
  char local[] = {'a', 'b', 'c', char('a' + n)};
  printf("plain, 100%%\n");
  printf("%d %5i|%-5u|%#x %#o %c %hhd %hd %d %d\n", -n, n, 7u, 255, 8, 'x', (signed char)-n,
         short(-300), true, red);
  printf("%ld %llu %zx %p\n", -(1l << 40), ~0ull, size_t(n) << 36,
         reinterpret_cast<void *>(0x1234));
  printf("%f %.3e %g %+08.2lf %a %f %f\n", n / 4.0f, 1e-300, 1e6f, n * 0.5, 1.0, 1.0f / (n - 3),
         1e-40f * 1e38f);
  printf("%s|%8s|%-8s|%.4s|%.*s|%*d|%s\n", "grüße", global_text, "", local, 2, local, -4, n,
         n ? "yes" : "no");
  printf(n > 2 ? "chosen %d\n" : "other %d\n", n);
}

__global__ void formats(int n, const char *global_text, int *returned) {
  print_everything(n, global_text);
  __shared__ char shared[2];
  shared[0] = 's', shared[1] = 0;
  *returned = std::printf("%s %s\n", shared, n ? nullptr : global_text);
}

TEST(output_matches_the_hosts_printf) {
  const char *text = upload(std::vector<char>{'t', 'e', 'x', 't', 0});
  int *returned = device_zeros<int>(1);
  Capture host(1);
  print_everything(3, "text");
  std::string expected = "before\n" + host.finish() + "s (null)\nafter\n";
  Capture device(1);
  printf("before\n");
  formats<<<1, 1>>>(3, text, returned);
  OK(hipDeviceSynchronize());
  printf("after\n");
  std::string got = device.finish();
  if (got != expected)
    std::printf("%s\nis not\n%s", got.c_str(), expected.c_str());
  EXPECT(got == expected);
  EXPECT(download(returned, 1)[0] == 2);
}

__global__ void lines(int first, const char *text, int *printed) {
  int line = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (printf("%d %s %d\n", line, text, line) >= 0)
    atomicAdd(printed, 1);
}

// The numbers of the lines, each of which must be whole.
std::vector<int> line_numbers(const std::string &output, const std::string &text) {
  std::vector<int> numbers;
  for (size_t at = 0; at < output.size();) {
    numbers.push_back(std::atoi(&output[at]));
    std::string number = std::to_string(numbers.back()),
                line = number + " " + text + " " + number + "\n";
    EXPECT(output.compare(at, line.size(), line) == 0);
    at += line.size();
  }
  std::sort(numbers.begin(), numbers.end());
  EXPECT(std::adjacent_find(numbers.begin(), numbers.end()) == numbers.end());
  return numbers;
}

const char *upload_text(const std::string &text) {
  return upload(std::vector<char>(text.c_str(), text.c_str() + text.size() + 1));
}

TEST(records_stay_whole_while_another_stream_is_drained) {
  std::string text(300, 'x');
  const char *device_text = upload_text(text);
  int *printed = device_zeros<int>(1);
  hipStream_t streams[2];
  for (hipStream_t &stream : streams)
    OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  Capture output(1);
  // Together these go round the buffer more than once.
  constexpr int launches = 16, each = 4096;
  for (int launch = 0; launch < launches; ++launch) {
    lines<<<each / 64, 64, 0, streams[launch % 2]>>>(launch * each, device_text, printed);
    OK(hipStreamSynchronize(streams[1 - launch % 2]));
  }
  OK(hipDeviceSynchronize());
  EXPECT(line_numbers(output.finish(), text).size() == launches * each);
}

TEST(a_full_buffer_drops_whole_records_and_says_so) {
  std::string text(5000, 'y');
  const char *device_text = upload_text(text);
  int *printed = device_zeros<int>(1);
  Capture output(1), errors(2);
  lines<<<64, 64>>>(0, device_text, printed);
  OK(hipDeviceSynchronize());
  std::string notice = errors.finish();
  int kept = line_numbers(output.finish(), text).size();
  EXPECT(kept > 3000 && kept < 4096 && kept == download(printed, 1)[0]);
  EXPECT(contains(notice, std::to_string(4096 - kept) + " device printf"));

  Capture later(1);
  lines<<<1, 1>>>(5, device_text, printed);
  OK(hipDeviceSynchronize());
  EXPECT(line_numbers(later.finish(), text) == std::vector<int>{5});
}

enum Failure { none, assertion, aborting, trapping, bad_index };

constexpr int assert_line = __LINE__ + 6;
__global__ void failing(Failure failure, int *reached) {
  std::array<int, 2> pair{};
  if (threadIdx.x == 37) {
    if (failure != none)
      printf("last words\n");
    assert(failure != assertion && "100%d");
    if (failure == aborting)
      abort();
    if (failure == trapping)
      __trap();
    *reached = 1 + pair[failure == bad_index ? 2 : 1];
  }
  __syncthreads();
}

std::string errors_of(Failure failure, hipError_t expected) {
  int *reached;
  OK(hipHostMalloc(&reached, sizeof *reached));
  *reached = 0;
  hipStream_t stream;
  OK(hipStreamCreate(&stream));
  Capture output(1), errors(2);
  // The launch returns, and reports nothing, while its stream is held.
  Gate gate(stream);
  failing<<<1, 64, 0, stream>>>(failure, reached);
  hipError_t launched = hipGetLastError();
  gate.open();
  hipError_t finished = hipStreamSynchronize(stream);
  std::string error_text = errors.finish(), output_text = output.finish();
  OK(launched);
  EXPECT_ERROR(expected, finished);
  EXPECT(output_text == (failure == none ? "" : "last words\n"));
  EXPECT(*reached == (failure == none));
  return error_text;
}

TEST(an_assertion_that_holds_is_silent) {
  EXPECT(!contains(errors_of(none, hipSuccess), "assert"));
}

TEST_ALONE(a_failed_assertion_names_its_place) {
  std::string text = errors_of(assertion, hipErrorAssert);
  EXPECT(contains(text, "messages.hip:" + std::to_string(assert_line) + ": void failing("));
  EXPECT(contains(text, "assertion `failure != assertion && \"100%d\"' failed.\n"));
}
TEST_ALONE(abort_keeps_earlier_output) { errors_of(aborting, hipErrorLaunchFailure); }
TEST_ALONE(trap_keeps_earlier_output) { errors_of(trapping, hipErrorLaunchFailure); }
TEST_ALONE(the_standard_librarys_assertions_work) {
  EXPECT(contains(errors_of(bad_index, hipErrorAssert), "assertion"));
}
