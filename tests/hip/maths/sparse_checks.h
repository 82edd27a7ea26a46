// Each of hipSPARSE's operations against a reference on the host. Complex floats have every feature
// that a type can have, so most checks use only them, and few kernels are built.
#pragma once
#include "sparse.h"
#include <map>

constexpr hipDataType usual = HIP_C_32F;

inline hipsparseOperation_t any_operation() { return one_of({plain, transposed, adjoint}); }
inline int any_side() { return one_of({0, 1, 2, 7, 33, 70, 70}); }

struct Types {
  hipDataType a = usual, b = a, c = b, arithmetic = c;
};

static __global__ void fill_shared_memory(int value, int count) {
  extern __shared__ int words[];
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    static_cast<volatile int *>(words)[i] = value;
}

// A kernel that reads shared memory unwritten then finds what looks like an index of its own.
inline void litter_shared_memory(hipStream_t stream, int value) {
  constexpr int bytes = 30 << 10;
  int units;
  OK(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, 0));
  fill_shared_memory<<<7 * units, 64, bytes, stream>>>(value, bytes / sizeof(int));
}

// With no columns given, it checks SpMV.
inline void check_product(const Matrix &a, Form form, hipsparseOperation_t of_a, Types types = {},
                          int columns = -1, int batches = 1) {
  bool is_vector = columns < 0;
  Library library(below(2));
  auto of_b = is_vector ? plain : any_operation();
  Table b = Table::before(of_b, a.columns, abs(columns), types.b, !is_vector && below(2), batches);
  Table c(a.rows, abs(columns), types.c, !is_vector && below(2), batches);
  Factor alpha(library, any_number(types.arithmetic), types.arithmetic);
  Factor beta(library, below(3) ? any_number(types.arithmetic) : 0, types.arithmetic);
  if (beta.value == 0. && types.c != HIP_R_32I)
    c.change([](Number) { return NAN; });
  Sparse left(a.after(of_a), types.a, form);
  Dense right(b), result(c);
  Buffer buffer;
  if (is_vector) {
    auto repeatable = form.format == coo ? HIPSPARSE_SPMV_COO_ALG2 : HIPSPARSE_SPMV_CSR_ALG2;
    auto algorithm = below(3) ? HIPSPARSE_SPMV_ALG_DEFAULT : repeatable;
    auto call = [&](auto function, auto last) {
      SPARSE(function(library, of_a, alpha, left, right.vector, beta, result.vector,
                      types.arithmetic, algorithm, last));
    };
    call(hipsparseSpMV_bufferSize, &buffer.bytes);
    buffer.allocate();
    if (below(2))
      call(hipsparseSpMV_preprocess, buffer.start);
    litter_shared_memory(library.stream, a.entries.size() + below(4));
    call(hipsparseSpMV, buffer.start);
  } else {
    auto call = [&](auto function, auto last) {
      SPARSE(function(library, of_a, of_b, alpha, left, right.matrix, beta, result.matrix,
                      types.arithmetic, HIPSPARSE_SPMM_ALG_DEFAULT, last));
    };
    call(hipsparseSpMM_bufferSize, &buffer.bytes);
    call(hipsparseSpMM_preprocess, buffer.allocate());
    litter_shared_memory(library.stream, a.entries.size() + below(4));
    call(hipsparseSpMM, buffer.start);
  }
  c.change([&](Number old) { return beta.value == 0. ? 0 : beta.value * old; });
  for (int batch = 0; batch < batches; ++batch)
    add_product(alpha.value, a, of_b, b, c, batch);
  EXPECT(result.holds(c.numbers));
}

inline void check_products() {
  for (auto format : {csr, csc, coo, coo_pairs})
    for (auto of_a : {plain, transposed, adjoint})
      for (int columns : {-1, -1, -1, 0, 1, 3, 17}) {
        Matrix a = Matrix::any(any_side(), any_side(), one_of({1, 9}), usual);
        check_product(a.shuffled(), Form::any(format), of_a, {}, columns,
                      columns > 0 ? one_of({1, 1, 3}) : 1);
      }
}

// Short rows, empty ones and long ones meet the ends of a kernel's tiles.
inline void check_many_rows() {
  for (int spacing : {1, 9, 60, 3000})
    for (auto type : {HIP_R_32F, HIP_C_64F})
      check_product(Matrix::any(spacing > 9 ? 5000 : 300, 150, spacing, type), Form::any(csr),
                    plain, {type});
}

inline void check_long_rows() {
  Matrix a = Matrix::any(40, 100000, 20000, usual);
  for (int row : {3, 39})
    for (int column = row; column < a.columns; ++column)
      a.entries.push_back({row, column, any_number(usual)});
  a = a.sorted();
  check_product(a, {csr, 1}, plain);
  check_product(a, {csr}, plain, {}, 2);
}

// A matrix whose chosen triangle is far from singular. `band` adds a chain through every row.
inline Matrix dominant(int size, bool has_band) {
  Matrix a = Matrix::any(size, size, size / 4 + 1, usual);
  std::erase_if(a.entries, [](Entry entry) { return abs(entry.row - entry.column) < 2; });
  for (int row = 0; row < size; ++row)
    for (int column : {row - 1, row + 1})
      if (has_band && column >= 0 && column < size)
        a.entries.push_back({row, column, any_number(usual)});
  for (Entry &entry : a.entries)
    entry.value /= 32;
  for (int row = 0; row < size; ++row)
    a.entries.push_back({row, row, any_number(usual)});
  return a.sorted();
}

inline Matrix triangle_of(Matrix a, bool is_upper, bool is_unit) {
  std::erase_if(a.entries,
                [&](Entry it) { return is_upper ? it.column < it.row : it.column > it.row; });
  for (Entry &entry : a.entries)
    entry.value = is_unit && entry.row == entry.column ? 1 : entry.value;
  return a;
}

// It makes the right side from a chosen solution. With no columns given, it checks SpSV.
inline void check_solve(const Matrix &a, Form form, hipsparseOperation_t of_a, int columns = -1,
                        hipDataType type = usual) {
  bool is_vector = columns < 0;
  int is_upper = below(2), is_unit = below(2);
  Library library(below(2));
  auto of_b = is_vector ? plain : any_operation();
  Table x(a.rows, abs(columns), type, !is_vector && below(2)), sums = x, start = x;
  sums.change([](Number) { return 0; });
  add_product(0.5, triangle_of(a, is_upper, is_unit).after(of_a), plain, x, sums);
  Table b = Table::before(of_b, x.rows, x.columns, type, !is_vector && below(2));
  for (int row = 0; row < b.rows; ++row)
    for (int column = 0; column < b.columns; ++column)
      b.at(row, column) = sums.after(of_b, row, column);
  start.change([](Number) { return NAN; });
  Sparse matrix(a, type, form);
  Dense right(b), result(start);
  Factor alpha(library, 2, type);
  Buffer buffer;
  SPARSE(hipsparseSpMatSetAttribute(matrix, HIPSPARSE_SPMAT_FILL_MODE, &is_upper, sizeof(int)));
  SPARSE(hipsparseSpMatSetAttribute(matrix, HIPSPARSE_SPMAT_DIAG_TYPE, &is_unit, sizeof(int)));
  if (is_vector) {
    hipsparseSpSVDescr_t analysis;
    SPARSE(hipsparseSpSV_createDescr(&analysis));
    auto call = [&](auto function, auto... last) {
      SPARSE(function(library, of_a, alpha, matrix, right.vector, result.vector, type,
                      HIPSPARSE_SPSV_ALG_DEFAULT, analysis, last...));
    };
    call(hipsparseSpSV_bufferSize, &buffer.bytes);
    call(hipsparseSpSV_analysis, buffer.allocate());
    call(hipsparseSpSV_solve);
    SPARSE(hipsparseSpSV_destroyDescr(analysis));
  } else {
    hipsparseSpSMDescr_t analysis;
    SPARSE(hipsparseSpSM_createDescr(&analysis));
    auto call = [&](auto function, auto last) {
      SPARSE(function(library, of_a, of_b, alpha, matrix, right.matrix, result.matrix, type,
                      HIPSPARSE_SPSM_ALG_DEFAULT, analysis, last));
    };
    call(hipsparseSpSM_bufferSize, &buffer.bytes);
    call(hipsparseSpSM_analysis, buffer.allocate());
    call(hipsparseSpSM_solve, buffer.start);
    SPARSE(hipsparseSpSM_destroyDescr(analysis));
  }
  EXPECT(result.holds(x.numbers, 1e-5));
}

inline void check_solves() {
  for (auto format : {csr, csc, coo})
    for (auto of_a : {plain, transposed, adjoint})
      for (int columns : {-1, -1, 3})
        check_solve(dominant(any_side(), below(2)).shuffled(), Form::any(format), of_a, columns);
  check_solve(dominant(5, true), {}, plain, 0);
  check_solve(dominant(1500, true), {}, transposed);
}

// An incomplete factorisation's product equals the matrix wherever the matrix has an entry.
inline void check_factorisation(bool is_cholesky) {
  Matrix a = dominant(70, true);
  for (Entry &entry : a.entries)
    entry.value = is_cholesky && entry.row == entry.column ? abs(entry.value) : entry.value;
  Library library;
  Sparse matrix(a, usual, {csr, below(2)});
  Buffer buffer;
  int position;
  auto run = [&](auto info, auto create, auto size, auto analyse, auto factor, auto zero_pivot,
                 auto destroy) {
    SPARSE(create(&info));
    auto call = [&](auto function, auto... last) {
      SPARSE(function(library, a.rows, matrix.count, matrix.properties, matrix.values, matrix.major,
                      matrix.minor, info, last...));
    };
    call(size, &buffer.bytes);
    call(analyse, HIPSPARSE_SOLVE_POLICY_USE_LEVEL, buffer.allocate());
    call(factor, HIPSPARSE_SOLVE_POLICY_USE_LEVEL, buffer.start);
    SPARSE(zero_pivot(library, info, &position));
    SPARSE(destroy(info));
  };
  if (is_cholesky)
    run(csric02Info_t(), hipsparseCreateCsric02Info, hipsparseCcsric02_bufferSizeExt,
        hipsparseCcsric02_analysis, hipsparseCcsric02, hipsparseXcsric02_zeroPivot,
        hipsparseDestroyCsric02Info);
  else
    run(csrilu02Info_t(), hipsparseCreateCsrilu02Info, hipsparseCcsrilu02_bufferSizeExt,
        hipsparseCcsrilu02_analysis, hipsparseCcsrilu02, hipsparseXcsrilu02_zeroPivot,
        hipsparseDestroyCsrilu02Info);
  EXPECT(position == -1);
  Matrix factors = a;
  Numbers found = matrix.values.read();
  for (size_t i = 0; i < found.size(); ++i)
    factors.entries[i].value = found[i];
  Matrix lower = triangle_of(factors, false, !is_cholesky);
  Table upper(a.rows, a.rows, usual);
  upper.change([](Number) { return 0; });
  Table product = upper;
  for (Entry it : (is_cholesky ? lower.after(adjoint) : triangle_of(factors, true, false)).entries)
    upper.at(it.row, it.column) = it.value;
  add_product(1, lower, plain, upper, product);
  for (auto [row, column, value] : (is_cholesky ? triangle_of(a, false, false) : a).entries)
    EXPECT(abs(product.at(row, column) - value) < 1e-5);
}

// alpha * a * b + beta * d. An entry that cancels stays.
inline Matrix sparse_sum(Number alpha, const Matrix &a, const Matrix &b, Number beta = 0,
                         const Matrix &d = {}) {
  std::map<std::pair<int, int>, Number> sums;
  for (Entry left : a.entries)
    for (Entry right : b.entries)
      if (left.column == right.row)
        sums[{left.row, right.column}] += alpha * left.value * right.value;
  for (Entry entry : d.entries)
    sums[{entry.row, entry.column}] += beta * entry.value;
  Matrix c{a.rows, b.columns};
  for (auto [place, value] : sums)
    c.entries.push_back({place.first, place.second, value});
  return c;
}

inline void check_sparse_product(bool reuses, hipDataType type = usual) {
  Library library(below(2));
  Matrix a = Matrix::any(any_side(), any_side(), 5, type);
  Matrix b = Matrix::any(a.columns, any_side(), 5, type);
  auto of_a = any_operation(), of_b = any_operation();
  Factor alpha(library, any_number(type), type), beta(library, 0, type);
  Matrix expected = sparse_sum(alpha.value, a, b);
  Sparse left(a.after(of_a).shuffled(), type, Form::any(one_of({csr, csr, csc, coo})));
  Sparse right(b.after(of_b).shuffled(), type, Form::any(csr));
  Sparse arrays(expected, type, Form::any(csr)), c({a.rows, b.columns}, type, arrays.form);
  arrays.clear();
  hipsparseSpGEMMDescr_t state;
  SPARSE(hipsparseSpGEMM_createDescr(&state));
  Buffer buffers[5];
  auto with_factors = [&](auto function, auto... last) {
    SPARSE(function(library, of_a, of_b, alpha, left, right, beta, c, type,
                    HIPSPARSE_SPGEMM_DEFAULT, state, last...));
  };
  auto without = [&](auto function, auto... last) {
    SPARSE(function(library, of_a, of_b, left, right, c, HIPSPARSE_SPGEMM_DEFAULT, state, last...));
  };
  auto ask_then_run = [](auto call, auto function, Buffer &buffer) {
    call(function, &buffer.bytes, nullptr);
    call(function, &buffer.bytes, buffer.allocate());
  };
  if (reuses) {
    ask_then_run(without, hipsparseSpGEMMreuse_workEstimation, buffers[0]);
    auto &[first, second, third, fourth, fifth] = buffers;
    without(hipsparseSpGEMMreuse_nnz, &second.bytes, nullptr, &third.bytes, nullptr, &fourth.bytes,
            nullptr);
    without(hipsparseSpGEMMreuse_nnz, &second.bytes, second.allocate(), &third.bytes,
            third.allocate(), &fourth.bytes, fourth.allocate());
    OK(hipMemsetAsync(first.start, 0x7f, first.bytes, library.stream));
  } else {
    ask_then_run(with_factors, hipsparseSpGEMM_workEstimation, buffers[0]);
    ask_then_run(with_factors, hipsparseSpGEMM_compute, buffers[1]);
  }
  int64_t rows, columns, count;
  SPARSE(hipsparseSpMatGetSize(c, &rows, &columns, &count));
  EXPECT(rows == a.rows && columns == b.columns && count == arrays.count);
  SPARSE(hipsparseCsrSetPointers(c, arrays.major, arrays.minor, arrays.values));
  if (reuses)
    ask_then_run(without, hipsparseSpGEMMreuse_copy, buffers[4]);
  for (int round = 0; round < 2; ++round)
    with_factors(reuses ? hipsparseSpGEMMreuse_compute : hipsparseSpGEMM_copy);
  EXPECT(arrays.holds(expected));
  SPARSE(hipsparseSpGEMM_destroyDescr(state));
}

inline void check_dense_conversions(hipsparseFormat_t format, hipDataType type) {
  Library library;
  Matrix a = Matrix::any(any_side(), one_of({0, 1, 33, 300}), 3, type);
  Table table(a.rows, a.columns, type), other = table;
  table.change([](Number) { return -0.; });
  for (Entry entry : a.entries)
    table.at(entry.row, entry.column) = entry.value;
  Sparse arrays(a, type, Form::any(format)), b({a.rows, a.columns}, type, arrays.form);
  Dense from(table), to(other);
  Buffer there, back;
  arrays.clear();
  auto to_sparse = [&](auto function, auto last) {
    SPARSE(function(library, from.matrix, b, HIPSPARSE_DENSETOSPARSE_ALG_DEFAULT, last));
  };
  to_sparse(hipsparseDenseToSparse_bufferSize, &there.bytes);
  to_sparse(hipsparseDenseToSparse_analysis, there.allocate());
  int64_t rows, columns, count;
  SPARSE(hipsparseSpMatGetSize(b, &rows, &columns, &count));
  EXPECT(count == arrays.count);
  SPARSE((format == csr   ? hipsparseCsrSetPointers
          : format == csc ? hipsparseCscSetPointers
                          : hipsparseCooSetPointers)(b, arrays.major, arrays.minor, arrays.values));
  to_sparse(hipsparseDenseToSparse_convert, there.start);
  EXPECT(arrays.holds(a));
  auto algorithm = HIPSPARSE_SPARSETODENSE_ALG_DEFAULT;
  SPARSE(hipsparseSparseToDense_bufferSize(library, b, to.matrix, algorithm, &back.bytes));
  SPARSE(hipsparseSparseToDense(library, b, to.matrix, algorithm, back.allocate()));
  EXPECT(to.holds(table.numbers));
}

// Some entries are doubled, which shows whether the sorts are stable.
inline void check_sorts(int rows, int columns, int spacing) {
  Library library;
  Matrix a = Matrix::any(rows, columns, spacing, usual);
  for (size_t i = 1; i < a.entries.size(); i += 5)
    a.entries[i] = a.entries[i - 1];
  for (int kind = 0; kind < 4; ++kind) {
    Matrix mixed = a.shuffled(kind < 2);
    Integers places;
    for (Entry &entry : mixed.entries)
      entry.value = places.emplace_back(places.size());
    Sparse b(mixed, HIP_R_32F, {kind < 2 ? csr : coo, below(2)});
    Array order(Integers(b.count, -1)), values(Numbers(b.count), HIP_R_32F);
    Buffer buffer;
    SPARSE(hipsparseCreateIdentityPermutation(library, b.count, order));
    EXPECT(order.holds(places));
    bool is_flipped = kind % 2;
    int m = is_flipped ? columns : rows, n = is_flipped ? rows : columns;
    if (kind < 2) {
      SPARSE((is_flipped ? hipsparseXcscsort_bufferSizeExt : hipsparseXcsrsort_bufferSizeExt)(
          library, m, n, b.count, b.major, b.minor, &buffer.bytes));
      SPARSE((is_flipped ? hipsparseXcscsort : hipsparseXcsrsort)(
          library, m, n, b.count, b.properties, b.major, b.minor, order, buffer.allocate()));
    } else {
      Array &first = is_flipped ? b.minor : b.major, &second = is_flipped ? b.major : b.minor;
      SPARSE(hipsparseXcoosort_bufferSizeExt(library, m, n, b.count, first, second, &buffer.bytes));
      SPARSE((is_flipped ? hipsparseXcoosortByColumn : hipsparseXcoosortByRow)(
          library, m, n, b.count, first, second, order, buffer.allocate()));
    }
    SPARSE(hipsparseSgthr(library, b.count, b.values, values, order, HIPSPARSE_INDEX_BASE_ZERO));
    OK(hipMemcpyAsync(b.values, values, values.size, hipMemcpyDefault, library.stream));
    EXPECT(b.holds(mixed.sorted()));
  }
}

// A product and a transposed solve, with their analyses, behind a closed gate and then in a graph.
inline void check_stream_order() {
  Library library;
  Matrix a = triangle_of(dominant(70, true), true, false);
  Table x(70, 1, usual, false), zeros = x;
  zeros.change([](Number) { return 0; });
  Table product = zeros;
  add_product(1, a, plain, x, product);
  Sparse matrix(a, usual), flipped(a.after(transposed), usual);
  Dense from(x), sums(zeros), result(zeros), cleared(zeros);
  Factor one(library, 1, usual), zero(library, 0, usual);
  Buffer buffer{256};
  buffer.allocate();
  for (bool captures : {false, true}) {
    hipsparseSpSVDescr_t analysis;
    SPARSE(hipsparseSpSV_createDescr(&analysis));
    auto calls = [&] {
      for (auto function : {hipsparseSpMV_preprocess, hipsparseSpMV, hipsparseSpMV})
        SPARSE(function(library, plain, one, matrix, from.vector, zero, sums.vector, usual,
                        HIPSPARSE_SPMV_ALG_DEFAULT, buffer.start));
      SPARSE(hipsparseSpSV_analysis(library, transposed, one, flipped, sums.vector, result.vector,
                                    usual, HIPSPARSE_SPSV_ALG_DEFAULT, analysis, buffer.start));
      SPARSE(hipsparseSpSV_solve(library, transposed, one, flipped, sums.vector, result.vector,
                                 usual, HIPSPARSE_SPSV_ALG_DEFAULT, analysis));
    };
    auto check_and_clear = [&] {
      EXPECT(sums.holds(product.numbers) && result.holds(x.numbers, 1e-5));
      for (Dense *output : {&sums, &result})
        OK(hipMemcpyAsync(*output, cleared, cleared.size, hipMemcpyDefault, library.stream));
    };
    if (captures) {
      hipGraph_t graph;
      hipGraphExec_t executable;
      OK(hipStreamBeginCapture(library.stream, hipStreamCaptureModeGlobal));
      calls();
      OK(hipStreamEndCapture(library.stream, &graph));
      EXPECT(sums.holds(zeros.numbers));
      OK(hipGraphInstantiateWithFlags(&executable, graph, 0));
      for (int launch = 0; launch < 2; ++launch) {
        OK(hipGraphLaunch(executable, library.stream));
        check_and_clear();
      }
      OK(hipGraphExecDestroy(executable));
      OK(hipGraphDestroy(graph));
    } else {
      Gate gate(library.stream);
      calls();
      EXPECT_ERROR(hipErrorNotReady, hipStreamQuery(library.stream));
      gate.open();
      check_and_clear();
    }
    SPARSE(hipsparseSpSV_destroyDescr(analysis));
  }
}
