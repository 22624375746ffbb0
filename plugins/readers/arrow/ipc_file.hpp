#pragma once

#include <editgauge/reader.hpp>

// Arrow's own files: the streams of `save_to_disk`, and files with a footer. An address is OFFSET+LENGTH.
namespace editgauge::tables {

void read_ipc_rows(const std::filesystem::path& file, const RowSink& sink);
std::string read_ipc_image(const std::filesystem::path& file, const std::string& address);

}  // namespace editgauge::tables
