#pragma once

#include <editgauge/json.hpp>
#include <functional>
#include <string>
#include <string_view>

namespace editgauge {

/// For JSON from a user, which may have comments. Throws Json's exceptions, or an Error if it nests past the limit:
/// copying and printing JSON recurse. `on_key` is told each key of the outermost object, also a repeated one.
Json parse_json(std::string_view text, const std::function<void(const std::string&)>& on_key = {});

}  // namespace editgauge
