#include <algorithm>
#include <editgauge/error.hpp>
#include <editgauge/mask.hpp>
#include <opencv2/imgproc.hpp>
#include <span>
#include <vector>

namespace editgauge {
namespace {

/// The lengths of alternating runs down the columns, starting with pixels outside the mask.
std::vector<std::int64_t> run_lengths(const Mask& mask) {
  const cv::Mat columns = mask.pixels().t();
  const std::span<const uchar> pixels(columns.data, columns.total());
  std::vector<std::int64_t> runs;
  uchar next = 255;
  for (auto start = pixels.begin(); start != pixels.end(); next = static_cast<uchar>(~next)) {
    const auto end = std::find(start, pixels.end(), next);
    runs.push_back(end - start);
    start = end;
  }
  return runs;
}

/// A signed number as printable characters of five bits each, lowest first. The sixth bit says that more follow.
void append_number(std::string& text, std::int64_t number) {
  for (bool more = true; more;) {
    const std::int64_t bits = number & 0x1f;
    number >>= 5;
    const bool looks_negative = (bits & 0x10) != 0;
    more = number != (looks_negative ? -1 : 0);
    text += static_cast<char>('0' + bits + (more ? 0x20 : 0));
  }
}

std::vector<std::int64_t> read_runs(std::string_view counts) {
  constexpr int longest_number = 50;
  std::vector<std::int64_t> runs;
  std::int64_t number = 0;
  int shift = 0;
  for (const char character : counts) {
    const std::int64_t code = character - '0';
    number |= (code & 0x1f) << shift;
    shift += 5;
    if ((code & 0x20) != 0 && shift < longest_number) continue;
    if ((code & 0x10) != 0) number -= std::int64_t{1} << shift;
    runs.push_back(std::clamp<std::int64_t>(number + (runs.size() > 2 ? runs[runs.size() - 2] : 0), -1,
                                            std::int64_t{1} << longest_number));
    number = shift = 0;
  }
  return runs;
}

}  // namespace

Mask::Mask(const cv::Mat& pixels) {
  if (pixels.empty() || pixels.dims != 2 || pixels.channels() != 1) {
    throw Error("a mask needs one channel, but got {}x{} of {}", pixels.cols, pixels.rows,
                cv::typeToString(pixels.type()));
  }
  cv::compare(pixels, 0, pixels_, cv::CMP_NE);
}

std::int64_t Mask::area() const { return cv::countNonZero(pixels_); }

Mask Mask::resized(cv::Size size) const {
  if (size == pixels_.size()) return *this;
  cv::Mat stretched;
  cv::resize(pixels_, stretched, size, 0, 0, cv::INTER_NEAREST_EXACT);
  return Mask(stretched);
}

double iou(const Mask& first, const Mask& second) {
  if (first.size() != second.size()) {
    throw Error("masks of {}x{} and {}x{} pixels cannot be compared", first.size().width, first.size().height,
                second.size().width, second.size().height);
  }
  const std::int64_t both = cv::countNonZero(first.pixels() & second.pixels());
  const std::int64_t either = first.area() + second.area() - both;
  return either == 0 ? 1.0 : static_cast<double>(both) / static_cast<double>(either);
}

EncodedMask encode(const Mask& mask) {
  EncodedMask encoded{.size = mask.size(), .area = mask.area()};
  const std::vector<std::int64_t> runs = run_lengths(mask);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    // From the fourth run on, COCO stores the difference from the last run of the same kind.
    append_number(encoded.counts, i > 2 ? runs[i] - runs[i - 2] : runs[i]);
  }
  return encoded;
}

Mask decode(const EncodedMask& encoded) { return decode(encoded.size, read_runs(encoded.counts)); }

Mask decode(cv::Size size, std::span<const std::int64_t> runs) {
  const auto mismatch = [&] {
    return Error("a mask's runs do not add up to its {}x{} pixels", size.width, size.height);
  };
  const cv::Mat columns(size.width, size.height, CV_8U);
  std::span<uchar> left(columns.data, columns.total());
  uchar value = 0;
  for (const std::int64_t run : runs) {
    if (run < 0 || run > std::ssize(left)) throw mismatch();
    std::fill_n(left.begin(), run, std::exchange(value, static_cast<uchar>(~value)));
    left = left.subspan(static_cast<std::size_t>(run));
  }
  if (!left.empty()) throw mismatch();
  return Mask(columns.t());
}

}  // namespace editgauge
