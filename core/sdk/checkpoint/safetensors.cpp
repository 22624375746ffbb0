#include <nlohmann/json.hpp>

#include "checkpoint/byte_reader.hpp"
#include "checkpoint/formats.hpp"

namespace editgauge {
namespace {

constexpr std::uint64_t longest_header = 100'000'000;  // The format's own limit.

ElementType element_type(const std::string& dtype, const std::string& name, const File& file) {
  using enum ElementType;
  const std::map<std::string_view, ElementType> types{
      {"F64", float64}, {"F32", float32}, {"F16", float16}, {"BF16", bfloat16}, {"I64", int64},
      {"I32", int32},   {"I16", int16},   {"I8", int8},     {"U8", uint8},      {"BOOL", boolean}};
  if (!types.contains(dtype)) {
    throw Error("{}: the tensor '{}' has the unsupported type {}; save it as F32, F16 or BF16", file.path().string(),
                name, dtype);
  }
  return types.at(dtype);
}

StoredTensor read_record(const nlohmann::json& record, const std::string& name, const File& file,
                         std::uint64_t data_start) {
  StoredTensor tensor{.type = element_type(record.at("dtype").get<std::string>(), name, file)};
  for (const nlohmann::json& length : record.at("shape")) {
    if (!length.is_number_unsigned()) throw Damaged("the tensor '{}' has an impossible shape", name);
    tensor.shape.push_back(length.get<std::int64_t>());
  }
  tensor.strides = row_major_strides(tensor.shape, name);

  const auto offset = [&](std::size_t which) {
    const nlohmann::json& number = record.at("data_offsets").at(which);
    if (!number.is_number_unsigned()) throw Damaged("the tensor '{}' has an impossible offset", name);
    return number.get<std::uint64_t>();
  };
  if (offset(0) > offset(1) || offset(1) - offset(0) != tensor.bytes()) {
    throw Damaged("the tensor '{}' has not as many bytes as its shape needs", name);
  }
  if (offset(1) > file.size() - data_start) {
    throw Damaged("it ends at byte {}, before the end of the tensor '{}'", file.size(), name);
  }
  tensor.offset = data_start + offset(0);
  return tensor;
}

}  // namespace

TensorIndex index_safetensors(const File& file) {
  const auto header_length = ByteReader(file.read(0, 8)).take<std::uint64_t>();
  if (header_length > std::min(longest_header, file.size() - 8)) throw Damaged("it ends inside its header");
  const auto header = nlohmann::json::parse(file.read(8, header_length), nullptr, false);
  if (!header.is_object()) throw Damaged("its header is not JSON");

  TensorIndex tensors;
  for (const auto& [name, record] : header.items()) {
    if (name == "__metadata__") continue;
    try {
      tensors[name] = read_record(record, name, file, 8 + header_length);
    } catch (const nlohmann::json::exception&) {
      throw Damaged("the record of the tensor '{}' is incomplete", name);
    }
  }
  return tensors;
}

}  // namespace editgauge
