#include <algorithm>
#include <editgauge/pair_text.hpp>

#include "support/text.hpp"

namespace editgauge {
namespace {

struct TextField {
  std::string_view name;
  std::string PairText::* member;
};

constexpr auto text_fields = std::to_array<TextField>({{"instruction", &PairText::instruction},
                                                       {"task", &PairText::task},
                                                       {"source_caption", &PairText::source_caption},
                                                       {"target_caption", &PairText::target_caption}});

}  // namespace

PairText PairText::of(const Json& fields) {
  PairText text;
  for (const auto& [name, value] : fields.items()) {
    const auto* own = std::ranges::find(text_fields, name, &TextField::name);
    if (value.is_null()) continue;
    if (own == text_fields.end()) {
      text.meta[name] = value;
    } else {
      text.*own->member = plain_text(value);
    }
  }
  return text;
}

Json PairText::fields() const {
  Json all = Json::object();
  for (const auto& [name, member] : text_fields) {
    if (!(this->*member).empty()) all[name] = this->*member;
  }
  if (meta.is_object()) all.update(meta);
  return all;
}

PairText PairText::only(std::span<const std::string> names) const {
  const Json all = names.empty() ? Json() : fields();
  Json kept = Json::object();
  for (const std::string& name : names) kept[name] = member_or_null(all, name);
  return of(kept);
}

}  // namespace editgauge
