#include "image/header.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "image/colour.hpp"
#include "image/heif.hpp"
#include "image/png.hpp"
#include "support/limits.hpp"

namespace editgauge {
namespace {

using namespace std::string_view_literals;

constexpr std::endian big = std::endian::big;
constexpr std::endian little = std::endian::little;
constexpr std::string_view exif_mark = "Exif\0\0"sv;
constexpr std::string_view profile_mark = "ICC_PROFILE\0"sv;

enum class Tag : std::uint16_t {
  width = 256,
  height = 257,
  photometric = 262,
  orientation = 274,
  extra_samples = 338,
  profile = 34675
};

struct TagValue {
  std::uint64_t number = 0;
  std::uint64_t lowest_byte = 0;  ///< where it is in the file
  std::uint64_t count = 0;        ///< of its values. Of many, `number` is where they start
};

cv::Size checked_size(std::uint64_t width, std::uint64_t height) {
  if (width == 0 || height == 0 || std::max(width, height) > std::numeric_limits<int>::max()) {
    throw Error("the file is damaged: it claims {}x{} pixels", width, height);
  }
  limits::pixels.enforce(width * height, fmt::format("{}x{}", width, height));
  return {static_cast<int>(width), static_cast<int>(height)};
}

/// The numbers in the first directory of a TIFF file, which is also what EXIF data is. A tag that is not there gives 0.
std::map<Tag, TagValue> tiff_tags(const ImageBytes& bytes) {
  const std::endian order = bytes.text(0, 2) == "MM" ? big : little;
  const bool is_big_tiff = bytes.number(2, 2, order) == 43;
  const std::uint64_t word = is_big_tiff ? 8 : 4;
  const std::uint64_t count_size = is_big_tiff ? 8 : 2;
  const std::uint64_t directory = bytes.number(word, word, order);
  const std::uint64_t count = std::min<std::uint64_t>(bytes.number(directory, count_size, order), 0xffff);

  std::map<Tag, TagValue> tags;
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t entry = directory + count_size + i * (4 + 2 * word);  // tag, type, count, value
    const std::map<std::uint64_t, std::uint64_t> sizes{
        {3, 2}, {4, 4}, {7, word}, {16, word}};  // SHORT, LONG, bytes, LONG8
    const auto size = sizes.find(bytes.number(entry + 2, 2, order));
    if (size == sizes.end()) continue;
    const std::uint64_t value = entry + 4 + word;
    tags.emplace(static_cast<Tag>(bytes.number(entry, 2, order)),
                 TagValue{bytes.number(value, size->second, order), order == big ? value + size->second - 1 : value,
                          bytes.number(entry + 4, word, order)});
  }
  return tags;
}

int valid_orientation(std::uint64_t value) { return value >= 1 && value <= 8 ? static_cast<int>(value) : 1; }

ImageHeader png_header(const ImageBytes& bytes) {
  const std::uint64_t bits = std::clamp<std::uint64_t>(bytes.number(24, 1, big), 1, 16);
  const std::uint64_t colour_type = bytes.number(25, 1, big);
  ImageHeader header{.format = ImageFormat::png,
                     .size = checked_size(bytes.number(16, 4, big), bytes.number(20, 4, big)),
                     .has_palette = colour_type == 3,
                     .ends_properly = true};
  std::string codes;
  for (const auto& [type, offset, length] : png_chunks(bytes)) {
    if (type == "eXIf") header.orientation = exif_orientation(bytes.text(offset, length));
    if (type == "iCCP") header.profile = unpacked_profile(bytes.text(offset, length));
    if (type == "cICP") codes = bytes.text(offset, 2);
    if (type == "tRNS" && colour_type == 0)
      header.transparent_grey = bytes.number(offset, 2, big) * (bits < 8 ? 255 / ((1U << bits) - 1) : 1);
  }
  if (header.profile.empty() && !codes.empty()) header.profile = profile_of_codes(codes[0], codes[1]);
  return header;
}

ImageHeader jpeg_header(const ImageBytes& bytes) {
  ImageHeader header{
      .format = ImageFormat::jpeg, .lossy = true, .ends_properly = bytes.text(bytes.size() - 2, 2) == "\xff\xd9"};
  for (std::uint64_t offset = 2;;) {
    const std::uint64_t marker = bytes.number(offset, 2, big);
    if (marker <= 0xff00 || marker == 0xffff) {  // Padding between segments.
      ++offset;
      continue;
    }
    const std::uint64_t length = std::max<std::uint64_t>(bytes.number(offset + 2, 2, big), 2);
    const bool starts_frame = (marker & 0xfff0) == 0xffc0 && marker != 0xffc4 && marker != 0xffc8 && marker != 0xffcc;
    if (starts_frame) {
      header.size = checked_size(bytes.number(offset + 7, 2, big), bytes.number(offset + 5, 2, big));
      return header;
    }
    // A large profile comes in parts, each after its number and their count.
    if (marker == 0xffe2 && length > 16 && bytes.text(offset + 4, profile_mark.size()) == profile_mark)
      header.profile += bytes.text(offset + 18, length - 16);
    if (marker == 0xffe1 && header.orientation == 1) {
      if (const std::string data = bytes.text(offset + 4, length - 2); data.starts_with(exif_mark))
        header.orientation = exif_orientation(data);
    }
    offset += 2 + length;
  }
}

ImageHeader webp_header(const ImageBytes& bytes) {
  ImageHeader header{.format = ImageFormat::webp, .ends_properly = true};
  const std::uint64_t end = 8 + bytes.number(4, 4, little);
  bytes.require(0, end);
  for (std::uint64_t offset = 12; offset + 8 <= end;) {
    const std::string type = bytes.text(offset, 4);
    const std::uint64_t length = bytes.number(offset + 4, 4, little);
    const auto field = [&](std::uint64_t place, std::uint64_t size) {
      return bytes.number(offset + 8 + place, size, little);
    };
    if (type == "VP8X") header.size = checked_size(field(4, 3) + 1, field(7, 3) + 1);
    if (type == "VP8 " && header.size.empty()) header.size = checked_size(field(6, 2) & 0x3fff, field(8, 2) & 0x3fff);
    if (type == "VP8L" && header.size.empty())
      header.size = checked_size((field(1, 4) & 0x3fff) + 1, (field(1, 4) >> 14 & 0x3fff) + 1);
    if (type == "VP8 ") header.lossy = true;
    if (type == "ICCP") header.profile = bytes.text(offset + 8, length);
    if (type == "EXIF") header.orientation = exif_orientation(bytes.text(offset + 8, length));
    offset += 8 + length + length % 2;
  }
  if (header.size.empty()) throw Error("the file is damaged: it holds no picture");
  return header;
}

ImageHeader tiff_header(const ImageBytes& bytes) {
  std::map<Tag, TagValue> tags = tiff_tags(bytes);
  const TagValue alpha = tags[Tag::extra_samples];
  const TagValue colours = tags[Tag::photometric];
  const TagValue profile = tags[Tag::profile];
  ImageHeader header{.format = ImageFormat::tiff,
                     .size = checked_size(tags[Tag::width].number, tags[Tag::height].number),
                     .orientation = valid_orientation(tags[Tag::orientation].number),
                     .has_palette = colours.number == 3,
                     .has_inks = colours.number == 5,
                     .premultiplied = alpha.number == 1,
                     .profile = bytes.text(profile.number, profile.count)};
  // libtiff multiplies colours by alpha unless it is told that this has been done, and converts inks without a profile.
  if (alpha.number == 2) header.relabelling = {alpha.lowest_byte, 1};
  if (header.has_inks && !header.profile.empty()) header.relabelling = {colours.lowest_byte, 2};
  return header;
}

ImageHeader heif_header(const ImageBytes& bytes) {
  const cv::Size size = heif_size(bytes.text(0, bytes.size()));
  return {.format = ImageFormat::heif,
          .size = checked_size(static_cast<std::uint64_t>(size.width), static_cast<std::uint64_t>(size.height)),
          .lossy = true};
}

ImageHeader bmp_header(const ImageBytes& bytes) {
  const std::uint64_t field = bytes.number(14, 4, little) == 12 ? 2 : 4;  // The oldest kind has short fields.
  const std::int64_t height =
      static_cast<std::int32_t>(bytes.number(18 + field, field, little));  // Negative: top first.
  return {.format = ImageFormat::bmp,
          .size = checked_size(bytes.number(18, field, little), static_cast<std::uint64_t>(std::abs(height))),
          .ends_properly = bytes.number(2, 4, little) == bytes.size()};
}

ImageHeader gif_header(const ImageBytes& bytes) {
  return {.format = ImageFormat::gif,
          .size = checked_size(bytes.number(6, 2, little), bytes.number(8, 2, little)),
          .ends_properly = bytes.text(bytes.size() - 2, 2) == "\0;"sv};
}

ImageHeader stored_header(const ImageBytes& bytes) {
  if (bytes.size() == 0) throw Error("the file is empty");
  const std::string start = bytes.text(0, std::min<std::uint64_t>(bytes.size(), 12));
  if (start.starts_with("\x89PNG")) return png_header(bytes);
  if (start.starts_with("\xff\xd8\xff")) return jpeg_header(bytes);
  if (start.starts_with("RIFF") && start.ends_with("WEBP")) return webp_header(bytes);
  if (start.starts_with("II") || start.starts_with("MM\0"sv)) return tiff_header(bytes);
  if (start.starts_with("BM")) return bmp_header(bytes);
  if (start.starts_with("GIF8")) return gif_header(bytes);
  if (start.size() == 12 && start.substr(4, 4) == "ftyp") return heif_header(bytes);
  if (start.starts_with("version http")) throw Error("this is a Git LFS pointer; run `git lfs pull` in its repository");
  throw Error("this is not a PNG, JPEG, WebP, AVIF, HEIC, TIFF, BMP or GIF image; convert it to one");
}

}  // namespace

int exif_orientation(std::string_view exif) {
  if (exif.starts_with(exif_mark)) exif.remove_prefix(exif_mark.size());
  try {
    return exif.empty() ? 1 : valid_orientation(tiff_tags(ImageBytes(exif))[Tag::orientation].number);
  } catch (const Error&) {
    return 1;
  }
}

ImageHeader read_header(const ImageBytes& bytes, Rendering rendering) {
  ImageHeader header = stored_header(bytes);
  // Even Pillow turns a TIFF.
  if (rendering == Rendering::stored && header.format != ImageFormat::tiff) header.orientation = 1;
  if (header.orientation >= 5) std::swap(header.size.width, header.size.height);
  return header;
}

}  // namespace editgauge
