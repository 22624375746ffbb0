#include "phrase.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace editgauge::english {
namespace {

constexpr std::string_view sides = "left right top bottom middle";
constexpr std::string_view amounts =
    "pair piece pieces bunch flock group herd couple lot lots set pile stack row bit part rest half";
constexpr std::string_view irregular_plurals =
    "people men women children feet teeth geese mice cattle crowd fruit food furniture";
constexpr std::string_view nouns_in_ing =
    "building ceiling painting drawing clothing earring wedding dining parking lighting railing awning icing frosting "
    "topping dressing pudding dumpling duckling stocking legging living spring string swing thing writing lettering "
    "lightning morning evening";

bool is_possessive(const std::string& word) { return word.ends_with("'s") || word.ends_with("s'"); }

/// Whether a phrase that has a noun by now goes no further than this word.
bool ends_phrase(const std::string& word) {
  const bool is_participle = word.size() > 5 && word.ends_with("ing") && !is_among(word, nouns_in_ing);
  return word == "," || word == "quoted" || is_participle || is_among(word, prepositions) ||
         is_among(word, auxiliaries) || is_among(word, determiners) ||
         is_among(word, "held worn located placed parked seen shown too please there here");
}

std::size_t count_determiners(Words words) {
  std::size_t count = 0;
  while (count + 1 < words.size() && !is_among(words[count + 1], prepositions) &&
         (is_among(words[count], determiners) || (count > 0 && words[count] == "of")))
    ++count;
  return count;
}

Phrase phrase_of(Words words) {
  words = words.subspan(count_determiners(words));
  if (words.empty()) return {};
  if (words.size() > 1 && is_among(words.front(), "left right leftmost rightmost middle")) {
    Phrase phrase = phrase_of(words.subspan(1));
    phrase.side = words.front().substr(0, words.front().find("most"));
    return phrase;
  }
  const auto part_of = [](Phrase part, const Phrase& whole) {
    if (part.text.empty() || is_among(part.head, aspects) || is_among(part.head, amounts)) return whole;
    if (!is_among(whole.head, whole_picture)) part.owner = whole.text;
    return part;
  };
  if (const auto owner = std::ranges::find_if(words, is_possessive); owner != words.end()) {
    std::vector<std::string> whole(words.begin(), owner + 1);
    whole.back().erase(whole.back().rfind('\''));
    return part_of(phrase_of({owner + 1, words.end()}), phrase_of(whole));
  }
  const auto of = std::find(words.begin() + 1, words.end(), "of");
  if (of != words.end() && of + 1 != words.end() &&
      (is_among(of[1], determiners) || is_among(of[-1], aspects) || is_among(of[-1], amounts)))
    return part_of(phrase_of({words.begin(), of}), phrase_of({of + 1, words.end()}));
  if (words.size() > 1 && is_among(words.back(), "color colour tone material texture size"))
    return phrase_of(words.first(words.size() - 1));
  return {.text = fmt::format("{}", fmt::join(words, " ")), .head = of[-1]};
}

/// As in "on the far left".
std::string side_at_start_of(Words words) {
  if (words.size() <= 2 || !is_among(words[0], "on at in") || words[1] != "the") return "";
  const std::string& place = words[words.size() > 3 && words[2] == "far" ? 3 : 2];
  if (is_among(place, "center centre")) return "middle";
  return is_among(place, sides) ? place : "";
}

}  // namespace

std::size_t phrase_length(Words words) {
  std::size_t end = std::min(count_determiners(words) + 1, words.size());
  if (end > 0 && (is_among(words[end - 1], prepositions) || words[end - 1] == "quoted")) return 0;
  for (; end < words.size(); ++end) {
    if (words[end] == "of") return end + 1 + phrase_length(words.subspan(end + 1));
    const bool joins_colours = is_among(words[end], "and ,") && is_among(words[end - 1], colours) &&
                               end + 1 < words.size() && is_among(words[end + 1], colours);
    if (!joins_colours && ends_phrase(words[end])) break;
  }
  return end;
}

std::size_t subject_length(Words words) {
  if (!words.empty() && is_among(words.front(), "it him them everything there")) return 1;
  if (words.size() > 1 && is_among(words.front(), "her this") &&
      is_among(words[1], "a an into look be wear hold smile more"))
    return 1;
  const std::size_t longest = phrase_length(words);
  bool has_noun = false;
  for (std::size_t i = 0; i < longest; ++i) {
    const std::string& word = words[i];
    const bool describes = is_among(word, colours) || is_among(word, qualities);
    const bool is_noun_too = i > 0 && word == "light" && is_among(words[i - 1], "traffic street stop");
    const bool is_verb_in_s = word.ends_with('s') && is_among(word.substr(0, word.size() - 1), verbs) &&
                              i + 1 < words.size() && is_among(words[i + 1], determiners);
    if (has_noun && (describes || is_among(word, verbs) || is_verb_in_s) && !is_noun_too) return i;
    has_noun = !describes && !is_among(word, determiners) && !is_possessive(word) && word != "of";
  }
  // With nothing after the phrase, its last word must be what is asked for.
  return longest == words.size() && longest > count_determiners(words) + 1 ? longest - 1 : longest;
}

std::vector<Phrase> phrases_in(Words words) {
  std::vector<Phrase> phrases;
  while (const std::size_t length = phrase_length(words)) {
    Phrase& phrase = phrases.emplace_back(phrase_of(words.first(length)));
    phrase.is_plural = (phrase.head.ends_with('s') && !phrase.head.ends_with("ss") && !phrase.head.ends_with("us")) ||
                       is_among(phrase.head, irregular_plurals) ||
                       has_any(words.first(length), "all both every each some two three");
    words = words.subspan(length);
    if (std::string side = side_at_start_of(words); !side.empty()) phrase.side = std::move(side);
    if (phrase.text.empty() || is_among(phrase.text, "a an the")) phrases.pop_back();
    if (words.empty() || !is_among(words.front(), "and ,")) break;
    while (!words.empty() && is_among(words.front(), "and ,")) words = words.subspan(1);
  }
  return phrases;
}

}  // namespace editgauge::english
