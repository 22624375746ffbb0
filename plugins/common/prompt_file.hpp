#pragma once

#include <editgauge/chat.hpp>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace editgauge {

/// A prompt in GEditBench v2's format: a `system_prompt`, and a `user_prompt` of `text` and `image` blocks.
class PromptFile {
 public:
  /// What may stand in `{{ }}`, and in an image's `source`.
  struct Slots {
    std::map<std::string, std::string> texts;
    std::map<std::string, Image> images;
  };

  /// Messages call the YAML `name`. Throws if it is malformed.
  PromptFile(const std::string& yaml, std::string name);
  static PromptFile read(const std::filesystem::path& file);

  /// A slot's text is never searched for further slots. Throws if the prompt names a slot that is not given.
  [[nodiscard]] std::vector<ChatMessage> messages(const Slots& slots) const;

 private:
  struct Block {
    bool is_image = false;
    std::string text;  ///< or the image's source
  };

  [[nodiscard]] std::string filled(std::string_view text, const Slots& slots) const;

  std::string name_;
  std::string system_;
  std::vector<Block> blocks_;
};

}  // namespace editgauge
