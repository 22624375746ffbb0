#pragma once

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>

/// The fuzzer's bytes as a file in memory, since the readers take paths. It is the same file each time.
inline std::filesystem::path as_file(const std::uint8_t* data, std::size_t size) {
  static const int file = ::memfd_create("input", 0);
  if (::ftruncate(file, 0) != 0 || ::pwrite(file, data, size, 0) != static_cast<ssize_t>(size)) std::abort();
  return fmt::format("/proc/self/fd/{}", file);
}

// A reader may refuse its input with an Error. Any other exception, crash or sanitizer's report is a fault.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
