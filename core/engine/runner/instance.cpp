#include "runner/instance.hpp"

#include <algorithm>
#include <set>

#include "config/bind.hpp"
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

/// Of an option that was not declared. Nothing says that it is a path, so the plugin opens it as it stands.
Json with_named_file(const std::string& name, const Json& value) {
  const fs::path path = value.is_string() ? value.get<std::string>() : "";
  std::error_code fault;
  const bool names_one = fs::is_regular_file(path, fault) || (name.ends_with("path") && fs::is_directory(path, fault));
  return names_one ? Json(digest_of(fs::absolute(path))) : value;
}

}  // namespace

Json by_content(const std::string& prefix, const std::vector<Option>& declared, const Options& options,
                bool names_models) {
  const std::vector<Option> of_a_model = names_models ? model_options() : std::vector<Option>();
  Json values = Json::object();
  for (const Option& option : declared) {
    if (!options.has(option.name) || std::ranges::count(of_a_model, option.name, &Option::name) > 0) continue;
    if (!option.affects_results || option.type == OptionType::secret) continue;
    const std::string name = prefix + "." + option.name;
    if (option.type == OptionType::group && !option.members.empty()) {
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
  for (const auto& [name, value] : options.json().items()) {
    if (takes_other_options(declared) && std::ranges::count(declared, name, &Option::name) == 0)
      values[fmt::format("{}.{}", prefix, name)] = with_named_file(name, value);
  }
  return values;
}

void conceal_references(Json& options, const Json& stored, const Json& bound) {
  for (auto& [name, value] : options.get_ref<Json::object_t&>()) {
    std::string path = "/" + name;
    std::ranges::replace(path, '.', '/');
    const Json::json_pointer place(path);
    const bool is_as_written = stored.contains(place) && stored.at(place) == bound.at(place);
    const Json scalars = value.flatten();
    const bool has_text = std::ranges::any_of(scalars, &Json::is_string);
    if (has_text && !is_as_written) value = concealed(value);
  }
}

// The code is hashed now, while its files are still the ones that were loaded: a download may follow, and a rebuild
// meanwhile.
Instance::Instance(const std::string& key, const std::vector<Option>& declared, const ComponentFactory& make,
                   const fs::path& library, std::optional<PythonSource> python, Options options, ModelPool& pool,
                   Cache& cache, ChatClients& chats)
    : make_(&make),
      python_(std::move(python)),
      options_(std::move(options)),
      pool_(pool),
      cache_(cache),
      chats_(chats),
      code_key_(key + " " + code_digest(library) + (python_ ? python_->digest : "")) {
  // Not in the list above: while the plugin makes it, it calls back and must find `component_` empty.
  std::unique_ptr<Component> made = make(options_, *this);
  component_ = std::move(made);
  options_by_content_ = by_content("init_config", declared, options_, !models_.empty());
  if (python_ && !python_->version.empty()) options_by_content_["python.source"] = python_->version;
}

Json Instance::model_identities() const {
  Json identities = Json::array();
  for (const auto& model : models_) identities.push_back(model->identity().json());
  return identities;
}

void Instance::load_models() {
  const std::scoped_lock lock(loading_);
  if (is_loaded_) return;
  for (const auto& model : models_) model->model();
  component_->check_models();
  is_loaded_ = true;
}

const std::string& Instance::content_key() {
  const std::scoped_lock lock(mutex_);
  if (!content_key_.empty()) return content_key_;
  Json key{code_key_, options_by_content_};
  for (const auto& model : models_) {
    const ModelIdentity& identity = model->identity();
    const std::string kind_of_device = split(identity.plan.device, ':').front();
    key.push_back({identity.interface, identity.backend, code_digest(identity.library), identity.weights_sha256,
                   identity.plan.architecture, kind_of_device, identity.plan.precision, identity.details});
  }
  content_key_ = sha256(to_text(key));
  return content_key_;
}

std::shared_ptr<const Chat> Instance::chat(const Options& options) {
  if (component_) throw Error("a plugin must ask for its servers in its constructor");
  concurrency_ = std::max(concurrency_, options.get<int>("concurrency"));
  return chats_.client(options);
}

Json Instance::memo(const std::string& key, const std::function<Json()>& compute) {
  if (!cache_.enabled() || !component_) return compute();
  const std::string full_key = fmt::format("memo {} {}", content_key(), key);
  if (auto kept = cache_.get(full_key)) return std::move(*kept);
  Json value = compute();
  if (!value.is_null()) cache_.put(full_key, value);
  return value;
}

std::shared_ptr<ModelSlot> Instance::request_model(std::string_view interface, const Options& options) {
  if (component_) throw Error("a plugin must ask for its models in its constructor");
  return models_.emplace_back(std::make_shared<PooledModel>(pool_, std::string(interface), options));
}

}  // namespace editgauge
