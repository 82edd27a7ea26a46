// Each flag, width, precision and length of printf, and the order of what is printed.
// cuda: no, CUDA's printf lacks several lengths
#include "capture.h"

#include <algorithm>
#include <cmath>

// The format comes from memory, so that one kernel serves every case.
__global__ void print(const char *format, int first, int second, long long whole, double real,
                      const char *text) {
  if (text)
    printf(format, first, second, text);
  else if (whole)
    printf(format, first, second, whole + threadIdx.x + blockIdx.x * blockDim.x);
  else
    printf(format, first, second, real);
}

static const char *on_device(const std::string &text) {
  return upload(std::vector<char>(text.c_str(), text.c_str() + text.size() + 1));
}

// Takes the two leading arguments, and prints nothing for zeros.
static const std::string no_stars = "%.0d%.0d";

static std::string printed(const std::string &format, int first, int second, long long whole,
                           double real, const char *text) {
  Capture output(1);
  print<<<1, 1>>>(on_device(format), first, second, whole, real, text ? on_device(text) : nullptr);
  OK(hipDeviceSynchronize());
  return output.finish();
}

static std::string whole(const char *format, long long value) {
  return printed(no_stars + format, 0, 0, value, 0, nullptr);
}
static std::string real(const char *format, double value) {
  return printed(no_stars + format, 0, 0, 0, value, nullptr);
}
static std::string text(const char *format, const char *value) {
  return printed(no_stars + format, 0, 0, 0, 0, value);
}

TEST(integers_print_in_each_base) {
  EXPECT(whole("%i", -90) == "-90" && whole("%u", -1) == "4294967295");
  EXPECT(whole("%o", 90) == "132" && whole("%x", 90) == "5a" && whole("%X", 90) == "5A");
}

TEST(lengths_cut_an_integer_to_its_type) {
  const long long value = 0x1'8000'8081;
  EXPECT(whole("%hhd", value) == "-127" && whole("%hu", value) == "32897");
  for (const char *format : {"%lx", "%llx", "%jx", "%zx", "%tx"})
    EXPECT(whole(format, value) == "180008081");
}

TEST(flags_pad_and_sign_a_number) {
  EXPECT(whole("%05d", -7) == "-0007" && whole("%-4d|", 7) == "7   |");
  EXPECT(whole("%+d", 7) == "+7" && whole("% d", 7) == " 7");
}

TEST(alternative_forms_add_prefixes_and_points) {
  EXPECT(whole("%#o", 9) == "011" && whole("%#06x", 171) == "0x00ab");
  EXPECT(real("%#.0f", 3) == "3." && real("%#g", 1.5) == "1.50000");
}

TEST(reals_print_in_each_style) {
  EXPECT(real("%f", 1234.5) == "1234.500000" && real("%.2E", 1234.5) == "1.23E+03");
  EXPECT(real("%g", 1e-5) == "1e-05" && real("%a", 0.75) == "0x1.8p-1");
}

TEST(infinities_and_negative_zero_keep_their_signs) {
  EXPECT(real("%f", -HUGE_VAL) == "-inf" && real("%F", HUGE_VAL) == "INF");
  EXPECT(real("%.1f", -0.0) == "-0.0");
}

TEST(precision_extends_an_integer_and_cuts_a_string) {
  EXPECT(whole("%6.4d", 12) == "  0012" && text("%5.3s", "rosehip") == "  ros");
}

TEST(stars_take_width_and_precision_from_arguments) {
  EXPECT(printed("%*.*f|", 7, 2, 0, 2.5, nullptr) == "   2.50|");
  EXPECT(printed("%*.*s|", -4, 2, 0, 0, "rosehip") == "ro  |");
}

TEST(a_percent_sign_in_a_string_is_text) { EXPECT(text("%%%s%%", "%d %s") == "%%d %s%"); }

TEST(a_long_string_arrives_whole) {
  std::string long_text(5001, 'r');
  EXPECT(text("%s", long_text.c_str()) == long_text);
}

TEST(every_thread_prints_its_line_once) {
  Capture output(1);
  print<<<5, 70>>>(on_device(no_stars + "<%lld>\n"), 0, 0, 1, 0, nullptr);
  OK(hipDeviceSynchronize());
  std::string lines = output.finish();
  EXPECT(std::count(lines.begin(), lines.end(), '\n') == 350);
  for (int thread = 1; thread <= 350; ++thread)
    EXPECT(lines.find('<' + std::to_string(thread) + ">\n") != lines.npos);
}

TEST(launches_on_one_stream_print_in_order) {
  const char *format = on_device(no_stars + "%lld");
  Capture output(1);
  for (int digit = 1; digit <= 9; ++digit)
    print<<<1, 1>>>(format, 0, 0, digit, 0, nullptr);
  OK(hipStreamSynchronize(nullptr));
  EXPECT(output.finish() == "123456789");
}
