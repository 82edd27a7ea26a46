// Arguments arrive as the host laid them out: bools, tail padding, inner pointers, large structs.
#include "check.h"

struct Padded {
  double weight;
  char tag;
};
struct Empty {};
struct View {
  int *data;
  short count;
  bool reversed;
};
struct Large {
  int values[900];
};
enum class Mode : unsigned char { Off, On = 200 };

__global__ void scalars(bool yes, char c, bool no, Padded p, Empty, short s, Mode m, int *out) {
  out[0] = yes && !no;
  out[1] = c + p.tag + s + static_cast<int>(m);
  out[2] = static_cast<int>(p.weight * 4);
}

__global__ void through_view(View view) {
  int i = threadIdx.x;
  view.data[view.reversed ? view.count - 1 - i : i] = i;
}

__global__ void sum_large(Large large, int *out) {
  large.values[0] += threadIdx.x; // each thread owns its copy
  int sum = 0;
  for (int value : large.values)
    sum += value;
  out[threadIdx.x] = sum;
}

template <class Body> __global__ void for_each(Body body) { body(threadIdx.x); }

int main() {
  int *out = device_zeros<int>(8);
  scalars<<<1, 1>>>(true, 3, false, Padded{2.5, 4}, Empty{}, -100, Mode::On, out);
  EXPECT((download(out, 3) == std::vector<int>{1, 107, 10}));

  through_view<<<1, 4>>>(View{out + 2, 4, true});
  EXPECT((download(out + 2, 4) == std::vector<int>{3, 2, 1, 0}));

  Large large;
  for (int &value : large.values)
    value = 2;
  sum_large<<<1, 3>>>(large, out);
  large.values[1] = 1000; // the launch has already taken its copy
  EXPECT((download(out, 3) == std::vector<int>{1800, 1801, 1802}));

  bool negate = true;
  for_each<<<1, 3>>>([=] __device__(int i) { out[i] = negate ? -i : i; });
  EXPECT((download(out, 3) == std::vector<int>{0, -1, -2}));
  return pass();
}
