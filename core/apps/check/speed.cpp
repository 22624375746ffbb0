#include "check/speed.hpp"

#include <algorithm>
#include <chrono>
#include <opencv2/core.hpp>
#include <set>

#include "support/text.hpp"

namespace editgauge {
namespace {

bool has_vnni() {
#ifdef __x86_64__
  return static_cast<bool>(__builtin_cpu_supports("avx512vnni")) ||
         static_cast<bool>(__builtin_cpu_supports("avxvnni"));
#else
  return false;
#endif
}

double seconds_for_an_image(const ImageEncoder& encoder) {
  cv::Mat3b noise(512, 512);
  cv::RNG().fill(noise, cv::RNG::UNIFORM, 0, 256);
  const Image image = Image::from_rgb(noise);
  // The first pass touches new memory. A quick model gets more passes, to be rid of the noise.
  double best = HUGE_VAL;
  double spent = 0;
  for (int pass = 0; pass < 2 || spent < 0.3; ++pass) {
    const auto start = std::chrono::steady_clock::now();
    std::ignore = encoder.encode(image);
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    best = std::min(best, seconds.count());
    spent += seconds.count();
  }
  return best;
}

std::optional<std::string> measured_gain(PooledModel& model) {
  const ModelPlan& plan = model.identity().plan;
  const auto* usual = dynamic_cast<const ImageEncoder*>(&model.model());
  if (usual == nullptr || plan.device != "cpu" || plan.precision != "fp32") return std::nullopt;
  Json options = model.options().json();
  if (!options.contains("precision")) return std::nullopt;
  options["precision"] = "fastest";
  PooledModel other(model.pool(), model.interface(), Options(options));
  try {
    if (other.identity().plan.precision == plan.precision) return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // A plugin's back end may refuse that precision.
  }
  const double slow = seconds_for_an_image(*usual);
  const double fast = seconds_for_an_image(dynamic_cast<const ImageEncoder&>(other.model()));
  return fmt::format(
      "{} takes {:.0f} ms an image in {}. With precision: fastest, which is {}, it is {:.1f} times as fast.",
      plan.architecture, 1000 * slow, plan.precision, other.identity().plan.precision, slow / fast);
}

}  // namespace

std::vector<std::string> promised_gains(std::span<PooledModel* const> models, bool has_gpu) {
  const auto could_gain = [&](const PooledModel* model) {
    const Options& options = model->options();
    return options.has("model_path") && member_or_null(options.json(), "precision") == "auto" &&
           (!has_gpu || options.get_or<std::string>("device", "auto") == "cpu");
  };
  if (!cv::checkHardwareSupport(CV_CPU_AVX2) || std::ranges::none_of(models, could_gain)) return {};
  return {fmt::format(
      "With {}, this CPU multiplies int8 up to {} times as fast as fp32. --set default_precision=fastest uses that, "
      "and --deep times it.",
      has_vnni() ? "VNNI" : "AVX2", has_vnni() ? 4 : 2)};
}

std::vector<std::string> measured_gains(std::span<PooledModel* const> models) {
  std::vector<std::string> gains;
  std::set<std::string> timed;
  for (PooledModel* model : models) {
    if (model->needs_download() || !timed.insert(model->identity().key()).second) continue;
    if (const auto gain = measured_gain(*model)) gains.push_back(*gain);
  }
  return gains;
}

}  // namespace editgauge
