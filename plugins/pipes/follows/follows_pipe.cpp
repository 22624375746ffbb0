#include <fmt/format.h>

#include <cmath>
#include <editgauge/image_text_model.hpp>
#include <editgauge/locator.hpp>
#include <editgauge/plugin.hpp>
#include <mutex>
#include <opencv2/core.hpp>

#include "change.hpp"
#include "common/edit_view.hpp"
#include "common/grounding.hpp"
#include "common/models.hpp"
#include "goal.hpp"
#include "weights.hpp"

namespace editgauge::follows {
namespace {

constexpr const char* default_model = "google/siglip2-base-patch16-224";

/// Some pictures match every text better than others do. The match with these is taken off.
constexpr std::string_view unrelated_things =
    "person cow deer bicycle lamp flower cabinet vase television glass apple salad racket candle";

const std::vector<std::string> flawed{"a distorted photo.",
                                      "a badly photoshopped picture.",
                                      "a blurry smudge.",
                                      "a deformed, ai-generated picture.",
                                      "a glitchy picture with artifacts.",
                                      "digital art.",
                                      "a surreal image.",
                                      "a 3d render.",
                                      "a painting."};
const std::vector<std::string> flawless{"a natural photo.", "a photograph."};

/// The detector's scores end here. That is a logit of -6.
constexpr float faintest = 0.0025F;

double logistic(double logit) { return 1 / (1 + std::exp(-logit)); }

/// The cues are in the evidence, so that their weights can be fitted again.
Score weighed(const std::map<std::string, double>& cues, double amount, const Box& box, const std::string& reasoning) {
  double sum = 0;
  for (const auto& [name, cue] : cues) sum += weights.at(name) * cue;
  Score score = amount * logistic(sum);
  score.evidence = {.boxes = {{.box = box, .value = score.value()}},
                    .facts = {{"reasoning", reasoning}, {"change", amount}, {"cues", cues}}};
  return score;
}

class FollowsPipe final : public Pipe {
 public:
  FollowsPipe(const Options& options, Context& context)
      : model_(context.model<ImageTextModel>(or_model(options, default_model))),
        locator_(options, context),
        memory_(context) {}

  [[nodiscard]] Score score(const Request& request) const override {
    const english::Intent intent = intent_of(request);
    const Change change = find_change(request, grounding::is_global(intent.kind) || intent.kind == "background");
    if (request.metric == "clean") return clean(request, intent, change);
    if (request.instruction.find_first_not_of(" \t\r\n") == std::string::npos)
      return Score::not_applicable("the pair has no instruction");
    if (change.amount > 0) return follows(request, goal_of(intent, request.instruction), change);
    Score nothing = 0;
    nothing.evidence.facts = {{"reasoning", "Nothing has changed."}, {"change", 0}};
    return nothing;
  }

 private:
  [[nodiscard]] Score follows(const Request& request, const Goal& goal, const Change& change) const {
    std::map<std::string, double> cues{{"elsewhere", change.elsewhere}};
    const bool goes = goal.kind == Goal::Kind::goes;
    const std::vector views = goes ? std::vector{change.crop} : std::vector{change.crop, whole_of(request)};
    const cv::Mat1f wanted(mean_vector(goes ? std::vector{fmt::format("a photo of {}.", goal.description)}
                                            : std::vector{goal.description, request.instruction}) -
                           fixed().row(0));
    const double match_before = points(look_of(request.ref, views), wanted);
    const double match = points(look_of(request.edited, views), wanted);
    std::string reasoning = fmt::format("Looked for \"{}\"{}. The match went from {:.1f} to {:.1f}.", goal.description,
                                        goes ? " to go" : "", match_before, match);
    if (goes) {
      const double was = detected(request.ref, goal, change.box);
      const double is = detected(request.edited, goal, change.box);
      cues.insert({{"goes", 1}, {"faded", std::min(match_before - match + was - is, most_fading)}});
      reasoning += fmt::format(" The detector's score went from {:.2f} to {:.2f}.", logistic(was), logistic(is));
    } else {
      cues.insert({{goal.kind == Goal::Kind::comes ? "comes" : "changes", 1},
                   {"match", match},
                   {"match_before", match_before}});
    }
    if (goal.kind == Goal::Kind::comes) {
      cues["detected"] = detected(request.edited, goal, change.box);
      reasoning += fmt::format(" The detector's score for it is {:.2f}.", logistic(cues["detected"]));
    }
    if (change.elsewhere > 0.5) reasoning += " The change is not in the region that should change.";
    if (change.amount < 1) reasoning += " The change is faint.";
    return weighed(cues, change.amount, change.box, reasoning);
  }

  [[nodiscard]] Score clean(const Request& request, const english::Intent& intent, const Change& change) const {
    if (change.amount == 0 || intent.kind == "style") {
      Score spotless = 1;
      spotless.evidence.facts["reasoning"] =
          change.amount == 0 ? "Nothing has changed." : "Flaws cannot be told from a new style, so none counts.";
      return spotless;
    }
    const double flaws = points(look_of(request.edited, {change.crop, whole_of(request)}), fixed().row(1));
    return weighed(
        {{"clean", 1}, {"flaws", flaws}, {"extent", std::min(std::sqrt(change.share), most_extent)}}, 1, change.box,
        fmt::format("{:.0f}% of the picture is new. Its match with flaws is {:.1f}.", 100 * change.share, flaws));
  }

  static Box whole_of(const Request& request) {
    return {0, 0, 1.0 * request.ref.size().width, 1.0 * request.ref.size().height};
  }

  /// What the model makes of an image: a mean over some views.
  [[nodiscard]] cv::Mat1f look_of(const Image& image, const std::vector<Box>& views) const {
    cv::Mat1f vectors;
    for (const Box& view : views) {
      const Image part = Image::from_rgb(image.rgb()(view.pixels(image.size())));
      vectors.push_back(model_->image_vector(*model_.embedding(part)));
    }
    return mean_of_units(vectors);
  }

  /// A cosine in hundredths, which for SigLIP is about a logit.
  static double points(const cv::Mat1f& image, const cv::Mat1f& text) { return 100 * image.dot(text); }

  static cv::Mat1f mean_of_units(const cv::Mat1f& vectors) {
    cv::Mat1f mean;
    cv::reduce(unit_rows(vectors), mean, 0, cv::REDUCE_AVG);
    return mean;
  }

  [[nodiscard]] cv::Mat1f mean_vector(const std::vector<std::string>& texts) const {
    return mean_of_units(model_->text_vectors(texts));
  }

  /// The unrelated things, and the way from a natural photo to the flaws.
  [[nodiscard]] cv::Mat1f fixed() const {
    const std::scoped_lock lock(mutex_);
    if (!fixed_.empty()) return fixed_;
    const std::vector<float> values = memory_.memo("fixed texts", [&] {
      std::vector<std::string> things = english::words_of(unrelated_things);
      for (std::string& thing : things) thing = fmt::format("a photo of {}.", thing);
      cv::Mat1f rows = mean_vector(things);
      rows.push_back(cv::Mat1f(mean_vector(flawed) - mean_vector(flawless)));
      return Json(std::vector<float>(rows.begin(), rows.end()));
    });
    return fixed_ = cv::Mat(values, true).reshape(1, 2);
  }

  /// The mean logit of the best box for each thing, among those that lie at the change.
  [[nodiscard]] double detected(const Image& image, const Goal& goal, const Box& change) const {
    double sum = 0;
    for (const std::vector<ScoredBox>& boxes : locator_.find(image, goal.things, faintest)) {
      const auto there = std::ranges::find_if(boxes, [&](const ScoredBox& one) {
        return 2 * one.box.intersection(change).area() >= std::min(one.box.area(), change.area());
      });
      const auto logit = [](double score) { return std::log(score / (1 + faintest - score)); };
      // A detector leaves out boxes that are far weaker than its best.
      sum += there != boxes.end() ? logit(there->score)
                                  : std::min(logit(boxes.empty() ? faintest : boxes.front().score) - 2, -1.0);
    }
    return sum / static_cast<double>(goal.things.size());
  }

  /// A small thing fades less than a large one, and is just as gone.
  static constexpr double most_fading = 6;

  /// Few rated edits are larger.
  static constexpr double most_extent = 0.6;

  ModelHandle<ImageTextModel> model_;
  Locator locator_;
  Context& memory_;
  mutable std::mutex mutex_;
  mutable cv::Mat1f fixed_;
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  std::vector<Option> options = model_options_for("a model of images and texts", default_model);
  std::ranges::copy(locator_options(), std::back_inserter(options));
  plugin.add_pipe<FollowsPipe>(
      {.key = "follows-pipe",
       .help = "Asks small models whether the change is the one that was asked for.",
       .options = options,
       .metrics = {{.name = "follows",
                    .help = "whether the edit did what the instruction says; 0 if it did nothing",
                    .range = {0, 1},
                    .sees_regions = true},
                   {.name = "clean",
                    .help = "whether the changed part is free of smudges and distortions",
                    .range = {0, 1},
                    .sees_regions = true}}});
}

}  // namespace editgauge::follows
