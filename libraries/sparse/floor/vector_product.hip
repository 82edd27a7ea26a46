// The product of compressed rows and a vector, on a GPU.
//
// The entries and the ends of the rows form one sequence, which is cut into tiles of about one
// length, as in Merrill and Garland's merge-based SpMV. So every block has the same work, whatever
// the rows' lengths. A first kernel finds the cuts, and moves each that is near a row's start back
// to it. Of the tiles that still share a row, the last to finish adds their parts, always in one
// order.
#include "arithmetic.h"
#include "launches.h"

namespace rosehip::sparse {
namespace {

constexpr int lanes = 32, warps = block_size / lanes, thread_items = 7;
constexpr int tile_items = block_size * thread_items, longest_move = 32;
constexpr int cut_distance = tile_items - longest_move;

// Where a tile starts.
template <class T> struct Cut {
  Index row, entry;
  // The tiles that share that row. They are the same if the cut is at its start.
  int first_tile, last_tile;
  // The row's parts: in the tile before the cut, and in the one after if it ends there.
  T before, after;
  // How many of the tiles have left their part, for a row that ends after this cut.
  int arrivals;

  DEVICE_INLINE bool splits_row() const { return first_tile < last_tile; }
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

template <class T>
DEVICE_INLINE void find_cut(const Sparse &a, Cut<T> *cuts, Index tile, int lane) {
  Index place = tile * cut_distance, row = rows_before(a, place, lane), start = a.major[row];
  if (lane > 0)
    return;
  // The arrays may hold more than the offsets cover, at either end.
  if (row == a.lines || place - row <= start + longest_move)
    cuts[tile] = {row, start};
  else
    cuts[tile] = {row, place - row, int((start + row + longest_move) / cut_distance),
                  int((a.major[row + 1] + row) / cut_distance)};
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

template <class T> DEVICE_INLINE void finish_row(const Product &product, Index row, T sum) {
  update(product.c.values, row, scaled(load<T>(product.alpha), sum), load<T>(product.beta));
}

// A warp leaves this tile's part of the cut's row, and finishes the row if no other is missing.
template <class T>
DEVICE_INLINE void hand_in(const Product &product, Cut<T> *cuts, int cut, T part, int lane) {
  int first = cuts[cut].first_tile, last = cuts[cut].last_tile;
  bool is_last = false;
  if (lane == 0) {
    (cut == blockIdx.x ? cuts[cut].after : cuts[cut].before) = part;
    __threadfence();
    is_last = atomicAdd(&cuts[last].arrivals, 1) == last - first;
  }
  if (!__any(is_last))
    return;
  __threadfence();
  T sum =
      sum_together<T>(is_last, first + 1, last + 1, lane, [&](int i) { return cuts[i].before; });
  if (is_last)
    finish_row(product, cuts[cut].row, sum + cuts[last].after);
}

template <class T, class Column>
__global__ __launch_bounds__(block_size) void sum_tiles(Product product, Cut<T> *cuts) {
  // After the terms are the parts of the tile's first row and of its last.
  alignas(T) __shared__ char memory[(tile_items + 2) * sizeof(T)];
  T *terms = reinterpret_cast<T *>(memory), *parts = terms + tile_items;
  const Sparse &a = product.a;
  int thread = threadIdx.x, lane = thread % lanes, warp = thread / lanes;
  const Cut<T> &start = cuts[blockIdx.x], &end = cuts[blockIdx.x + 1];
  Index first_row = start.row, begin = start.entry;
  int rows = end.row - first_row, count = min(max(end.entry - begin, Index(0)), Index(tile_items));
  bool shares_first = start.splits_row() && rows > 0, shares_last = end.splits_row();
  auto *columns = static_cast<const Column *>(a.minor.start) + begin;
  auto *values = static_cast<const T *>(a.values.start) + begin;
  auto *factors = static_cast<const T *>(product.b.values.start) - a.minor.base;
  if (count > 0) {
    // With no branch between them, all the loads are under way together.
    T own_terms[thread_items];
#pragma unroll
    for (int i = 0; i < thread_items; ++i) {
      int entry = min(thread + i * block_size, count - 1);
      own_terms[i] = values[entry] * factors[columns[entry]];
    }
#pragma unroll
    for (int i = 0; i < thread_items; ++i)
      terms[thread + i * block_size] = own_terms[i];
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
    T sum = sum_together<T>(is_long, from, to, lane, [&](int entry) { return terms[entry]; });
    for (int entry = from; entry < to && !is_long; ++entry)
      sum = sum + terms[entry];
    if (row == rows || (row == 0 && shares_first))
      parts[row == rows] = sum;
    else if (row < rows)
      finish_row(product, first_row + row, sum);
  }
  if (!shares_first && !shares_last)
    return;
  __syncthreads();
  if (warp == 0 ? shares_first : warp == 1 && shares_last)
    hand_in(product, cuts, blockIdx.x + warp, parts[warp], lane);
}

template <class T> void multiply_as(const Queue &queue, const Product &product) {
  Index tiles = parts_of(product.a.lines + product.a.entries, cut_distance);
  Scratch<Cut<T>> cuts(queue.stream, tiles + 1);
  for_each<true>(queue, (tiles + 1) * lanes,
                 [a = product.a, cuts = cuts.get()] __device__(Index item) {
                   find_cut(a, cuts, item / lanes, item % lanes);
                 });
  launch(queue.stream, {unsigned(tiles), block_size},
         product.a.minor.is_wide ? sum_tiles<T, int64_t> : sum_tiles<T, int>, product, cuts.get());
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
