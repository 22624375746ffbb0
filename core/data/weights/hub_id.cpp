#include "weights/hub_id.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace editgauge {

bool is_hub_id(std::string_view text) {
  return split(text, '/').size() == 2 && is_hub_revision(text) && !has_checkpoint_suffix(text);
}

bool is_url(std::string_view text) { return text.starts_with("https://") || text.starts_with("http://"); }

bool has_checkpoint_suffix(std::string_view name) {
  return name.ends_with(".safetensors") || name.ends_with(".pt") || name.ends_with(".pth") ||
         name.ends_with("pytorch_model.bin") || name.ends_with(".index.json") || name.ends_with(".onnx");
}

bool is_hub_revision(std::string_view text) { return std::ranges::all_of(split(text, '/'), is_plain_name); }

bool is_hexadecimal(std::string_view text, std::size_t length) {
  return text.size() == length && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace editgauge
