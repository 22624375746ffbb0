#include "weights/hub.hpp"

#include <unistd.h>

#include <algorithm>
#include <editgauge/checkpoint.hpp>
#include <optional>

#include "support/files.hpp"
#include "support/system.hpp"
#include "support/text.hpp"
#include "weights/hub_id.hpp"
#include "weights/hub_repository.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

HubRepository model_at(const std::string& id, const HubSettings& settings, Reporter& reporter) {
  return {HubRepository::Kind::model, id, settings, reporter};
}

std::optional<fs::path> find_cached(const HubRepository& model, const std::string& revision) {
  const std::optional<std::string> commit = model.cached_commit(revision);
  if (!commit) return std::nullopt;
  const fs::path snapshot = model.snapshot(*commit);
  const bool is_whole = std::ranges::any_of(hub_weights_names, [&](const char* name) {
    return is_present(snapshot / name) && std::ranges::all_of(Checkpoint::shards_of(snapshot / name), is_present);
  });
  return is_whole ? std::optional(snapshot) : std::nullopt;
}

fs::path download_model(const HubRepository& model, const std::string& id, const std::string& revision) {
  std::optional<RemoteFile> weights;
  for (const char* name : hub_weights_names) weights = weights ? weights : model.describe(name, revision);
  if (!weights) {
    throw Error(
        "{0}: there is no such file or folder, and the Hub has no {1} under that id at the revision '{2}'; "
        "check model_path and revision",
        id, hub_weights_names.front(), revision);
  }
  // The weights come last, because they are what marks a snapshot as whole.
  if (const auto config = model.describe(config_name_for(weights->name), weights->commit)) model.store(*config);
  model.store(*weights);
  for (const fs::path& shard : Checkpoint::shards_of(model.snapshot(weights->commit) / weights->name))
    model.add(shard.filename(), weights->commit);
  model.remember(revision, weights->commit);
  return model.snapshot(weights->commit);
}

fs::path folder_from(const std::string& variable, const fs::path& fallback) {
  const auto value = environment_variable(variable);
  return value ? resolve_path({}, *value) : fallback;
}

}  // namespace

HubSettings HubSettings::from_environment() {
  const fs::path home = folder_from("HF_HOME", cache_home() / "huggingface");
  const std::string offline = lower_case(environment_variable("HF_HUB_OFFLINE").value_or(""));
  HubSettings settings{.cache = folder_from("HF_HUB_CACHE", folder_from("HUGGINGFACE_HUB_CACHE", home / "hub")),
                       .offline = offline == "1" || offline == "true" || offline == "yes" || offline == "on"};
  settings.endpoint = environment_variable("HF_ENDPOINT").value_or(settings.endpoint);
  while (settings.endpoint.ends_with('/')) settings.endpoint.pop_back();
  if (const auto token = environment_variable("HF_TOKEN")) {
    settings.token = trim(*token);
  } else if (const fs::path file = folder_from("HF_TOKEN_PATH", home / "token"); ::access(file.c_str(), R_OK) == 0) {
    settings.token = trim(read_file(file));
  }
  return settings;
}

bool needs_download(const std::string& id, const std::string& revision, const HubSettings& settings) {
  Reporter silent;
  return !settings.offline && is_hub_revision(revision) && !find_cached(model_at(id, settings, silent), revision);
}

fs::path hub_snapshot(const std::string& id, const std::string& revision, const HubSettings& settings,
                      Reporter& reporter) {
  if (!is_hub_revision(revision)) throw Error("{}: the revision '{}' is no branch, tag or commit", id, revision);
  const HubRepository model = model_at(id, settings, reporter);
  if (const auto snapshot = find_cached(model, revision)) return *snapshot;
  if (settings.offline) {
    throw Error(
        "{}: there is no such file or folder, the Hub model's revision '{}' is not in {}, and HF_HUB_OFFLINE is set; "
        "check model_path, or run `editgauge fetch CONFIG` with a network first",
        id, revision, settings.cache.string());
  }
  return model.with_advice([&] { return download_model(model, id, revision); });
}

void add_to_snapshot(const std::string& id, const fs::path& file, const HubSettings& settings, Reporter& reporter) {
  const HubRepository model = model_at(id, settings, reporter);
  const fs::path within = file.lexically_relative(model.snapshot(""));
  const fs::path commit = *within.begin();
  if (!settings.offline) model.with_advice([&] { model.add(within.lexically_relative(commit), commit); });
}

}  // namespace editgauge
