#include "runner/pipe_instance.hpp"

#include <algorithm>
#include <set>

#include "registry/code_digest.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

/// Of a file, or of every file below a folder. Anything else stands for itself.
std::string digest_of(const fs::path& path) {
  if (!path.is_absolute() || !is_present(path)) return path;
  if (!fs::is_directory(path)) return fs::is_regular_file(path) ? sha256(InputFile(path)) : path.string();
  std::set<std::string> files;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(path, fs::directory_options::follow_directory_symlink)) {
    if (entry.is_regular_file())
      files.insert(entry.path().lexically_relative(path).string() + " " + sha256(InputFile(entry.path())));
  }
  return sha256(to_text(files));
}

}  // namespace

Json by_content(const std::string& prefix, const std::vector<Option>& declared, const Options& options,
                bool names_models) {
  const std::vector<Option> of_a_model = names_models ? model_options() : std::vector<Option>();
  Json values = Json::object();
  for (const Option& option : declared) {
    if (!options.has(option.name) || std::ranges::count(of_a_model, option.name, &Option::name) > 0) continue;
    const std::string name = prefix + "." + option.name;
    if (option.type == OptionType::group) {
      values.update(by_content(name, option.members, options.group(option.name), names_models));
    } else if (option.type == OptionType::groups) {
      for (int place = 0; const Options& group : options.groups(option.name))
        values.update(by_content(fmt::format("{}.{}", name, place++), option.members, group, names_models));
    } else if (option.type == OptionType::path || option.type == OptionType::path_or_name) {
      values[name] = digest_of(options.get<std::string>(option.name));
    } else {
      values[name] = options.json().at(option.name);
    }
  }
  return values;
}

// The code is hashed now, while its files are still the ones that were loaded: a download may follow, and a rebuild
// meanwhile.
PipeInstance::PipeInstance(const RegisteredPipe& registered, Options options, ModelPool& pool, Cache& cache)
    : registered_(registered),
      options_(std::move(options)),
      pool_(pool),
      cache_(cache),
      code_key_(core_digest() + code_digest(registered.library)) {
  // Not in the list above: while the pipe is being made, it calls back and must find `pipe_` empty.
  std::unique_ptr<Pipe> made = registered.make(options_, *this);
  pipe_ = std::move(made);
  options_by_content_ = by_content("init_config", registered.declaration.options, options_, !models_.empty());
}

void PipeInstance::load_models() {
  const std::scoped_lock lock(loading_);
  if (is_loaded_) return;
  for (const auto& model : models_) model->model();
  pipe_->check_models();
  is_loaded_ = true;
}

const std::string& PipeInstance::content_key() {
  const std::scoped_lock lock(mutex_);
  if (!content_key_.empty()) return content_key_;
  Json key{code_key_, registered_.declaration.key, options_by_content_};
  for (const auto& model : models_) {
    const ModelIdentity& identity = model->identity();
    const std::string kind_of_device = split(identity.plan.device, ':').front();
    key.push_back({identity.interface, identity.backend, code_digest(identity.library), identity.weights_sha256,
                   identity.plan.architecture, kind_of_device, identity.plan.precision});
  }
  content_key_ = sha256(to_text(key));
  return content_key_;
}

Json PipeInstance::memo(const std::string& key, const std::function<Json()>& compute) {
  if (!cache_.enabled() || !pipe_) return compute();
  const std::string full_key = fmt::format("memo {} {}", content_key(), key);
  if (auto kept = cache_.get(full_key)) return std::move(*kept);
  Json value = compute();
  if (!value.is_null()) cache_.put(full_key, value);
  return value;
}

std::shared_ptr<ModelSlot> PipeInstance::request_model(std::string_view interface, const Options& options) {
  if (pipe_) throw Error("a pipe must ask for its models in its constructor");
  return models_.emplace_back(std::make_shared<PooledModel>(pool_, std::string(interface), options));
}

}  // namespace editgauge
