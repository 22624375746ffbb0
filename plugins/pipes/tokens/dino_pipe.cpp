#include <editgauge/plugin.hpp>
#include <opencv2/core.hpp>

#include "common/text.hpp"
#include "token_pipe.hpp"

namespace editgauge::tokens {
namespace {

/// The cosine between each two tokens.
cv::Mat self_similarity(const cv::Mat1f& tokens) {
  const cv::Mat1f units = unit_rows(tokens);
  return units * units.t();
}

class DinoPipe final : public TokenPipe {
 public:
  using TokenPipe::TokenPipe;

  [[nodiscard]] Score score(const Request& request) const override {
    if (request.metric == "sam_dino_cls_sim") return subjects_alike(request);
    if (request.metric == "dino_i") {
      const auto seen = [&](const Image& image) {
        return tokens_of(middle_of(image, input_side(), input_side() * 8 / 7));
      };
      return cosine(seen(request.ref).class_token, seen(edit_as_saved(request)).class_token);
    }
    const ImageTokens ref = tokens_of(request.ref);
    const ImageTokens edited = tokens_of(request.edited);
    if (request.metric == "dino_cls_sim") return cosine(ref.class_token, edited.class_token);

    const cv::Mat1f patches = patches_in_scope(request, ref.patches);
    if (patches.empty()) return Score::not_applicable("no patch has enough of itself in scope");
    const double squares =
        cv::norm(self_similarity(patches), self_similarity(patches_in_scope(request, edited.patches)), cv::NORM_L2SQR);
    Score score = 1 / (1 + 100 * squares / patches.rows / patches.rows);
    score.evidence.facts = {{"patches", patches.rows}};
    return score;
  }
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  plugin.add_pipe<DinoPipe>(reading_no_text({
      .key = "dino-v3-pipe",
      .help = "Compares the tokens of DINOv3, DINOv2 or the first DINO, on the image stretched to 224x224.",
      .options = TokenPipe::declared_options("dino"),
      .metrics =
          {{.name = "dinov3_structure_similarity",
            .aliases = {"dino_structure_similarity"},
            .help = "1 / (1 + 100 MSE) between the images' matrices of cosines among the patches in scope",
            .range = {0, 1},
            .uses_scope = true,
            .options = {TokenPipe::threshold_option()}},
           TokenPipe::subject_metric("sam_dino_cls_sim"),
           {.name = "dino_cls_sim", .help = "the cosine between the whole images' class tokens", .range = {-1, 1}},
           {.name = "dino_i",
            .help = "the same as MagicBrush has it: on the middle 224 pixels, of a shorter side of 256",
            .range = {-1, 1}}},
  }));
}

}  // namespace editgauge::tokens
