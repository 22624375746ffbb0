#include "token_pipe.hpp"

#include <algorithm>
#include <editgauge/error.hpp>
#include <editgauge/mask_processor.hpp>
#include <opencv2/imgproc.hpp>

namespace editgauge::tokens {
namespace {

void check_subject_options(const Options& init_config, const Options& params) {
  if (!names_model(init_config.group("sam")))
    throw Error("this metric needs SAM; set init_config.sam.model_path, such as to facebook/sam2.1-hiera-large");
  if (params.json().at("bg_color").size() != 3) throw Error("bg_color must be three numbers: red, green and blue");
}

}  // namespace

TokenPipe::TokenPipe(const Options& options, Context& context) : embedder_(context.model<Embedder>(options)) {
  if (names_model(options.group("sam"))) sam_.emplace(options.group("sam"), context);
}

std::vector<Option> TokenPipe::declared_options(const char* backend) {
  std::vector<Option> options = model_options();
  Option& key = *std::ranges::find(options, "backend", &Option::name);
  key.help = "the key of a back end";
  key.default_value = backend;
  options.push_back({.name = "sam",
                     .type = OptionType::group,
                     .help = "the segmenter, for the metric that isolates objects",
                     .members = model_options()});
  return options;
}

Metric TokenPipe::subject_metric(const char* name) {
  return {
      .name = name,
      .help = "the mean over the boxes of the cosine between the class tokens of SAM's object, cut out of each image",
      .range = {-1, 1},
      .needs_boxes = true,
      .options = {{.name = "bg_color",
                   .type = OptionType::numbers,
                   .help = "the RGB around the object",
                   .default_value = {255, 255, 255},
                   .range = {0, 255}}},
      .check = check_subject_options,
      .follows_objects = true};
}

Option TokenPipe::threshold_option() {
  return {.name = "patch_mask_threshold",
          .type = OptionType::number,
          .help = "a patch counts if more than this share of it is in scope",
          .default_value = 0.1,
          .range = {0, 1}};
}

cv::Mat1f TokenPipe::patches_in_scope(const Request& request, const cv::Mat1f& patches) const {
  const auto [side, patch_side] = embedder_->input();
  const Mask in_scope =
      MaskProcessor::patch_mask(request, {side, side}, patch_side, request.options.get<double>("patch_mask_threshold"));
  cv::Mat1f kept;
  for (int row = 0; const uchar counts : in_scope.pixels()) {
    if (counts != 0) kept.push_back(patches.row(row));
    ++row;
  }
  return kept;
}

cv::Mat1f TokenPipe::subject_token(const Image& image, const Box& box, const MaskEvidence& found,
                                   const cv::Vec3b& background) const {
  const Image subject = SamSegmentationMixin::isolate_subject(image, box, decode(found.mask), background);
  cv::Mat input;
  cv::resize(subject.rgb(), input, {input_side(), input_side()}, 0, 0,
             subject.size().width > input_side() ? cv::INTER_AREA : cv::INTER_CUBIC);
  return tokens_of(Image::from_rgb(input)).class_token;
}

Score TokenPipe::subjects_alike(const Request& request) const {
  const std::vector<Box>& later = request.edited_boxes.empty() ? request.boxes : request.edited_boxes;
  const cv::Vec3b background = cv::Vec3d(request.options.get<std::vector<double>>("bg_color").data());
  const std::vector<BestMask> refs = sam_.value().remembered_best_masks(request.ref, request.boxes);
  const std::vector<BestMask> edits = sam_.value().best_masks(request.edited, later);

  std::vector<BoxEvidence> boxes;
  for (std::size_t i = 0; i < later.size(); ++i) {
    BoxEvidence& box =
        boxes.emplace_back(BoxEvidence{.box = request.boxes[i], .ref = refs[i].found, .edited = edits[i].found});
    if (!request.edited_boxes.empty()) box.edited_box = later.at(i);
    if (!box.ref || !box.edited) {
      box.skipped = box.ref ? edits[i].failure : refs[i].failure;
    } else if (box.box.pixels(request.ref.size()).empty() || later[i].pixels(request.ref.size()).empty()) {
      box.skipped = "it holds no whole pixel";
    } else {
      box.value = cosine(subject_token(request.ref, box.box, *box.ref, background),
                         subject_token(request.edited, later[i], *box.edited, background));
    }
  }
  return Score::mean_of(std::move(boxes));
}

}  // namespace editgauge::tokens
