#pragma once

#include <string>
#include <string_view>

namespace editgauge {

// An accented letter can be one character or two. macOS names files with two, and most text has one.

bool is_ascii(std::string_view text);

/// Unicode's NFC and NFD. Text that is not UTF-8 comes back as it is.
std::string composed(const std::string& text);
std::string decomposed(const std::string& text);

}  // namespace editgauge
