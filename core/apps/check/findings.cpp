#include "check/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/secrets.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr std::size_t most_examples = 5;

std::string_view name_of(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

}  // namespace

void Findings::add(const FindingKind& kind, std::string example) {
  auto group = std::ranges::find_if(groups_, [&](const Group& known) {
    return known.kind.name == kind.name && known.kind.severity == kind.severity;
  });
  if (group == groups_.end()) {
    const auto after_its_like =
        std::ranges::find_if(groups_, [&](const Group& known) { return known.kind.severity > kind.severity; });
    group = groups_.insert(after_its_like, {kind});
  }
  if (group->count++ < most_examples) group->examples.push_back(without_secrets(std::move(example)));
}

std::size_t Findings::count(Severity severity) const {
  std::size_t total = 0;
  for (const Group& group : groups_) total += group.kind.severity == severity ? group.count : 0;
  return total;
}

Json Findings::to_json() const {
  Json list = Json::array();
  for (const auto& [kind, found, examples] : groups_) {
    list.push_back({{"severity", name_of(kind.severity)},
                    {"kind", kind.name},
                    {"meaning", kind.meaning},
                    {"count", found},
                    {"examples", examples}});
  }
  return {{"format_version", 1},
          {"pairs", pairs},
          {"images", images},
          {"images_decoded", images_decoded},
          {"calls_needed", calls ? Json(calls->needed) : Json()},
          {"speed", speed},
          {"errors", count(Severity::error)},
          {"warnings", count(Severity::warning)},
          {"findings", list}};
}

std::string Findings::to_text() const {
  std::string text;
  for (const auto& [kind, found, examples] : groups_) {
    text += fmt::format("{} {} ({}): {}\n", name_of(kind.severity), kind.name, found, kind.meaning);
    for (const std::string& example : examples) text += fmt::format("    {}\n", example);
    if (found > examples.size()) text += fmt::format("    and {} more\n", found - examples.size());
  }
  if (calls) {
    text += fmt::format("{}A run needs at least {} that the cache has no reply to.\n",
                        calls->tried_one ? "Tried one call. " : "", counted(calls->needed, "call"));
  }
  for (const std::string& line : speed) text += line + '\n';
  const std::string depth =
      images_decoded < images ? fmt::format(" ({} decoded; --deep decodes all)", images_decoded) : "";
  return printable(text) + fmt::format("Checked {} and {}{}: {}, {}\n", counted(pairs, "pair"),
                                       counted(images, "image"), depth, counted(count(Severity::error), "error"),
                                       counted(count(Severity::warning), "warning"));
}

}  // namespace editgauge
