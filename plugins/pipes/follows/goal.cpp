#include "goal.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "common/text.hpp"

namespace editgauge::follows {
namespace {

/// They ask for an edit, and say nothing of its result.
constexpr std::string_view words_of_asking =
    "please let let's lets us what if can could would should must we you make have had has there be is are was were "
    "add put place insert give change turn replace swap switch get into to it the a an some another just now";

std::string content_of(const std::string& instruction) {
  std::string text = in_lower_case(instruction);
  std::ranges::replace_if(text, [](char letter) { return letter == '\n' || letter == '\t' || letter == ','; }, ' ');
  text.erase(text.find_last_not_of(" .?!\r") + 1);
  std::vector<std::string> words = english::words_of(text);
  std::erase_if(words, [](const std::string& word) { return english::is_among(word, words_of_asking); });
  return words.empty() ? instruction : fmt::format("{}", fmt::join(words, " "));
}

Goal goal_for(Goal::Kind kind, const std::vector<english::Phrase>& phrases) {
  Goal goal{kind};
  for (const english::Phrase& phrase : phrases) {
    const char* article = phrase.is_plural ? "" : phrase.text.find_first_of("aeiou") == 0 ? "an " : "a ";
    goal.description += fmt::format("{}{}{}", goal.things.empty() ? "" : " and ", article, phrase.text);
    goal.things.push_back(phrase.text);
  }
  return goal;
}

}  // namespace

Goal goal_of(const english::Intent& intent, const std::string& instruction) {
  const auto text = &english::Phrase::text;
  const bool names_something_new =
      !intent.appearing.empty() && intent.kind != "text" &&
      (intent.kind == "add" || !std::ranges::equal(intent.appearing, intent.changing, {}, text, text));
  if (names_something_new) return goal_for(Goal::Kind::comes, intent.appearing);
  if (intent.kind == "remove" && !intent.changing.empty()) return goal_for(Goal::Kind::goes, intent.changing);
  return {Goal::Kind::changes, content_of(instruction)};
}

}  // namespace editgauge::follows
