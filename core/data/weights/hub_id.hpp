#pragma once

#include <string_view>

namespace editgauge {

/// Whether the text has the form `owner/name`, and does not end as a checkpoint's file name does.
bool is_hub_id(std::string_view text);

bool is_url(std::string_view text);

bool has_checkpoint_suffix(std::string_view name);

/// Whether the text can be a branch, tag or commit. It becomes part of a path in the cache.
bool is_hub_revision(std::string_view text);

bool is_hexadecimal(std::string_view text, std::size_t length);

}  // namespace editgauge
