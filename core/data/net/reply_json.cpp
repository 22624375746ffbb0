#include "net/reply_json.hpp"

#include "support/json_text.hpp"

namespace editgauge {
namespace {

/// Copies the string that starts the text, with double quotes whichever it had.
void copy_string(std::string_view& text, std::string& json) {
  const char quote = text.front();
  std::size_t i = 1;
  json += '"';
  for (; i < text.size() && text[i] != quote; ++i) {
    if (text[i] == '\\' && i + 1 < text.size()) {
      if (text[++i] != '\'') json += '\\';
    } else if (text[i] == '"') {
      json += '\\';
    }
    json += text[i] == '\n' ? ' ' : text[i];
  }
  json += '"';
  text.remove_prefix(std::min(i + 1, text.size()));
}

/// Takes the list or object that starts the text, without Python's spellings or a last comma.
std::string take_as_strict_json(std::string_view& text) {
  constexpr auto words = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"None", "null"}, {"True", "true"}, {"False", "false"}});
  std::string json;
  for (int depth = 0; !text.empty() && (depth > 0 || json.empty());) {
    const char next = text.front();
    const auto* word =
        std::ranges::find_if(words, [&](const auto& spelling) { return text.starts_with(spelling.first); });
    if (next == '"' || next == '\'') {
      copy_string(text, json);
    } else if (word != words.end()) {
      json += word->second;
      text.remove_prefix(word->first.size());
    } else {
      if (next == '[' || next == '{') ++depth;
      if (next == ']' || next == '}') {
        --depth;
        json.erase(json.find_last_not_of(", \n\r\t") + 1);
      }
      json += next;
      text.remove_prefix(1);
    }
  }
  return json;
}

/// Takes the text up to the end of the first value that starts with one of `openings`. Null if that is no JSON.
Json take_value(std::string_view& text, const char* openings) {
  text.remove_prefix(std::min(text.find_first_of(openings), text.size()));
  try {
    return parse_json(take_as_strict_json(text));
  } catch (const std::exception&) {
    return {};
  }
}

}  // namespace

Json json_in_reply(std::string_view text) {
  // A model's thoughts may hold drafts, and the words before a fence may hold brackets.
  for (const std::string_view mark : {"</think>", "```json"}) {
    if (const std::size_t place = text.find(mark); place != std::string_view::npos) text.remove_prefix(place);
  }
  if (const std::size_t fence = text.find("```"); fence < text.find('{')) text.remove_prefix(fence);
  for (const char* openings : {"[{", "{"}) {
    std::string_view rest = text;
    Json first = take_value(rest, openings);
    if (first.is_null()) continue;
    const Json second = take_value(rest, "{");
    if (second.is_null() || second == first) return first;
    return first.is_array() ? second : Json();
  }
  return {};
}

}  // namespace editgauge
