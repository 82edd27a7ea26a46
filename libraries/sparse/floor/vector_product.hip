// The product of compressed rows and a vector, on a GPU.
//
// The entries and the ends of the rows form one sequence, which is cut into tiles of one length, as
// in Merrill and Garland's merge-based SpMV. So every block has the same work, whatever the rows'
// lengths. A second kernel adds what a row has in tiles before its last.
#include "arithmetic.h"
#include "launches.h"

namespace rosehip::sparse {
namespace {

constexpr int lanes = 32, warps = block_size / lanes, thread_items = 7;
constexpr int tile_items = block_size * thread_items;

// The sum of the terms at a tile's end, whose row ends in a later tile.
template <class T> struct Carry {
  Index row;
  T sum;
};

// How many rows end before a place in the sequence. The lanes of a warp search together.
DEVICE_INLINE Index rows_before(const Sparse &a, Index place, int lane) {
  Index low = max(place - a.entries, Index(0)), high = min(place, a.lines);
  while (low < high) {
    Index step = parts_of(high - low, lanes), row = low + (lane + 1) * step - 1;
    low += step * __popc(unsigned(__ballot(row < high && a.major[row + 1] + row < place)));
    high = min(high, low + step - 1);
  }
  return min(low, a.lines);
}

template <class T, class Column>
__global__ __launch_bounds__(block_size) void sum_tiles(Product product, Carry<T> *carries) {
  __shared__ Index bounds[2];
  alignas(T) __shared__ char memory[tile_items * sizeof(T)];
  T *terms = reinterpret_cast<T *>(memory);
  const Sparse &a = product.a;
  int thread = threadIdx.x, lane = thread % lanes, warp = thread / lanes;
  Index place = Index(blockIdx.x) * tile_items;
  // The arrays may hold more than the offsets cover.
  Index first_entry = a.major[0], last_entry = a.major[a.lines];
  if (warp < 2) {
    Index row = rows_before(a, place + warp * tile_items, lane);
    if (lane == 0)
      bounds[warp] = row;
  }
  __syncthreads();

  Index first_row = bounds[0], begin = max(place - first_row, first_entry);
  int rows = bounds[1] - first_row;
  int count = max(min(place + tile_items - bounds[1], last_entry) - begin, Index(0));
  auto *columns = static_cast<const Column *>(a.minor.start) + begin;
  auto *values = static_cast<const T *>(a.values.start) + begin;
  auto *factors = static_cast<const T *>(product.b.values.start) - a.minor.base;
  if (count > 0) {
    // With no branch between them, all the loads are under way together.
#pragma unroll
    for (int i = 0; i < thread_items; ++i) {
      int own = thread + i * block_size, entry = min(own, count - 1);
      terms[own] = values[entry] * factors[columns[entry]];
    }
  }
  __syncthreads();

  auto start_of = [&](int row) {
    return row > rows ? count
                      : int(min(max(a.major[first_row + row] - begin, Index(0)), Index(count)));
  };
  // Few rows are long ones, so they are dealt out among the warps.
  int own = rows < block_size / 2 ? lane * warps + warp : thread;
  for (int first = 0; first <= rows; first += block_size) {
    int row = first + own, from = start_of(row), to = start_of(row + 1);
    bool is_long = to - from > lanes;
    T sum = 0;
    for (int entry = from; entry < to && !is_long; ++entry)
      sum = sum + terms[entry];
    for (auto waiting = unsigned(__ballot(is_long)); waiting; waiting &= waiting - 1) {
      int owner = __ffs(waiting) - 1, end = __shfl(to, owner);
      T part = 0;
      for (int entry = __shfl(from, owner) + lane; entry < end; entry += lanes)
        part = part + terms[entry];
      part = sum_of_lanes(part, lanes);
      sum = lane == owner ? part : sum;
    }
    if (row < rows)
      update(product.c.values, first_row + row, scaled(load<T>(product.alpha), sum),
             load<T>(product.beta));
    else if (row == rows && carries)
      carries[blockIdx.x] = {first_row + row, sum};
  }
}

template <class T> void multiply_as(const Queue &queue, const Product &product) {
  Index tiles = parts_of(product.a.lines + product.a.entries, tile_items);
  Scratch<Carry<T>> scratch(queue.stream, tiles > 1 ? tiles : 0);
  Carry<T> *carries = scratch.get();
  launch(queue.stream, {unsigned(tiles), block_size},
         product.a.minor.is_wide ? sum_tiles<T, int64_t> : sum_tiles<T, int>, product, carries);
  // The warp of a row's first carry adds them all, so their order is the same in every run.
  for_each<true>(
      queue, (tiles - 1) * lanes, [=, alpha = product.alpha, c = product.c] __device__(Index item) {
        Index tile = item / lanes, row = carries[tile].row;
        if (row == c.rows || (tile > 0 && carries[tile - 1].row == row))
          return;
        T sum = 0;
        for (tile += item % lanes; tile < tiles && carries[tile].row == row; tile += lanes)
          sum = sum + carries[tile].sum;
        sum = sum_of_lanes(sum, lanes);
        if (item % lanes == 0)
          update(c.values, row, scaled(load<T>(alpha), sum), T(1));
      });
}

} // namespace

bool multiply_in_tiles(const Queue &queue, const Product &product) {
  const auto &[type, alpha, a, b, beta, c] = product;
  for (const Values &values : {a.values, b.values, c.values})
    if (!values.start || values.type != type || values.is_conjugated)
      return false;
  if (queue.is_cpu() || !product.is_vector() || !a.is_by_rows() || !a.minor.start ||
      a.minor.step != 1 || c.batches != 1 || type == HIP_R_32I)
    return false;
  with_type(type, [&]<class T> { multiply_as<T>(queue, product); });
  return true;
}

} // namespace rosehip::sparse
