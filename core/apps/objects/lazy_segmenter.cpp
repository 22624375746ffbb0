#include "objects/lazy_segmenter.hpp"

#include "support/hash.hpp"

namespace editgauge::objects {
namespace {

std::string name_or_hash_of(const std::filesystem::path& model_cfg) {
  return model_cfg.is_absolute() && is_regular_file(model_cfg) ? sha256(InputFile(model_cfg)) : model_cfg.string();
}

}  // namespace

LazySegmenter::LazySegmenter(const Options& options, const PipelineSettings& settings, Reporter& reporter)
    : search_(read_search(options)),
      registry_(settings.plugin_folders),
      pool_(registry_, settings.threads, settings.local_rank, reporter),
      model_(std::make_shared<PooledModel>(pool_, std::string(Segmenter::interface_name), options)),
      context_(model_),
      segmenter_(options, context_) {}

Json LazySegmenter::identity() {
  const std::optional<ModelFiles>& files = model_->files();
  const auto model_cfg = model_->options().get_or<std::string>("model_cfg", "");
  Json identity{{"backend", model_->backend_key()},
                {"weights_sha256", model_->weights_sha256()},
                {"hub_config", files && files->hub_config ? sha256(InputFile(*files->hub_config)) : ""},
                {"model_cfg", name_or_hash_of(model_cfg)},
                {"precision", model_->options().get<std::string>("precision")}};
  if (const Json& own = model_->options().json().at("backend_options"); !own.is_null())
    identity["backend_options"] = concealed(own);
  return identity;
}

const SamSegmentationMixin& LazySegmenter::load() {
  require_abilities(search_, segmenter_.abilities());
  return segmenter_;
}

}  // namespace editgauge::objects
