#include "instruction.hpp"

#include <algorithm>
#include <regex>

#include "common/grounding.hpp"
#include "common/text.hpp"

namespace editgauge::english {
namespace {

constexpr std::size_t longest_instruction = 4000;
constexpr std::size_t longest_clause = 400;

/// In lower case, with the word `quoted` for each quotation, and spaces about each comma.
std::string plain_form(std::string text) {
  static const auto steps = std::to_array<std::pair<std::regex, const char*>>({
      {std::regex("’|‘"), "'"},
      {std::regex("“|”"), "\""},
      {std::regex(R"(["][^"]{1,200}["]|(^|[ :])'[^']{1,200}'(?![a-z]))"), " quoted "},
      {std::regex(R"([.;!?\n]+( |$)|\n)"), " . "},
      {std::regex(","), " , "},
      {std::regex(R"([":()*\t\r])"), " "},
      {std::regex(" +"), " "},
      {std::regex(R"(\bblack (and|&) white\b(?! [a-z]))"), "black-and-white"},
      {std::regex("depth map"), "depth-map"},
      {std::regex(" without (changing|altering|moving|touching) "), " , keeping "},
      {std::regex(R"(\b(inste?a?d of|in place of)\b)"), "instead of"},
  });
  text = in_lower_case(std::move(text));
  for (const auto& [pattern, replacement] : steps) text = std::regex_replace(text, pattern, replacement);
  return text;
}

/// Each asks for one thing, and starts with its verb if it has one.
std::vector<std::string> clauses_of(const std::string& text) {
  static const std::regex boundary(
      R"( \. |(?: ,| and| then| but| while)+ (?=(?:add|put|place|insert|remove|delete|erase|replace|swap|change|turn|make|let|give|)"
      R"(paint|keep|keeping|leave|leaving|move|get rid|take|have|apply|restore|zoom|crop|preserve|preserving|maintain|maintaining|do not|don't) ))");
  static const std::regex politeness(
      R"(^(?: |,|(?:please|now|also|then|just|simply|kindly|maybe|let's|lets|let us|what if|how about|try to|help me|)"
      R"((?:can|could|would|will) (?:you|we)|is it possible to|i(?: want| need| would like|'d like)(?: you)?(?: to)?) )+)");
  std::vector<std::string> clauses;
  for (std::sregex_token_iterator part(text.begin(), text.end(), boundary, -1), end; part != end; ++part) {
    std::string clause = std::regex_replace(part->str().substr(0, longest_clause), politeness, "");
    clause.erase(clause.find_last_not_of(" ,.") + 1);
    if (!clause.empty()) clauses.push_back(clause);
  }
  return clauses;
}

bool asks_for_new_view(const std::string& clause) {
  static const std::regex words(
      R"(\b(zoom(s|ed|ing)? (in|out|into|on)|zoom$|crop (it|this|to|in|out)|re-?frame|uncrop|outpaint|pan (to|left|right|up|down)|)"
      R"((crop|extend|expand|widen|rotate|flip|mirror|shift|move|tilt|straighten) (the|this) (image|photo|picture|canvas|frame|scene|view|horizon)|)"
      R"((move|turn|tilt|rotate|pull) the camera|^(get|go|move|step) (closer|back)|^(show|view) .+ from|)"
      R"(camera (angle|position|view)|viewpoint|point of view|perspective|close-?up|wide(-| )(angle|shot)|)"
      R"((side|top|top-down|front|rear|back|aerial|overhead|eye|another|different|new) (view(?! mirror)|angle))\b|视角|镜头|裁剪|扩图|特写)");
  return std::regex_search(clause, words);
}

std::string global_kind(Words words) {
  if (has_any(words, weathers)) return "weather";
  if (has_any(words, styles)) return "style";
  return has_any(words, tones) ? "tone" : "";
}

std::string global_kind(const std::vector<Phrase>& phrases) {
  // A painting or a drawing may as well hang on a wall.
  if (phrases.empty() ||
      is_among(phrases.front().head, "painting drawing sketch art artwork illustration cartoon comic spring"))
    return "";
  return global_kind({&phrases.front().head, 1});
}

bool is_whole_picture(const std::vector<Phrase>& phrases) {
  return phrases.empty() || is_among(phrases.front().head, whole_picture);
}

/// "Her" and "him" name a person well enough.
std::vector<Phrase> things_in(Words words) {
  std::vector<Phrase> phrases = phrases_in(words);
  for (Phrase& phrase : phrases) {
    if (is_among(phrase.text, "he him she her them they")) phrase.text = phrase.head = "person";
  }
  return phrases;
}

std::vector<Phrase> subjects_in(Words words) {
  std::vector<Phrase> phrases = things_in(words);
  std::erase_if(phrases, [](const Phrase& phrase) {
    return is_among(phrase.head, whole_picture) || is_among(phrase.head, "subject rest else same");
  });
  return phrases;
}

/// Of what is added or removed. Snow on a roof is a thing like any other.
std::string global_kind_unless_placed(Words what) {
  const Words rest = what.subspan(phrase_length(what));
  const std::vector<Phrase> place =
      rest.empty() || !is_among(rest.front(), "on onto from off") ? std::vector<Phrase>() : things_in(rest.subspan(1));
  const bool is_everywhere =
      is_whole_picture(place) || is_among(place.front().head, places) || is_among(place.front().head, backgrounds);
  return is_everywhere ? global_kind(things_in(what)) : "";
}

Intent addition(Words what) {
  Intent intent{"add", {}, things_in(what)};
  if (const std::string kind = global_kind_unless_placed(what); !kind.empty()) return {kind};
  if (!intent.appearing.empty() && is_among(intent.appearing.front().head, backgrounds)) return {"background"};
  if (has_any(what, "quoted")) return {"text", {}, {{"text", "text"}}};
  if (has_any(what.first(phrase_length(what)), "effect")) return {"style"};
  return intent;
}

Intent removal(Words what) {
  Intent intent{"remove", things_in(what)};
  if (const std::string kind = global_kind_unless_placed(what); !kind.empty()) return {kind};
  if (!intent.changing.empty() && is_among(intent.changing.front().head, backgrounds)) return {"background"};
  if (intent.changing.empty() && has_any(what, "quoted")) return {"text", {{"text", "text"}}};
  return intent;
}

/// Without words such as "should look like".
Words without_linking_words(Words words) {
  const auto links = [](const std::string& word) {
    return (is_among(word, auxiliaries) && !is_among(word, "have has had")) ||
           is_among(word, "to into with become look like appear as");
  };
  return {std::ranges::find_if_not(words, links), words.end()};
}

Intent change_of_picture(Words subject, Words result) {
  const std::vector<Phrase> old = things_in(subject);
  const std::string head = old.empty() ? "" : old.front().head;
  if (has_any(subject, "style")) return {"style"};
  for (const std::string& kind : {global_kind(old), global_kind(result)}) {
    if (!kind.empty()) return {kind};
  }
  if (head == "everything" && has_any(result, colours)) return {"tone"};
  // "Make it a black sheep" is about the sheep that is there.
  const std::vector<Phrase> named = things_in(result);
  if (head != "it" || named.empty() || !is_among(result.front(), "a an"))
    return {head == "scene" ? "background" : "unknown"};
  return {"replace", {{named.front().head, named.front().head}}, named};
}

/// The owners should have, wear or hold what the words name.
Intent possession(const std::vector<Phrase>& owners, Words what) {
  const std::vector<Phrase> parts = things_in(what);
  if (parts.empty() || is_among(what.front(), "no nothing")) return {"attribute", owners};
  // With a colour or the like, it had such a thing already.
  const Words phrase = what.first(phrase_length(what));
  if (!has_any(phrase, colours) && !has_any(phrase, qualities)) return {"add", {}, parts};
  const Phrase& part = parts.front();
  return {"attribute", {{part.head, part.head, owners.front().text, "", part.is_plural}}, parts};
}

Intent change_of_things(Words subject, Words result, bool replaces) {
  const std::vector<Phrase> old = things_in(subject);
  const bool is_a_place = is_among(old.front().head, places);
  if (is_a_place && !global_kind(result).empty()) return {global_kind(result)};
  const std::string first = result.empty() ? "" : result.front();
  if (is_among(first, "disappear vanish gone removed")) return {"remove", old};
  if (is_among(first,
               "have has had wear wearing wears hold holding holds carry carrying contain eat eating ride riding"))
    return possession(old, result.subspan(1));
  const std::vector<Phrase> named = things_in(result);
  if (has_any(subject, "color colour colors colours") || (!named.empty() && is_among(named.front().head, colours)))
    return {"color", old};
  const bool is_quality = has_any(subject, aspects) || is_among(first, qualities) || is_among(first, verbs);
  if (!named.empty() && !is_quality && (replaces || is_among(first, "a an"))) return {"replace", old, named};
  if (is_a_place && !has_any(result, motions)) return {"style"};
  // It may take up other room than it did.
  return {has_any(subject, motions) || has_any(result, motions) ? "move" : "attribute", old, old};
}

/// The subject should become what the other words say. `replaces` if the verb says that they name another thing.
Intent change(Words subject, Words result, bool replaces = false) {
  const std::vector<Phrase> old = things_in(subject);
  if (old.empty() ? has_any(subject, "quoted") : old.front().text.starts_with("word "))
    return {"text", {{"text", "text"}}};
  const std::string head = old.empty() ? "" : old.front().head;
  if (is_among(head, backgrounds)) return {"background"};
  if (is_among(head, "view angle")) return {"view"};
  if (is_among(head, "time")) return {"weather"};
  if (has_any(result, "quoted") || is_among(head, "text word words lettering writing caption title"))
    return {"text", old};
  if (is_whole_picture(old) || !global_kind(old).empty())
    return change_of_picture(subject, without_linking_words(result));
  return change_of_things(subject, without_linking_words(result), replaces);
}

/// For words that follow "make" or "let".
Intent causation(Words words) {
  if (words.size() > 2 && words[0] == "there") return addition(words.subspan(2));
  const std::size_t length = subject_length(words);
  Words result = words.subspan(length);
  if (length > 1 && is_among(words.front(), "a an another")) return addition(words.first(length));
  // The subject may go on, as in "the cup on the left blue".
  if (!result.empty() && is_among(result.front(), "on in at near next behind under hanging")) {
    const auto start = std::find_if(result.begin() + 1, result.end(), [](const std::string& word) {
      return is_among(word, "a an into") || is_among(word, auxiliaries);
    });
    const bool is_new_thing = start != result.end() && !is_among(start[-1], prepositions);
    result = {is_new_thing ? start : result.end() - 1, result.end()};
    return change({words.begin(), result.begin()}, result);
  }
  return change(words.first(length), result, !result.empty() && result.front() == "into");
}

Intent recolouring(Words words) {
  Intent intent = causation(words);
  if (intent.kind == "attribute") return {"color", intent.changing};
  return intent.kind == "unknown" ? Intent{"tone"} : intent;
}

struct Rule {
  std::regex pattern;
  /// From the pattern's two groups.
  Intent (*read)(Words first, Words second);
};

// The first that matches counts.
const std::vector<Rule>& rules() {
  static const std::vector<Rule> all{
      {std::regex("(?:keep|keeping|leave|leaving|preserve|preserving|maintain|maintaining|do not|don't|ensure|make "
                  "sure) (?!only|nothing)(.+)"),
       [](Words what, Words) { return Intent{.kind = "nothing", .staying = subjects_in(what)}; }},
      {std::regex(
           "(?:extract|isolate|cut out|keep only|.*everything .*(?:except(?: for)?|but|apart from|other than)) (.+)"),
       [](Words what, Words) { return Intent{.kind = "background", .staying = subjects_in(what)}; }},
      {std::regex("(?:add|put|place|use|have) (.+) instead of (.+)"),
       [](Words now, Words old) { return change(old, now, true); }},
      {std::regex("substitute (.+) for (.+)"), [](Words now, Words old) { return change(old, now, true); }},
      {std::regex(
           "(?:replace|swap|substitute|exchange|switch|trade)(?: out)? (.+?) (with .+|by .+|for .+|to .+|into .+)"),
       [](Words old, Words now) { return change(old, now.subspan(1), true); }},
      {std::regex("(?:remove|delete|erase|eliminate|get rid of|take away|take out|take off|clear|clean up|wipe "
                  "out|lose|drop|hide|without|no more) (.+)"),
       [](Words what, Words) { return removal(what); }},
      {std::regex("(?:take|get|wipe|cut) (.+?) (?:out|off|away|from)(?: .*)?"),
       [](Words what, Words) { return removal(what); }},
      {std::regex("there (?:should|must) (?:be no|not be) (.+)"), [](Words what, Words) { return removal(what); }},
      {std::regex("(?:move|put|place|transport) (it|him|her|them|the .+?) (?:to|in|on|into|onto|at) an? (.+)"),
       [](Words what, Words) { return Intent{.kind = "background", .staying = subjects_in(what)}; }},
      {std::regex("(?:move|shift|relocate|rotate|flip|enlarge|shrink|resize|scale|scale up|scale "
                  "down|nudge|slide|push|pull|drag|center|centre|reposition|put|place) (the .+)"),
       [](Words what, Words) {
         return is_whole_picture(things_in(what)) ? Intent{"view"} : Intent{"move", things_in(what), things_in(what)};
       }},
      {std::regex("give (.+)"),
       [](Words words, Words) {
         const std::size_t length = is_among(words.front(), "it him her them") ? 1 : subject_length(words);
         const bool is_global = is_whole_picture(things_in(words.first(length))) && !global_kind(words).empty();
         return is_global ? Intent{global_kind(words)} : addition(words.subspan(length));
       }},
      {std::regex("(?:cover|fill|top|decorate) (.+?) (?:with|in) (.+)"),
       [](Words old, Words now) {
         return is_whole_picture(things_in(old)) ? addition(now) : Intent{"add", things_in(old), things_in(now)};
       }},
      {std::regex(
           "(?:add|put|place|insert|include|draw|attach|hang|introduce|write|show|see|create|generate|(?:have "
           ")?there (?:should |must |could )?(?:be|is|are|was|were)|have(?= an? | some | [a-z]+s ))(?: in)? (.+)"),
       [](Words what, Words) { return addition(what); }},
      {std::regex("(?:change|turn|transform|convert|modify|alter|switch|adjust|edit|set|update|redraw|render) (.+?) "
                  "(?:from .+? )?(to .+|into .+|for .+|as .+)"),
       [](Words old, Words now) { return change(old, now.subspan(1), true); }},
      {std::regex("(?:paint|colou?r|recolou?r|dye|tint) (.+)"), [](Words words, Words) { return recolouring(words); }},
      {std::regex("(?:turn|switch) (?:on|off) (.+)"), [](Words what, Words) { return change(what, {}); }},
      {std::regex("(?:make|let|have|turn|get|can|could) (.+)"), [](Words words, Words) { return causation(words); }},
      {std::regex("((?:the|his|her|its|their|a|an) .+|(?:he|she|it|they) (?:is|was|were|had|has|should) .+)"),
       [](Words words, Words) { return causation(words); }},
      {std::regex("[a-z]+ (?:up |down )?((?:the|his|her|its|their|this) .+)"),
       [](Words what, Words) { return change(what.first(phrase_length(what)), what.subspan(phrase_length(what))); }},
  };
  return all;
}

Intent read_clause(const std::string& clause) {
  const std::vector<std::string> words = words_of(clause);
  Intent intent;
  for (const Rule& rule : rules()) {
    if (std::smatch groups; std::regex_match(clause, groups, rule.pattern)) {
      intent = rule.read(words_of(groups.str(1)), words_of(groups.str(2)));
      break;
    }
  }
  if (intent.kind != "nothing" && asks_for_new_view(clause)) return {"view"};
  const bool names_nothing = intent.changing.empty() && intent.appearing.empty();
  if (!names_nothing || is_among(intent.kind, "background nothing") || grounding::is_global(intent.kind)) return intent;
  if (has_any(words, backgrounds)) return {"background"};
  return {global_kind(words).empty() ? "unknown" : global_kind(words)};
}

}  // namespace

Intent read_instruction(const std::string& instruction) {
  Intent whole;
  if (instruction.size() > longest_instruction) return whole;
  std::string global;
  for (const std::string& clause : clauses_of(plain_form(instruction))) {
    const Intent part = read_clause(clause);
    std::ranges::copy(part.staying, std::back_inserter(whole.staying));
    if (is_among(part.kind, "nothing unknown")) continue;
    if (part.kind == "view") return part;
    whole.moves |= part.kind == "move";
    if (grounding::is_global(part.kind) && global.empty()) global = part.kind;
    const bool is_swap = whole.kind == "remove" && part.kind == "add";
    if (whole.kind != "background")
      whole.kind = is_swap                                                                     ? "replace"
                   : is_among(whole.kind, "unknown " + part.kind) || part.kind == "background" ? part.kind
                                                                                               : "mixed";
    std::ranges::copy(part.changing, std::back_inserter(whole.changing));
    std::ranges::copy(part.appearing, std::back_inserter(whole.appearing));
  }
  return global.empty() ? whole : Intent{.kind = global, .moves = whole.moves};
}

}  // namespace editgauge::english
