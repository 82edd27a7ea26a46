// The benchmarks' kernels as one would write them in OpenCL C, with the same names and algorithms.
#define TILE 16
#define BLOCK 256

kernel void multiply_naive(global const float *a, global const float *b, global float *c, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

kernel void multiply_tiled(global const float *restrict a, global const float *restrict b,
                           global float *restrict c, int n) {
  local float a_tile[TILE][TILE], b_tile[TILE][TILE];
  int tx = get_local_id(0), ty = get_local_id(1), x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    a_tile[ty][tx] = a[y * n + start + tx];
    b_tile[ty][tx] = b[(start + ty) * n + x];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < TILE; ++k)
      sum += a_tile[ty][k] * b_tile[k][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[y * n + x] = sum;
}

kernel void multiply_blocked(global const float *restrict a, global const float *restrict b,
                             global float *restrict c, int n) {
  local float a_tile[4 * TILE][TILE], b_tile[TILE][4 * TILE];
  int tx = get_local_id(0), ty = get_local_id(1);
  int x = get_group_id(0) * 4 * TILE + tx, y = get_group_id(1) * 4 * TILE + ty;
  float sums[4][4] = {{0}};
  for (int start = 0; start < n; start += TILE) {
    for (int i = 0; i < 4; ++i) {
      a_tile[ty + i * TILE][tx] = a[(y + i * TILE) * n + start + tx];
      b_tile[ty][tx + i * TILE] = b[(start + ty) * n + x + i * TILE];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < TILE; ++k)
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j)
          sums[i][j] += a_tile[ty + i * TILE][k] * b_tile[k][tx + j * TILE];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j)
      c[(y + i * TILE) * n + x + j * TILE] = sums[i][j];
}

kernel void attract(global const float4 *bodies, global float *forces, int count,
                    local float4 *others) {
  int i = get_global_id(0), thread = get_local_id(0), threads = get_local_size(0);
  float4 self = bodies[i];
  float x = 0, y = 0, z = 0;
  for (int start = 0; start < count; start += threads) {
    others[thread] = bodies[start + thread];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < threads; ++j) {
      float4 other = others[j];
      float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
      float pull = other.w * inverse * inverse * inverse;
      x += dx * pull;
      y += dy * pull;
      z += dz * pull;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  forces[3 * i] = x;
  forces[3 * i + 1] = y;
  forces[3 * i + 2] = z;
}

kernel void price(global const float *stock, global const float *strike, global const float *years,
                  global float *prices) {
  const float rate = 0.02f, volatility = 0.3f;
  int i = get_global_id(0);
  float spread = volatility * sqrt(years[i]);
  float d = (log(stock[i] / strike[i]) + (rate + volatility * volatility / 2) * years[i]) / spread;
  float discounted = strike[i] * exp(-rate * years[i]);
  prices[i] =
      0.5f * (stock[i] * erfc(-d * M_SQRT1_2_F) - discounted * erfc((spread - d) * M_SQRT1_2_F));
}

kernel void draw(global int *image, int side) {
  int x = get_global_id(0), y = get_global_id(1), steps = 0;
  double real = 2.5 * x / side - 2, height = 2.5 * y / side - 1.25, a = 0, b = 0;
  for (; steps < 200 && a * a + b * b <= 4; ++steps) {
    double next = a * a - b * b + real;
    b = 2 * a * b + height;
    a = next;
  }
  image[y * side + x] = steps;
}

kernel void hash_all(global ulong *hashes) {
  int i = get_global_id(0);
  ulong value = i;
  for (uint step = 0; step < 64; ++step) {
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9ul + step;
    value += rotate((uint)value, 7u) % 1000003u;
  }
  hashes[i] = value;
}

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void series(global const float2 *ratios, global float2 *sums, int terms) {
  int i = get_global_id(0);
  half2 ratio = convert_half2(ratios[i]), one = 1, sum = one;
  for (int term = 1; term < terms; ++term)
    sum = fma(sum, ratio, one);
  sums[i] = convert_float2(sum);
}
#else
float2 rounded_to_half(float2 value) {
  uint bits;
  vstore_half2(value, 0, (private half *)&bits);
  return vload_half2(0, (private half *)&bits);
}

kernel void series(global const float2 *ratios, global float2 *sums, int terms) {
  int i = get_global_id(0);
  float2 ratio = rounded_to_half(ratios[i]), sum = 1;
  for (int term = 1; term < terms; ++term)
    sum = rounded_to_half(sum * ratio + 1);
  sums[i] = sum;
}
#endif

kernel void scale_and_add(global const float4 *restrict a, global const float4 *restrict b,
                          global float4 *restrict sum, float scale) {
  int i = get_global_id(0);
  sum[i] = a[i] + scale * b[i];
}

kernel void diffuse(global const float *in, global float *out, int n) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2), i = (z * n + y) * n + x;
  if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1)
    out[i] = in[i];
  else
    out[i] = 0.4f * in[i] +
             0.1f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
}

kernel void transpose_tiles(global const float *in, global float *out, int n) {
  local float tile[32][33];
  int left = get_group_id(0) * 32, top = get_group_id(1) * 32;
  int tx = get_local_id(0), ty = get_local_id(1);
  for (int y = 0; y < 32; y += 8)
    tile[ty + y][tx] = in[(top + ty + y) * n + left + tx];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int y = 0; y < 32; y += 8)
    out[(left + ty + y) * n + top + tx] = tile[tx][ty + y];
}

#define TAPS 7

kernel void convolve(global const float *restrict in, global float *restrict out, int n,
                     constant float *filter) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int dy = 0; dy < TAPS; ++dy)
    for (int dx = 0; dx < TAPS; ++dx)
      sum += filter[dy * TAPS + dx] * in[(y + dy) * (n + TAPS - 1) + x + dx];
  out[y * n + x] = sum;
}

kernel void multiply_sparse(int rows, global const int *row_starts, global const int *columns,
                            global const float *values, global const float *in, global float *out) {
  int row = get_global_id(0);
  if (row >= rows)
    return;
  float sum = 0;
  for (int i = row_starts[row]; i < row_starts[row + 1]; ++i)
    sum += values[i] * in[columns[i]];
  out[row] = sum;
}

kernel void sum_in_shared(global const int *in, global int *sums) {
  local int partial[BLOCK];
  int thread = get_local_id(0), i = get_group_id(0) * 2 * BLOCK + thread;
  partial[thread] = in[i] + in[i + BLOCK];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    if (thread < stride)
      partial[thread] += partial[thread + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (thread == 0)
    sums[get_group_id(0)] = partial[0];
}

// Each shuffle is an exchange through local memory, which the whole group must attend.
int warp_sum(int value, local int *slots) {
  int thread = get_local_id(0);
  for (int offset = 16; offset > 0; offset /= 2) {
    slots[thread] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value += slots[thread % 32 + offset < 32 ? thread + offset : thread];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return value;
}

kernel void sum_by_shuffles(global const int *in, global int *sums) {
  local int warp_sums[BLOCK / 32], slots[BLOCK];
  int thread = get_local_id(0), i = get_group_id(0) * 2 * BLOCK + thread;
  int sum = warp_sum(in[i] + in[i + BLOCK], slots);
  if (thread % 32 == 0)
    warp_sums[thread / 32] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  sum = warp_sum(thread < BLOCK / 32 ? warp_sums[thread] : 0, slots);
  if (thread == 0)
    sums[get_group_id(0)] = sum;
}

kernel void count_bytes(global const uchar *bytes, int count, global uint *totals) {
  local uint counts[BLOCK];
  int thread = get_local_id(0);
  counts[thread] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < count; i += get_global_size(0))
    atomic_inc(&counts[bytes[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&totals[thread], counts[thread]);
}

kernel void deposit(global const int *cells, global uint *grid) {
  volatile global uint *cell = &grid[cells[get_global_id(0)]];
  uint expected, seen = *cell;
  do {
    expected = seen;
    seen = atomic_cmpxchg(cell, expected, as_uint(as_float(expected) + 0.25f));
  } while (seen != expected);
}

kernel void scan_blocks(global const int *in, global int *out) {
  local int values[2][BLOCK];
  int thread = get_local_id(0), i = get_global_id(0), side = 0;
  values[0][thread] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int offset = 1; offset < BLOCK; offset *= 2, side ^= 1) {
    values[side ^ 1][thread] =
        values[side][thread] + (thread >= offset ? values[side][thread - offset] : 0);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = values[side][thread];
}
