#include "results/line_reader.hpp"

#include <editgauge/error.hpp>

#include "support/text.hpp"

namespace editgauge {

void throw_damaged_run(const std::string& place, std::string_view cause) {
  throw Error("{}: the run is damaged: {}; run `editgauge run` again, or restore the folder", place, cause);
}

std::optional<std::string> LineReader::next() {
  while (start_ < buffer_.size() || offset_ < size_) {
    const std::size_t end = std::min(buffer_.find('\n', start_), buffer_.size());
    if (end == buffer_.size() && offset_ < size_) {
      const std::uint64_t more = std::min<std::uint64_t>(size_ - offset_, 1 << 20);
      buffer_ = buffer_.substr(std::min(std::exchange(start_, 0), end)) + file_.read(offset_, more);
      offset_ += more;
      continue;
    }
    std::string line = buffer_.substr(start_, end - start_);
    start_ = end + 1;
    if (trim(line).empty()) continue;
    ++lines_;
    return line;
  }
  return std::nullopt;
}

void LineReader::finish() {
  while (next()) continue;
  if (lines_ != count_) throw_wrong_count();
}

void LineReader::throw_wrong_count() const {
  throw_damaged_run(file_.path().string(),
                    fmt::format("it has {}, and by summary.json it should have {}", counted(lines_, "line"), count_));
}

}  // namespace editgauge
