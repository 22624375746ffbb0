#include "parquet_file.hpp"

#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>
#include <parquet/statistics.h>

#include <list>
#include <mutex>

#include "cells.hpp"
#include "spool.hpp"

namespace editgauge::tables {
namespace {

namespace fs = std::filesystem;

class ParquetFile {
 public:
  explicit ParquetFile(const fs::path& file) {
    parquet::ReaderProperties pages(memory());
    pages.enable_buffered_stream();
    pages.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties batches(false);
    batches.set_pre_buffer(false);
    batches.set_batch_size(1);
    parquet::arrow::FileReaderBuilder builder;
    require(builder.Open(require(arrow::io::ReadableFile::Open(file, memory())), pages));
    reader_ = require(builder.memory_pool(memory())->properties(batches)->Build());
  }

  [[nodiscard]] const parquet::FileMetaData& facts() const { return *reader_->parquet_reader()->metadata(); }
  [[nodiscard]] const std::vector<parquet::arrow::SchemaField>& columns() const {
    return reader_->manifest().schema_fields;
  }

  [[nodiscard]] std::shared_ptr<arrow::Schema> schema() const {
    std::shared_ptr<arrow::Schema> found;
    require(reader_->GetSchema(&found));
    return found;
  }

  /// Gives each row as a batch of its own, with only these innermost columns.
  template <class Consume>
  void for_each_row(int group, const std::vector<int>& leaves, Consume consume) const {
    for (const auto rows = require(reader_->GetRecordBatchReader({group}, leaves)); const auto& row : *rows)
      consume(*require(row));
  }

  /// For each row. Only a group whose statistics do not tell is read.
  [[nodiscard]] std::vector<bool> has_bytes(int group, int leaf) const {
    const auto chunk = facts().RowGroup(group)->ColumnChunk(leaf);
    const auto statistics = chunk->statistics();
    std::vector<bool> found;
    if (statistics && statistics->HasNullCount() && statistics->null_count() == 0) {
      found.resize(static_cast<std::size_t>(facts().RowGroup(group)->num_rows()), true);
    } else {
      for_each_row(group, {leaf},
                   [&](const arrow::RecordBatch& row) { found.push_back(bytes_at(*row.column(0), 0).has_value()); });
    }
    return found;
  }

 private:
  std::unique_ptr<parquet::arrow::FileReader> reader_;
};

/// Sorts a file's innermost columns into the images' bytes and all others.
struct Leaves {
  explicit Leaves(const ParquetFile& file) {
    for (const auto& column : file.columns()) add(column, is_image(*column.field->type()) ? column.field->name() : "");
  }

  void add(const parquet::arrow::SchemaField& field, const std::string& image) {
    for (const auto& child : field.children) add(child, image);
    if (!field.is_leaf()) return;
    if (!is_image(*field.field->type())) others.push_back(field.column_index);
    if (!image.empty() && is_image(*field.field->type())) images[image] = field.column_index;
  }

  std::map<std::string, int> images;
  std::vector<int> others;
};

/// One column's images in one row group. Parquet can only decode them from the start, and often all at once.
struct Chunk {
  fs::path file;
  fs::file_time_type written;
  int leaf = 0;
  std::int64_t first_row = 0;
  Spool images;
};

std::shared_ptr<const Chunk> decode_chunk(const fs::path& path, std::int64_t row, int leaf) {
  const ParquetFile file(path);
  const auto chunk = std::make_shared<Chunk>(path, fs::last_write_time(path), leaf);
  for (int group = 0; group < file.facts().num_row_groups(); ++group) {
    const std::int64_t rows = file.facts().RowGroup(group)->num_rows();
    if (row < chunk->first_row + rows) {
      file.for_each_row(group, {leaf}, [&](const arrow::RecordBatch& one) {
        chunk->images.add(bytes_at(*one.column(0), 0).value_or(""));
      });
      return chunk;
    }
    chunk->first_row += rows;
  }
  throw Error("it has no row {}", row + 1);
}

/// One is decoded at a time, which bounds the memory.
std::shared_ptr<const Chunk> chunk_with(const fs::path& file, std::int64_t row, int leaf) {
  constexpr std::size_t most_kept = 8;
  static std::mutex mutex;
  static std::list<std::shared_ptr<const Chunk>> lately;
  const std::scoped_lock lock(mutex);
  const auto known = std::ranges::find_if(lately, [&](const auto& chunk) {
    return chunk->leaf == leaf && row >= chunk->first_row && row < chunk->first_row + std::ssize(chunk->images) &&
           chunk->file == file && chunk->written == fs::last_write_time(file);
  });
  if (known != lately.end()) lately.splice(lately.begin(), lately, known);
  if (known == lately.end()) lately.push_front(decode_chunk(file, row, leaf));
  lately.resize(std::min(lately.size(), most_kept));
  return lately.front();
}

template <class Builder, class Value>
std::shared_ptr<arrow::Array> array_of(const Json& values) {
  Builder builder(memory());
  for (const Json& value : values) require(value.is_null() ? builder.AppendNull() : builder.Append(value.get<Value>()));
  return require(builder.Finish());
}

}  // namespace

void read_parquet_rows(const fs::path& path, const RowSink& sink) {
  const ParquetFile file(path);
  const Leaves leaves(file);
  const RowSink pass_on = naming_classes(*file.schema(), sink);
  std::size_t line = 0;
  for (int group = 0; group < file.facts().num_row_groups(); ++group) {
    std::map<std::string, std::vector<bool>> has_bytes;
    for (const auto& [name, leaf] : leaves.images) has_bytes[name] = file.has_bytes(group, leaf);
    file.for_each_row(group, leaves.others, [&, first = line](const arrow::RecordBatch& row) {
      Json fields = Json::object();
      for (int i = 0; const auto& column : row.columns()) fields[row.column_name(i++)] = json_at(*column, 0);
      for (const auto& [name, leaf] : leaves.images) {
        const Json rest = fields[name];
        fields[name] = has_bytes[name].at(line - first) ? image_cell(fmt::format("{}.{}", line, leaf))
                       : rest.contains("path")          ? rest.at("path")
                                                        : Json();
      }
      pass_on({++line, std::move(fields)});
    });
  }
}

std::string read_parquet_image(const fs::path& file, const std::string& address) {
  const std::int64_t row = std::stoll(address);
  const auto chunk = chunk_with(file, row, std::stoi(address.substr(address.find('.') + 1)));
  return chunk->images.at(static_cast<std::size_t>(row - chunk->first_row));
}

std::string write_parquet(const Json& columns) {
  arrow::FieldVector fields;
  arrow::ArrayVector arrays;
  for (const Json& column : columns) {
    const Json& values = column.at("values");
    const Json& type = column.at("type");
    const bool is_whole = type == "number" && std::ranges::any_of(values, &Json::is_number) &&
                          std::ranges::none_of(values, &Json::is_number_float);
    arrays.push_back(is_whole            ? array_of<arrow::Int64Builder, std::int64_t>(values)
                     : type == "number"  ? array_of<arrow::DoubleBuilder, double>(values)
                     : type == "boolean" ? array_of<arrow::BooleanBuilder, bool>(values)
                                         : array_of<arrow::StringBuilder, std::string>(values));
    fields.push_back(arrow::field(column.at("name"), arrays.back()->type()));
  }
  const auto bytes = require(arrow::io::BufferOutputStream::Create(0, memory()));
  require(parquet::arrow::WriteTable(
      *arrow::Table::Make(arrow::schema(fields), arrays), memory(), bytes, parquet::DEFAULT_MAX_ROW_GROUP_LENGTH,
      parquet::WriterProperties::Builder().compression(arrow::Compression::SNAPPY)->build()));
  return require(bytes->Finish())->ToString();
}

}  // namespace editgauge::tables
