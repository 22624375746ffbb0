#include <algorithm>
#include <editgauge/error.hpp>
#include <editgauge/mask.hpp>
#include <editgauge/patch.hpp>
#include <opencv2/imgproc.hpp>
#include <span>
#include <vector>

namespace editgauge {
namespace {

/// The lengths of alternating runs down the image's columns, starting with pixels outside the mask. `part` holds all of
/// the mask, and has its corner at `origin`.
std::vector<std::int64_t> run_lengths(const cv::Mat1b& part, cv::Point origin, cv::Size image) {
  const cv::Mat1b columns = part.empty() ? part : cv::Mat1b(part.t());
  std::vector<std::int64_t> runs;
  std::int64_t covered = 0;
  for (int x = 0; x < columns.rows; ++x) {
    const std::span column(columns[x], static_cast<std::size_t>(columns.cols));
    const std::int64_t top = std::int64_t{origin.x + x} * image.height + origin.y;
    for (auto start = std::ranges::find(column, 255); start != column.end();) {
      const auto end = std::find(start, column.end(), 0);
      const std::int64_t gap = top + (start - column.begin()) - covered;
      // Without a gap, it goes on from the foot of the last column.
      if (gap > 0 || runs.empty()) runs.insert(runs.end(), {gap, 0});
      runs.back() += end - start;
      covered += gap + (end - start);
      start = std::find(end, column.end(), 255);
    }
  }
  if (const std::int64_t rest = std::int64_t{image.width} * image.height - covered; rest > 0) runs.push_back(rest);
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

std::string write_runs(const std::vector<std::int64_t>& runs) {
  std::string counts;
  // From the fourth run on, COCO stores the difference from the last run of the same kind.
  for (std::size_t i = 0; i < runs.size(); ++i) append_number(counts, i > 2 ? runs[i] - runs[i - 2] : runs[i]);
  return counts;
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
  return {mask.size(), mask.area(), write_runs(run_lengths(mask.pixels(), {}, mask.size()))};
}

EncodedMask encode(const Patch& patch, cv::Size image) {
  if ((patch.bounds() & cv::Rect({}, image)) != patch.bounds())
    throw Error("a patch reaches past its image of {}x{} pixels", image.width, image.height);
  return {image, patch.area(), write_runs(run_lengths(patch.pixels(), patch.bounds().tl(), image))};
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
