#pragma once

#include <editgauge/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace editgauge {

std::string base64(std::string_view bytes);

// The rest are in lower-case hexadecimal.

std::string sha256(std::string_view bytes);
std::string sha256(const File& file);

/// One hash for a set of files. One file's stays as it is.
std::string joined_sha256(const std::vector<std::string>& hashes);

/// What stands for a value that must not be stored, but compared: "sha256:…".
std::string concealed(const Json& value);

/// The name that git gives to a file's content.
std::string git_blob_id(const File& file);

}  // namespace editgauge
