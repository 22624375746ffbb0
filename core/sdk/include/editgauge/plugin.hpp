#pragma once

#include <concepts>
#include <editgauge/abi.hpp>
#include <editgauge/backend.hpp>
#include <editgauge/context.hpp>
#include <editgauge/pipe.hpp>
#include <editgauge/preparer.hpp>
#include <editgauge/reader.hpp>
#include <functional>
#include <memory>
#include <string>
#include <utility>

namespace editgauge {

using ComponentFactory = std::function<std::unique_ptr<Component>(const Options&, Context&)>;

/// Takes note of what one shared library offers.
class Plugin {
 public:
  virtual ~Plugin() = default;

  template <std::derived_from<Pipe> Implementation>
  void add_pipe(PipeDeclaration declaration) {
    register_pipe(std::move(declaration), &make<Implementation>);
  }

  template <std::derived_from<Preparer> Implementation>
  void add_preparer(PreparerDeclaration declaration) {
    register_preparer(std::move(declaration), &make<Implementation>);
  }

  virtual void add_reader(ReaderDeclaration declaration, std::unique_ptr<Reader> reader) = 0;

  /// A library that is slow to load can list its back ends in a manifest, and is then opened only for them.
  template <std::derived_from<Model> Interface>
  void add_backend(std::string key, std::unique_ptr<Backend> backend) {
    register_backend(std::string(Interface::interface_name), std::move(key), std::move(backend));
  }

 private:
  template <class Implementation>
  static std::unique_ptr<Component> make([[maybe_unused]] const Options& options, [[maybe_unused]] Context& context) {
    if constexpr (std::constructible_from<Implementation, const Options&, Context&>) {
      return std::make_unique<Implementation>(options, context);
    } else if constexpr (std::constructible_from<Implementation, const Options&>) {
      return std::make_unique<Implementation>(options);
    } else {
      return std::make_unique<Implementation>();
    }
  }

  virtual void register_pipe(PipeDeclaration declaration, ComponentFactory factory) = 0;
  virtual void register_preparer(PreparerDeclaration declaration, ComponentFactory factory) = 0;
  virtual void register_backend(std::string interface, std::string key, std::unique_ptr<Backend> backend) = 0;
};

/// The one layout that never changes: `declare` is called only if `abi` matches.
struct PluginEntry {
  const char* abi;
  void (*declare)(Plugin&);
};

}  // namespace editgauge

/// Once in each library: `EDITGAUGE_PLUGIN(plugin) { plugin.add_pipe<MyPipe>({...}); }`
#define EDITGAUGE_PLUGIN(plugin)                                                                 \
  static void editgauge_declare(::editgauge::Plugin&);                                           \
  extern "C" [[gnu::visibility("default")]] const ::editgauge::PluginEntry* editgauge_plugin() { \
    static constexpr ::editgauge::PluginEntry entry{EDITGAUGE_ABI, &editgauge_declare};          \
    return &entry;                                                                               \
  }                                                                                              \
  static void editgauge_declare([[maybe_unused]] ::editgauge::Plugin&(plugin))
