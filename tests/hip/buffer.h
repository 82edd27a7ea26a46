// Memory of every kind that frees itself, and checks of how a call treats a stream.
#pragma once
#include "host.h"

#include <cstdint>

#define INVALID(...) EXPECT_ERROR(hipErrorInvalidValue, __VA_ARGS__)

using Bytes = std::vector<unsigned char>;

// Neighbours differ, and so do two seeds.
inline Bytes sequence(size_t count, unsigned seed = 1) {
  Bytes bytes(count);
  for (size_t i = 0; i < count; ++i)
    bytes[i] = (i * 7 + seed) % 251;
  return bytes;
}

enum class Kind { device, pinned, managed, registered, pageable };

class Buffer {
public:
  explicit Buffer(size_t size, Kind kind = Kind::device) : Buffer(Bytes(size), kind) {}
  explicit Buffer(const Bytes &contents, Kind kind = Kind::device)
      : size_(contents.size()), kind_(kind) {
    if (kind == Kind::device)
      OK(hipMalloc(&start_, size_));
    else if (kind == Kind::pinned)
      OK(hipHostMalloc(&start_, size_));
    else if (kind == Kind::managed)
      OK(hipMallocManaged(&start_, size_));
    else
      start_ = new unsigned char[size_];
    if (kind == Kind::registered)
      OK(hipHostRegister(start_, size_, hipHostRegisterDefault));
    OK(hipMemcpy(start_, contents.data(), size_, hipMemcpyDefault));
  }
  Buffer(const Buffer &) = delete;
  ~Buffer() {
    if (kind_ == Kind::registered)
      OK(hipHostUnregister(start_));
    if (kind_ == Kind::registered || kind_ == Kind::pageable)
      delete[] start_;
    else
      OK(kind_ == Kind::pinned ? hipHostFree(start_) : hipFree(start_));
  }

  operator unsigned char *() const { return start_; }

  // Once every stream is idle.
  Bytes contents() const {
    Bytes bytes(size_);
    OK(hipDeviceSynchronize());
    OK(hipMemcpy(bytes.data(), start_, size_, hipMemcpyDefault));
    return bytes;
  }

private:
  unsigned char *start_;
  size_t size_;
  Kind kind_;
};

// Whether `call` returns only after earlier work of the stream, which outlasts a call that does not
// wait.
template <class Call> bool waits_for(hipStream_t stream, Call call) {
  std::atomic<bool> is_done{false};
  auto linger = [](void *is_done) {
    usleep(3000);
    *static_cast<std::atomic<bool> *>(is_done) = true;
  };
  OK(hipLaunchHostFunc(stream, linger, &is_done));
  OK(call());
  bool has_waited = is_done;
  OK(hipStreamSynchronize(stream));
  return has_waited;
}

// Whether `call` returns while a gate holds the stream.
template <class Call> bool passes_a_gate(hipStream_t stream, Call call) {
  Gate gate(stream);
  OK(call());
  bool is_held = hipStreamQuery(stream) == hipErrorNotReady;
  gate.open();
  OK(hipStreamSynchronize(stream));
  return is_held;
}

inline hipStream_t destroyed_stream() { return Stream(); }

inline int device_count() {
  int count;
  OK(hipGetDeviceCount(&count));
  return count;
}

inline int attribute(hipDeviceAttribute_t name) {
  int value = -99;
  OK(hipDeviceGetAttribute(&value, name, 0));
  return value;
}
