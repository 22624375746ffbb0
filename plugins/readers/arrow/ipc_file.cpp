#include "ipc_file.hpp"

#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>

#include "cells.hpp"

namespace editgauge::tables {
namespace {

/// Where in `whole` the image lies. Its bytes are not touched.
Json cell_within(std::string_view whole, std::string_view image) {
  if (std::less()(image.data(), whole.data()) || std::greater()(image.data(), whole.data() + whole.size()))
    throw Error("its images are compressed; save it without compression, or as Parquet");
  return image_cell(fmt::format("{}+{}", image.data() - whole.data(), image.size()));
}

}  // namespace

void read_ipc_rows(const std::filesystem::path& file, const RowSink& sink) {
  const auto mapped = require(arrow::io::MemoryMappedFile::Open(file, arrow::io::FileMode::READ));
  const std::shared_ptr<arrow::Buffer> content = require(mapped->Read(require(mapped->GetSize())));
  const std::string_view whole(*content);
  // A file with a footer has a stream after its mark. Without its last mark, a stream could be cut between two batches.
  const bool has_footer = whole.starts_with("ARROW1");
  if (!whole.ends_with(has_footer ? std::string_view("ARROW1") : std::string_view("\xff\xff\xff\xff\0\0\0\0", 8)))
    throw Error("it does not end as an Arrow file does");
  arrow::io::BufferReader input(
      arrow::SliceBuffer(content, has_footer ? std::min<std::int64_t>(8, content->size()) : 0));
  const auto batches =
      require(arrow::ipc::RecordBatchStreamReader::Open(&input, {.memory_pool = memory(), .use_threads = false}));
  const RowSink pass_on = naming_classes(*batches->schema(), sink);
  for (std::size_t line = 0; const auto& next : *batches) {
    const std::shared_ptr<arrow::RecordBatch> batch = require(next);
    require(batch->ValidateFull());
    for (std::int64_t row = 0; row < batch->num_rows(); ++row) {
      Json fields = Json::object();
      for (int i = 0; const auto& column : batch->columns()) {
        const auto image = is_image(*column->type()) ? bytes_at(*column, row) : std::nullopt;
        fields[batch->column_name(i++)] = image && !image->empty() ? cell_within(whole, *image) : json_at(*column, row);
      }
      pass_on({++line, std::move(fields)});
    }
  }
}

std::string read_ipc_image(const std::filesystem::path& file, const std::string& address) {
  const auto input = require(arrow::io::ReadableFile::Open(file, memory()));
  const std::int64_t length = std::stoll(address.substr(address.find('+') + 1));
  return require(input->ReadAt(std::stoll(address), std::min(length, require(input->GetSize()))))->ToString();
}

}  // namespace editgauge::tables
