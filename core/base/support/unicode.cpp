#include "support/unicode.hpp"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <algorithm>

namespace editgauge {
namespace {

std::string normalised(const std::string& text, const icu::Normalizer2* (*form)(UErrorCode&)) {
  if (is_ascii(text)) return text;
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = form(status);
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  if (normalizer != nullptr) normalizer->normalizeUTF8(0, text, sink, nullptr, status);
  return status > U_ZERO_ERROR ? text : result;
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::string composed(const std::string& text) { return normalised(text, &icu::Normalizer2::getNFCInstance); }

std::string decomposed(const std::string& text) { return normalised(text, &icu::Normalizer2::getNFDInstance); }

}  // namespace editgauge
