// hipSPARSE, by the device's own route and then by the portable one.
// flags: -std=c++20 -O1 -lhipsparse
// cuda: no, it uses calls and forms that cuSPARSE lacks
#include "sparse_checks.h"

TEST(calls_keep_order_and_can_be_captured) { check_stream_order(); }
TEST(products) { check_products(); }
TEST(products_with_long_rows) { check_long_rows(); }
TEST(products_with_many_rows) { check_many_rows(); }
TEST(solves) { check_solves(); }

TEST(products_of_every_type) {
  for (Types types : {Types{HIP_R_32F},
                      {HIP_R_64F},
                      {HIP_C_64F},
                      {HIP_R_8I, HIP_R_8I, HIP_R_32I},
                      {HIP_R_8I, HIP_R_8I, HIP_R_32F},
                      {HIP_R_16F, HIP_R_16F, HIP_R_32F},
                      {HIP_R_16F, HIP_R_16F, HIP_R_16F, HIP_R_32F},
                      {HIP_R_16BF, HIP_R_16BF, HIP_R_16BF, HIP_R_32F},
                      {HIP_R_32F, HIP_R_64F},
                      {HIP_R_32F, HIP_C_32F},
                      {HIP_R_64F, HIP_C_64F},
                      {HIP_C_32F, HIP_C_64F}})
    for (int columns : {-1, 3}) {
      Matrix a = Matrix::any(33, 70, 3, types.a);
      check_product(a, Form::any(csr), plain, types, columns);
      if (types.arithmetic == HIP_R_32F)
        check_product(a, Form::any(csr), transposed, types, columns);
    }
}

TEST(each_batch_has_its_own_matrix) {
  Library library;
  Matrix first = Matrix::any(33, 20, 3, usual), second = first;
  for (Entry &entry : second.entries)
    entry = {32 - entry.row, entry.column, any_number(usual)};
  second = second.sorted();
  Matrix both = first;
  both.entries.insert(both.entries.end(), second.entries.begin(), second.entries.end());
  Integers offsets = first.offsets(0), later = second.offsets(0);
  offsets.insert(offsets.end(), later.begin(), later.end());
  Array all_offsets(offsets), rows(both.indices({&Entry::row}, 0));
  Array columns(both.indices({&Entry::column}, 0)), values(both.values(), usual);
  Factor one(library, 1, usual);
  for (auto format : {csr, coo}) {
    Sparse a(first, usual, {format});
    SPARSE(format == csr ? hipsparseCsrSetPointers(a, all_offsets, columns, values)
                         : hipsparseCooSetPointers(a, rows, columns, values));
    SPARSE(format == csr ? hipsparseCsrSetStridedBatch(a, 2, 34, a.count)
                         : hipsparseCooSetStridedBatch(a, 2, a.count));
    Table b(20, 3, usual), c(33, 3, usual, false, 2);
    Dense right(b), result(c);
    SPARSE(hipsparseSpMM(library, plain, plain, one, a, right.matrix, one, result.matrix, usual,
                         HIPSPARSE_SPMM_ALG_DEFAULT, nullptr));
    add_product(1, first, plain, b, c, 0);
    add_product(1, second, plain, b, c, 1);
    EXPECT(result.holds(c.numbers));
  }
}

TEST(a_prepared_matrix_follows_its_descriptor) {
  Library library;
  Matrix a = Matrix::any(3000, 3000, 200, usual), scaled = a, mirrored = a;
  for (Entry &entry : scaled.entries)
    entry.value *= 2;
  for (Entry &entry : mirrored.entries)
    entry.row = entry.row / 2;
  Sparse matrix(a, usual), other_values(scaled, usual), other_shape(mirrored, usual);
  Table x(3000, 1, usual, false), y = x;
  Dense from(x), to(y);
  Factor one(library, 1, usual);
  auto call = [&](auto function) {
    SPARSE(function(library, plain, one, matrix, from.vector, one, to.vector, usual,
                    HIPSPARSE_SPMV_ALG_DEFAULT, nullptr));
  };
  auto multiply = [&](const Matrix &current) {
    call(hipsparseSpMV);
    add_product(1, current, plain, x, y);
  };
  call(hipsparseSpMV_preprocess);
  multiply(a);
  SPARSE(hipsparseSpMatSetValues(matrix, other_values.values));
  multiply(scaled);
  SPARSE(hipsparseCsrSetPointers(matrix, other_shape.major, other_shape.minor, other_shape.values));
  multiply(mirrored);
  call(hipsparseSpMV_preprocess);
  multiply(mirrored);
  EXPECT(to.holds(y.numbers));
}

TEST(products_of_plain_arrays) {
  for (auto of_a : {plain, transposed, adjoint}) {
    Library library(below(2));
    Matrix a = Matrix::any(33, 70, 3, usual), stored = a.after(of_a);
    Sparse left(stored, usual, {csr, below(2)});
    auto of_b = any_operation();
    Table b = Table::before(of_b, 70, 3, usual, false), x(70, 1, usual, false);
    Table c(33, 3, usual, false), y(33, 1, usual, false);
    Dense right(b), result(c), from(x), to(y);
    Factor alpha(library, {2, 1}, usual), one(library, 1, usual);
    SPARSE(hipsparseCcsrmm2(library, of_a, of_b, stored.rows, 3, stored.columns, left.count, alpha,
                            left.properties, left.values, left.major, left.minor, right, b.pitch,
                            one, result, c.pitch));
    SPARSE(hipsparseCcsrmv(library, of_a, stored.rows, stored.columns, left.count, alpha,
                           left.properties, left.values, left.major, left.minor, from, one, to));
    add_product(alpha.value, a, of_b, b, c);
    add_product(alpha.value, a, plain, x, y);
    EXPECT(result.holds(c.numbers) && to.holds(y.numbers));

    // The rows of these tables are the columns of gemmi's operands.
    Sparse by_columns(a, usual);
    Table d(70, 3, usual, true), e(33, 3, usual, true);
    Dense first(d), sum(e);
    SPARSE(hipsparseCgemmi(library, 3, 33, 70, by_columns.count, alpha, first, d.pitch,
                           by_columns.values, by_columns.major, by_columns.minor, one, sum,
                           e.pitch));
    add_product(alpha.value, a, plain, d, e);
    EXPECT(sum.holds(e.numbers));
  }
}

// CUDA 13.0's cuSPARSE loses the last entry of this one now and then, among other products.
TEST(a_last_row_keeps_its_only_entry) {
  Matrix a{33, 2};
  for (int row = 0; char length : std::string("011101101101121110011111112101011")) {
    for (int column = 0; column < length - '0'; ++column)
      a.entries.push_back({row, column, any_number(usual)});
    ++row;
  }
  for (int round = 0; round < 100; ++round) {
    check_product(Matrix::any(any_side(), any_side(), 1, usual), {csr}, plain);
    check_product(a, {csr, round % 2}, plain);
  }
}

TEST(a_product_leaves_out_entries_beyond_the_offsets) {
  Library library;
  Sparse a({3, 2, {{0, 0, 1}, {0, 1, 2}, {1, 0, 3}, {2, 1, 4}}}, usual);
  Array x(Numbers{1, 10, 100}, usual), y(Numbers(2), usual);
  Factor one(library, 1, usual);
  SPARSE(hipsparseCcsrmv(library, transposed, 2, 2, 4, one, a.properties, a.values, a.major,
                         a.minor, x, one, y));
  EXPECT(y.holds(Numbers{31, 2}));
}

TEST(sampled_products) {
  for (auto format : {csr, csc, coo, coo_pairs})
    for (int inner : {0, 1, 19}) {
      Library library(below(2));
      Matrix c = Matrix::any(any_side(), any_side(), 3, usual);
      auto of_a = any_operation(), of_b = any_operation();
      Table a = Table::before(of_a, c.rows, inner, usual);
      Table b = Table::before(of_b, inner, c.columns, usual);
      Sparse result(c, usual, Form::any(format));
      Dense left(a), right(b);
      Factor alpha(library, any_number(usual), usual), beta(library, any_number(usual), usual);
      Buffer buffer;
      auto call = [&](auto function, auto last) {
        SPARSE(function(library, of_a, of_b, alpha, left.matrix, right.matrix, beta, result, usual,
                        HIPSPARSE_SDDMM_ALG_DEFAULT, last));
      };
      call(hipsparseSDDMM_bufferSize, &buffer.bytes);
      call(hipsparseSDDMM_preprocess, buffer.allocate());
      call(hipsparseSDDMM, buffer.start);
      for (auto &[row, column, value] : c.entries) {
        value *= beta.value;
        for (int k = 0; k < inner; ++k)
          value += alpha.value * a.after(of_a, row, k) * b.after(of_b, k, column);
      }
      EXPECT(result.holds(c));
    }
}

TEST(sparse_vectors) {
  for (int count : {0, 1, 70, 700}) {
    Library library(below(2));
    auto base = hipsparseIndexBase_t(below(2));
    Integers places;
    for (int i = 0; i < count; ++i)
      places.push_back(3 * i + below(3) + base);
    Numbers x = any_numbers(count, usual);
    Table y(3 * count + 2, 1, usual, false);
    Array indices(places), values(x, usual);
    Dense dense(y);
    hipsparseSpVecDescr_t sparse;
    SPARSE(hipsparseCreateSpVec(&sparse, y.rows, count, indices, values, HIPSPARSE_INDEX_32I, base,
                                usual));
    Factor a(library, {2, -1}, usual), b(library, {1, 1}, usual), sum(library, NAN, usual);
    auto expect = [&](auto step) {
      for (int i = 0; i < count; ++i)
        step(x[i], y.at(places[i] - base, 0));
      EXPECT(values.holds(x) && dense.holds(y.numbers));
    };
    for (auto operation : {plain, adjoint}) {
      Buffer buffer;
      Number dot = 0;
      expect([&](Number &x, Number &y) { dot += (operation == plain ? x : conj(x)) * y; });
      SPARSE(hipsparseSpVV_bufferSize(library, operation, sparse, dense.vector, sum, usual,
                                      &buffer.bytes));
      SPARSE(
          hipsparseSpVV(library, operation, sparse, dense.vector, sum, usual, buffer.allocate()));
      EXPECT(sum.read() == dot);
      Factor again(library, NAN, usual);
      SPARSE((operation == plain ? hipsparseCdoti : hipsparseCdotci)(library, count, values,
                                                                     indices, dense, again, base));
      EXPECT(again.read() == dot);
    }
    SPARSE(hipsparseAxpby(library, a, sparse, b, dense.vector));
    y.change([&](Number old) { return b.value * old; });
    expect([&](Number &x, Number &y) { y += a.value * x; });
    SPARSE(hipsparseCaxpyi(library, count, b, values, indices, dense, base));
    expect([&](Number &x, Number &y) { y += b.value * x; });
    SPARSE(hipsparseRot(library, a, b, sparse, dense.vector));
    expect([&](Number &x, Number &y) {
      std::tie(x, y) = std::pair(a.value * x + b.value * y, a.value * y - b.value * x);
    });
    SPARSE(hipsparseGather(library, dense.vector, sparse));
    expect([](Number &x, Number &y) { x = y; });
    SPARSE(hipsparseCgthrz(library, count, dense, values, indices, base));
    expect([](Number &, Number &y) { y = 0; });
    SPARSE(count % 2 ? hipsparseCsctr(library, count, values, indices, dense, base)
                     : hipsparseScatter(library, sparse, dense.vector));
    expect([](Number &x, Number &y) { y = x; });
    SPARSE(hipsparseDestroySpVec(sparse));
  }
}

TEST(sparse_products) {
  for (int round = 0; round < 24; ++round)
    check_sparse_product(round % 2);
}

TEST(sparse_sums_of_plain_arrays) {
  for (int round = 0; round < 12; ++round) {
    Library library(below(2));
    int m = any_side(), n = any_side(), kind = round % 3, k = kind == 0 ? m : any_side();
    Matrix a = Matrix::any(m, k, 5, usual), b = Matrix::any(k, n, 5, usual);
    Matrix d = kind == 2 ? Matrix{m, n} : Matrix::any(m, n, 5, usual);
    if (kind == 0) {
      a.entries.clear();
      for (int i = 0; i < m; ++i)
        a.entries.push_back({i, i, 1});
    }
    Factor alpha(library, kind == 2 ? 1 : any_number(usual), usual), beta(library, {1, 2}, usual);
    Factor count(library, -1, HIP_R_32I);
    Matrix sum = sparse_sum(alpha.value, a, b, beta.value, d);
    Sparse A(a, usual, {csr, below(2)}), B(b.shuffled(), usual, {csr, below(2)});
    Sparse D(d.shuffled(), usual, {csr, below(2)}), C(sum, usual, {csr, below(2)});
    C.clear();
    Buffer buffer;
#define STRUCTURE(X) X.properties, X.count, X.major, X.minor
#define WHOLE(X) X.properties, X.count, X.values, X.major, X.minor
#define RESULT C.properties, C.values, C.major, C.minor
    if (kind == 0) {
      SPARSE(hipsparseCcsrgeam2_bufferSizeExt(library, m, n, alpha, WHOLE(B), beta, WHOLE(D),
                                              RESULT, &buffer.bytes));
      SPARSE(hipsparseXcsrgeam2Nnz(library, m, n, STRUCTURE(B), STRUCTURE(D), C.properties, C.major,
                                   count, buffer.allocate()));
      SPARSE(
          hipsparseCcsrgeam2(library, m, n, alpha, WHOLE(B), beta, WHOLE(D), RESULT, buffer.start));
    } else if (kind == 1) {
      csrgemm2Info_t info;
      SPARSE(hipsparseCreateCsrgemm2Info(&info));
      SPARSE(hipsparseCcsrgemm2_bufferSizeExt(library, m, n, k, alpha, STRUCTURE(A), STRUCTURE(B),
                                              beta, STRUCTURE(D), info, &buffer.bytes));
      SPARSE(hipsparseXcsrgemm2Nnz(library, m, n, k, STRUCTURE(A), STRUCTURE(B), STRUCTURE(D),
                                   C.properties, C.major, count, info, buffer.allocate()));
      SPARSE(hipsparseCcsrgemm2(library, m, n, k, alpha, WHOLE(A), WHOLE(B), beta, WHOLE(D), RESULT,
                                info, buffer.start));
      SPARSE(hipsparseDestroyCsrgemm2Info(info));
    } else {
      SPARSE(hipsparseXcsrgemmNnz(library, plain, plain, m, n, k, STRUCTURE(A), STRUCTURE(B),
                                  C.properties, C.major, count));
      SPARSE(hipsparseCcsrgemm(library, plain, plain, m, n, k, WHOLE(A), WHOLE(B), RESULT));
    }
    EXPECT(count.read() == Number(C.count) && C.holds(sum));
  }
}

TEST(incomplete_factorisations) {
  check_factorisation(false);
  check_factorisation(true);
}

TEST(zero_pivots) {
  Library library;
  auto policy = HIPSPARSE_SOLVE_POLICY_NO_LEVEL;
  Buffer buffer{256};
  buffer.allocate();
  int position;
  // Row 1 has a zero on the diagonal, and row 2 has nothing there.
  Sparse a({3, 3, {{0, 0, 2}, {1, 1, 0}, {2, 0, 1}}}, usual, {csr, 1});
  Dense x(Table(3, 1, usual, false));
  Factor one(library, 1, usual);
  csrsv2Info_t info;
  SPARSE(hipsparseCreateCsrsv2Info(&info));
  SPARSE(hipsparseCcsrsv2_analysis(library, plain, 3, 3, a.properties, a.values, a.major, a.minor,
                                   info, policy, buffer.start));
  EXPECT_STATUS(ZERO_PIVOT, hipsparseXcsrsv2_zeroPivot(library, info, &position));
  EXPECT(position == 3);
  SPARSE(hipsparseCcsrsv2_solve(library, plain, 3, 3, one, a.properties, a.values, a.major, a.minor,
                                info, x, x, policy, buffer.start));
  EXPECT_STATUS(ZERO_PIVOT, hipsparseXcsrsv2_zeroPivot(library, info, &position));
  EXPECT(position == 2);
  SPARSE(hipsparseDestroyCsrsv2Info(info));

  // The generic call cannot report them, so its result must not look like a solution.
  hipsparseSpSVDescr_t analysis;
  SPARSE(hipsparseSpSV_createDescr(&analysis));
  SPARSE(hipsparseSpSV_solve(library, plain, one, a, x.vector, x.vector, usual,
                             HIPSPARSE_SPSV_ALG_DEFAULT, analysis));
  EXPECT(std::isfinite(abs(x.read()[0])) && !std::isfinite(abs(x.read()[1])));
  SPARSE(hipsparseSpSV_destroyDescr(analysis));

  Sparse b({3, 3, {{0, 0, 0.25}, {1, 1, 0}, {2, 2, 0.5}}}, usual);
  Factor boost(library, 9, usual);
  double tolerance = 0.25;
  csrilu02Info_t factors;
  SPARSE(hipsparseCreateCsrilu02Info(&factors));
  for (bool boosts : {false, true}) {
    SPARSE(hipsparseCcsrilu02_numericBoost(library, factors, boosts, &tolerance, boost));
    SPARSE(hipsparseCcsrilu02(library, 3, 3, b.properties, b.values, b.major, b.minor, factors,
                              policy, buffer.start));
    auto status = hipsparseXcsrilu02_zeroPivot(library, factors, &position);
    EXPECT(boosts ? status == HIPSPARSE_STATUS_SUCCESS && position == -1 : position == 1);
  }
  EXPECT(b.values.holds(Numbers{9, 9, 0.5}));
  SPARSE(hipsparseDestroyCsrilu02Info(factors));
}

TEST(solves_in_place) {
  Library library;
  Matrix a = triangle_of(dominant(33, true), false, false);
  Table x(33, 4, usual, true), b = x;
  b.change([](Number) { return 0; });
  add_product(1, a, plain, x, b);
  Sparse matrix(a, usual);
  Dense both(b);
  Factor one(library, 1, usual);
  Buffer buffer;
  csrsm2Info_t info;
  SPARSE(hipsparseCreateCsrsm2Info(&info));
  auto call = [&](auto function, auto last) {
    SPARSE(function(library, 0, plain, transposed, 33, 4, matrix.count, one, matrix.properties,
                    matrix.values, matrix.major, matrix.minor, both, b.pitch, info,
                    HIPSPARSE_SOLVE_POLICY_USE_LEVEL, last));
  };
  call(hipsparseCcsrsm2_bufferSizeExt, &buffer.bytes);
  call(hipsparseCcsrsm2_analysis, buffer.allocate());
  call(hipsparseCcsrsm2_solve, buffer.start);
  EXPECT(both.holds(x.numbers, 1e-5));
  SPARSE(hipsparseDestroyCsrsm2Info(info));
}

TEST(dense_conversions) {
  for (auto format : {csr, csc, coo})
    for (auto type : {HIP_R_8I, HIP_R_16F, HIP_R_32F, HIP_R_64F, HIP_C_32F, HIP_C_64F})
      check_dense_conversions(format, type);
}

TEST(conversions_of_plain_arrays) {
  for (int round = 0; round < 10; ++round) {
    Library library(below(2));
    int m = any_side(), n = any_side(), base = below(2);
    Matrix a = Matrix::any(m, n, 3, usual);
    Table table(m, n, usual, false), other = table;
    table.change([](Number) { return 0; });
    for (Entry entry : a.entries)
      table.at(entry.row, entry.column) = entry.value;
    Dense from(table);
    Sparse R(a, usual, {csr, base}), C(a, usual, {csc, base}), O(a, usual, {coo, base});
    for (Sparse *b : {&R, &C}) {
      bool is_csc = b == &C;
      Integers offsets = b->majors(a), lengths;
      for (size_t i = 1; i < offsets.size(); ++i)
        lengths.push_back(offsets[i] - offsets[i - 1]);
      Array found(Integers(lengths.size(), -1));
      Array &first = is_csc ? b->minor : b->major, &second = is_csc ? b->major : b->minor;
      Factor count(library, -1, HIP_R_32I);
      Dense to(other);
      b->clear();
      SPARSE(hipsparseCnnz(library, hipsparseDirection_t(is_csc), m, n, b->properties, from,
                           table.pitch, found, count));
      SPARSE((is_csc ? hipsparseCdense2csc : hipsparseCdense2csr)(
          library, m, n, b->properties, from, table.pitch, found, b->values, first, second));
      SPARSE((is_csc ? hipsparseCcsc2dense : hipsparseCcsr2dense)(
          library, m, n, b->properties, b->values, first, second, to, table.pitch));
      EXPECT(found.holds(lengths) && count.read() == Number(b->count));
      EXPECT(b->holds(a) && to.holds(table.numbers));
    }
    C.clear();
    Buffer buffer{256};
    auto action = HIPSPARSE_ACTION_NUMERIC;
    SPARSE(round % 2 ? hipsparseCcsr2csc(library, m, n, R.count, R.values, R.major, R.minor,
                                         C.values, C.minor, C.major, action, R.base)
                     : hipsparseCsr2cscEx2(library, m, n, R.count, R.values, R.major, R.minor,
                                           C.values, C.major, C.minor, usual, action, R.base,
                                           HIPSPARSE_CSR2CSC_ALG1, buffer.allocate()));
    EXPECT(C.holds(a));
    O.clear();
    SPARSE(hipsparseXcsr2coo(library, R.major, R.count, m, O.major, R.base));
    EXPECT(O.major.holds(O.majors(a)));
    R.clear();
    SPARSE(hipsparseXcoo2csr(library, O.major, O.count, m, R.major, R.base));
    EXPECT(R.major.holds(R.majors(a)));
  }
}

TEST(sorts) {
  for (int round = 0; round < 6; ++round)
    check_sorts(any_side(), any_side(), 3);
  check_sorts(2048, 1 << 21, 1 << 16);
}

TEST(descriptors_give_back_what_they_got) {
  int offsets[3], columns[2];
  float values[6];
  hipsparseConstSpMatDescr_t a;
  SPARSE(hipsparseCreateConstCsc(&a, 3, 2, 1, offsets, columns, values, HIPSPARSE_INDEX_64I,
                                 HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_BASE_ONE, HIP_R_32F));
  int64_t m, n, count;
  const void *first, *second, *third;
  hipsparseIndexType_t major_type, minor_type;
  hipsparseIndexBase_t base;
  hipDataType type;
  auto get = [&](auto function) {
    return function(a, &m, &n, &count, &first, &second, &third, &major_type, &minor_type, &base,
                    &type);
  };
  SPARSE(get(hipsparseConstCscGet));
  EXPECT(m == 3 && n == 2 && count == 1 && first == offsets && second == columns);
  EXPECT(third == values && major_type == HIPSPARSE_INDEX_64I && minor_type == HIPSPARSE_INDEX_32I);
  EXPECT(base == HIPSPARSE_INDEX_BASE_ONE && type == HIP_R_32F);
  EXPECT_STATUS(INVALID_VALUE, get(hipsparseConstCsrGet));
  SPARSE(hipsparseDestroySpMat(a));

  hipsparseConstDnMatDescr_t b;
  hipsparseOrder_t order = HIPSPARSE_ORDER_ROW;
  EXPECT_STATUS(INVALID_VALUE, hipsparseCreateConstDnMat(&b, 2, 3, 2, values, type, order));
  SPARSE(hipsparseCreateConstDnMat(&b, 3, 2, 2, values, type, order));
  SPARSE(hipsparseConstDnMatGet(b, &m, &n, &count, &first, &type, &order));
  EXPECT(m == 3 && n == 2 && count == 2 && first == values && order == HIPSPARSE_ORDER_ROW);
  SPARSE(hipsparseDestroyDnMat(b));
}

TEST(bad_arguments_change_nothing) {
  Library library;
  Sparse a(Matrix::any(7, 7, 1, usual), usual);
  Table table(7, 1, usual, false);
  Dense x(table), y(table), short_x(Table(6, 1, usual, false));
  Factor one(library, 1, usual);
  auto multiply = [&](void *handle, int operation, void *alpha, Dense &from, hipDataType type) {
    return hipsparseSpMV(handle, hipsparseOperation_t(operation), alpha, a, from.vector, one,
                         y.vector, type, HIPSPARSE_SPMV_ALG_DEFAULT, nullptr);
  };
  EXPECT_STATUS(INVALID_VALUE, multiply(nullptr, 0, one, x, usual));
  EXPECT_STATUS(INVALID_VALUE, multiply(library, 3, one, x, usual));
  EXPECT_STATUS(INVALID_VALUE, multiply(library, 0, nullptr, x, usual));
  EXPECT_STATUS(INVALID_VALUE, multiply(library, 0, one, short_x, usual));
  EXPECT_STATUS(NOT_SUPPORTED, multiply(library, 0, one, x, HIP_R_32F));
  EXPECT_STATUS(INVALID_VALUE, hipsparseCcsrmv(library, plain, -1, 7, a.count, one, a.properties,
                                               a.values, a.major, a.minor, x, one, y));
  EXPECT(y.holds(table.numbers));
  hipsparseHybMat_t hybrid;
  EXPECT_STATUS(NOT_SUPPORTED, hipsparseCreateHybMat(&hybrid));
  EXPECT(
      !strcmp(hipsparseGetErrorName(HIPSPARSE_STATUS_ZERO_PIVOT), "HIPSPARSE_STATUS_ZERO_PIVOT"));
}

TEST(the_version_is_the_headers) {
  Library library;
  int version;
  SPARSE(hipsparseGetVersion(library, &version));
  EXPECT(version / 100000 == hipsparseVersionMajor);
}

// On a CPU too, this route has the kernels and the piece sizes that are meant for a GPU.
TEST_ALONE(the_portable_route) {
  setenv("ROSEHIP_LIBRARIES", "portable", 1);
  check_stream_order();
  check_products();
  // ROCm and cuSPARSE want COO sorted by row, which these kernels do not.
  check_product(Matrix::any(300, 70, 3, usual).shuffled(false), {coo}, plain, {}, 1);
  check_long_rows();
  check_many_rows();
  check_solves();
  check_factorisation(false);
  check_factorisation(true);
  check_sorts(300, 5000, 100);
}
