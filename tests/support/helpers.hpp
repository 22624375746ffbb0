#pragma once

#include <doctest/doctest.h>

#include <editgauge/error.hpp>
#include <editgauge/json.hpp>
#include <editgauge/reporter.hpp>
#include <editgauge/testing.hpp>
#include <filesystem>
#include <functional>
#include <mutex>
#include <opencv2/core.hpp>
#include <optional>
#include <string>
#include <vector>

#include "runner/pair_scorer.hpp"
#include "support/files.hpp"
#include "tolerance.hpp"

namespace editgauge::test {

namespace fs = std::filesystem;

/// Below tests/data.
fs::path data_file(const std::string& name);

/// The folder that holds one plugin of tests/fixtures.
fs::path fixture(const std::string& name);

/// The folder that EDITGAUGE_TEST_DATA names. Without it, this prints what makes CTest report a skip.
std::optional<fs::path> test_data_or_skip();

Json read_json(const fs::path& file);
std::vector<Json> read_json_lines(const fs::path& file);

/// The message of the Error that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

/// For `CHECK(text == Has("this", "and this"))`, which prints both sides when it fails.
struct Has {
  template <class... Parts>
  explicit Has(const Parts&... wanted) : parts{std::string(wanted)...} {}

  friend bool operator==(const std::string& text, const Has& has);
  friend std::ostream& operator<<(std::ostream& stream, const Has& has);

  std::vector<std::string> parts;
};

/// An empty folder that goes away with its content.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }

  fs::path write(const fs::path& name, std::string_view content) const;
  fs::path write(const fs::path& name, const Image& image) const;

 private:
  fs::path path_;
};

/// Sets an environment variable for as long as it lives.
class Variable {
 public:
  Variable(std::string name, const std::string& value);
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable();

 private:
  std::string name_;
  std::optional<std::string> before_;
};

/// Everything that was said, a line each.
struct Log final : Reporter {
  void note(std::string_view message) override;
  void warn(std::string_view message) override;
  void progress(const Progress& progress) override;

  std::mutex mutex;
  std::string notes;
  std::string warnings;
  std::uint64_t done = 0;
};

using testing::picture;
Image flat(cv::Size size, const cv::Scalar& rgb);

Sample sample_of(const Image& ref, const Image& edited, std::vector<Box> boxes = {}, std::string instruction = "");

/// A pipeline with its models loaded, which sees the built-in plugins, the scripted pipe and the fake segmenter.
struct Scorer {
  /// `entries` is the YAML inside `metric_configs: {…}`.
  explicit Scorer(const std::string& entries, int threads = 2);

  [[nodiscard]] std::vector<Score> all(const Sample& sample) const;

  /// The first entry's.
  Score operator()(const Sample& sample) const { return all(sample).front(); }

  Log log;
  Pipeline pipeline;

 private:
  Dataset no_files_;
  std::unique_ptr<PairScorer> scorer_;
};

constexpr const char* fake_iou = "iou: {pipe_name: sam-pipe, init_config: {backend: fake}}";

/// Fails the test, with the reason, if the score is null.
double value_of(const Score& score);

/// "failed: REASON", "not_applicable: REASON", or "scored".
std::string null_of(const Score& score);

}  // namespace editgauge::test
