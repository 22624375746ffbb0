#include "support/json_text.hpp"

#include <utility>

#include "support/limits.hpp"

namespace editgauge {

Json parse_json(std::string_view text, const std::function<void(const std::string&)>& on_key) {
  // A parse that is watched searches a list after each of its objects. So this one keeps nothing, and another follows.
  const std::uint64_t deepest = limits::nesting.value();
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (std::cmp_greater(depth, deepest)) limits::nesting.enforce(static_cast<std::uint64_t>(depth));
    if (on_key && event == Json::parse_event_t::key && depth == 1) on_key(value.get_ref<const std::string&>());
    return false;
  };
  std::ignore = Json::parse(text, watch, true, true);
  return Json::parse(text, nullptr, true, true);
}

}  // namespace editgauge
