#include "vit/clip_tokenizer.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <editgauge/error.hpp>
#include <fstream>
#include <nlohmann/json.hpp>

#include "vit/lower_case.hpp"

namespace editgauge::vit {
namespace {

enum class Letter : std::uint8_t { space, letter, digit, other };

Letter class_of(UChar32 character) {
  if (u_isUWhiteSpace(character) != 0) return Letter::space;
  if ((U_GET_GC_MASK(character) & U_GC_L_MASK) != 0) return Letter::letter;
  return (U_GET_GC_MASK(character) & U_GC_N_MASK) != 0 ? Letter::digit : Letter::other;
}

/// Where the word that starts at `start` ends: an ending such as 's, one digit, or a run of one class.
std::int32_t end_of_word(const icu::UnicodeString& text, std::int32_t start) {
  for (const icu::UnicodeString ending : {u"'s", u"'t", u"'re", u"'ve", u"'m", u"'ll", u"'d"}) {
    if (text.compare(start, ending.length(), ending) == 0) return start + ending.length();
  }
  const Letter kind = class_of(text.char32At(start));
  std::int32_t end = text.moveIndex32(start, 1);
  while (kind != Letter::digit && end < text.length() && class_of(text.char32At(end)) == kind)
    end = text.moveIndex32(end, 1);
  return end;
}

/// GPT-2's: a visible byte stands for itself, and the others for the characters from 256 on.
std::string symbol_of(unsigned char byte) {
  UChar32 character = byte;
  if (byte <= ' ') character = 256 + byte;
  if (byte >= 127 && byte <= 160) character = 162 + byte;
  if (byte == 173) character = 323;
  std::string symbol;
  return icu::UnicodeString(character).toUTF8String(symbol);
}

}  // namespace

ClipTokenizer::ClipTokenizer(const std::filesystem::path& vocabulary, const std::filesystem::path& merges) {
  try {
    nlohmann::json::parse(std::ifstream(vocabulary)).get_to(ids_);
  } catch (const nlohmann::json::exception&) {
    throw Error("{}: this is no vocabulary; copy or download it again", vocabulary.string());
  }
  std::ifstream lines(merges);
  for (std::string line; std::getline(lines, line);) ranks_.emplace(line.substr(0, line.find('\r')), ranks_.size());
}

std::vector<std::string> ClipTokenizer::pieces_of(const std::string& word) const {
  std::vector<std::string> pieces;
  for (const char byte : word) pieces.push_back(symbol_of(static_cast<unsigned char>(byte)));
  pieces.back() += "</w>";
  while (true) {
    std::pair<std::size_t, std::size_t> best{ranks_.size(), 0};  // The rank, and the second piece's place.
    for (std::size_t i = 1; i < pieces.size(); ++i) {
      if (const auto merge = ranks_.find(pieces[i - 1] + ' ' + pieces[i]); merge != ranks_.end())
        best = std::min(best, {merge->second, i});
    }
    if (best.second == 0) return pieces;
    pieces[best.second - 1] += pieces[best.second];
    pieces.erase(pieces.begin() + static_cast<std::ptrdiff_t>(best.second));
  }
}

std::vector<std::int64_t> ClipTokenizer::operator()(const std::string& text, std::size_t most_tokens) const {
  // No token has more letters than this, and merging takes the square of a word's length.
  constexpr std::size_t longest_token = 32;
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString plain =
      lower_case(icu::Normalizer2::getNFCInstance(status)->normalize(icu::UnicodeString::fromUTF8(text), status));

  std::vector<std::int64_t> ids{ids_.at("<|startoftext|>")};
  for (std::int32_t start = 0; start < plain.length() && ids.size() < most_tokens; start = end_of_word(plain, start)) {
    if (class_of(plain.char32At(start)) == Letter::space) continue;
    std::string word;
    plain.tempSubStringBetween(start, end_of_word(plain, start)).toUTF8String(word);
    for (const std::string& piece : pieces_of(word.substr(0, longest_token * most_tokens)))
      ids.push_back(ids_.at(piece));
  }
  ids.resize(std::min(ids.size(), most_tokens - 1));
  ids.push_back(ids_.at("<|endoftext|>"));
  return ids;
}

}  // namespace editgauge::vit
