#include "support/text_file.hpp"

#include <iconv.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <editgauge/error.hpp>
#include <utility>

#include "support/files.hpp"
#include "support/limits.hpp"

namespace editgauge {
namespace {

void refuse_other_files(std::string_view bytes, const std::string& name) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    throw Error("{}: this is a workbook or an archive, not text; export it as CSV", name);
  }
  if (bytes.starts_with("\x1f\x8b")) throw Error("{}: this is compressed; unpack it, or end its name with .gz", name);
  if (bytes.starts_with("PAR1"))
    throw Error("{}: this is Parquet, not text; export it as CSV. Only pairs are read from a file named .parquet",
                name);
}

std::function<std::string()> pieces_of(const std::filesystem::path& path) {
  const auto stream = std::make_shared<InputStream>(path);
  if (path.extension() != ".gz") return [stream] { return stream->next_piece(); };
  return [path, file = std::shared_ptr<gzFile_s>(::gzopen(path.c_str(), "rbe"), &::gzclose)] {
    std::string piece(std::size_t{1} << 16, '\0');
    piece.resize(::gzfread(piece.data(), 1, piece.size(), file.get()));
    int status = Z_OK;
    ::gzerror(file.get(), &status);
    if (status != Z_OK) throw Error("{}: it is damaged or cut short; copy or download it again", path.string());
    return piece;
  };
}

}  // namespace

TextReader::TextReader(const std::filesystem::path& path) : name_(path), next_piece_(pieces_of(path)) { start(); }

TextReader::TextReader(std::string bytes, std::string name)
    : name_(std::move(name)), next_piece_([all = std::move(bytes)]() mutable { return std::exchange(all, {}); }) {
  start();
}

void TextReader::start() {
  const std::string first = next_piece_();
  refuse_other_files(first, name_);
  const bool is_utf16 = first.starts_with("\xff\xfe") || first.starts_with("\xfe\xff");
  converter_.reset(::iconv_open("UTF-8", is_utf16 ? "UTF-16" : "UTF-8"), &::iconv_close);
  decode(first);
  widen();
}

void TextReader::decode(std::string_view piece) {
  is_at_end_ = piece.empty();
  undecoded_ += piece;
  std::string text(2 * undecoded_.size(), '\0');
  char* in = undecoded_.data();
  char* out = text.data();
  std::size_t in_left = undecoded_.size();
  std::size_t out_left = text.size();
  ::iconv(converter_.get(), &in, &in_left, &out, &out_left);
  const bool is_invalid = in_left > 0 && (errno != EINVAL || is_at_end_);
  undecoded_.erase(0, undecoded_.size() - in_left);
  text.resize(text.size() - out_left);

  const std::size_t sound = std::min(text.find('\0'), text.size());
  const bool is_text = !is_invalid && sound == text.size();
  // Letters in place of the rest let every line before the fault be counted.
  if (!is_text) text.replace(sound, std::string::npos, text.size() - sound + 3, 'x');
  is_at_end_ &= is_text;
  unfinished_ += text;
  take_whole_lines();
  if (is_text) return;
  throw NotText("{}:{}: this is not UTF-8 text; check the path, or save it as UTF-8 (in Excel, as \"CSV UTF-8\")",
                name_, lines_taken_ + 1);
}

void TextReader::take_whole_lines() {
  if (is_at_end_ && unfinished_.ends_with('\x1a')) unfinished_.pop_back();  // The mark that Windows' `copy` leaves.
  const std::uint64_t longest = limits::line_bytes.value();
  std::string_view rest = unfinished_;
  while (!rest.empty()) {
    const std::string_view::const_iterator end =
        std::find_if(rest.begin() + std::min(searched_, rest.size()), rest.end(),
                     [](char byte) { return byte == '\n' || byte == '\r'; });
    std::string_view line(rest.begin(), end);
    if (line.size() > longest) limits::line_bytes.enforce(line.size(), fmt::format("{}:{}", name_, lines_taken_ + 1));
    searched_ = line.size();
    // Python's csv module on Windows ends lines with "\r\r\n", unless told not to.
    const std::string_view after = rest.substr(line.size(), 3);
    if (after.size() < 3 && !after.ends_with('\n') && !is_at_end_) break;
    rest.remove_prefix(line.size() + (after == "\r\r\n" ? 3 : after.starts_with("\r\n") ? 2 : after.empty() ? 0 : 1));
    while (line.starts_with("\xef\xbb\xbf"))
      line.remove_prefix(3);  // Files joined with `cat` have a mark at each seam.
    lines_.append(line).push_back('\n');
    ++lines_taken_;
    searched_ = 0;
  }
  unfinished_.erase(0, unfinished_.size() - rest.size());
}

bool TextReader::widen() {
  lines_.erase(0, std::exchange(start_, 0));
  const std::size_t before = lines_.size();
  while (!is_at_end_ && lines_.size() <= 2 * before) decode(next_piece_());
  return lines_.size() > before;
}

void TextReader::skip(std::size_t length) {
  const std::string_view skipped = window().substr(0, length);
  line_ += static_cast<std::size_t>(std::ranges::count(skipped, '\n'));
  start_ += skipped.size();
  if (window().empty()) widen();
}

std::string_view TextReader::all() {
  while (widen()) continue;
  return window();
}

}  // namespace editgauge
