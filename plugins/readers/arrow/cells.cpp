#include "cells.hpp"

#include <arrow/util/key_value_metadata.h>

namespace editgauge::tables {
namespace {

bool is_bytes(const arrow::DataType& type) {
  return type.id() == arrow::Type::BINARY || type.id() == arrow::Type::LARGE_BINARY;
}

Json json_of(const arrow::Scalar& cell) {
  const arrow::Type::type id = cell.type->id();
  if (!cell.is_valid || is_bytes(*cell.type)) return nullptr;
  if (id == arrow::Type::DICTIONARY)
    return json_of(*require(dynamic_cast<const arrow::DictionaryScalar&>(cell).GetEncodedValue()));
  if (id == arrow::Type::BOOL || arrow::is_numeric(id)) {
    const Json number = Json::parse(cell.ToString(), nullptr, false);
    return number.is_discarded() ? Json() : number;  // As NaN is.
  }
  if (const auto* list = dynamic_cast<const arrow::BaseListScalar*>(&cell)) {
    Json items = Json::array();
    for (std::int64_t i = 0; i < list->value->length(); ++i) items.push_back(json_at(*list->value, i));
    return items;
  }
  const auto* record = dynamic_cast<const arrow::StructScalar*>(&cell);
  if (record == nullptr) return cell.ToString();
  Json fields = Json::object();
  for (int i = 0; const auto& value : record->value) fields[cell.type->field(i++)->name()] = json_of(*value);
  return fields;
}

}  // namespace

bool is_image(const arrow::DataType& type) {
  return is_bytes(type) || (type.id() == arrow::Type::STRUCT && type.num_fields() > 0 &&
                            std::ranges::any_of(type.fields(), [](const auto& field) {
                              return field->name() == "bytes" && is_bytes(*field->type());
                            }));
}

std::optional<std::string_view> bytes_at(const arrow::Array& images, std::int64_t row) {
  if (images.IsNull(row)) return std::nullopt;
  if (const auto* record = dynamic_cast<const arrow::StructArray*>(&images))
    return bytes_at(*record->GetFieldByName("bytes"), row);
  if (const auto* large = dynamic_cast<const arrow::LargeBinaryArray*>(&images)) return large->GetView(row);
  return dynamic_cast<const arrow::BinaryArray&>(images).GetView(row);
}

RowSink naming_classes(const arrow::Schema& schema, const RowSink& sink) {
  const Json facts =
      Json::parse(schema.HasMetadata() ? schema.metadata()->Get("huggingface").ValueOr("") : "", nullptr, false);
  const Json features = facts.is_object() ? facts.value(Json::json_pointer("/info/features"), Json()) : Json();
  return [features, sink](Row row) {
    for (const auto& [column, feature] : features.items()) {
      if (!feature.contains("names") || !row.fields.contains(column)) continue;
      Json& cell = row.fields[column];
      if (cell.is_number_unsigned() && cell < feature.at("names").size())
        cell = feature.at("names").at(cell.get<std::size_t>());
    }
    sink(std::move(row));
  };
}

Json json_at(const arrow::Array& column, std::int64_t row) {
  if (!is_image(*column.type())) return json_of(*require(column.GetScalar(row)));
  const auto* record = dynamic_cast<const arrow::StructArray*>(&column);
  const auto paths = record != nullptr && column.IsValid(row) ? record->GetFieldByName("path") : nullptr;
  return paths ? json_at(*paths, row) : Json();
}

}  // namespace editgauge::tables
