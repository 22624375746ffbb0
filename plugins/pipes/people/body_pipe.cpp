#include <editgauge/embedder.hpp>
#include <editgauge/mask_processor.hpp>
#include <opencv2/imgproc.hpp>

#include "common/models.hpp"
#include "common/text.hpp"
#include "faces.hpp"
#include "person.hpp"

namespace editgauge::people {
namespace {

constexpr const char* default_dino = "facebook/dinov2-small";
constexpr const char* default_segmenter = "onnx-community/mediapipe_selfie_segmentation_landscape";

class BodyPipe final : public Pipe {
 public:
  BodyPipe(const Options& options, Context& context)
      : embedder_(context.model<Embedder>(or_model(options, default_dino))),
        find_(options, context),
        body_(request_network(options.group("body"), default_segmenter, context)),
        threshold_(options.get<double>("threshold")) {
    if (names_model(options.group("hair"))) hair_ = request_network(options.group("hair"), "", context);
  }

  [[nodiscard]] Score score(const Request& request) const override {
    return on_person(request, "Body Appearance", [&](const Image& ref, const Image& edited) -> Score {
      const cv::Mat1f before = look_of(ref, request.options);
      const cv::Mat1f after = look_of(edited, request.options);
      if (before.empty() || after.empty())
        return Score::not_applicable(
            fmt::format("found no face with a body in the {}'s boxes", before.empty() ? "reference" : "edit"));
      return std::max(cosine(before, after), 0.0);
    });
  }

 private:
  /// The mean of the body's patches, without the head. Empty if there is none.
  [[nodiscard]] cv::Mat1f look_of(const Image& image, const Options& params) const {
    const std::vector<Face> faces = find_(image);
    if (faces.empty()) return {};
    cv::Mat1b body = segmented(*body_, image, threshold_);
    if (hair_) body.setTo(0, segmented(**hair_, image, 0.5));
    const cv::Rect face = faces.front().box.pixels(image.size());
    const auto share = params.get<double>("face_bbox_pad_ratio");
    const cv::Point margin(static_cast<int>(face.width * share), static_cast<int>(face.height * share));
    body(cv::Rect(face.tl() - margin, face.br() + margin) & cv::Rect({}, image.size())) = 0;

    const auto [side, patch_side] = embedder_->input();
    cv::resize(body, body, {side, side}, 0, 0, cv::INTER_NEAREST);
    const Request area{.ref = image, .edited = image, .edit_mask = Mask(body), .scope = Scope::edit_area};
    const Mask counts =
        MaskProcessor::patch_mask(area, {side, side}, patch_side, params.get<double>("patch_mask_threshold"));
    const cv::Mat1f patches = embedder_->tokens(*embedder_.embedding(image)).patches;
    cv::Mat1f kept;
    for (int row = 0; row < patches.rows; ++row) {
      if (counts.pixels()(row) != 0) kept.push_back(patches.row(row));
    }
    if (!kept.empty()) cv::reduce(kept.clone(), kept, 0, cv::REDUCE_AVG);
    return kept;
  }

  ModelHandle<Embedder> embedder_;
  FaceFinder find_;
  ModelHandle<Network> body_;
  std::optional<ModelHandle<Network>> hair_;
  double threshold_;
};

}  // namespace

void add_body_pipe(Plugin& plugin) {
  using enum OptionType;
  std::vector<Option> options = model_options_for("a DINO", default_dino);
  std::ranges::copy(face_options(), std::back_inserter(options));
  options.insert(options.end(), {{.name = "body",
                                  .type = group,
                                  .help = "marks people",
                                  .members = model_options_for("an ONNX file", default_segmenter)},
                                 {"threshold", number, "of its probability", 0.5, false, {0, 1}},
                                 {.name = "hair",
                                  .type = group,
                                  .help = "optional: marks the hair, which is then left out",
                                  .members = model_options_for("an ONNX file", "")}});
  plugin.add_pipe<BodyPipe>(
      reading_no_text({.key = "body-appearance-pipe",
                       .help = "Tells whether the person within the boxes looks the same below the head.",
                       .options = options,
                       .metrics = {{.name = "body_appearance_dino_cosine_sim",
                                    .help = "the cosine between the means of the body's patches, and at least 0",
                                    .range = {0, 1},
                                    .needs_boxes = true,
                                    .options = {{"face_bbox_pad_ratio",
                                                 number,
                                                 "the margin left out about the face, as a share of its sides",
                                                 0.3,
                                                 false,
                                                 {0, 10}},
                                                {"patch_mask_threshold",
                                                 number,
                                                 "a patch counts if more than this share of it is body",
                                                 0.1,
                                                 false,
                                                 {0, 1}}}}}}));
}

}  // namespace editgauge::people
