#include "objects/lazy_segmenter.hpp"

#include <editgauge/object_finder.hpp>

#include "support/hash.hpp"

namespace editgauge::objects {
namespace {

std::string name_or_hash_of(const std::filesystem::path& model_cfg) {
  return model_cfg.is_absolute() && is_regular_file(model_cfg) ? sha256(InputFile(model_cfg)) : model_cfg.string();
}

Json identity_of(PooledModel& model) {
  const std::optional<ModelFiles>& files = model.files();
  Json identity{{"backend", model.backend_key()},
                {"weights_sha256", model.weights_sha256()},
                {"hub_config", files && files->hub_config ? sha256(InputFile(*files->hub_config)) : ""},
                {"model_cfg", name_or_hash_of(model.options().get_or<std::string>("model_cfg", ""))},
                {"precision", model.options().get<std::string>("precision")}};
  if (model.options().has("backend_options"))
    identity["backend_options"] = concealed(model.options().json().at("backend_options"));
  return identity;
}

}  // namespace

LazySegmenter::LazySegmenter(const Options& options, const PipelineSettings& settings, Reporter& reporter)
    : search_(read_search(options)),
      registry_(settings.plugin_folders),
      pool_(registry_, settings.threads, settings.local_rank, reporter),
      context_(pool_),
      segmenter_(segmenter_for_search(options, context_)) {}

Json LazySegmenter::identity() {
  Json identity = identity_of(*context_.models.front());
  if (context_.models.size() > 1) identity["detector"] = identity_of(*context_.models.back());
  return identity;
}

const SamSegmentationMixin& LazySegmenter::load() {
  require_abilities(search_, segmenter_.abilities());
  return segmenter_;
}

}  // namespace editgauge::objects
