#include <algorithm>
#include <editgauge/error.hpp>
#include <editgauge/evaluator.hpp>

#include "image/decode.hpp"
#include "runner/pair_scorer.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

Pair row_of(const ImagePair& pair) {
  for (const auto& [name, count] :
       {std::pair("edited_boxes", pair.edited_boxes.size()), {"roles", pair.roles.size()}}) {
    if (count != 0 && count != pair.boxes.size())
      throw Error("the pair has {} {} and {} boxes; give one for each box, or none", count, name, pair.boxes.size());
  }
  Json text = pair.text.fields();
  if (!pair.instruction.empty()) text["instruction"] = pair.instruction;
  Pair row{.roles = pair.roles, .meta = to_text(text)};
  for (const auto& [x1, y1, x2, y2] : pair.boxes) row.boxes.push_back({x1, y1, x2, y2});
  for (const auto& [x1, y1, x2, y2] : pair.edited_boxes) row.edited_boxes.push_back({x1, y1, x2, y2});
  return row;
}

PairImages images_of(const ImagePair& pair) {
  const auto held = [](const cv::Mat& pixels) { return Attachment<ImageSource>{Raster{pixels, Raster::Order::rgb}}; };
  PairImages images{held(pair.ref.rgb()), held(pair.edited.rgb())};
  if (pair.mask) images.mask = held(pair.mask->pixels());
  if (pair.target) images.target = held(pair.target->rgb());
  return images;
}

}  // namespace

const Score& PairScores::operator[](std::string_view entry) const& {
  const auto found = std::ranges::find(names, entry);
  if (found == names.end()) throw Error("the config has no entry '{}'. {}", entry, suggest(entry, names));
  return scores.at(static_cast<std::size_t>(found - names.begin()));
}

struct Evaluator::State {
  State(const Config& config, const EvaluatorSettings& settings)
      : pipeline(config,
                 {.plugin_folders = settings.plugin_folders,
                  .threads = settings.threads > 0 ? settings.threads : available_cores(),
                  .cache = settings.cache ? std::optional(CacheSettings::from_environment()) : std::nullopt},
                 settings.reporter != nullptr ? *settings.reporter : silent) {
    pipeline.load_models();
    scorer = std::make_unique<PairScorer>(pipeline, in_pixels);
  }

  Reporter silent;
  Pipeline pipeline;
  Dataset in_pixels;
  std::unique_ptr<PairScorer> scorer;
};

Evaluator::Evaluator(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Evaluator::Evaluator(const std::filesystem::path& config, const EvaluatorSettings& settings)
    : Evaluator(std::make_shared<State>(load_config(config, settings.overrides), settings)) {}

Evaluator Evaluator::from_yaml(const std::string& text, const EvaluatorSettings& settings) {
  return Evaluator(std::make_shared<State>(parse_config(text, "the config", settings.overrides), settings));
}

PairScores Evaluator::score(const ImagePair& pair) const {
  const Pair row = row_of(pair);
  const PairResult result = (*state_->scorer)(row, images_of(pair));
  PairScores found{
      .scores = result.scores, .flags = result.flags(), .shift = result.facts.shift, .prepared = result.facts.prepared};
  for (const Column& column : state_->pipeline.columns()) found.names.push_back(column.name);
  return found;
}

Image Evaluator::read_image(const std::filesystem::path& file) const {
  return decode_image(ImageFile(file, file.string()), state_->pipeline.entries().front().decoding).image;
}

std::vector<Column> Evaluator::columns() const { return state_->pipeline.columns(); }

Json Evaluator::fingerprints() const { return state_->pipeline.fingerprints(); }

std::size_t Evaluator::images_encoded() const { return state_->pipeline.models().images_encoded(); }

Image read_image(const std::filesystem::path& file) { return decode_image(ImageFile(file, file.string())).image; }

}  // namespace editgauge
