#include "words.hpp"

#include <algorithm>

namespace editgauge::english {

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t start = 0; (start = text.find_first_not_of(' ', start)) != std::string_view::npos;
       start += words.back().size())
    words.emplace_back(text.substr(start, text.find(' ', start) - start));
  return words;
}

bool is_among(std::string_view word, std::string_view list) {
  return (" " + std::string(list) + " ").find(" " + std::string(word) + " ") != std::string::npos;
}

bool has_any(Words words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, list); });
}

}  // namespace editgauge::english
