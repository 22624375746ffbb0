#pragma once

#include <editgauge/json.hpp>
#include <string_view>

namespace editgauge {

/// See ChatReply::json.
Json json_in_reply(std::string_view text);

}  // namespace editgauge
