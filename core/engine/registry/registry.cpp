#include "registry/registry.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <editgauge/error.hpp>
#include <editgauge/stage.hpp>
#include <future>
#include <set>

#include "process/installation.hpp"
#include "registry/declaration.hpp"
#include "registry/library.hpp"
#include "support/files.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

/// What one library declares. It joins the registry whole or not at all.
class Offer final : public Plugin {
 public:
  explicit Offer(fs::path library) : library_(std::move(library)) {
    if (!is_present(library_) && is_present(manifest_of(library_))) throw Error(read_manifest(library_).if_missing);
    load_plugin(library_, *this);
  }

  std::vector<RegisteredPipe> pipes;
  std::vector<RegisteredPreparer> preparers;
  std::vector<RegisteredReader> readers;
  std::vector<RegisteredBackend> backends;

 private:
  void add_reader(ReaderDeclaration declaration, std::unique_ptr<Reader> reader) override {
    check_declaration(declaration);
    readers.push_back({std::move(declaration), std::move(reader), library_});
  }

  void register_pipe(PipeDeclaration declaration, ComponentFactory factory) override {
    check_declaration(declaration);
    pipes.push_back({std::move(declaration), std::move(factory), library_});
  }

  void register_preparer(PreparerDeclaration declaration, ComponentFactory factory) override {
    check_declaration(declaration);
    preparers.push_back({std::move(declaration), std::move(factory), library_});
  }

  void register_backend(std::string interface, std::string key, std::unique_ptr<Backend> backend) override {
    backends.push_back(
        {.interface = std::move(interface), .key = std::move(key), .library = library_, .backend = std::move(backend)});
  }

  fs::path library_;
};

/// One that a manifest lists. Its library is opened at the first call.
class ListedReader final : public Reader {
 public:
  ListedReader(const fs::path& library, const std::string& key)
      : own_(std::async(std::launch::deferred, [library, key] {
          for (const RegisteredReader& offered : Offer(library).readers) {
            if (offered.declaration.key == key) return offered.reader;
          }
          throw Error("{}: it lists the reader '{}', which its library does not declare", manifest_of(library).string(),
                      key);
        })) {}

  void read(const fs::path& dataset, const Options& options, const RowSink& sink) const override {
    own_.get()->read(dataset, options, sink);
  }
  [[nodiscard]] std::string image(const fs::path& dataset, const std::string& address) const override {
    return own_.get()->image(dataset, address);
  }
  [[nodiscard]] std::string write(const Json& columns) const override { return own_.get()->write(columns); }

 private:
  std::shared_future<std::shared_ptr<const Reader>> own_;
};

std::string label(const RegisteredPipe& pipe) { return fmt::format("pipe '{}'", pipe.declaration.key); }
std::string label(const RegisteredPreparer& preparer) { return fmt::format("preparer '{}'", preparer.declaration.key); }
std::string label(const RegisteredReader& reader) { return fmt::format("reader '{}'", reader.declaration.key); }
std::string label(const RegisteredBackend& backend) {
  return fmt::format("{} back end '{}'", backend.interface, backend.key);
}

template <class Item>
bool has_key(const std::vector<Item>& all, const std::string& key) {
  return std::ranges::any_of(all, [&](const Item& item) { return item.declaration.key == key; });
}

/// A message about the first other item with the same key, or nothing.
template <class Item>
std::optional<std::string> clash_of(const Item& item, const std::vector<Item>& all) {
  const auto other =
      std::ranges::find_if(all, [&](const Item& it) { return &it != &item && label(it) == label(item); });
  if (other == all.end()) return std::nullopt;
  return fmt::format("the {} is offered by both {} and {}; remove one, or change its key", label(item),
                     other->library.string(), item.library.string());
}

template <class Item>
void add_all(std::vector<Item> items, std::vector<Item>& all, std::vector<std::string>& problems) {
  for (Item& item : items) {
    if (auto clash = clash_of(item, all)) problems.push_back(std::move(*clash));
    all.push_back(std::move(item));
  }
}

}  // namespace

Registry::Registry(std::span<const fs::path> folders) : users_folders_(folders.begin(), folders.end()) {
  for (const fs::path& folder : folders) {
    if (!is_present(folder) || !fs::is_directory(folder)) {
      throw Error("{}: this is no folder; --plugin-dir takes the folder that holds the plugins", folder.string());
    }
  }
  for (const std::string& folder : split(environment_variable("EDITGAUGE_PLUGIN_PATH").value_or(""), ':')) {
    if (!folder.empty())
      users_folders_.emplace_back(folder);  // Unlike in PATH, an empty part is not the working directory.
  }
  for (const fs::path& folder : users_folders_) scan(folder);
  scan(installation_folder() / "lib/editgauge/plugins");
  if (const auto folder = python_host() != nullptr ? python_host()->backend_folder() : std::nullopt) scan(*folder);
}

void Registry::scan(const fs::path& folder) {
  std::error_code fault;
  std::set<fs::path> libraries;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(folder), fault)) {
    if (entry.path().extension() == ".so") libraries.insert(entry.path());
    if (const fs::path listed = fs::path(entry.path()).replace_extension().replace_extension(".so");
        manifest_of(listed) == entry.path())
      libraries.insert(listed);
  }
  if (fault)
    problems_.push_back(fmt::format("{}: cannot read this plugin folder: {}", folder.string(), fault.message()));

  for (const fs::path& library : libraries) {
    try {
      add(library);
    } catch (const std::exception& problem) {
      problems_.emplace_back(problem.what());
    }
  }
}

void Registry::add(const fs::path& library) {
  const fs::path identity = fs::weakly_canonical(library);
  if (std::ranges::find(seen_, identity) != seen_.end()) return;
  seen_.push_back(identity);

  if (is_present(manifest_of(library))) {
    Manifest listed = read_manifest(library);
    if (listed.if_missing.empty() && !is_present(library)) return;
    add_all(std::move(listed.backends), backends_, problems_);
    for (const ReaderDeclaration& reader : listed.readers)
      add_all<RegisteredReader>({{reader, std::make_shared<ListedReader>(library, reader.key), library}}, readers_,
                                problems_);
    return;
  }
  Offer offer(library);
  add_all(std::move(offer.pipes), pipes_, problems_);
  add_all(std::move(offer.preparers), preparers_, problems_);
  add_all(std::move(offer.readers), readers_, problems_);
  add_all(std::move(offer.backends), backends_, problems_);
}

template <class Item>
const Item& Registry::find(const std::vector<Item>& all, std::string_view kind, const std::string& key) const {
  std::vector<std::string> keys;
  for (const Item& item : all) {
    keys.push_back(item.declaration.key);
    if (keys.back() != key) continue;
    if (const auto clash = clash_of(item, all)) throw Error("{}", *clash);
    return item;
  }
  throw Error(
      "{}", with_problems(fmt::format(
                "unknown {} '{}'. {} Other plugins are found through --plugin-dir, or in Python as MODULE:NAME.", kind,
                key, keys.empty() ? "None is installed." : suggest(key, keys))));
}

const PythonPlugin& Registry::in_python(const std::string& key, const fs::path& folder) const {
  static const PythonPlugin none;
  if (has_key(pipes_, key) || has_key(preparers_, key)) return none;
  if (python_host() == nullptr) {
    if (is_python_name(key)) throw Error("{} is written in Python; start this with `python -m editgauge`", key);
    return none;
  }
  std::vector folders{fs::weakly_canonical(fs::current_path() / folder)};
  const std::pair place(key, folders.front());
  folders.insert(folders.end(), users_folders_.begin(), users_folders_.end());
  if (!imported_.contains(place)) imported_.emplace(place, python_host()->find(key, folders));
  return imported_.at(place);
}

bool Registry::has_preparer(const std::string& key, const fs::path& folder) const {
  return has_key(preparers_, key) || std::holds_alternative<RegisteredPreparer>(in_python(key, folder));
}

const RegisteredPipe& Registry::pipe(const std::string& key, const fs::path& folder) const {
  if (!has_key(pipes_, key) && has_preparer(key, folder))
    throw Error("{} is a preparer, and not a pipe; list it under the config's `prepare`", key);
  const auto* imported = std::get_if<RegisteredPipe>(&in_python(key, folder));
  return imported != nullptr ? *imported : find(pipes_, "pipe", key);
}

const RegisteredPreparer& Registry::preparer(const std::string& key, const fs::path& folder) const {
  const PythonPlugin& imported = in_python(key, folder);
  if (std::holds_alternative<RegisteredPipe>(imported))
    throw Error("{} is a pipe, and not a preparer; name it in an entry's `pipe_name`", key);
  const auto* found = std::get_if<RegisteredPreparer>(&imported);
  return found != nullptr ? *found : find(preparers_, "preparer", key);
}

std::string Registry::backend_key_for(const std::string& interface, const Checkpoint& checkpoint) const {
  std::set<std::string> keys;
  const auto is_there = [&](const std::string& tensor) { return checkpoint.tensors().contains(tensor); };
  for (const RegisteredBackend& backend : backends_) {
    if (backend.interface == interface && std::ranges::any_of(backend.known_tensors, is_there))
      keys.insert(backend.key);
  }
  const std::string file = checkpoint.path().string();
  if (keys.size() > 1)
    throw Error("{}: several back ends know it ({}); set `backend` to one", file, fmt::join(keys, ", "));
  if (keys.size() == 1) return *keys.begin();
  const std::string first = checkpoint.tensors().empty() ? "none" : checkpoint.tensors().begin()->first;
  throw Error("{}",
              with_problems(fmt::format("{}: no {} back end ({}) knows this checkpoint, whose first tensor is '{}'; "
                                        "check model_path",
                                        file, interface, fmt::join(backend_keys(interface), ", "), first)));
}

const RegisteredBackend* Registry::claimant_of(const std::string& interface, const fs::path& file) const {
  const auto ends_name = [&](const std::string& suffix) { return file.native().ends_with(suffix); };
  for (const RegisteredBackend& backend : backends_) {
    if (backend.interface == interface && std::ranges::any_of(backend.suffixes, ends_name)) return &backend;
  }
  return nullptr;
}

void Registry::require_fit(const RegisteredBackend& chosen, const std::optional<Checkpoint>& checkpoint) const {
  if (chosen.known_tensors.empty()) return;
  if (!checkpoint) throw Error("the {} back end needs weights; set model_path", chosen.key);
  const auto knows_it = [&](const RegisteredBackend& backend) {
    return std::ranges::any_of(backend.known_tensors,
                               [&](const std::string& tensor) { return checkpoint->tensors().contains(tensor); });
  };
  const auto other = std::ranges::find_if(backends_, knows_it);
  if (knows_it(chosen) || other == backends_.end()) return;
  throw Error("{}: these weights are for the {}, not the {}; check model_path, and what chooses the model",
              checkpoint->path().string(), label(*other), label(chosen));
}

const RegisteredBackend& Registry::listing(const std::string& interface, const std::string& key) const {
  for (const RegisteredBackend& listed : backends_) {
    if (listed.interface != interface || listed.key != key) continue;
    if (const auto clash = clash_of(listed, backends_)) throw Error("{}", *clash);
    return listed;
  }
  throw Error("{}", with_problems(fmt::format("unknown {} back end '{}'. {}", interface, key,
                                              suggest(key, backend_keys(interface)))));
}

const Backend& Registry::backend(const std::string& interface, const std::string& key) {
  const RegisteredBackend& listed = listing(interface, key);
  if (!listed.backend) open_listed(listed.library);
  if (!listed.backend) {
    throw Error("{}: it lists the {}, which its library does not declare; correct either",
                manifest_of(listed.library).string(), label(listed));
  }
  return *listed.backend;
}

void Registry::open_listed(const fs::path& library) {
  const Stage stage("open back end");
  const Offer offer(library);
  const auto refuse = [&](const auto& others) {
    if (others.empty()) return;
    throw Error(
        "{}: a library that lists back ends cannot offer pipes, preparers or readers; move the {} to a library of its "
        "own",
        library.string(), label(others.front()));
  };
  refuse(offer.pipes);
  refuse(offer.preparers);
  refuse(offer.readers);
  for (const RegisteredBackend& offered : offer.backends) {
    for (RegisteredBackend& listed : backends_) {
      if (listed.library == library && label(listed) == label(offered)) listed.backend = offered.backend;
    }
  }
}

std::vector<std::string> Registry::backend_keys(const std::string& interface) const {
  std::vector<std::string> keys;
  for (const RegisteredBackend& backend : backends_) {
    if (backend.interface == interface) keys.push_back(backend.key);
  }
  return keys;
}

std::string Registry::with_problems(std::string message) const {
  if (!problems_.empty()) message += fmt::format("\nThis may be why:\n  {}", fmt::join(problems_, "\n  "));
  return message;
}

Readers readers_in(const std::vector<fs::path>& folders) {
  const auto registry = std::async(std::launch::deferred, [folders] { return Registry(folders); }).share();
  return Readers([registry]() -> const auto& { return registry.get().readers(); });
}

}  // namespace editgauge
