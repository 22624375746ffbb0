#include "support/text_file.hpp"

#include <iconv.h>

#include <algorithm>
#include <editgauge/error.hpp>
#include <memory>

#include "support/files.hpp"
#include "support/limits.hpp"

namespace editgauge {
namespace {

std::string to_utf8(std::string bytes, const std::string& name) {
  const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  const std::unique_ptr<void, decltype(&::iconv_close)> converter(::iconv_open("UTF-8", is_utf16 ? "UTF-16" : "UTF-8"),
                                                                  &::iconv_close);
  std::string text(is_utf16 ? 2 * bytes.size() : bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  ::iconv(converter.get(), &in, &in_left, &out, &out_left);
  text.resize(text.size() - out_left);
  const std::size_t sound = std::min(text.find('\0'), text.size());
  if (in_left == 0 && sound == text.size()) return text;
  throw Error("{}:{}: this is not UTF-8 text; check the path, or save it as UTF-8 (in Excel, as \"CSV UTF-8\")", name,
              std::ranges::count(std::string_view(text).substr(0, sound), '\n') + 1);
}

void refuse_other_files(std::string_view bytes, const std::string& name) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    throw Error("{}: this is a workbook or an archive, not text; export it as CSV", name);
  }
  if (bytes.starts_with("\x1f\x8b")) throw Error("{}: this is compressed; unpack it, or pass <(gunzip -c FILE)", name);
  if (bytes.starts_with("PAR1")) throw Error("{}: this is Parquet, not text; export it as JSON Lines or CSV", name);
}

}  // namespace

std::string decode_text(std::string bytes, const std::string& name) {
  refuse_other_files(bytes, name);
  bytes = to_utf8(std::move(bytes), name);
  if (bytes.ends_with('\x1a')) bytes.pop_back();  // The end-of-file mark that Windows' `copy` leaves.

  std::string text;
  text.reserve(bytes.size() + 1);
  for (std::string_view rest = bytes; !rest.empty();) {
    while (rest.starts_with("\xef\xbb\xbf"))
      rest.remove_prefix(3);  // Files joined with `cat` have a mark at each seam.
    const std::size_t length = std::min(rest.find_first_of("\r\n"), rest.size());
    text.append(rest.substr(0, length)).push_back('\n');
    rest.remove_prefix(length);
    // Python's csv module on Windows ends lines with "\r\r\n", unless told not to.
    const std::size_t returns = std::min(rest.find_first_not_of('\r'), std::size_t{2});
    rest.remove_prefix(returns < rest.size() && rest[returns] == '\n' ? returns + 1
                                                                      : std::min<std::size_t>(1, rest.size()));
  }
  return text;
}

std::string read_text(const std::filesystem::path& path) {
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
