#pragma once

#include <editgauge/reader.hpp>

// An address is ROW.LEAF, which count a file's rows and its innermost columns from 0.
namespace editgauge::tables {

void read_parquet_rows(const std::filesystem::path& file, const RowSink& sink);
std::string read_parquet_image(const std::filesystem::path& file, const std::string& address);
std::string write_parquet(const Json& columns);

}  // namespace editgauge::tables
