#pragma once

#include <editgauge/chat.hpp>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace editgauge {

/// Throws for a file that cannot be read, or is over a megabyte.
std::string read_prompts(const std::filesystem::path& file);

/// With every `slot` replaced by a user's text. Here and in a PromptFile, a token that would end a turn or stand for an
/// image, such as <|im_end|>, gets a space inside.
std::string with_text(std::string prompt, std::string_view slot, const std::string& text);

/// A prompt in GEditBench v2's format: a `system_prompt`, and a `user_prompt` of `text` and `image` blocks.
class PromptFile {
 public:
  /// What may stand in `{{ }}`, and in an image's `source`. `{{ name | tojson }}` puts a text in quotes.
  struct Slots {
    std::map<std::string, std::string> texts;
    std::map<std::string, Image> images;
  };

  /// Messages call the YAML `name`. Throws if it is malformed.
  PromptFile(const std::string& yaml, std::string name);
  static PromptFile read(const std::filesystem::path& file) { return {read_prompts(file), file}; }

  /// Whether it has a slot of this name. An image with an `index` is called SOURCE.INDEX.
  [[nodiscard]] bool uses(const std::string& slot) const { return slots_.contains(slot); }

  /// A slot's text is never searched for further slots. Throws if the prompt names a slot that is not given.
  [[nodiscard]] std::vector<ChatMessage> messages(const Slots& slots) const;

 private:
  struct Block {
    bool is_image = false;
    std::string text;  ///< or the image's source
  };

  [[nodiscard]] std::string filled(const std::string& text, const Slots& slots) const;

  std::string name_;
  std::string system_;
  std::vector<Block> blocks_;
  std::set<std::string> slots_;
};

}  // namespace editgauge
