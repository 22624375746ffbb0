#pragma once

#include <editgauge/json.hpp>
#include <string>

// A value that a config takes from the environment may be a token, and any message may quote it.
namespace editgauge {

inline constexpr const char* hidden_secret = "(secret)";

/// For the rest of the process. A path is no secret, and neither is a value too short to tell from other text.
void keep_secret(const std::string& value, const std::string& reference);

/// With each secret's reference in its place.
std::string without_secrets(std::string text);

/// The same for every string in it.
void redact(Json& record);

}  // namespace editgauge
