#include "check/check.hpp"

#include <algorithm>
#include <set>

#include "check/speed.hpp"
#include "config/shipped.hpp"
#include "support/files.hpp"
#include "support/system.hpp"

namespace editgauge {
namespace {

using enum Severity;

constexpr FindingKind bad_config{error, "config", "the run would not start"};
constexpr FindingKind bad_model{error, "model", "the run would not start"};
constexpr FindingKind bad_pairs_file{error, "pairs_file", "the run would not start"};
constexpr FindingKind repeated_key{error, "repeated_key", "the run would not start"};
constexpr FindingKind not_downloaded{warning, "not_downloaded",
                                     "the run would download it; `editgauge fetch` does that now"};
constexpr FindingKind no_pairs{warning, "no_pairs", "only the config was checked"};
constexpr FindingKind would_warn{warning, "advice", "the run would warn of this"};

class Listener final : public Reporter {
 public:
  explicit Listener(Findings& findings) : findings_(findings) {}

  void warn(std::string_view message) override {
    if (heard_.emplace(message).second) findings_.add(would_warn, std::string(message));
  }

 private:
  Findings& findings_;
  std::set<std::string> heard_;
};

/// False, and a finding, if `work` throws.
template <class Work>
bool passes(const FindingKind& kind, Findings& findings, Work work) {
  try {
    work();
    return true;
  } catch (...) {
    findings.add(kind, describe_current_exception());
    return false;
  }
}

/// Without asking LibTorch, which would have to be loaded. The second device is that of Linux inside Windows.
bool has_gpu_driver() { return is_present("/dev/nvidiactl") || is_present("/dev/dxg"); }

void check_model(PooledModel& model, bool deep, Findings& findings) {
  const auto device = model.options().get_or<std::string>("device", "auto");
  if (model.needs_download()) {
    findings.add(not_downloaded, model.options().get<std::string>("model_path"));
  } else if (deep) {
    model.model();
  } else {
    model.backend_key();
  }
  if (device.starts_with("cuda") && !has_gpu_driver())
    throw Error("device is '{}', but this machine has no GPU; set it to auto", device);
}

std::vector<Demand> check_entries(Config config, const CheckSettings& settings, Findings& findings) {
  // Each by itself, so that the first fault does not hide the others.
  const Registry registry(settings.pipeline.plugin_folders);
  std::erase_if(config.entries, [&](const EntryConfig& entry) {
    return !passes(bad_config, findings, [&] { const Entry checked(entry, registry); });
  });

  std::erase_if(config.preparers, [&](const PreparerConfig& preparer) {
    return !passes(bad_config, findings, [&] { const PreparationStep checked(preparer, registry); });
  });

  std::vector<Demand> demands;
  Listener listener(findings);
  passes(bad_config, findings, [&] {
    const Pipeline pipeline(config, settings.pipeline, listener);
    std::vector<PooledModel*> checked;
    const auto check_models = [&](const auto& user) {
      const auto& models = user.instance->models();
      for (const auto& model : models) {
        if (std::ranges::count(checked, model.get()) > 0) continue;
        checked.push_back(model.get());
        passes(bad_model, findings, [&] { user.with_context([&] { check_model(*model, settings.deep, findings); }); });
      }
      if (settings.deep && findings.count(error) == 0 && std::ranges::none_of(models, &PooledModel::needs_download))
        passes(bad_model, findings, [&] { user.with_context([&] { user.instance->load_models(); }); });
    };
    std::ranges::for_each(pipeline.preparers(), check_models);
    const bool finds_boxes = std::ranges::any_of(pipeline.preparers(), [](const PreparationStep& step) {
      return step.declaration().gives_boxes || step.declaration().gives_mask;
    });
    for (const Entry& entry : pipeline.entries()) {
      demands.push_back({entry.view, *entry.metric, entry.pipe_options, entry.metric_options, finds_boxes});
      check_models(entry);
    }
    if (findings.count(error) == 0)
      findings.speed = settings.deep ? measured_gains(checked) : promised_gains(checked, has_gpu_driver());
  });
  return demands;
}

}  // namespace

Findings check(const CheckSettings& settings) {
  const InputFile must_be_there(locate_config(settings.config));
  Findings findings;
  std::optional<Config> config;
  std::vector<Demand> demands;
  if (passes(bad_config, findings, [&] { config = load_config(settings.config, settings.overrides); })) {
    demands = check_entries(*config, settings, findings);
  }
  const bool can_start = findings.count(error) == 0;

  passes(bad_pairs_file, findings, [&] {
    const DatasetSettings source =
        dataset_settings(config ? config->dataset : Setting(std::make_shared<Node>()), settings.dataset);
    if (source.path.empty()) {
      if (config) findings.add(no_pairs, "give --pairs, or set dataset.path");
      return;
    }
    Listener listener(findings);
    std::vector<std::string> repeats;
    const Dataset dataset = read_dataset(source, listener, repeats);
    for (std::string& repeat : repeats) findings.add(repeated_key, std::move(repeat));
    check_pairs(dataset, demands, settings, findings);
    if (config && can_start)
      passes(bad_config, findings, [&] { check_calls(*config, dataset, settings.pipeline, findings); });
  });
  return findings;
}

}  // namespace editgauge
