#pragma once

#include <editgauge/pipe.hpp>
#include <optional>
#include <string>
#include <variant>

#include "sample/sample.hpp"

namespace editgauge {

enum class Against : std::uint8_t { ref, target };

constexpr std::array<std::string_view, 2> spellings(Against /*tag*/) { return {"ref", "target"}; }

/// What the runner lets an entry see of a pair.
struct View {
  Scope scope = Scope::all;
  std::optional<Role> role;
  Against against = Against::ref;
  std::vector<std::string> reads;  ///< the fields of its text
};

/// Applies what the runner applies to a sample: an entry's scope, role and against. Gives a null instead if the metric
/// has declared that it cannot score what is left.
std::variant<Request, Score> make_request(const Sample& sample, const View& view, const Metric& metric,
                                          const Options& options);

/// What the metric's `check_size` throws, if it does.
std::optional<std::string> size_refusal(const Metric& metric, const Options& init_config, const Options& runtime_params,
                                        cv::Size ref);

/// Whether an entry needs a pair's boxes: for its metric, or for a scope that no mask sets.
bool uses_boxes(const View& view, const Metric& metric, bool has_mask);

/// Whether a mask would set its scope.
bool uses_mask(const View& view);

/// All of them, if the view has no role.
std::vector<Box> boxes_in_view(const View& view, const std::vector<Box>& boxes, const std::vector<Role>& roles);

/// The boxes of a request that the metric or its scope would use, but that mark nothing.
std::vector<BoxEvidence> unusable_boxes(const Request& request, const Metric& metric);

}  // namespace editgauge
