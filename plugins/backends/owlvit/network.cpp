#include "owlvit/network.hpp"

#include <unicode/unistr.h>
#include <unicode/uscript.h>

#include <opencv2/core.hpp>

#include "owlvit/selection.hpp"

namespace editgauge::owlvit {
namespace {

constexpr std::size_t most_known_phrases = 10'000;

struct Proposals final : Embedding {
  [[nodiscard]] std::size_t bytes() const override { return vectors.total() * sizeof(float); }

  cv::Mat1f vectors;
  cv::Mat1f shifts_and_scales;
  std::vector<Box> boxes;
};

/// The logits of a patch's own corner and size, to which the head adds.
at::Tensor box_priors(std::int64_t side) {
  const at::Tensor corners = at::arange(1, side + 1, at::kFloat) / side;
  const at::Tensor sizes = at::ones({side * side}, at::kFloat) / side;
  const at::Tensor boxes = at::stack({corners.repeat({side}), corners.repeat_interleave(side), sizes, sizes}, 1);
  return (boxes + 1e-4).log() - (1e-4 - boxes).log1p();
}

aten::Affine shift_and_scale(const aten::Weights& head, std::int64_t width) {
  const auto shift = aten::Affine::read(head / "logit_shift", width, 1);
  const auto scale = aten::Affine::read(head / "logit_scale", width, 1);
  return {at::cat({shift.weight, scale.weight}), at::cat({shift.bias, scale.bias})};
}

/// Another script would get boxes that mean nothing.
void require_latin_letters(const std::string& phrase) {
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(phrase);
  for (std::int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    UErrorCode status = U_ZERO_ERROR;
    const UScriptCode script = uscript_getScript(text.char32At(i), &status);
    if (script != USCRIPT_LATIN && script != USCRIPT_COMMON && script != USCRIPT_INHERITED)
      throw Error("OWL-ViT knows only English; translate '{}'", phrase);
  }
}

}  // namespace

bool OwlVit::may_stay_unread(const std::string& tensor) {
  return tensor.ends_with("position_ids") || tensor == "owlvit.logit_scale" ||
         tensor == "owlvit.visual_projection.weight";
}

OwlVit::OwlVit(const aten::Weights& weights, const vit::TwoTowers& towers, std::shared_ptr<aten::DeviceThread> thread)
    : thread_(std::move(thread)),
      image_tower_(towers.of_image(weights), towers.image),
      merged_norm_(weights / "layer_norm", towers.image.width, towers.image.epsilon),
      class_head_(weights / "class_head.dense0", towers.image.width, towers.text.width),
      shift_and_scale_(shift_and_scale(weights / "class_head", towers.image.width), weights.placement()),
      box_priors_(weights.placement().place(box_priors(towers.image.grid_side))),
      tokenizer_(towers.request.file("vocab.json"), towers.request.file("merges.txt")),
      text_tower_(towers.of_text(weights), towers.text,
                  vit::read_affine(weights / "owlvit.text_projection", {towers.text.width, towers.text.width})),
      encoder_(*thread_, weights.placement(), image_tower_.input(weights.placement()),
               std::bind_front(&OwlVit::forward, this)) {
  for (const int layer : {0, 1, 2})
    box_head_.emplace_back(weights / fmt::format("box_head.dense{}", layer), towers.image.width,
                           layer < 2 ? towers.image.width : 4);
}

aten::Tensors OwlVit::forward(const at::Tensor& pixels) const {
  const at::Tensor tokens = image_tower_(pixels).normed(image_tower_.last_norm());
  const at::Tensor patches = merged_norm_(tokens.slice(1, 1) * tokens.slice(1, 0, 1));
  const aten::Epilogue gelu{.activation = aten::Activation::gelu};
  const at::Tensor boxes = box_head_[2](box_head_[1](box_head_[0](patches, gelu), gelu));
  return {class_head_(patches), shift_and_scale_(patches), (boxes + box_priors_).sigmoid()};
}

std::shared_ptr<const Embedding> OwlVit::encode(const Image& image) const {
  const int side = static_cast<int>(image_tower_.side());
  const aten::Tensors outputs = encoder_(image.resized({side, side}));
  auto proposals = std::make_shared<Proposals>();
  const cv::Mat1f boxes = thread_->run([&] {
    proposals->vectors = vit::download(outputs[0][0]);
    proposals->shifts_and_scales = vit::download(outputs[1][0]);
    return vit::download(outputs[2][0]);
  });
  for (int patch = 0; patch < boxes.rows; ++patch) {
    proposals->vectors.row(patch) /= cv::norm(proposals->vectors.row(patch)) + 1e-6;
    float& scale = proposals->shifts_and_scales(patch, 1);
    scale = scale > 0 ? scale + 1 : std::exp(scale);
    const auto [x, y, width, height] =
        std::array<double, 4>{boxes(patch, 0), boxes(patch, 1), boxes(patch, 2), boxes(patch, 3)};
    const Box in_unit_square =
        Box{x - width / 2, y - height / 2, x + width / 2, y + height / 2}.intersection({0, 0, 1, 1});
    proposals->boxes.push_back(in_unit_square.rescaled({1, 1}, image.size()));
  }
  return proposals;
}

std::vector<cv::Mat1f> OwlVit::vectors_of(std::span<const std::string> phrases) const {
  const std::scoped_lock lock(phrases_mutex_);
  if (known_phrases_.size() > most_known_phrases) known_phrases_.clear();
  std::vector<std::string> unknown;
  std::vector<vit::TokenIds> ids;
  for (const std::string& phrase : phrases) {
    if (known_phrases_.contains(phrase)) continue;
    require_latin_letters(phrase);
    const bool has_article = phrase.starts_with("a ") || phrase.starts_with("an ") || phrase.starts_with("the ");
    unknown.push_back(phrase);
    ids.push_back(tokenizer_(has_article ? phrase : "a " + phrase, text_tower_.most_tokens()));
  }
  const cv::Mat1f made = ids.empty() ? cv::Mat1f() : thread_->run([&] { return vit::download(text_tower_(ids)); });
  for (int row = 0; const std::string& phrase : unknown) cv::normalize(made.row(row++), known_phrases_[phrase]);

  std::vector<cv::Mat1f> vectors;
  for (const std::string& phrase : phrases) vectors.push_back(known_phrases_.at(phrase));
  return vectors;
}

std::vector<std::vector<ScoredBox>> OwlVit::detect(const Embedding& image, std::span<const std::string> phrases,
                                                   float least_score) const {
  const auto& proposals = dynamic_cast<const Proposals&>(image);
  std::vector<std::vector<ScoredBox>> found;
  for (const cv::Mat1f& phrase : vectors_of(phrases)) {
    std::vector<double> logits;
    for (int patch = 0; patch < proposals.vectors.rows; ++patch) {
      const double cosine = proposals.vectors.row(patch).dot(phrase);
      logits.push_back((cosine + proposals.shifts_and_scales(patch, 0)) * proposals.shifts_and_scales(patch, 1));
    }
    found.push_back(select_boxes(proposals.boxes, logits, least_score));
  }
  return found;
}

}  // namespace editgauge::owlvit
