#include "common/prompt_file.hpp"

#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <editgauge/error.hpp>
#include <fstream>
#include <ranges>
#include <regex>

namespace editgauge {
namespace {

constexpr std::uintmax_t longest_prompt_file = 1'000'000;

/// Its groups are the name, and the filter if there is one.
const std::regex& slot_pattern() {
  static const std::regex pattern(R"(\{\{ {0,9}(\w{1,40}) {0,9}(\| {0,9}tojson {0,9})?\}\})");
  return pattern;
}

std::string without_control_tokens(const std::string& text) {
  static const std::regex start(R"(<(?=\||｜|/?s>|image>|\w{0,20}_(?:of|around)_\w{1,20}>)|\[(?=/?(?:INST|IMG)\]))");
  return std::regex_replace(text, start, "$& ");
}

std::string source_of(const YAML::Node& image) {
  return image["source"].as<std::string>() + (image["index"].IsDefined() ? "." + image["index"].as<std::string>() : "");
}

}  // namespace

std::string read_prompts(const std::filesystem::path& file) {
  std::error_code fault;
  const std::uintmax_t size = std::filesystem::file_size(file, fault);
  if (fault) throw Error("{}: {}; name a file of prompts", file.string(), fault.message());
  if (size > longest_prompt_file) throw Error("{}: it is over a megabyte; name a file of prompts", file.string());
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw Error("{}: cannot read it; check its permissions", file.string());
  return {std::istreambuf_iterator<char>(stream), {}};
}

std::string with_text(std::string prompt, std::string_view slot, const std::string& text) {
  const std::string plain = without_control_tokens(text);
  for (auto place = prompt.find(slot); place != std::string::npos; place = prompt.find(slot, place + plain.size()))
    prompt.replace(place, slot.size(), plain);
  return prompt;
}

PromptFile::PromptFile(const std::string& yaml, std::string name) : name_(std::move(name)) {
  try {
    const YAML::Node root = YAML::Load(yaml);
    if (const YAML::Node system = root["system_prompt"]; system.IsDefined() && !system.IsNull())
      system_ = system.as<std::string>();
    for (const YAML::Node& block : root["user_prompt"]) {
      const bool is_image = block["image"].IsDefined();
      if (is_image ? !block["image"].IsMap() : !block["text"].IsDefined() || !block["text"].IsScalar())
        throw Error("{}:{}: write a block as `text: \"…\"` with its quotes, or as `image: {{source: …}}`", name_,
                    block.Mark().line + 1);
      blocks_.push_back({is_image, is_image ? source_of(block["image"]) : block["text"].as<std::string>()});
    }
  } catch (const YAML::Exception& fault) {
    throw Error("{}: {}; each block of user_prompt needs a text, or an image with a source", name_, fault.what());
  }
  if (blocks_.empty()) throw Error("{}: its user_prompt must be a list of text and image blocks", name_);

  const auto note_slots = [&](const std::string& text) {
    for (std::sregex_iterator slot(text.begin(), text.end(), slot_pattern()), end; slot != end; ++slot)
      slots_.insert(slot->str(1));
    const std::string rest = std::regex_replace(text, slot_pattern(), "");
    if (std::regex_search(rest, std::regex(R"(\{ ?(instruction|task|(source|target)_caption) ?\})")))
      throw Error("{}: a slot has single braces; write it as {{{{ instruction }}}}", name_);
    if (rest.find("{{") != std::string::npos || rest.find("{%") != std::string::npos)
      throw Error("{}: it has Jinja that is more than a name; use only slots such as {{{{ instruction }}}}", name_);
  };
  note_slots(system_);
  for (const auto& [is_image, text] : blocks_) {
    if (is_image) slots_.insert(text);
    note_slots(text);
  }
}

std::string PromptFile::filled(const std::string& text, const Slots& slots) const {
  std::string result;
  auto rest = text.begin();
  for (std::sregex_iterator slot(text.begin(), text.end(), slot_pattern()), end; slot != end; ++slot) {
    const auto value = slots.texts.find(slot->str(1));
    if (value == slots.texts.end())
      throw Error("{}: it has {}, which is not known here; use one of {}", name_, slot->str(),
                  fmt::join(slots.texts | std::views::keys, ", "));
    const std::string plain = without_control_tokens(value->second);
    result += slot->prefix().str() +
              ((*slot)[2].matched ? Json(plain).dump(-1, ' ', false, Json::error_handler_t::replace) : plain);
    rest = (*slot)[0].second;
  }
  return result.append(rest, text.end());
}

std::vector<ChatMessage> PromptFile::messages(const Slots& slots) const {
  ChatMessage user;
  for (const Block* earlier = nullptr; const Block& block : blocks_) {
    // The suite's own text between two blocks.
    if (earlier != nullptr) user.parts.emplace_back(!block.is_image ? "\n" : earlier->is_image ? "\n\n" : "");
    earlier = &block;
    if (!block.is_image) {
      // Jinja drops the last line break.
      user.parts.emplace_back(
          filled(block.text.substr(0, block.text.size() - (block.text.ends_with('\n') ? 1 : 0)), slots));
    } else if (slots.images.contains(block.text)) {
      user.parts.emplace_back(slots.images.at(block.text));
    } else {
      throw Error("{}: it shows the image '{}', which is not known here; use one of {}", name_, block.text,
                  fmt::join(slots.images | std::views::keys, ", "));
    }
  }
  // Some servers refuse an empty part.
  std::erase_if(user.parts, [](const auto& part) { return part.index() == 0 && std::get<0>(part).empty(); });
  if (system_.empty()) return {user};
  return {{"system", {filled(system_, slots)}}, user};
}

}  // namespace editgauge
