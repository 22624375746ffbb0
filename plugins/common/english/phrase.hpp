#pragma once

#include <string>

#include "words.hpp"

namespace editgauge::english {

/// Something that an instruction names.
struct Phrase {
  std::string text;   ///< without its article or its place
  std::string head;   ///< its main noun
  std::string owner;  ///< what it is a part of, if the instruction says
  std::string side;   ///< left, right, top, bottom or middle, if that tells it from others of its kind
  bool is_plural = false;
};

/// How many of the words make up the noun phrase that starts them.
std::size_t phrase_length(Words words);

/// The same where a verb or a description follows with no preposition between, as in "make | the sofa | dark red".
std::size_t subject_length(Words words);

/// The phrase that starts the words, and any that are joined to it by "and" or commas.
std::vector<Phrase> phrases_in(Words words);

}  // namespace editgauge::english
