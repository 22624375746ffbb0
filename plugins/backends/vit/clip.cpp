#include "vit/clip.hpp"

#include "common/middle.hpp"

namespace editgauge::vit {
namespace {

TextTower text_tower_of(const aten::Weights& all, const Clip::Design& design) {
  const aten::Weights weights = all.named(naming_of_text_tower(design.request.checkpoint.value()));
  const auto projection = read_projection(weights / "text_projection", design.text.width);
  if (!projection) throw Error("{}: it has no text_projection; use the whole CLIP", design.request.weights.string());
  return {weights, design.text, *projection};
}

}  // namespace

Clip::Clip(const aten::Weights& weights, const Design& design, std::shared_ptr<aten::DeviceThread> thread)
    : thread_(std::move(thread)),
      images_(weights, design.image, thread_),
      tokenizer_(design.request.file("vocab.json"), design.request.file("merges.txt")),
      texts_(text_tower_of(weights, design)) {}

std::shared_ptr<const Embedding> Clip::encode(const Image& image) const {
  return images_.encode(middle_of(image, images_.input().side, images_.input().side));
}

cv::Mat1f Clip::text_vectors(std::span<const std::string> texts) const {
  std::vector<TokenIds> ids;
  for (const std::string& text : texts) ids.push_back(token_ids(text));
  return ids.empty() ? cv::Mat1f() : thread_->run([&] { return download(texts_(ids)); });
}

double Clip::match_probability(double /*cosine*/) const {
  throw Error("CLIP only ranks texts against each other, and gives no probability for one; use SigLIP 2");
}

}  // namespace editgauge::vit
