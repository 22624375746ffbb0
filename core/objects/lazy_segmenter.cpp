#include "objects/lazy_segmenter.hpp"

#include <editgauge/error.hpp>

namespace editgauge::objects {

LazySegmenter::LazySegmenter(const Options& options, const PipelineSettings& settings, Reporter& reporter)
    : search_(read_search(options)),
      registry_(settings.plugin_folders),
      pool_(registry_, settings.threads, settings.local_rank, reporter),
      model_(std::make_shared<PooledModel>(pool_, std::string(Segmenter::interface_name), options)),
      context_(model_),
      segmenter_(options, context_) {}

Json LazySegmenter::identity() {
  const Json& options = model_->options().json();
  return {{"backend", model_->backend_key()},
          {"weights_sha256", model_->weights_sha256()},
          {"model_cfg", options.at("model_cfg")},
          {"precision", options.at("precision")}};
}

const SamSegmentationMixin& LazySegmenter::load(const Json& expected) {
  if (identity() != expected) {
    throw Error(
        "{}: these are not the weights that the search was made with; restore those, or run `objects find` again",
        model_->options().get_or<std::string>("model_path", "the model"));
  }
  require_abilities(search_, segmenter_.abilities());
  return segmenter_;
}

}  // namespace editgauge::objects
