#include "models/model_pool.hpp"

#include <editgauge/error.hpp>
#include <editgauge/segmenter.hpp>
#include <editgauge/stage.hpp>
#include <utility>

#include "config/bind.hpp"
#include "config/secrets.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/stages.hpp"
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

/// By its folder, since the Hub's cache has one index for models whose shards differ.
std::filesystem::path place_of(const std::filesystem::path& file) {
  return std::filesystem::canonical(file.parent_path()) / file.filename();
}

}  // namespace

Json with_default_precision(Json options, const std::string& precision) {
  if (options.contains("precision") && (options["precision"].is_null() || options["precision"] == "auto"))
    options["precision"] = precision;
  return options;
}

std::string ModelIdentity::key() const { return to_text(json()); }

Json ModelIdentity::json() const {
  Json record{{"interface", interface},
              {"backend", backend},
              {"architecture", plan.architecture},
              {"weights_sha256", weights_sha256.empty() ? Json() : Json(weights_sha256)},
              {"device", plan.device},
              {"precision", plan.precision}};
  record.update(details);
  return record;
}

PooledModel::PooledModel(ModelPool& pool, std::string interface, const Options& options)
    : pool_(pool),
      request_{.options = Options(with_default_precision(options.json(), pool.default_precision_)),
               .threads = pool.threads_,
               .warn = [&pool](std::string_view message) { pool.warn_once(message); },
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
    const RegisteredBackend* claimant = pool_.registry_.claimant_of(identity_.interface, found->weights);
    const HashedFile& weights = *hashed_.emplace_back(&pool_.open(found->weights, claimant == nullptr));
    request_.weights = found->weights;
    request_.checkpoint = weights.checkpoint();
    request_.hub_config = found->hub_config;
    identity_.weights_sha256 = weights.sha256();
    if (key.empty())
      key = claimant != nullptr ? claimant->key
                                : pool_.registry_.backend_key_for(identity_.interface, weights.checkpoint().value());
  }
  const RegisteredBackend& listed = pool_.registry_.listing(identity_.interface, key);
  pool_.registry_.require_fit(listed, request_.checkpoint);
  identity_.library = listed.library;
  identity_.backend = std::move(key);
  return identity_.backend;
}

void PooledModel::gather_files() {
  const std::scoped_lock lock(pool_.mutex_);
  const RegisteredBackend& listed = pool_.registry_.listing(identity_.interface, backend_key());
  if (!files() || !request_.files.empty()) return;
  request_.files =
      files_beside(request_.weights, options().get<std::string>("model_path"), listed.files, pool_.reporter_);
  for (const auto& [name, path] : request_.files)
    identity_.details["files"][name] = hashed_.emplace_back(&pool_.open(path, false))->sha256();
}

const std::string& PooledModel::weights_sha256() {
  backend_key();
  return identity_.weights_sha256;
}

const ModelIdentity& PooledModel::identity() {
  const std::scoped_lock lock(pool_.mutex_);
  if (is_planned_) return identity_;
  gather_files();
  const Backend& backend = pool_.registry_.backend(identity_.interface, backend_key());
  request_.backend_options =
      bind_options(backend.options(), "backend_options", member_or_null(options().json(), "backend_options"));
  for (const auto& [name, value] : request_.backend_options.json().items())
    identity_.details["backend_options"][name] =
        without_secrets(to_text(value)) == to_text(value) ? value : Json(concealed(value));
  identity_.plan = backend.plan(request_);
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
  const auto& [interface, backend, weights, plan, library, details] = identity();
  const std::string key = identity_.key();
  if (!pool_.models_.contains(key)) {
    pool_.reporter_.note(fmt::format("Loading {} on {} in {}", plan.architecture, plan.device, plan.precision));
    const Stage stage("load model");
    std::unique_ptr<Model> loaded = pool_.registry_.backend(interface, backend).load(request_);
    if (!loaded) throw Error("the back end '{}' made no model", backend);
    for (const HashedFile* file : hashed_) file->confirm();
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

ModelPool::ModelPool(Registry& registry, int threads, int local_rank, Reporter& reporter, std::string default_precision)
    : registry_(registry),
      threads_(threads),
      local_rank_(local_rank),
      reporter_(reporter),
      default_precision_(std::move(default_precision)),
      embeddings_(0) {}

std::size_t ModelPool::models_loaded() const {
  const std::scoped_lock lock(mutex_);
  return models_.size();
}

void ModelPool::warn_once(std::string_view message) {
  const std::scoped_lock lock(warning_);
  if (warned_.emplace(message).second) reporter_.warn(message);
}

void ModelPool::hash_ahead(const std::vector<PooledModel*>& models) {
  const std::scoped_lock lock(mutex_);
  std::map<std::pair<std::filesystem::path, bool>, std::filesystem::path> wanted;
  for (PooledModel* model : models) {
    const auto& found = model->files();
    if (!found) continue;
    const std::pair key(place_of(found->weights), registry_.claimant_of(model->interface(), found->weights) == nullptr);
    if (!files_.contains(key)) wanted.emplace(key, found->weights);
  }
  std::mutex adding;
  in_parallel(wanted.size(), threads_, [&](std::size_t index) {
    const auto& [key, file] = *std::next(wanted.begin(), static_cast<std::ptrdiff_t>(index));
    try {
      HashedFile hashed(file, key.second);
      const std::scoped_lock in_turn(adding);
      files_.emplace(key, std::move(hashed));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): open() meets it again, and knows the entry.
    }
  });
}

const HashedFile& ModelPool::open(const std::filesystem::path& file, bool is_checkpoint) {
  return files_.try_emplace({place_of(file), is_checkpoint}, file, is_checkpoint).first->second;
}

}  // namespace editgauge
