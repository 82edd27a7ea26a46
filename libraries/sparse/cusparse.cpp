#include "cusparse.h"
#include "common/nvidia_library.h"
#include <array>
#include <bit>
#include <dlfcn.h>
#include <map>
#include <set>

namespace rosehip::sparse {
namespace {

NvidiaLibrary &cusparse() {
  static auto &library = *new NvidiaLibrary("libcusparse.so.12", "libcusparse.so.12");
  return library;
}

void *driver_function(const char *name) {
  static void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  return driver ? dlsym(driver, name) : nullptr;
}

template <class... Arguments> void call(void *function, const char *name, Arguments... arguments) {
  int status = function ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : -1;
  if (status != 0)
    throw std::runtime_error(name + std::string(" gave status ") + std::to_string(status));
}

// Each argument must have its parameter's size. CUDA numbers data types as HIP does.
#define CALL(lookup, name, ...)                                                                    \
  do {                                                                                             \
    static void *const address = lookup(#name);                                                    \
    call(address, #name, __VA_ARGS__);                                                             \
  } while (0)
#define CUSPARSE(name, ...) CALL(cusparse().function<void>, cusparse##name, __VA_ARGS__)
#define DRIVER(name, ...) CALL(driver_function, cu##name, __VA_ARGS__)

enum : int { index_32 = 2, index_64 = 3, column_major = 1, row_major = 2 };
enum : int { plain = 0, transposed = 1, adjoint = 2 };
enum : int { default_algorithm = 0, repeatable_coo_vector = 4 };

struct Descriptor {
  Descriptor(int (*destroy)(void *)) : destroy(destroy) {}
  Descriptor(const Descriptor &) = delete;
  ~Descriptor() {
    if (raw)
      destroy(raw);
  }
  int (*destroy)(void *);
  void *raw = nullptr;
};

struct Matrix : Descriptor {
  explicit Matrix(const Sparse &a) : Descriptor(destructor()) {
    int width = a.minor.is_wide ? index_64 : index_32;
    if (a.is_compressed)
      CUSPARSE(CreateCsr, &raw, a.lines, a.line_length, a.entries, a.major.start, a.minor.start,
               a.values.start, width, width, a.minor.base, a.values.type);
    else
      CUSPARSE(CreateCoo, &raw, a.lines, a.line_length, a.entries, a.major.start, a.minor.start,
               a.values.start, width, a.minor.base, a.values.type);
  }
  static int (*destructor())(void *) {
    static auto *function = cusparse().function<int(void *)>("cusparseDestroySpMat");
    return function;
  }
};

struct Operand : Descriptor {
  Operand(const Dense &b, bool is_vector) : Descriptor(destructor(is_vector)) {
    if (is_vector)
      CUSPARSE(CreateDnVec, &raw, b.rows, b.values.start, b.values.type);
    else
      CUSPARSE(CreateDnMat, &raw, b.rows, b.columns, b.pitch, b.values.start, b.values.type,
               b.is_row_major ? row_major : column_major);
  }
  static int (*destructor(bool is_vector))(void *) {
    static auto *of_vector = cusparse().function<int(void *)>("cusparseDestroyDnVec");
    static auto *of_matrix = cusparse().function<int(void *)>("cusparseDestroyDnMat");
    return is_vector ? of_vector : of_matrix;
  }
};

// What a context's calls share. It is never freed, since that would wait for running kernels.
struct Context {
  std::mutex lock;
  void *handle = nullptr, *pool = nullptr;
  std::map<void *, void *> small_workspaces;

  static Context &of(const rosehipNativeHandles &native) {
    static std::mutex lock;
    static auto &all = *new std::map<void *, Context>;
    std::lock_guard guard(lock);
    return all[native.context];
  }

  void open(const rosehipNativeHandles &native) {
    if (!handle)
      CUSPARSE(Create, &handle);
    if (pool)
      return;
    // CUmemPoolProps, for pinned memory on the device, and CU_MEMPOOL_ATTR_RELEASE_THRESHOLD.
    alignas(8) int properties[22] = {1, 0, 1, int(reinterpret_cast<intptr_t>(native.device))};
    uint64_t kept_bytes = 64 << 20;
    DRIVER(MemPoolCreate, &pool, properties);
    DRIVER(MemPoolSetAttribute, pool, 4, &kept_bytes);
  }
};

// Only cuSPARSE knows the size, so the memory comes from the driver, in the queue's order. That
// takes a third of a small product's time, so the first few queues each keep a small block.
class Workspace {
public:
  Workspace(Context &context, void *queue, size_t bytes) : queue(queue) {
    constexpr size_t small = 256 << 10, most_queues = 16;
    auto &kept = context.small_workspaces;
    is_kept = bytes <= small && (kept.size() < most_queues || kept.contains(queue));
    start = is_kept ? kept[queue] : nullptr;
    if (!start && bytes > 0)
      DRIVER(MemAllocFromPoolAsync, &start, is_kept ? small : bytes, context.pool, queue);
    if (is_kept)
      kept[queue] = start;
  }
  Workspace(const Workspace &) = delete;
  ~Workspace() {
    static auto *release =
        reinterpret_cast<int (*)(void *, void *)>(driver_function("cuMemFreeAsync"));
    if (start && !is_kept)
      release(start, queue);
  }
  void *start;

private:
  void *queue;
  bool is_kept;
};

// Some releases of cuSPARSE fault on operands that are not aligned to 16 bytes, or ignore the
// pitch of a single column. Its SpMV of compressed rows reads shared memory that it has not
// written, and loses entries after a kernel that left certain numbers there.
bool is_taken(const Queue &queue, const Product &product) {
  const auto &[type, alpha, a, b, beta, c] = product;
  if (queue.route != Route::cuda || (product.is_vector() && a.is_by_rows()) ||
      !cusparse().is_found())
    return false;
  for (void *start : {a.major.start, a.minor.start, a.values.start, b.values.start, c.values.start})
    if (!start || reinterpret_cast<uintptr_t>(start) % 16 != 0)
      return false;
  return a.values.type == type && b.values.type == type && c.values.type == type &&
         type != HIP_R_32I && a.major.is_wide == a.minor.is_wide && a.minor.step == 1 &&
         a.entries > 0 && parts_of(a.entries, a.lines) <= a.line_length &&
         std::max({a.entries, a.lines, a.line_length}) < INT32_MAX && c.batches == 1 &&
         (a.lines_are_columns || !a.values.is_conjugated) && !b.values.is_conjugated &&
         c.columns < 65536 && (c.columns > 1 || product.is_vector()) &&
         !alpha.on_device == !beta.on_device && (alpha.on_device || alpha.bits[0] || alpha.bits[1]);
}

// Products of one class are taken to run the same kernels of cuSPARSE's.
using ProductClass = std::array<uint8_t, 24>;

ProductClass class_of(int device, const Product &product, bool is_repeatable) {
  const auto &[type, alpha, a, b, beta, c] = product;
  auto size = [](Index count) { return uint8_t(std::bit_width(uint64_t(count - 1))); };
  auto alignment = [](Index count) { return uint8_t(std::countr_zero(uint64_t(count | 16))); };
  uint8_t beta_kind = beta.on_device                              ? 0
                      : beta.bits[0] == 0                         ? 1
                      : beta.bits[0] == Scalar::one(type).bits[0] ? 2
                                                                  : 3;
  bool is_matrix = !product.is_vector();
  return {uint8_t(device),
          uint8_t(type),
          beta_kind,
          is_repeatable,
          a.is_compressed,
          a.lines_are_columns,
          a.values.is_conjugated,
          a.minor.is_wide,
          uint8_t(a.minor.base),
          size(a.entries),
          size(a.lines),
          size(a.line_length),
          is_matrix,
          b.is_row_major,
          c.is_row_major,
          size(c.columns),
          alignment(c.columns),
          alignment(is_matrix ? b.pitch : 0),
          alignment(is_matrix ? c.pitch : 0)};
}

// Which classes have run, and which will have by a stream's next command.
class LoadedClasses {
public:
  bool has(const ProductClass &kind, hipStream_t stream) {
    std::lock_guard guard(lock);
    return done.contains(kind) || queued.contains({kind, stream});
  }
  void note_queued(const ProductClass &kind, hipStream_t stream) {
    std::lock_guard guard(lock);
    if (!done.contains(kind))
      queued.emplace(kind, stream);
  }
  void note_done(const ProductClass &kind, hipStream_t stream) {
    std::lock_guard guard(lock);
    done.insert(kind);
    queued.erase({kind, stream});
  }

private:
  std::mutex lock;
  std::set<ProductClass> done;
  std::set<std::pair<ProductClass, hipStream_t>> queued;
};

void run(const rosehipNativeHandles &native, const Product &product, bool is_repeatable) {
  const auto &[type, alpha, a, b, beta, c] = product;
  Context &context = Context::of(native);
  std::lock_guard guard(context.lock);
  context.open(native);
  CUSPARSE(SetStream, context.handle, native.queue);
  CUSPARSE(SetPointerMode, context.handle, alpha.on_device ? 1 : 0);
  alignas(16) const uint64_t factors[] = {alpha.bits[0], alpha.bits[1], beta.bits[0], beta.bits[1]};
  const void *first = alpha.on_device ? alpha.on_device : &factors[0];
  const void *second = beta.on_device ? beta.on_device : &factors[2];
  int of_a = !a.lines_are_columns ? plain : a.values.is_conjugated ? adjoint : transposed;
  size_t bytes = 0;

  if (!product.is_vector()) {
    bool flips_b = b.is_row_major != c.is_row_major;
    Matrix matrix(a);
    Operand from(flips_b ? b.transposed() : b, false), to(c, false);
#define ARGUMENTS                                                                                  \
  context.handle, of_a, flips_b ? transposed : plain, first, matrix.raw, from.raw, second, to.raw, \
      type, default_algorithm
    CUSPARSE(SpMM_bufferSize, ARGUMENTS, &bytes);
    CUSPARSE(SpMM, ARGUMENTS, Workspace(context, native.queue, bytes).start);
#undef ARGUMENTS
    return;
  }

  Operand from(b, true), to(c, true);
  Matrix matrix(a);
#define ARGUMENTS                                                                                  \
  context.handle, of_a, first, matrix.raw, from.raw, second, to.raw, type,                         \
      is_repeatable ? repeatable_coo_vector : default_algorithm
  CUSPARSE(SpMV_bufferSize, ARGUMENTS, &bytes);
  CUSPARSE(SpMV, ARGUMENTS, Workspace(context, native.queue, bytes).start);
#undef ARGUMENTS
}

} // namespace

bool multiply_by_cusparse(const Queue &queue, const Product &product, bool is_repeatable) {
  static auto &loaded = *new LoadedClasses;
  if (!is_taken(queue, product) || (is_repeatable && !product.is_vector()))
    return false;
  hipStream_t stream = queue.stream;
  hipDevice_t device;
  hipStreamCaptureStatus capture;
  check(hipStreamGetDevice(stream, &device));
  check(hipStreamIsCapturing(stream, &capture));
  bool is_captured = capture != hipStreamCaptureStatusNone;
  ProductClass kind = class_of(device, product, is_repeatable);
  bool loads = !loaded.has(kind, stream);
  submit(stream, product.is_vector() ? "cusparseSpMV" : "cusparseSpMM",
         loads ? CallKind::loads : CallKind::enqueues, [=](const rosehipNativeHandles *native) {
           run(*native, product, is_repeatable);
           if (loads)
             loaded.note_done(kind, stream);
         });
  if (loads && !is_captured && stream != hipStreamPerThread)
    loaded.note_queued(kind, stream);
  return true;
}

} // namespace rosehip::sparse
