#include "checkpoint/zip.hpp"

#include <zlib.h>

#include <algorithm>

#include "checkpoint/byte_reader.hpp"

namespace editgauge {
namespace {

constexpr std::uint32_t see_zip64 = 0xffffffff;

std::string read_inside(const File& file, std::uint64_t offset, std::uint64_t length) {
  if (offset > file.size() || length > file.size() - offset) throw Damaged("its zip directory points past its end");
  return file.read(offset, length);
}

void expect(ByteReader& reader, std::string_view signature) {
  if (reader.take(signature.size()) != signature) throw Damaged("a zip record is not where its directory says");
}

std::string read_directory(const File& file) {
  // The end record is followed by a comment of up to 64 KiB, and for ZIP64 preceded by a locator.
  constexpr std::size_t locator_size = 20;
  constexpr std::size_t end_size = 22;
  const std::uint64_t tail_size = std::min<std::uint64_t>(file.size(), locator_size + end_size + 0xffff);
  const std::string tail = file.read(file.size() - tail_size, tail_size);
  const std::size_t end = tail.rfind("PK\x05\x06");
  if (end == std::string::npos || tail.size() - end < end_size)
    throw Damaged("the zip directory at its end is missing");

  if (end >= locator_size && tail.compare(end - locator_size, 4, "PK\x06\x07") == 0) {
    const auto place = ByteReader(std::string_view(tail).substr(end - locator_size + 8)).take<std::uint64_t>();
    const std::string bytes = read_inside(file, place, 56);
    ByteReader record(bytes);
    expect(record, "PK\x06\x06");
    record.take(36);  // its own size, versions, disk numbers, counts
    const auto size = record.take<std::uint64_t>();
    return read_inside(file, record.take<std::uint64_t>(), size);
  }
  ByteReader record(std::string_view(tail).substr(end));
  record.take(12);  // signature, disk numbers, counts
  const auto size = record.take<std::uint32_t>();
  return read_inside(file, record.take<std::uint32_t>(), size);
}

/// Replaces each field that did not fit 32 bits by its value in the ZIP64 extension.
void widen(ByteReader extensions, std::initializer_list<std::uint64_t*> fields) {
  while (!extensions.empty()) {
    const auto kind = extensions.take<std::uint16_t>();
    ByteReader content(extensions.take(extensions.take<std::uint16_t>()));
    if (kind != 1) continue;
    for (std::uint64_t* field : fields) {
      if (*field == see_zip64) *field = content.take<std::uint64_t>();
    }
  }
}

std::uint64_t data_offset(const File& file, std::uint64_t header_offset) {
  const std::string bytes = read_inside(file, header_offset, 30);
  ByteReader header(bytes);
  expect(header, "PK\x03\x04");
  header.take(22);  // what the directory has said already
  const auto name_length = header.take<std::uint16_t>();
  return header_offset + bytes.size() + name_length + header.take<std::uint16_t>();
}

std::pair<std::string, ZipMember> read_member(ByteReader& directory, const File& file) {
  expect(directory, "PK\x01\x02");
  directory.take(6);  // versions, flags
  const auto compression = directory.take<std::uint16_t>();
  directory.take(4);  // time, date
  const auto crc = directory.take<std::uint32_t>();
  std::uint64_t stored_size = directory.take<std::uint32_t>();
  std::uint64_t size = directory.take<std::uint32_t>();
  const auto name_length = directory.take<std::uint16_t>();
  const auto extensions_length = directory.take<std::uint16_t>();
  const auto comment_length = directory.take<std::uint16_t>();
  directory.take(8);  // disk number, attributes
  std::uint64_t header_offset = directory.take<std::uint32_t>();
  const std::string name(directory.take(name_length));
  widen(ByteReader(directory.take(extensions_length)), {&size, &stored_size, &header_offset});
  directory.take(comment_length);

  if (compression != 0) {
    throw Error("{}: this is a compressed zip archive, which torch.save never writes; unpack the checkpoint from it",
                file.path().string());
  }
  const std::uint64_t offset = data_offset(file, header_offset);
  if (offset > file.size() || size > file.size() - offset) throw Damaged("'{}' reaches past its end", name);
  return {name, {offset, size, crc}};
}

}  // namespace

std::map<std::string, ZipMember> list_zip(const File& file) {
  const std::string bytes = read_directory(file);
  std::map<std::string, ZipMember> members;
  for (ByteReader directory(bytes); !directory.empty();) members.insert(read_member(directory, file));
  return members;
}

void verify_crc(const File& file, const std::string& name, const ZipMember& member) {
  if (member.crc == 0) return;  // torch.serialization.set_crc32_options(False) leaves it out.
  uLong crc = 0;
  file.read_in_pieces(member.offset, member.size, [&](std::string_view piece) {
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(piece.data()), piece.size());
  });
  if (crc != member.crc) throw Damaged("'{}' fails its CRC check", name);
}

}  // namespace editgauge
