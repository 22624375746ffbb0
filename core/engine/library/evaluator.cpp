#include <algorithm>
#include <editgauge/error.hpp>
#include <editgauge/evaluator.hpp>
#include <set>

#include "image/decode.hpp"
#include "sample/flags.hpp"
#include "runner/pipeline.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

Sample sample_of(const ImagePair& pair) {
  for (const auto& [name, count] :
       {std::pair("edited_boxes", pair.edited_boxes.size()), {"roles", pair.roles.size()}}) {
    if (count != 0 && count != pair.boxes.size())
      throw Error("the pair has {} {} and {} boxes; give one for each box, or none", count, name, pair.boxes.size());
  }
  Sample sample(pair.ref, pair.edited);
  sample.boxes = pair.boxes;
  sample.edited_boxes = pair.edited_boxes;
  sample.roles = pair.roles;
  sample.instruction = pair.instruction;
  if (pair.mask) try_to(sample.mask, [&] { sample.set_mask(pair.mask->resized(pair.ref.size())); });
  if (pair.target) sample.target.content = pair.target->resized(pair.ref.size());
  return sample;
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
                  .threads = settings.threads > 0 ? settings.threads : available_cores()},
                 settings.reporter != nullptr ? *settings.reporter : deaf) {
    pipeline.load_models();
  }

  Reporter deaf;
  Pipeline pipeline;
};

Evaluator::Evaluator(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Evaluator::Evaluator(const std::filesystem::path& config, const EvaluatorSettings& settings)
    : Evaluator(std::make_shared<State>(load_config(config, settings.overrides), settings)) {}

Evaluator Evaluator::from_yaml(const std::string& text, const EvaluatorSettings& settings) {
  return Evaluator(std::make_shared<State>(parse_config(text, "the config", settings.overrides), settings));
}

PairScores Evaluator::score(const ImagePair& pair) const {
  const Sample sample = sample_of(pair);
  PairFacts facts{.edited_size = pair.edited.size()};
  note_flags(sample, facts);

  PairScores result{.scores = state_->pipeline.score(sample), .shift = facts.shift};
  for (const Entry& entry : state_->pipeline.entries()) result.names.push_back(entry.name);
  std::set<std::string> flags(facts.flags.begin(), facts.flags.end());
  for (const Score& score : result.scores) flags.insert(score.flags.begin(), score.flags.end());
  result.flags.assign(flags.begin(), flags.end());
  return result;
}

Image Evaluator::read_image(const std::filesystem::path& file) const {
  return decode_image(ImageFile(file, file.string()), state_->pipeline.entries().front().decoding).image;
}

std::vector<Column> Evaluator::columns() const { return state_->pipeline.columns(); }

Json Evaluator::fingerprints() const { return state_->pipeline.fingerprints(); }

std::size_t Evaluator::images_encoded() const { return state_->pipeline.models().images_encoded(); }

Image read_image(const std::filesystem::path& file) { return decode_image(ImageFile(file, file.string())).image; }

}  // namespace editgauge
