#include <fmt/format.h>

#include <editgauge/object_finder.hpp>
#include <editgauge/plugin.hpp>
#include <editgauge/shared_cache.hpp>

#include "common/text.hpp"
#include "second_look.hpp"
#include "tally.hpp"
#include "traces.hpp"

namespace editgauge::objects_pipe {
namespace {

struct KeptCensus {
  explicit KeptCensus(Census taken) : census(std::move(taken)) {}

  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = 1024;  // For its key and its bookkeeping.
    for (const Object& object : census) total += sizeof object + 2 * object.proposal().mask.pixels().total();
    return total;
  }

  Census census;
};

class ObjectsPipe final : public Pipe, private SamSegmentationMixin {
 public:
  ObjectsPipe(const Options& options, Context& context)
      : SamSegmentationMixin(segmenter_for_search(options, context)),
        finder_(options, *this, context),
        memory_(context) {}

  [[nodiscard]] Score score(const Request& request) const override {
    Score score = tally(recent_census(request)->census, request);
    if (!finder_.warnings(request.ref.size()).empty()) score.flags.emplace_back("search_may_miss_objects");
    if (!abilities().features) score.flags.emplace_back("no_second_look");
    return score;
  }

 private:
  [[nodiscard]] Census take_census(const Request& request) const {
    const std::vector<Proposal> ref = finder_.remembered_proposals(request.ref);
    const bool is_same = request.edited.digest() == request.ref.digest();
    Census census =
        match(ref, is_same ? ref : finder_.proposals(request.edited), request.options.get<double>("match_iou"));
    if (abilities().features) {
      doubt_faint_matches(census, request);
      look_again(census, request, request.options.get<double>("presence"), *this, memory_);
      mark_traces(census, request);
    }
    mark_parts(census);
    return census;
  }

  /// One for all metrics and scopes, since the second look encodes tiles.
  [[nodiscard]] std::shared_ptr<const KeptCensus> recent_census(const Request& request) const {
    const std::string key =
        fmt::format("{} {} {}", request.ref.digest(), request.edited.digest(), request.options.json().dump());
    return recent_.get(key, [&] { return std::make_shared<KeptCensus>(take_census(request)); });
  }

  ObjectFinder finder_;
  Context& memory_;
  mutable SharedCache<KeptCensus> recent_{std::size_t{128} << 20};
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  std::vector<Metric> metrics = declared_metrics();
  for (Metric& metric : metrics) {
    metric.check_size = ObjectFinder::check_size;
    metric.options = {{.name = "match_iou",
                       .type = OptionType::number,
                       .help = "the least IoU at which two proposals match",
                       .default_value = 0.5,
                       .range = {0.01, 1}},
                      {.name = "presence",
                       .type = OptionType::number,
                       .help = "the least presence at which a proposal without a match is found again",
                       .default_value = 0.5,
                       .range = {0, 1}}};
  }
  plugin.add_pipe<ObjectsPipe>(
      reading_no_text({.key = "objects-pipe",
                       .help = "Proposes the objects of both images without boxes, and counts what is lost and new.",
                       .options = search_options(),
                       .metrics = metrics}));
}

}  // namespace editgauge::objects_pipe
