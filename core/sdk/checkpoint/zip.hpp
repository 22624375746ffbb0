#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "support/files.hpp"

namespace editgauge {

/// Where a member's bytes lie in its archive.
struct ZipMember {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::uint32_t crc = 0;
};

/// The members of an uncompressed archive, ZIP64 or not. Tensors are read in place, which zip libraries do not offer.
std::map<std::string, ZipMember> list_zip(const File& file);

/// Throws Damaged if the member's bytes are not the ones that were stored.
void verify_crc(const File& file, const std::string& name, const ZipMember& member);

}  // namespace editgauge
