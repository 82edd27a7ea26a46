// What the portable kernels do. Arguments have been checked, and nothing here waits.
#pragma once
#include "common/commands.h"
#include "views.h"
#include <algorithm>

namespace rosehip::sparse {

struct Queue {
  explicit Queue(hipStream_t stream) : stream(stream), route(route_of(stream)) {}

  // A CPU wants long pieces of work, whose threads never meet.
  bool is_cpu() const { return route == Route::host; }

  hipStream_t stream;
  Route route;
};

// Room for `count` indices, none of which exceeds `largest`.
struct ScratchIndices : private Scratch<int32_t>, Indices {
  ScratchIndices(const Queue &queue, Index count, Index largest = INT64_MAX)
      : Scratch(queue.stream, count * (largest > INT32_MAX ? 2 : 1)),
        Indices{get(), largest > INT32_MAX} {}
  using Indices::start;
};

// floor/indices.hip

// to[i] = from[through[i]], or -1 if that does not fit.
void gather_indices(const Queue &, Index count, Indices from, Indices through, Indices to);
// Writes the sums of the first 0 to `count` lengths. The arrays may be the same.
void offsets_from_lengths(const Queue &, Index count, Indices lengths, Indices offsets);
// Gives the line of each entry of a compressed matrix.
void expand_offsets(const Queue &, const Sparse &a, Indices lines);
// The reverse, for entries that are sorted by line when they are taken in `order`.
void compress_lines(const Queue &, const Sparse &a, Indices order, Indices offsets);
// Sorts by line and then within it, and moves the elements of `follower`, if any, alike.
void sort_entries(const Queue &, const Sparse &a, Indices follower);
// Fills the offsets, indices and places of `by_rows`, which then reads `a`'s values.
void group_by_rows(const Queue &, const Sparse &a, const Sparse &by_rows);

// floor/conversions.hip

// to[to_places[i]] = from[from_places[i]], which then becomes zero if it `clears`.
void move_values(const Queue &, Index count, Values from, Indices from_places, Values to,
                 Indices to_places, bool clears = false);
// For a compressed matrix, `a.entries` may be more than its offsets say.
void sparse_to_dense(const Queue &, const Sparse &a, const Dense &b);
// Counts the rows' values that are not zero. `lengths` is left out if it has no start.
void count_nonzeros(const Queue &, const Dense &a, Indices lengths, Indices total);
void dense_to_sparse(const Queue &, const Dense &a, const Sparse &b);

// floor/products.hip

// c = alpha * a * b + beta * c, in the arithmetic of `type`.
struct Product {
  hipDataType type;
  Scalar alpha;
  Sparse a;
  Dense b;
  Scalar beta;
  Dense c;

  bool is_vector() const { return c.columns == 1 && b.place(1, 0) == 1 && c.place(1, 0) == 1; }
};
void multiply(const Queue &, const Product &);
// c = a + beta * c.
void add(const Queue &, hipDataType type, const Dense &a, Scalar beta, const Dense &c);
// c = alpha * a * b + beta * c, at the entries that c has.
void sample_product(const Queue &, hipDataType type, Scalar alpha, const Dense &a, const Dense &b,
                    Scalar beta, const Sparse &c);
// y += alpha * x, for a matrix x of one row.
void add_to_vector(const Queue &, Scalar alpha, const Sparse &x, Values y);
void rotate(const Queue &, Scalar cosine, Scalar sine, const Sparse &x, Values y);

// floor/vector_product.hip

// Does what `multiply` does if the product is of the plainest kind, and says whether it was.
bool multiply_in_tiles(const Queue &, const Product &);

// floor/sparse_products.hip

// a * b + d, for matrices that are all by rows.
struct SparseSum {
  Sparse a, b, d;
};
void find_offsets(const Queue &, const SparseSum &, Indices offsets);
// Each row's come out sorted.
void find_columns(const Queue &, const SparseSum &, const Sparse &c);
// c = alpha * a * b + beta * d + gamma * c.
void find_values(const Queue &, const SparseSum &, Scalar alpha, Scalar beta, Scalar gamma,
                 const Sparse &c);

// floor/triangular.hip

// One triangle of a square matrix that is by rows. Entries outside it are ignored.
struct Triangle {
  Sparse a;
  bool is_lower = true, has_unit_diagonal = false;
  // If not null, it gets the first row whose pivot is zero, counted from `pivot_base`, or -1.
  int *zero_pivot = nullptr;
  int pivot_base = 0;
};
void find_missing_pivot(const Queue &, const Triangle &);
// triangle * x = alpha * b. x may be b. A zero pivot counts as 1 if it is reported, and otherwise
// shows as an infinity or a NaN.
void solve(const Queue &, const Triangle &, Scalar alpha, const Dense &b, const Dense &x);

// LU or Cholesky factors with no fill, in place of a matrix with sorted rows.
struct Factoring {
  Triangle triangle;
  bool is_cholesky = false;
  // `boost` replaces each pivot of LU that is no larger than the double `tolerance`.
  bool boosts = false;
  Scalar tolerance, boost;
};
void factor(const Queue &, const Factoring &);

} // namespace rosehip::sparse
