#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "search/query.hpp"

namespace editgauge::objects {

/// Of every file that `editgauge objects` writes, and of a reviewer's.
constexpr int format_version = 1;

/// The model's raw answers, a file for each query. They are written before any gate sees them.
class AnswerStore {
 public:
  using Ask = std::function<std::vector<RawCandidate>(const Query&)>;

  /// `subject` names the image and the weights. With the query, it is all that an answer depends on.
  AnswerStore(std::filesystem::path folder, Json subject, Ask ask, Reporter& reporter);

  /// From its file, or else from the model. Threads may call it at once.
  std::vector<RawCandidate> answer(const Query& query);

  [[nodiscard]] std::filesystem::path file_of(const Query& query) const;
  [[nodiscard]] std::size_t asked() const { return asked_; }
  [[nodiscard]] std::size_t reused() const { return reused_; }

 private:
  [[nodiscard]] Json key_of(const Query& query) const;
  [[nodiscard]] std::optional<std::vector<RawCandidate>> read(const Query& query) const;
  void write(const Query& query, const std::vector<RawCandidate>& candidates);

  std::filesystem::path folder_;
  Json subject_;
  Ask ask_;
  Reporter& reporter_;
  std::mutex writing_;  ///< two passes can make the same query
  std::atomic<std::size_t> asked_ = 0;
  std::atomic<std::size_t> reused_ = 0;
};

}  // namespace editgauge::objects
