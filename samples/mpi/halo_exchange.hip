// Heat spreads over a plate whose rows are divided among MPI ranks, each with its own device.
// Every step, neighbours exchange their edge rows while the devices work on the inner ones.
//
//   MPICH_CXX=hipcc mpicxx halo_exchange.hip -o halo_exchange
//   mpiexec -n 4 ./halo_exchange
#include "../hip_check.h"

#include <mpi.h>
#include <utility>
#include <vector>

constexpr int width = 256, rows_per_rank = 32, steps = 40, block = 64;
constexpr size_t row_bytes = width * sizeof(float);

// The plate wraps around in both directions.
__host__ __device__ float relaxed(const float *above, const float *row, const float *below, int x) {
  return (above[x] + below[x] + row[(x + 1) % width] + row[(x + width - 1) % width]) / 4;
}

__global__ void relax(const float *plate, float *next, int first_row, int row_step) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = first_row + blockIdx.y * row_step;
  const float *row = plate + y * width;
  next[y * width + x] = relaxed(row - width, row, row + width, x);
}

static std::vector<float> first_plate(int rows) {
  std::vector<float> plate(rows * width);
  for (size_t i = 0; i < plate.size(); ++i)
    plate[i] = i * 7919 % 1000;
  return plate;
}

static std::vector<float> solve_on_host(int rows) {
  std::vector<float> plate = first_plate(rows), next(plate.size());
  auto row = [&](int y) { return &plate[(y + rows) % rows * width]; };
  for (int step = 0; step < steps; ++step, plate.swap(next))
    for (int y = 0; y < rows; ++y)
      for (int x = 0; x < width; ++x)
        next[y * width + x] = relaxed(row(y - 1), row(y), row(y + 1), x);
  return plate;
}

// The ranks of one machine take its devices in turn.
static void choose_device() {
  MPI_Comm machine;
  int local_rank, devices;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &local_rank);
  MPI_Comm_free(&machine);
  HIP_CHECK(hipGetDeviceCount(&devices));
  HIP_CHECK(hipSetDevice(local_rank % devices));
}

// Sends one row to a neighbour and takes a halo row from the other, through pinned memory.
static void shift(const float *edge, int to, float *halo, int from, float *pinned,
                  hipStream_t stream) {
  HIP_CHECK(hipMemcpyAsync(pinned, edge, row_bytes, hipMemcpyDeviceToHost, stream));
  HIP_CHECK(hipStreamSynchronize(stream));
  MPI_Sendrecv_replace(pinned, width, MPI_FLOAT, to, 0, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  HIP_CHECK(hipMemcpyAsync(halo, pinned, row_bytes, hipMemcpyHostToDevice, stream));
}

int main(int count, char **arguments) {
  int rank, ranks;
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int up = (rank + ranks - 1) % ranks, down = (rank + 1) % ranks;
  choose_device();

  // A rank's own rows are 1 to rows_per_rank, with a halo row on each side.
  float *plate, *next, *pinned;
  hipStream_t inner, edges;
  HIP_CHECK(hipMalloc(&plate, (rows_per_rank + 2) * row_bytes));
  HIP_CHECK(hipMalloc(&next, (rows_per_rank + 2) * row_bytes));
  HIP_CHECK(hipHostMalloc(&pinned, row_bytes));
  HIP_CHECK(hipStreamCreate(&inner));
  HIP_CHECK(hipStreamCreate(&edges));
  const int own_start = rank * rows_per_rank * width;
  HIP_CHECK(hipMemcpy(plate + width, first_plate(ranks * rows_per_rank).data() + own_start,
                      rows_per_rank * row_bytes, hipMemcpyHostToDevice));

  for (int step = 0; step < steps; ++step, std::swap(plate, next)) {
    relax<<<dim3(width / block, rows_per_rank - 2), block, 0, inner>>>(plate, next, 2, 1);
    float *first = plate + width, *last = plate + rows_per_rank * width;
    shift(first, up, last + width, down, pinned, edges);
    shift(last, down, first - width, up, pinned, edges);
    relax<<<dim3(width / block, 2), block, 0, edges>>>(plate, next, 1, rows_per_rank - 1);
    HIP_CHECK(hipGetLastError());
    HIP_CHECK(hipDeviceSynchronize());
  }

  std::vector<float> own(rows_per_rank * width), expected = solve_on_host(ranks * rows_per_rank);
  HIP_CHECK(hipMemcpy(own.data(), plate + width, rows_per_rank * row_bytes, hipMemcpyDeviceToHost));
  int wrong = 0;
  for (size_t i = 0; i < own.size(); ++i)
    wrong += own[i] != expected[own_start + i];
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    std::printf("%d steps on %d ranks: %d wrong\n", steps, ranks, wrong);
  MPI_Finalize();
  return wrong != 0;
}
