#include "models/model_pool.hpp"

#include <editgauge/error.hpp>
#include <editgauge/segmenter.hpp>
#include <editgauge/stage.hpp>
#include <utility>

#include "support/files.hpp"
#include "support/text.hpp"
#include "weights/hub.hpp"
#include "weights/hub_id.hpp"
#include "weights/torch_hub.hpp"

namespace editgauge {
namespace {

/// Two of SAM 2's embeddings. The runner scores a reference's edits together, so only the pairs in flight need room.
constexpr std::size_t bytes_a_pair = std::size_t{32} << 20;
constexpr std::size_t spare_pairs = 2;

bool is_device(const std::string& name) {
  constexpr std::string_view numbered = "cuda:";
  return name == "auto" || name == "cpu" || name == "cuda" ||
         (name.starts_with(numbered) && parse_number<std::uint8_t>(name.substr(numbered.size())));
}

}  // namespace

std::string ModelIdentity::key() const { return to_text(json()); }

Json ModelIdentity::json() const {
  return {{"interface", interface},
          {"backend", backend},
          {"architecture", plan.architecture},
          {"weights_sha256", weights_sha256.empty() ? Json() : Json(weights_sha256)},
          {"device", plan.device},
          {"precision", plan.precision}};
}

HashedWeights::HashedWeights(const std::filesystem::path& file)
    : stamp(change_stamp(file)), checkpoint(file), sha256(checkpoint.sha256()) {
  verify_cached_blob(file, sha256);
}

void HashedWeights::confirm() const {
  if (change_stamp(checkpoint.path()) == stamp || checkpoint.sha256() == sha256) return;
  throw Error(
      "{}: the checkpoint was overwritten during the run; run the command again, on a copy if it may change again",
      checkpoint.path().string());
}

PooledModel::PooledModel(ModelPool& pool, std::string interface, Options options)
    : pool_(pool),
      request_{.options = std::move(options),
               .threads = pool.threads_,
               .warn = [&reporter = pool.reporter_](std::string_view message) { reporter.warn(message); },
               .local_rank = pool.local_rank_},
      identity_{.interface = std::move(interface)} {
  if (!request_.options.has("model_path") && !request_.options.has("backend")) {
    throw Error("no model is named; set init_config.model_path to a checkpoint, a folder or a Hub id");
  }
  if (const auto device = request_.options.get_or<std::string>("device", "auto"); !is_device(device)) {
    throw Error("device cannot be '{}'. Choices: auto, cpu, cuda, cuda:N.", device);
  }
}

bool PooledModel::needs_download() const {
  const auto path = options().get_or<std::string>("model_path", "");
  if (is_url(path)) return !is_present(place_in_torch_hub(path));
  return is_hub_id(path) && editgauge::needs_download(path, options().get_or<std::string>("revision", "main"),
                                                      HubSettings::from_environment());
}

const std::optional<ModelFiles>& PooledModel::files() {
  const std::scoped_lock lock(pool_.mutex_);
  if (files_ || !options().has("model_path")) return files_;
  const auto path = options().get<std::string>("model_path");
  if (options().has("revision") && !is_hub_id(path))
    pool_.reporter_.warn(fmt::format("{}: revision is ignored, as this is no Hub id", path));
  files_ = locate_model(path, options().get_or<std::string>("revision", "main"), pool_.reporter_);
  return files_;
}

const std::string& PooledModel::backend_key() {
  const std::scoped_lock lock(pool_.mutex_);
  if (!identity_.backend.empty()) return identity_.backend;

  auto key = request_.options.get_or<std::string>("backend", "");
  if (const auto& found = files()) {
    weights_ = &pool_.open(found->weights);
    request_.checkpoint = weights_->checkpoint;
    request_.hub_config = found->hub_config;
    identity_.weights_sha256 = weights_->sha256;
    if (key.empty()) key = pool_.registry_.backend_key_for(identity_.interface, weights_->checkpoint);
  }
  const RegisteredBackend& listed = pool_.registry_.listing(identity_.interface, key);
  pool_.registry_.require_fit(listed, request_.checkpoint);
  identity_.library = listed.library;
  identity_.backend = std::move(key);
  return identity_.backend;
}

const std::string& PooledModel::weights_sha256() {
  backend_key();
  return identity_.weights_sha256;
}

const ModelIdentity& PooledModel::identity() {
  const std::scoped_lock lock(pool_.mutex_);
  if (!is_planned_) identity_.plan = pool_.registry_.backend(identity_.interface, backend_key()).plan(request_);
  is_planned_ = true;
  return identity_;
}

int PooledModel::callers() {
  // A caller mostly waits. Two for each image that the model takes at once, and two more, keep it fed while others
  // work on their masks. Any more would only hold embeddings in memory.
  return std::min(pool_.threads_, 2 * identity().plan.images_at_once + 2);
}

const Model& PooledModel::model() {
  if (const Model* loaded = model_) return *loaded;

  const std::scoped_lock lock(pool_.mutex_);
  const auto& [interface, backend, weights, plan, library] = identity();
  const std::string key = identity_.key();
  if (!pool_.models_.contains(key)) {
    pool_.reporter_.note(fmt::format("Loading {} on {} in {}", plan.architecture, plan.device, plan.precision));
    const Stage stage("load model");
    std::unique_ptr<Model> loaded = pool_.registry_.backend(interface, backend).load(request_);
    if (!loaded) throw Error("the back end '{}' made no model", backend);
    if (weights_ != nullptr) weights_->confirm();
    pool_.models_.emplace(key, std::move(loaded));
    pool_.embeddings_.raise_limit(bytes_a_pair * (static_cast<std::size_t>(callers()) + spare_pairs));
  }
  model_ = pool_.models_.at(key).get();
  return *model_;
}

std::shared_ptr<const Embedding> PooledModel::embedding(const Image& image) {
  const auto& encoder = dynamic_cast<const ImageEncoder&>(model());
  const std::string key = fmt::format("{} {}", fmt::ptr(&encoder), image.digest());
  const auto encode = [&] {
    const Stage stage("encode");
    ++(identity_.interface == Segmenter::interface_name ? pool_.images_encoded_ : pool_.images_embedded_);
    std::shared_ptr<const Embedding> made = encoder.encode(image);
    if (!made) throw Error("the model made no embedding");
    return made;
  };
  return EmbeddingLease::get(key, [&] { return pool_.embeddings_.get(key, encode); });
}

ModelPool::ModelPool(Registry& registry, int threads, int local_rank, Reporter& reporter)
    : registry_(registry), threads_(threads), local_rank_(local_rank), reporter_(reporter), embeddings_(0) {}

std::size_t ModelPool::models_loaded() const {
  const std::scoped_lock lock(mutex_);
  return models_.size();
}

const HashedWeights& ModelPool::open(const std::filesystem::path& file) {
  const Stage stage("hash weights");
  return weights_.try_emplace(std::filesystem::canonical(file), file).first->second;
}

}  // namespace editgauge
