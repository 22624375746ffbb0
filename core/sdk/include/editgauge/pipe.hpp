#pragma once

#include <cstdint>
#include <editgauge/geometry.hpp>
#include <editgauge/image.hpp>
#include <editgauge/options.hpp>
#include <editgauge/pair_text.hpp>
#include <editgauge/score.hpp>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace editgauge {

/// Which way is better.
enum class Direction : std::uint8_t { higher, lower, none };

/// The part of the picture that an entry asks about.
enum class Scope : std::uint8_t { all, edit_area, unedit_area };

/// Whether a box's object was meant to change.
enum class Role : std::uint8_t { edit, keep };

struct Metric {
  std::string name{};
  std::vector<std::string> aliases{};
  std::string help{};
  Direction direction = Direction::higher;
  Range range{};
  int version = 1;           ///< raise it whenever the metric's values change
  bool needs_boxes = false;  ///< the pipe is not asked about a pair that has no usable box
  bool uses_scope = false;   ///< the pipe is not asked about an empty scope; without this the scope is always `all`
  std::vector<Option> options{};  ///< the entry's `runtime_params`

  /// Throws for options that are each valid but will not do, so that the run stops before it starts.
  std::function<void(const Options& init_config, const Options& runtime_params)> check{};

  /// Throws if no pair with a reference of this size can be scored. `editgauge check` reports that, and in a run the
  /// pair gets a `failed` null before any model loads.
  std::function<void(const Options& init_config, const Options& runtime_params, cv::Size ref)> check_size{};

  /// It looks for each box's object in its `edited_boxes`, so a pair with unequal numbers of them gets a `failed` null.
  bool follows_objects = false;

  /// The fields of the pair's text that it sees. Scores are cached, and runs compared, by exactly these.
  std::vector<std::string> reads{"instruction"};

  /// It sees the pair's target too, and is not asked about a pair without one. `editgauge rank` plays editors against
  /// each other with such a metric: the target is the rival's edit, and the value is 1 for a win, 0.5 for a tie, or 0.
  bool sees_target = false;

  /// It does without boxes and a mask, but looks at them where a pair has them. So it gets a `failed` null if the mask
  /// cannot be read, or a preparer failed to find them.
  bool sees_regions = false;
};

/// One pair, and what is asked about it.
struct Request {
  Image ref;                        ///< the pair's target instead, if the entry says `against: target`
  Image edited;                     ///< of the reference's size
  std::vector<Box> boxes{};         ///< in pixels; some may mark nothing: see Box::defect
  std::vector<Box> edited_boxes{};  ///< where the same objects are after the edit, if the pair says
  std::optional<Mask> edit_mask{};  ///< the edited region, if the pair has a mask; of the reference's size
  std::string instruction{};        ///< short for `text.instruction`
  std::string metric{};             ///< its declared name, never an alias
  Options options{};                ///< the metric's
  Scope scope = Scope::all;
  PairText text{};  ///< only the fields that the metric declares in `reads`, and those that the entry names in `meta`
  std::optional<Mask> covered{};    ///< what the edit still covers, if a preparer moved it
  Json prepared{};                  ///< what each preparer found, as inputs.jsonl has it
  std::optional<Image> own_edit{};  ///< the edit at its own size, as it was before any preparer
  std::optional<Image> target{};    ///< at its own size, if the metric declares `sees_target`
  std::vector<Role> roles{};        ///< one for each of `boxes`, or none if the pair does not say
};

/// What a plugin makes for a run: once, from `(const Options&, Context&)`, `(const Options&)` or nothing.
class Component {
 public:
  virtual ~Component() = default;

  /// Called once its models are loaded, before the first pair. Throw if they do not fit together: that stops the run.
  virtual void check_models() const {}
};

/// Scores pairs.
class Pipe : public Component {
 public:
  /// Called from several threads at once. Whatever it throws costs this pair and entry a `failed` null.
  [[nodiscard]] virtual Score score(const Request& request) const = 0;
};

struct PipeDeclaration {
  std::string key{};  ///< the config's `pipe_name`
  std::string help{};
  std::vector<Option> options{};  ///< the entry's `init_config`
  std::vector<Metric> metrics{};

  /// For a pipe whose metrics depend on its options. `metrics` then has those of the defaults. If it gives only one,
  /// an entry need not name that.
  std::function<std::vector<Metric>(const Options& init_config)> metrics_for{};
};

}  // namespace editgauge
