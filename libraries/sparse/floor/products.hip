// Products that have a dense operand.
#include "arithmetic.h"
#include "launches.h"
#include <bit>

namespace rosehip::sparse {
namespace {

struct Element {
  Index row, column, batch;
};

// Numbers elements so that neighbouring threads reach neighbouring memory.
DEVICE_INLINE Element element(Index item, Index rows, const Dense &c) {
  Index fast = take_digit(item, c.is_row_major ? c.columns : rows);
  Index slow = take_digit(item, c.is_row_major ? rows : c.columns);
  return {c.is_row_major ? slow : fast, c.is_row_major ? fast : slow, item};
}

// Every `step`th term of a row's sum for one column of b.
template <class T>
DEVICE_INLINE T sum_terms(const Sparse &a, const Dense &b, Index column, Index begin, Index end,
                          int step) {
  T sum = 0;
  bool is_plain = a.values.type == type_code<T> && b.values.type == type_code<T> &&
                  !a.minor.is_wide && a.minor.step == 1 && !a.values.is_conjugated &&
                  !b.values.is_conjugated;
  if (is_plain) {
    auto *values = static_cast<const T *>(a.values.start);
    auto *rows = static_cast<const int *>(a.minor.start);
    auto *factors = static_cast<const T *>(b.values.start) + b.place(-a.minor.base, column);
    Index stride = b.place(1, 0);
    for (Index entry = begin; entry < end; entry += step)
      sum = sum + values[entry] * factors[rows[entry] * stride];
  } else {
    for (Index entry = begin; entry < end; entry += step)
      sum = sum + load<T>(a.values, entry) * load<T>(b.values, b.place(a.minor[entry], column));
  }
  return sum;
}

// Multiplies a matrix that is by rows, with `lanes` threads for each element of c. So that a long
// row is shared among many threads, a first pass sums each piece of the entries that lies within
// one row. The order of the sums is the same in every run.
template <class T, bool HasLanes> struct RowSums {
  Product product;
  T *piece_sums;
  Index pieces;
  int piece_bits, lane_bits;
  bool is_first_pass;

  __device__ void operator()(Index item) const {
    int lanes = HasLanes ? 1 << lane_bits : 1, lane = item & (lanes - 1);
    auto [row, column, batch] = element(HasLanes ? item >> lane_bits : item,
                                        is_first_pass ? pieces : product.c.rows, product.c);
    Sparse a = product.a.batch(batch);
    Dense b = product.b.batch(batch), c = product.c.batch(batch);
    T *sums = piece_sums + (batch * c.columns + column) * pieces, sum = 0;
    Index begin, end;
    if (is_first_pass) {
      begin = row << piece_bits, end = (row + 1) << piece_bits;
      if (a.major[a.line_of(begin) + 1] < end)
        end = begin;
    } else {
      begin = a.major[row], end = a.major[row + 1];
      Index first = (begin + (Index(1) << piece_bits) - 1) >> piece_bits;
      Index last = min(end >> piece_bits, pieces);
      if (first < last) {
        sum = sum_terms<T>(a, b, column, begin + lane, first << piece_bits, lanes);
        for (Index piece = first + lane; piece < last; piece += lanes)
          sum = sum + sums[piece];
        begin = last << piece_bits;
      }
    }
    sum = sum + sum_terms<T>(a, b, column, begin + lane, end, lanes);
    sum = sum_of_lanes(sum, lanes);
    if (lane == 0 && is_first_pass)
      sums[row] = sum;
    else if (lane == 0)
      update(c.values, c.place(row, column), scaled(load<T>(product.alpha), sum),
             load<T>(product.beta));
  }
};

template <class T, bool HasLanes> void sum_rows(const Queue &queue, const Product &product) {
  const Sparse &a = product.a;
  Index columns = product.c.columns * product.c.batches;
  // Many columns give many threads already, and would need many sums.
  int piece_bits = queue.is_cpu() ? 15 : 8 + std::bit_width(uint64_t(columns) / 16);
  Index pieces = a.line_length >> piece_bits > 1 ? a.entries >> piece_bits : 0;
  Scratch<T> sums(queue.stream, pieces * columns);
  RowSums<T, HasLanes> pass{product, sums.get(), pieces, piece_bits, HasLanes ? 5 : 0, true};
  for_each<HasLanes>(queue, pieces * columns << pass.lane_bits, pass);
  pass.is_first_pass = false;
  pass.lane_bits =
      std::min<int>(pass.lane_bits, std::bit_width(uint64_t(a.entries / a.rows() / 8)));
  for_each<HasLanes>(queue, product.c.rows * columns << pass.lane_bits, pass);
}

template <class T> void add_as(const Queue &queue, Dense a, Scalar beta, Dense c) {
  for_each(queue, c.rows * c.columns * c.batches, [=] __device__(Index item) {
    auto [row, column, batch] = element(item, c.rows, c);
    T term = a.values.start ? load<T>(a.batch(batch).values, a.place(row, column)) : T(0);
    update(c.batch(batch).values, c.place(row, column), term, load<T>(beta));
  });
}

// Adds the product of any matrix to c, whose type is T. Each thread takes a piece of the entries,
// but on a CPU all of them, since atomics cost more there than further cores gain.
template <class T, bool IsAtomic> void add_pieces(const Queue &queue, Product product) {
  Index length = IsAtomic ? 4 : std::max<Index>(product.a.entries, 1);
  Index pieces = parts_of(product.a.entries, length);
  for_each<IsAtomic>(
      queue, pieces * product.c.columns * product.c.batches, [=] __device__(Index item) {
        auto [piece, column, batch] = element(item, pieces, product.c);
        Sparse a = product.a.batch(batch);
        Dense b = product.b.batch(batch), c = product.c.batch(batch);
        T alpha = load<T>(product.alpha), sum = 0;
        Index entry = piece * length, end = min(entry + length, a.entries);
        // The arrays may hold more than the offsets cover.
        if (a.is_compressed)
          entry = max(entry, a.major[0]), end = min(end, a.major[a.lines]);
        Index line = a.line_of(entry);
        while (entry < end) {
          Index row = a.lines_are_columns ? a.minor[entry] : line;
          Index inner = a.lines_are_columns ? line : a.minor[entry];
          sum = sum + load<T>(a.values, entry) * load<T>(b.values, b.place(inner, column));
          if (++entry < end && (!a.is_compressed || a.major[line + 1] <= entry))
            line = a.is_compressed && a.major[line + 2] > entry ? line + 1 : a.line_of(entry);
          if (entry < end && !a.lines_are_columns && line == row)
            continue;
          T *total = static_cast<T *>(c.values.start) + c.place(row, column);
          sum = scaled(alpha, sum);
          if constexpr (IsAtomic)
            add_atomically(total, sum);
          else
            *total = *total + sum;
          sum = 0;
        }
      });
}

template <class T> void add_terms(const Queue &queue, const Product &product) {
  (queue.is_cpu() ? add_pieces<T, false> : add_pieces<T, true>)(queue, product);
}

template <class T> void multiply_as(const Queue &queue, Product product) {
  Dense c = product.c;
  if (product.a.is_by_rows()) {
    if (queue.is_cpu() || (c.is_row_major && c.columns >= 8))
      sum_rows<T, false>(queue, product);
    else
      sum_rows<T, true>(queue, product);
  } else if (c.values.type == type_code<T>) {
    add_as<T>(queue, {}, product.beta, c);
    add_terms<T>(queue, product);
  } else {
    // A narrow output is rounded once, at the end.
    Index size = c.rows * c.columns;
    Scratch<T> sums(queue.stream, size * c.batches);
    product.c = {{sums.get(), type_code<T>},
                 c.rows,
                 c.columns,
                 c.is_row_major ? c.columns : c.rows,
                 c.is_row_major,
                 c.batches,
                 size};
    add_as<T>(queue, {}, {}, product.c);
    add_terms<T>(queue, product);
    add_as<T>(queue, product.c, product.beta, c);
  }
}

template <class T>
void sample_as(const Queue &queue, Scalar alpha, Dense a, Dense b, Scalar beta, Sparse all_c) {
  for_each(queue, all_c.entries * all_c.batches, [=] __device__(Index batch) {
    Index entry = take_digit(batch, all_c.entries);
    Sparse c = all_c.batch(batch);
    Values left = a.batch(batch).values, right = b.batch(batch).values;
    Index line = c.line_of(entry), across = c.minor[entry];
    Index row = c.lines_are_columns ? across : line, column = c.lines_are_columns ? line : across;
    T sum = 0;
    for (Index k = 0; k < a.columns; ++k)
      sum = sum + load<T>(left, a.place(row, k)) * load<T>(right, b.place(k, column));
    update(c.values, entry, scaled(load<T>(alpha), sum), load<T>(beta));
  });
}

template <class T> void rotate_as(const Queue &queue, Scalar cosine, Scalar sine, Sparse x, T *y) {
  for_each(queue, x.entries, [=] __device__(Index entry) {
    T c = load<T>(cosine), s = load<T>(sine);
    T &first = static_cast<T *>(x.values.start)[entry], &second = y[x.minor[entry]];
    first = c * first + s * std::exchange(second, c * second - s * first);
  });
}

} // namespace

void multiply(const Queue &queue, const Product &product) {
  if (product.c.rows == 0 || product.c.columns == 0 || multiply_in_tiles(queue, product))
    return;
  if (product.type == HIP_R_32I)
    multiply_as<int>(queue, product);
  else
    with_type(product.type, [&]<class T> { multiply_as<T>(queue, product); });
}

void add(const Queue &queue, hipDataType type, const Dense &a, Scalar beta, const Dense &c) {
  with_type(type, [&]<class T> { add_as<T>(queue, a, beta, c); });
}

void add_to_vector(const Queue &queue, Scalar alpha, const Sparse &x, Values y) {
  Product product{y.type, alpha, x.transposed(), Dense::column({}, 1), {}, Dense::column(y, 0)};
  with_type(y.type, [&]<class T> { add_terms<T>(queue, product); });
}

void sample_product(const Queue &queue, hipDataType type, Scalar alpha, const Dense &a,
                    const Dense &b, Scalar beta, const Sparse &c) {
  with_type(type, [&]<class T> { sample_as<T>(queue, alpha, a, b, beta, c); });
}

void rotate(const Queue &queue, Scalar cosine, Scalar sine, const Sparse &x, Values y) {
  with_type(y.type, [&]<class T> { rotate_as(queue, cosine, sine, x, static_cast<T *>(y.start)); });
}

} // namespace rosehip::sparse
