#pragma once

#include <arrow/api.h>

#include <editgauge/reader.hpp>

namespace editgauge::tables {

inline void require(const arrow::Status& status) {
  if (!status.ok()) throw Error("{}", status.message());
}

template <class Value>
Value require(arrow::Result<Value> result) {
  require(result.status());
  return std::move(result).ValueUnsafe();
}

/// Arrow's own would keep what it has freed.
inline arrow::MemoryPool* memory() { return arrow::system_memory_pool(); }

/// Bytes, or what `datasets` calls an Image: a struct of `bytes` and `path`.
bool is_image(const arrow::DataType& type);

/// Of a column of images. Nothing if the cell has none.
std::optional<std::string_view> bytes_at(const arrow::Array& images, std::int64_t row);

/// Passes rows on with names in place of the numbers of what `datasets` calls a ClassLabel.
RowSink naming_classes(const arrow::Schema& schema, const RowSink& sink);

/// An image gives its path. What JSON has no type for, such as a date, gives text.
Json json_at(const arrow::Array& column, std::int64_t row);

}  // namespace editgauge::tables
