// Reads back what a program prints.
#pragma once
#include "suite.h"

#include <string>

// Collects what is written to a descriptor while it lives.
class Capture {
public:
  explicit Capture(int descriptor) : descriptor_(descriptor), saved_(dup(descriptor)) {
    std::fflush(nullptr);
    dup2(fileno(file_), descriptor);
  }
  std::string finish() {
    std::fflush(nullptr);
    dup2(saved_, descriptor_);
    std::string text(lseek(fileno(file_), 0, SEEK_END), 0);
    EXPECT(pread(fileno(file_), text.data(), text.size(), 0) == ssize_t(text.size()));
    std::fclose(file_);
    return text;
  }

private:
  int descriptor_, saved_;
  FILE *file_ = std::tmpfile();
};
