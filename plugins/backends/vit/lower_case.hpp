#pragma once

#include <unicode/locid.h>
#include <unicode/unistr.h>

namespace editgauge::vit {

/// Letter by letter, as Hugging Face's tokenizers do it. So Greek gets no final sigma.
inline icu::UnicodeString lower_case(const icu::UnicodeString& text) {
  icu::UnicodeString lower;
  for (std::int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1))
    lower += icu::UnicodeString(text.char32At(i)).toLower(icu::Locale::getRoot());
  return lower;
}

}  // namespace editgauge::vit
