#pragma once

#include <editgauge/pipe.hpp>
#include <editgauge/reporter.hpp>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

/// An entry of a config, as its results know it.
struct Column {
  std::string name{};
  Direction direction = Direction::none;
  Range range{};
};

/// A pair in memory. Boxes are in the reference's pixels; the other images and the mask are brought to its size.
struct ImagePair {
  Image ref;
  Image edited;
  std::vector<Box> boxes{};
  std::vector<Box> edited_boxes{};  ///< none, or one for each box
  std::vector<Role> roles{};        ///< none, or one for each box
  std::string instruction{};
  std::optional<Mask> mask{};  ///< the edited region; it gives the boxes if there are none
  std::optional<Image> target{};
  PairText text{};  ///< the rest of its text
};

struct PairScores {
  /// Throws if the config has no such entry.
  [[nodiscard]] const Score& operator[](std::string_view entry) const&;
  [[nodiscard]] Score operator[](std::string_view entry) const&& { return (*this)[entry]; }

  std::vector<std::string> names{};  ///< of the entries, in the config's order
  std::vector<Score> scores{};       ///< one for each name
  std::vector<std::string> flags{};  ///< the pair's and the pipes', sorted
  std::optional<cv::Point> shift{};  ///< with the flag `shifted`
  Json prepared{};                   ///< what each preparer found, as inputs.jsonl has it
};

struct EvaluatorSettings {
  std::vector<std::string> overrides{};  ///< as `--set` takes them
  std::vector<std::filesystem::path> plugin_folders{};
  int threads = 0;               ///< for the models; 0 is every core
  Reporter* reporter = nullptr;  ///< must outlive the evaluator
  bool cache = false;            ///< share the score cache of `editgauge run`
};

/// A config with its pipes and models loaded. Copies are cheap and share them, and any number of threads may score at
/// once. It has no supervisor: a pipe that crashes takes the program with it.
class Evaluator {
 public:
  /// `config` is a file, or the name of a shipped config. Downloads what it names, and throws Error for any fault.
  explicit Evaluator(const std::filesystem::path& config, const EvaluatorSettings& settings = {});

  /// Paths in the text are relative to the working directory.
  static Evaluator from_yaml(const std::string& text, const EvaluatorSettings& settings = {});

  /// What cannot be scored is a null. Throws only if a list of the pair has the wrong length.
  [[nodiscard]] PairScores score(const ImagePair& pair) const;

  /// Decodes a file as the config's `dataset.decoding` says. Throws if it cannot.
  [[nodiscard]] Image read_image(const std::filesystem::path& file) const;

  [[nodiscard]] std::vector<Column> columns() const;

  /// All that decides the numbers, as `fingerprint` in summary.json has it.
  [[nodiscard]] Json fingerprints() const;

  /// So far. The last few embeddings are kept, so the edits of one reference are best scored together.
  [[nodiscard]] std::size_t images_encoded() const;

 private:
  struct State;
  explicit Evaluator(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

/// Decodes a file as it is displayed, which is what `editgauge run` does by default. Throws if it cannot.
Image read_image(const std::filesystem::path& file);

}  // namespace editgauge
