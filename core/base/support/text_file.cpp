#include "support/text_file.hpp"

#include <iconv.h>

#include <algorithm>
#include <editgauge/error.hpp>
#include <memory>
#include <optional>

#include "support/files.hpp"
#include "support/limits.hpp"
#include "support/unicode.hpp"

namespace editgauge {
namespace {

using namespace std::string_view_literals;

/// Nothing if the bytes are not valid in that encoding.
std::optional<std::string> to_utf8(std::string bytes, const char* encoding) {
  iconv_t opened = ::iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw Error("this system cannot convert from {}; save the file as UTF-8", encoding);
  const std::unique_ptr<void, decltype(&::iconv_close)> converter(opened, &::iconv_close);
  std::string text(3 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  if (::iconv(converter.get(), &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1)) return std::nullopt;
  text.resize(text.size() - out_left);
  return text;
}

/// With or without a byte order mark: these files start with an ASCII character, whose other bytes are zero.
const char* wide_encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xfe\xff"sv)) return "UTF-32BE";
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\xff\xfe") || (bytes[0] != 0 && bytes[1] == 0)) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff") || (bytes[0] == 0 && bytes[1] != 0)) return "UTF-16BE";
  return nullptr;
}

void refuse_other_files(std::string_view bytes, const std::string& name) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    throw Error("{}: this is a workbook or an archive, not text; export it as CSV", name);
  }
  if (bytes.starts_with("\x1f\x8b")) throw Error("{}: this is compressed; unpack it, or pass <(gunzip -c FILE)", name);
  if (bytes.starts_with("PAR1")) throw Error("{}: this is Parquet, not text; export it as JSON Lines or CSV", name);
}

void append_line(TextFile& file, std::string_view line, const std::string& name, std::size_t number) {
  // Files that were joined with `cat` have a mark at each seam.
  while (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
  if (is_ascii(line) || to_utf8(std::string(line), "UTF-8")) {
    file.text += line;
  } else if (const auto converted = to_utf8(std::string(line), "WINDOWS-1252")) {
    file.text += *converted;
    if (file.advice.empty()) {
      file.advice = fmt::format(
          "{}:{}: this is not UTF-8, so it is read as Windows-1252; if letters come out wrong, save it as UTF-8", name,
          number);
    }
  } else {
    throw Error("{}:{}: the text's encoding is unknown; save it as UTF-8", name, number);
  }
  file.text += '\n';
}

}  // namespace

TextFile decode_text(std::string bytes, const std::string& name) {
  refuse_other_files(bytes, name);
  if (const char* encoding = wide_encoding_of(bytes)) {
    auto converted = to_utf8(std::move(bytes), encoding);
    if (!converted) throw Error("{}: it starts as {} but does not go on so; save it as UTF-8", name, encoding);
    bytes = std::move(*converted);
  }
  if (bytes.find('\0') != std::string::npos)
    throw Error("{}: this is not a text file, as it holds zero bytes; check the path", name);
  if (bytes.ends_with('\x1a')) bytes.pop_back();  // The end-of-file mark that Windows' `copy` leaves.

  TextFile file;
  file.text.reserve(bytes.size() + 1);
  std::string_view rest = bytes;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::size_t length = std::min(rest.find_first_of("\r\n"), rest.size());
    append_line(file, rest.substr(0, length), name, number);
    rest.remove_prefix(length);
    // Python's csv module on Windows ends lines with "\r\r\n", unless told not to.
    const std::size_t returns = std::min(rest.find_first_not_of('\r'), std::size_t{2});
    rest.remove_prefix(returns < rest.size() && rest[returns] == '\n' ? returns + 1
                                                                      : std::min<std::size_t>(1, rest.size()));
  }
  return file;
}

TextFile read_text(const std::filesystem::path& path) {
  std::string bytes;
  std::size_t line_start = 0;
  const auto end_line_at = [&](std::size_t end) {
    if (end - line_start <= limits::line_bytes.value()) return;
    const auto line = std::count(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(line_start), '\n') + 1;
    limits::line_bytes.enforce(end - line_start, fmt::format("{}:{}", path.string(), line));
  };
  stream_file(path, [&](std::string_view piece) {
    const std::size_t start = bytes.size();
    bytes += piece;
    for (std::size_t i = start; i < bytes.size(); ++i) {
      if (bytes[i] != '\n' && bytes[i] != '\r') continue;
      end_line_at(i);
      line_start = i + 1;
    }
    end_line_at(bytes.size());
  });
  return decode_text(std::move(bytes), path.string());
}

}  // namespace editgauge
