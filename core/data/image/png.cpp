#include "image/png.hpp"

#include <zlib.h>

#include <memory>

namespace editgauge {
namespace {

constexpr std::uint64_t signature_size = 8;
constexpr std::uint64_t head_size = 8;  // length and type
constexpr std::uint64_t crc_size = 4;

std::string big_endian(std::uint64_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

std::string grey_palette(std::uint64_t length) {
  std::string body = "PLTE";
  for (std::uint64_t i = 0; i < length; ++i) body += static_cast<char>(i / 3);
  return big_endian(length) + body + big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

}  // namespace

std::vector<PngChunk> png_chunks(const ImageBytes& bytes) {
  std::vector<PngChunk> chunks;
  for (std::uint64_t offset = signature_size; chunks.empty() || chunks.back().type != "IEND";) {
    const std::string head = bytes.text(offset, head_size);
    const std::uint64_t length = ImageBytes(head).number(0, 4, std::endian::big);
    chunks.push_back({head.substr(4), offset + head_size, length});
    bytes.require(offset + head_size, length + crc_size);
    offset += head_size + length + crc_size;
  }
  return chunks;
}

std::string unpacked_profile(std::string_view chunk) {
  constexpr uLongf largest = 16 << 20;
  const std::size_t start = chunk.find('\0') + 2;  // After its name, and the method of compression.
  if (start > chunk.size()) return "";
  const auto room = std::make_unique_for_overwrite<char[]>(largest);
  uLongf size = largest;
  const int status = uncompress(reinterpret_cast<Bytef*>(room.get()), &size,
                                reinterpret_cast<const Bytef*>(chunk.data() + start), chunk.size() - start);
  return status == Z_OK ? std::string(room.get(), size) : "";
}

std::string bare_png(std::string_view png, bool as_indices) {
  std::string bare(png.substr(0, signature_size));
  bare.reserve(png.size());
  for (const auto& [type, offset, length] : png_chunks(ImageBytes(png))) {
    if (type == "PLTE" && as_indices) {
      bare += grey_palette(length);
    } else if (type == "IHDR" || type == "PLTE" || type == "tRNS" || type == "IDAT" || type == "IEND") {
      bare += png.substr(offset - head_size, head_size + length + crc_size);
    }
  }
  return bare;
}

}  // namespace editgauge
