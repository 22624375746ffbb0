#include <sentencepiece_processor.h>

#include <cmath>
#include <editgauge/image_text_model.hpp>
#include <editgauge/plugin.hpp>

#include "aten/batched_encoder.hpp"
#include "vit/lower_case.hpp"
#include "vit/towers.hpp"
#include "vit/two_towers.hpp"

namespace editgauge::siglip {
namespace {

/// Sums up an image's tokens by one learned query.
class AttentionPool {
 public:
  AttentionPool(const aten::Weights& weights, const vit::Architecture& architecture)
      : operators_(weights.placement().operators),
        heads_(architecture.heads),
        keys_and_values_(in_projection(weights, architecture.width, 1, 3), weights.placement()),
        projection_(weights / "attention.out_proj", architecture.width, architecture.width),
        norm_(weights / "layernorm", architecture.width, architecture.epsilon),
        up_(weights / "mlp.fc1", architecture.width, weights.length("mlp.fc1.weight", 0)),
        down_(weights / "mlp.fc2", weights.length("mlp.fc1.weight", 0), architecture.width) {
    const aten::Linear of_query(in_projection(weights, architecture.width, 0, 1), weights.placement());
    query_ = of_query(weights.get("probe", {1, 1, architecture.width})).clone();
  }

  at::Tensor operator()(const at::Tensor& tokens) const {
    const aten::Tensors halves = keys_and_values_(tokens).chunk(2, -1);
    const at::Tensor pooled = projection_(operators_->attend({query_, halves[0], halves[1], heads_}));
    return down_(up_(norm_(pooled), {.activation = aten::Activation::tanh_gelu}), {.residual = pooled}).select(1, 0);
  }

 private:
  /// Some of the three that torch's MultiheadAttention keeps in one tensor.
  static aten::Affine in_projection(const aten::Weights& weights, std::int64_t width, std::int64_t first,
                                    std::int64_t end) {
    return {weights.read("attention.in_proj_weight", {3 * width, width}).slice(0, first * width, end * width),
            weights.read("attention.in_proj_bias", {3 * width}).slice(0, first * width, end * width)};
  }

  std::shared_ptr<const aten::Operators> operators_;
  std::int64_t heads_;
  at::Tensor query_;
  aten::Linear keys_and_values_;
  aten::Linear projection_;
  aten::LayerNorm norm_;
  aten::Linear up_;
  aten::Linear down_;
};

struct ImageVector final : Embedding {
  [[nodiscard]] std::size_t bytes() const override { return values.total() * sizeof(float); }
  cv::Mat1f values;
};

/// SigLIP 2 at a fixed resolution (Tschannen et al. 2025).
class Siglip final : public ImageTextModel {
 public:
  static constexpr vit::Family family = vit::Family::siglip;
  static constexpr const char* prefix = "";
  static bool may_stay_unread(const std::string& tensor) { return tensor.ends_with("position_ids"); }

  Siglip(const aten::Weights& weights, const vit::TwoTowers& towers, std::shared_ptr<aten::DeviceThread> thread)
      : thread_(std::move(thread)),
        image_tower_(towers.of_image(weights), towers.image),
        pool_(weights / "vision_model.head", towers.image),
        text_tower_(towers.of_text(weights), towers.text,
                    vit::read_affine(weights / "text_model.head", {towers.image.width, towers.text.width})),
        scale_(std::exp(weights.read("logit_scale", {1}).item<double>())),
        bias_(weights.read("logit_bias", {1}).item<double>()),
        encoder_(*thread_, weights.placement(), image_tower_.input(weights.placement()),
                 [this](const at::Tensor& pixels) {
                   return aten::Tensors{pool_(image_tower_(pixels).normed(image_tower_.last_norm()))};
                 }) {
    const std::string file = towers.request.file("tokenizer.model");
    if (!tokenizer_.Load(file).ok()) throw Error("{}: this is no SentencePiece model; copy or download it again", file);
  }

  [[nodiscard]] std::shared_ptr<const Embedding> encode(const Image& image) const override {
    const int side = static_cast<int>(image_tower_.side());
    const aten::Tensors outputs = encoder_(image.resized({side, side}, Filter::bilinear));
    auto vector = std::make_shared<ImageVector>();
    vector->values = thread_->run([&] { return vit::download(outputs[0]); });
    return vector;
  }

  [[nodiscard]] cv::Mat1f image_vector(const Embedding& image) const override {
    return dynamic_cast<const ImageVector&>(image).values;
  }

  [[nodiscard]] cv::Mat1f text_vectors(std::span<const std::string> texts) const override {
    std::vector<vit::TokenIds> ids;
    for (const std::string& text : texts) ids.push_back(token_ids(text));
    return ids.empty() ? cv::Mat1f() : thread_->run([&] { return vit::download(text_tower_(ids)); });
  }

  // It was trained on lower case, and always on the full length.
  [[nodiscard]] vit::TokenIds token_ids(const std::string& text) const override {
    std::string lower;
    vit::lower_case(icu::UnicodeString::fromUTF8(text)).toUTF8String(lower);
    const std::vector<int> pieces = tokenizer_.EncodeAsIds(lower);
    vit::TokenIds ids(pieces.begin(), pieces.end());
    ids.resize(std::min(ids.size(), text_tower_.most_tokens() - 1));
    ids.push_back(tokenizer_.eos_id());
    ids.resize(text_tower_.most_tokens(), tokenizer_.pad_id());
    return ids;
  }

  [[nodiscard]] double match_probability(double cosine) const override {
    return 1 / (1 + std::exp(-(scale_ * cosine + bias_)));
  }

 private:
  std::shared_ptr<aten::DeviceThread> thread_;
  vit::ImageTower image_tower_;
  AttentionPool pool_;
  vit::TextTower text_tower_;
  sentencepiece::SentencePieceProcessor tokenizer_;
  double scale_;
  double bias_;
  mutable aten::BatchedEncoder encoder_;
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  plugin.add_backend<ImageTextModel>("siglip", std::make_unique<vit::TwoTowerBackend<Siglip>>());
}

}  // namespace editgauge::siglip
