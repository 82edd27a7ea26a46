// How the threads of generated kernels talk and wait, and how a kernel is checked.

constexpr u32 max_blocks = 3, max_threads = 128, max_rows = 16, max_meetings = 4;

struct Scratch {
  u64 total, ticket_total;
  u32 lock, tickets, serving;
  u32 arrived[max_meetings], sums[max_meetings];
  u32 turn[max_meetings][max_blocks], digits[max_meetings][max_blocks];
  u32 cells[max_rows][max_blocks][max_threads];
};

enum Memory { Shared, VolatileShared, AtomicShared, VolatileGlobal, AtomicGlobal, FencedGlobal };

// A word for each thread, which starts as its number.
template <Memory Kind, int Number> struct Row {
  u32 *cells, thread;

  __device__ Row(Scratch *scratch, u32 thread) : thread(thread) {
    __shared__ u32 shared[max_threads];
    cells = Kind < VolatileGlobal ? shared : scratch->cells[Number][blockIdx.x];
    write(thread);
  }
  __device__ void write(u32 value) {
    if (Kind == VolatileShared || Kind == VolatileGlobal)
      static_cast<volatile u32 *>(cells)[thread] = value;
    else if (Kind == AtomicShared || Kind == AtomicGlobal)
      atomicExch(cells + thread, value);
    else
      cells[thread] = value;
    if (Kind == FencedGlobal)
      __threadfence_block();
  }
  __device__ u32 read(u32 source) {
    if (Kind == VolatileShared || Kind == VolatileGlobal)
      return static_cast<volatile u32 *>(cells)[source];
    if (Kind == AtomicShared || Kind == AtomicGlobal)
      return atomicOr(cells + source, 0);
    u32 value = cells[source];
    if (Kind == FencedGlobal)
      __threadfence_block();
    return value;
  }
};

enum class Poll { Volatile, Addition, Swap, RenewedSwap, Fence };

template <Poll How> __device__ __noinline__ void wait_for(u32 *word, u32 wanted) {
  for (u32 seen = ~0u; seen != wanted;) {
    if (How == Poll::Volatile)
      seen = *static_cast<volatile u32 *>(word);
    else if (How == Poll::Addition)
      seen = atomicAdd(word, 0);
    else if (How == Poll::Swap)
      seen = atomicCAS(word, wanted, wanted);
    else if (How == Poll::RenewedSwap)
      seen = atomicCAS(word, seen, seen);
    else
      __threadfence(), seen = *word;
  }
  __threadfence();
}

template <Poll How, int Number> __device__ u32 meet(Scratch *scratch, u32 thread) {
  __shared__ volatile u32 sum;
  if (thread == 0) {
    atomicAdd(scratch->sums + Number, blockIdx.x + 1);
    __threadfence();
    atomicAdd(scratch->arrived + Number, 1);
    wait_for<How>(scratch->arrived + Number, gridDim.x);
    sum = atomicAdd(scratch->sums + Number, 0);
  }
  return thread < lanes ? sum : 0;
}

template <Poll How, int Number> __device__ u32 take_turns(Scratch *scratch, u32 thread, u32 warps) {
  if (thread % lanes)
    return 0;
  volatile u32 &digits = scratch->digits[Number][blockIdx.x];
  wait_for<How>(&scratch->turn[Number][blockIdx.x], warps - 1 - thread / lanes);
  u32 before = digits;
  digits = before * 10 + thread / lanes + 1;
  __threadfence();
  atomicAdd(&scratch->turn[Number][blockIdx.x], 1);
  return before;
}

enum class Lock { Swap, Exchange, Ticket, WarpSafe };

template <Lock How> __device__ void locked_add(Scratch *scratch, u64 value) {
  // The two kinds of lock exclude each other only within their kind.
  u64 &total = How == Lock::Ticket ? scratch->ticket_total : scratch->total;
  auto add = [&] {
    __threadfence();
    *static_cast<volatile u64 *>(&total) += value;
    __threadfence();
  };
  if (How == Lock::Ticket) {
    wait_for<Poll::Volatile>(&scratch->serving, atomicAdd(&scratch->tickets, 1));
    add();
    atomicAdd(&scratch->serving, 1);
  } else if (How == Lock::WarpSafe) {
    for (volatile bool is_done = false; !is_done;)
      if (atomicCAS(&scratch->lock, 0, 1) == 0) {
        add();
        atomicExch(&scratch->lock, 0);
        is_done = true;
      }
  } else {
    while (How == Lock::Swap ? atomicCAS(&scratch->lock, 0, 1) : atomicExch(&scratch->lock, 1)) {
    }
    add();
    atomicExch(&scratch->lock, 0);
  }
}

// The kernel gets a total for its atomics, and a place for each thread's result after that.
inline void check(void (*kernel)(u64 *, u64, Scratch *, const Tables *, int), u32 blocks,
                  dim3 shape, u64 argument, u64 expected) {
  size_t count = 1 + blocks * shape.x * shape.y * shape.z;
  u64 *out = device_zeros<u64>(count), hash = 0;
  Scratch *scratch = device_zeros<Scratch>(1);
  Tables values, *tables = device_zeros<Tables>(1);
  fill(values.far8, 0, 1), fill(values.far16, 0, 1);
  fill(values.far32, 0, 1), fill(values.far64, 0, 1);
  OK(hipMemcpy(tables, &values, sizeof values, hipMemcpyHostToDevice));
  kernel<<<blocks, shape>>>(out, argument, scratch, tables, table_length / 2);
  OK(hipGetLastError());
  std::vector<u64> results = download(out, count);
  Scratch left = download(scratch, 1)[0];
  results[0] += left.total + left.ticket_total;
  for (u64 result : results)
    hash = mix(hash, result);
  for (void *memory : {(void *)out, (void *)scratch, (void *)tables})
    OK(hipFree(memory));
  EXPECT(hash == expected);
}
