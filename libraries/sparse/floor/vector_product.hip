// The product of compressed rows and a vector, on a GPU.
//
// The entries and the ends of the rows form one sequence, which is cut into tiles of about one
// length, as in Merrill and Garland's merge-based SpMV. So the work is even, whatever the rows'
// lengths. A first kernel finds the cuts, and moves each that is near a row's start back to it.
// Where a cut still splits a row, it adds up the part before. The second kernel finishes the rows
// that end in each tile.
#include "arithmetic.h"
#include "launches.h"

namespace rosehip::sparse {
namespace {

constexpr int lanes = 32, warps = block_size / lanes, thread_items = 7;
constexpr int tile_items = block_size * thread_items, longest_move = 32;
constexpr int cut_distance = tile_items - longest_move;

// Where a tile starts.
template <class T> struct Cut {
  Index row, entry, row_start;
  // How many cuts split the row, up to this one, and the sum of its terms since the one before.
  int splits;
  T part;
};

// Gives an entry's product with its element of the vector.
template <class T, class Column>
DEVICE_INLINE auto terms_from(const Product &product, Index begin) {
  auto *columns = static_cast<const Column *>(product.a.minor.start) + begin;
  auto *values = static_cast<const T *>(product.a.values.start) + begin;
  auto *factors = static_cast<const T *>(product.b.values.start) - product.a.minor.base;
  return [=](int entry) { return values[entry] * factors[columns[entry]]; };
}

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
DEVICE_INLINE Cut<T> find_cut(const Product &product, Index tile, int lane) {
  const Sparse &a = product.a;
  Index place = tile * cut_distance, row = rows_before(a, place, lane);
  Index start = a.major[row], entry = place - row;
  // The arrays may hold more than the offsets cover, at either end.
  if (row == a.lines || entry <= start + longest_move)
    return {row, start, start};
  int splits = tile - (start + row + longest_move) / cut_distance;
  int count = splits == 1 ? entry - start : cut_distance;
  auto term = terms_from<T, Column>(product, entry - count);
  T part = 0;
  // With no branch between them, several loads are under way together.
  for (int first = lane; first < count; first += lanes * thread_items) {
#pragma unroll
    for (int i = 0; i < thread_items; ++i) {
      T next = term(min(first + i * lanes, count - 1));
      part = part + (first + i * lanes < count ? next : T(0));
    }
  }
  return {row, entry, start, splits, sum_of_lanes(part, lanes)};
}

// The whole warp adds up the terms of each lane that asks.
template <class T, class Term>
DEVICE_INLINE T sum_together(bool asks, int from, int to, int lane, Term term) {
  T sum = 0;
  for (auto waiting = unsigned(__ballot(asks)); waiting; waiting &= waiting - 1) {
    int owner = __ffs(waiting) - 1, end = __shfl(to, owner);
    T part = 0;
    for (int index = __shfl(from, owner) + lane; index < end; index += lanes)
      part = part + term(index);
    part = sum_of_lanes(part, lanes);
    sum = lane == owner ? part : sum;
  }
  return sum;
}

template <class T, class Column>
__global__ __launch_bounds__(block_size) void sum_tiles(Product product, const Cut<T> *cuts) {
  alignas(T) __shared__ char memory[tile_items * sizeof(T)];
  T *terms = reinterpret_cast<T *>(memory);
  int thread = threadIdx.x, lane = thread % lanes, warp = thread / lanes;
  const Cut<T> *cut = cuts + blockIdx.x;
  Index first_row = cut->row, begin = cut->entry;
  int rows = cut[1].row - first_row, splits = cut->splits;
  int count = min(max(cut[1].row_start - begin, Index(0)), Index(tile_items));
  if (count > 0) {
    auto term = terms_from<T, Column>(product, begin);
#pragma unroll
    for (int i = 0; i < thread_items; ++i)
      terms[thread + i * block_size] = term(min(thread + i * block_size, count - 1));
  }
  __syncthreads();

  auto start_of = [&](int row) {
    return row >= rows
               ? count
               : int(min(max(product.a.major[first_row + row] - begin, Index(0)), Index(count)));
  };
  // Few rows are long ones, so they are dealt out among the warps.
  int own = rows < block_size / 2 ? lane * warps + warp : thread;
  for (int first = 0; first < rows; first += block_size) {
    int row = first + own, from = start_of(row), to = start_of(row + 1);
    bool is_long = to - from > lanes;
    T sum = sum_together<T>(is_long, from, to, lane, [&](int entry) { return terms[entry]; });
    for (int entry = from; entry < to && !is_long; ++entry)
      sum = sum + terms[entry];
    if (splits > 0)
      sum = sum + sum_together<T>(row == 0, 0, splits, lane, [&](int i) { return cut[-i].part; });
    if (row < rows)
      update(product.c.values, first_row + row, scaled(load<T>(product.alpha), sum),
             load<T>(product.beta));
  }
}

template <class T, class Column> void multiply_as(const Queue &queue, const Product &product) {
  Index tiles = parts_of(product.a.lines + product.a.entries, cut_distance);
  Scratch<Cut<T>> cuts(queue.stream, tiles + 1);
  for_each<true>(queue, (tiles + 1) * lanes, [product, cuts = cuts.get()] __device__(Index item) {
    Cut<T> cut = find_cut<T, Column>(product, item / lanes, item % lanes);
    if (item % lanes == 0)
      cuts[item / lanes] = cut;
  });
  launch(queue.stream, {unsigned(tiles), block_size}, sum_tiles<T, Column>, product, cuts.get());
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
  with_type(type, [&]<class T> {
    (product.a.minor.is_wide ? multiply_as<T, int64_t> : multiply_as<T, int>)(queue, product);
  });
  return true;
}

} // namespace rosehip::sparse
