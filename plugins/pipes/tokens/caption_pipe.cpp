#include <editgauge/image_text_model.hpp>
#include <editgauge/plugin.hpp>

#include "common/middle.hpp"
#include "common/models.hpp"
#include "common/pie_bench.hpp"

namespace editgauge::tokens {
namespace {

constexpr const char* default_clip = "timm/vit_base_patch32_clip_224.openai";

class CaptionPipe final : public Pipe {
 public:
  CaptionPipe(const Options& options, Context& context)
      : model_(context.model<ImageTextModel>(or_model(options, default_clip))), memory_(context) {}

  [[nodiscard]] Score score(const Request& request) const override {
    if (request.metric == "clip_i") return cosine(of_source(request.ref), of_image(edit_as_saved(request)));
    if (request.metric == "clip_direction") return direction(request);

    const auto field = request.options.get<std::string>("text");
    std::string text = request.text.fields().value(field, "");
    if (text.empty()) return Score::not_applicable(fmt::format("the pair has no {}", field));
    if (request.options.get<bool>("drop_brackets"))
      std::erase_if(text, [](char letter) { return letter == '[' || letter == ']'; });
    const std::optional<Request> seen = blacked_out(request);
    if (!seen) return Score::not_applicable("only the image's outermost pixels are in scope");
    const cv::Mat1f image = request.options.get<std::string>("image") == "ref"
                                ? of_source(seen->ref)
                                : of_image(request.scope == Scope::all ? edit_as_saved(request) : seen->edited);
    const double value = cosine(image, model_->text_vectors({&text, 1}));
    return request.metric == "clip_score" ? std::max(100 * value, 0.0) : value;
  }

 private:
  [[nodiscard]] Score direction(const Request& request) const {
    const std::array captions{request.text.source_caption, request.text.target_caption};
    if (captions[0].empty() || captions[1].empty())
      return Score::not_applicable("the pair needs a source_caption and a target_caption");
    if (model_->token_ids(captions[0]) == model_->token_ids(captions[1]))
      return Score::not_applicable("the two captions are the same, so they give no direction");
    const cv::Mat1f texts = unit_rows(model_->text_vectors(captions));
    return cosine(cv::Mat1f(of_image(edit_as_saved(request)) - of_source(request.ref)),
                  cv::Mat1f(texts.row(1) - texts.row(0)));
  }

  [[nodiscard]] cv::Mat1f of_image(const Image& image) const {
    return unit_rows(model_->image_vector(*model_.embedding(image)));
  }

  /// Kept for other editors and other nights.
  [[nodiscard]] cv::Mat1f of_source(const Image& image) const {
    const std::vector<float> values = memory_.memo(image.digest(), [&] {
      const cv::Mat1f vector = of_image(image);
      return Json(std::vector<float>(vector.begin(), vector.end()));
    });
    return cv::Mat(values, true).reshape(1, 1);
  }

  ModelHandle<ImageTextModel> model_;
  Context& memory_;
};

Metric text_metric(const char* name, const char* help, Range range) {
  const std::vector<std::string> fields{"target_caption", "source_caption", "instruction"};
  return {.name = name,
          .help = help,
          .range = range,
          .uses_scope = true,
          .options =
              {{.name = "text", .help = "the pair's field to read", .default_value = fields.front(), .choices = fields},
               {.name = "image",
                .help = "the image to look at. It is black outside the scope",
                .default_value = "edited",
                .choices = {"edited", "ref"}},
               {"drop_brackets", OptionType::boolean, "leave out [ and ], with which PIE-Bench marks words", false}},
          .reads = fields};
}

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  plugin.add_pipe<CaptionPipe>(
      {.key = "caption-pipe",
       .help = "Compares images with captions, by CLIP or SigLIP 2.",
       .options = model_options_for("a model of images and texts", default_clip),
       .metrics = {text_metric("clip_t", "the cosine between an image and a text", {-1, 1}),
                   text_metric("clip_score", "100 times that, and at least 0", {0, 100}),
                   {.name = "clip_direction",
                    .help = "the cosine between the change of the image and the change of its caption",
                    .range = {-1, 1},
                    .reads = {"source_caption", "target_caption"}},
                   {.name = "clip_i", .help = "the cosine between the two images", .range = {-1, 1}, .reads = {}}}});
}

}  // namespace editgauge::tokens
