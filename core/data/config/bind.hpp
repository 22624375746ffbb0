#pragma once

#include <editgauge/options.hpp>
#include <span>
#include <string>

#include "config/setting.hpp"

namespace editgauge {

/// An option of this name lets a config set others than those declared, as Python's `**options` does: its `choices`, or
/// any if it has none. Their values have the types that YAML gives them.
inline constexpr std::string_view other_options = "**";

bool takes_other_options(std::span<const Option> declared);

/// Checks settings against declared options. Of `layers`, the first that has a value for an option gives it, at any
/// depth; the others' values for that option are not even resolved.
Options bind_options(std::span<const Option> declared, std::span<const Setting> layers);

/// For the values of a group without members, once it is known what they should be.
Options bind_options(std::span<const Option> declared, const std::string& name, const Json& values);

/// The same values for storing: one that came from the environment is its reference, such as "${env:TOKEN}".
Json with_references(std::span<const Option> declared, std::span<const Setting> layers);

bool read_boolean(const Setting& setting);

/// "from 0 to 1", "from 1 up", or nothing for an open range.
std::string describe(const Range& range);

}  // namespace editgauge
