#include <algorithm>
#include <cmath>
#include <editgauge/error.hpp>

#include "api/names.hpp"
#include "contract/subject.hpp"
#include "process/installation.hpp"
#include "registry/registry.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace testing {
namespace {

[[noreturn]] void throw_unexpected(const Score& score, const std::string& expected, const std::source_location& place) {
  const Null* null = score.null();
  throw Error("{}:{}: expected {}, but got {}", place.file_name(), place.line(), expected,
              null != nullptr ? fmt::format("a {} null: {}", name_of(null->kind), null->reason)
                              : fmt::format("{}", *score.value()));
}

}  // namespace

Image picture(cv::Size size, const std::vector<cv::Rect>& white) {
  const cv::Mat pixels(size, CV_8UC3, cv::Scalar::all(0));
  for (const cv::Rect& rectangle : white) pixels(rectangle & cv::Rect({}, size)).setTo(cv::Scalar::all(255));
  return Image::from_rgb(pixels);
}

std::filesystem::path fake_segmenter_folder() { return installation_folder() / "lib" / "editgauge" / "testing"; }

Score score(const Subject& subject, const ImagePair& pair) {
  EvaluatorSettings settings{.plugin_folders = subject.plugin_folders};
  settings.plugin_folders.push_back(fake_segmenter_folder());
  const Registry registry(settings.plugin_folders);
  const Json config{{"metric_configs", {{"subject", entry_for(subject, registry.pipe(subject.pipe).declaration)}}}};
  return Evaluator::from_yaml(to_text(config), settings).score(pair).scores.front();
}

void expect(const Score& score, double value, double tolerance, std::source_location place) {
  const bool is_near = score.value() && std::abs(*score.value() - value) <= tolerance;
  if (!is_near) throw_unexpected(score, fmt::format("{}", value), place);
}

void expect(const Score& score, NullKind kind, std::source_location place) {
  if (score.null() == nullptr || score.null()->kind != kind)
    throw_unexpected(score, fmt::format("a {} null", name_of(kind)), place);
}

}  // namespace testing
}  // namespace editgauge
