#pragma once

#include <chrono>
#include <editgauge/reporter.hpp>
#include <filesystem>
#include <functional>
#include <string>

#include "net/http.hpp"
#include "support/files.hpp"

namespace editgauge {

struct RetryPolicy {
  int tries = 5;                               ///< in a row that bring no new byte
  std::chrono::milliseconds first_pause{500};  ///< doubles after each of them
  /// In all, for a server that says to come back later. The Hub counts requests over five minutes.
  std::chrono::milliseconds longest_wait = std::chrono::minutes(11);
};

/// Calls `attempt` until it throws no TransientError, and throws that error when the policy gives up.
/// `progress` is how many bytes have arrived: a try that sets a new record does not count.
void persist(
    const RetryPolicy& policy, Reporter& reporter, const std::function<void()>& attempt,
    const std::function<std::uint64_t()>& progress = [] { return std::uint64_t{0}; });

struct Download {
  HttpRequest request;
  std::string name;        ///< for messages
  std::string task;        ///< for the progress bar; empty for none
  std::uint64_t size = 0;  ///< 0 if it is not known
  std::function<void(const HttpResponse&)> check_status;
  std::function<bool(const File&)> has_right_checksum;
};

/// Makes `destination`, whole or not at all, unless it is there. It goes on from what an earlier process left.
/// Each process writes a file of its own, so several may do this at once, even on a file system without locks.
void download(const Download& source, const std::filesystem::path& destination, const RetryPolicy& policy,
              Reporter& reporter);

}  // namespace editgauge
