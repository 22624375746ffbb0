#include "common/prompt_file.hpp"

#include <yaml-cpp/yaml.h>

#include <editgauge/error.hpp>
#include <fstream>

namespace editgauge {

PromptFile::PromptFile(const std::string& yaml, std::string name) : name_(std::move(name)) {
  try {
    const YAML::Node root = YAML::Load(yaml);
    system_ = root["system_prompt"].as<std::string>("");
    for (const YAML::Node& block : root["user_prompt"]) {
      const bool is_image = block["image"].IsDefined();
      blocks_.push_back({is_image, (is_image ? block["image"]["source"] : block["text"]).as<std::string>()});
    }
  } catch (const YAML::Exception& fault) {
    throw Error("{}: {}; each block of user_prompt needs a text, or an image with a source", name_, fault.what());
  }
  if (blocks_.empty()) throw Error("{}: it has no user_prompt; give a list of text and image blocks", name_);
}

PromptFile PromptFile::read(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream || is_directory(file)) throw Error("{}: cannot read this prompt; check the path", file.string());
  return {std::string(std::istreambuf_iterator<char>(stream), {}), file};
}

std::string PromptFile::filled(std::string_view text, const Slots& slots) const {
  if (text.ends_with('\n')) text.remove_suffix(1);  // As Jinja does.
  std::string result;
  for (std::size_t open = 0; (open = text.find("{{")) != std::string_view::npos;) {
    const std::size_t close = text.find("}}", open);
    std::string name(text.substr(open + 2, close - open - 2));
    std::erase(name, ' ');
    if (close == std::string_view::npos || !slots.texts.contains(name))
      throw Error("{}: it has {{{{ {} }}}}, which is not known here; use {{{{ instruction }}}}", name_,
                  name.substr(0, 40));
    result.append(text.substr(0, open)).append(slots.texts.at(name));
    text.remove_prefix(close + 2);
  }
  return result.append(text);
}

std::vector<ChatMessage> PromptFile::messages(const Slots& slots) const {
  ChatMessage user;
  for (const Block* earlier = nullptr; const Block& block : blocks_) {
    // The suite's own text between two blocks.
    if (earlier != nullptr) user.parts.emplace_back(!block.is_image ? "\n" : earlier->is_image ? "\n\n" : "");
    earlier = &block;
    if (!block.is_image) {
      user.parts.emplace_back(filled(block.text, slots));
    } else if (slots.images.contains(block.text)) {
      user.parts.emplace_back(slots.images.at(block.text));
    } else {
      throw Error("{}: it shows the image '{}', which is not known here; remove that block", name_, block.text);
    }
  }
  // Some servers refuse an empty part.
  std::erase_if(user.parts, [](const auto& part) { return part.index() == 0 && std::get<0>(part).empty(); });
  if (system_.empty()) return {user};
  return {{"system", {system_}}, user};
}

}  // namespace editgauge
