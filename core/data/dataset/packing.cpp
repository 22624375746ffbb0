#include "dataset/packing.hpp"

#include <cstring>
#include <editgauge/error.hpp>

#include "checkpoint/byte_reader.hpp"

namespace editgauge {
namespace {

template <class Value, class Type>
concept Is = std::same_as<std::remove_const_t<Value>, Type>;

// One list of fields serves both directions.
auto packed_fields(Is<EncodedMask> auto& mask) {
  return std::tie(mask.size.width, mask.size.height, mask.area, mask.counts);
}
auto packed_fields(Is<SuiteFacts> auto& suite) {
  return std::tie(suite.framing, suite.mask, suite.results, suite.shares_folder);
}
auto packed_fields(Is<Pair> auto& pair) {
  return std::tie(pair.line, pair.index, pair.key, pair.editor, pair.ref, pair.edited, pair.mask, pair.target,
                  pair.boxes, pair.edited_boxes, pair.roles, pair.labels, pair.meta, pair.malformed, pair.is_one_box,
                  pair.may_be_xywh, pair.edited_folder, pair.suite);
}

template <class Value>
void write_packed(const Value& value, std::string& bytes) {
  if constexpr (requires { value.has_value(); }) {
    write_packed(value.has_value(), bytes);
    if (value) write_packed(*value, bytes);
  } else if constexpr (std::is_trivially_copyable_v<Value>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (std::ranges::range<Value>) {
    write_packed(static_cast<std::uint32_t>(value.size()), bytes);
    if constexpr (Is<Value, std::string>) {
      bytes += value;
    } else {
      for (const auto& item : value) write_packed(item, bytes);
    }
  } else {
    std::apply([&](const auto&... field) { (write_packed(field, bytes), ...); }, packed_fields(value));
  }
}

template <class Value>
Value read_packed(ByteReader& bytes) {
  Value value{};
  if constexpr (requires { value.has_value(); }) {
    if (read_packed<bool>(bytes)) value = read_packed<typename Value::value_type>(bytes);
  } else if constexpr (std::is_trivially_copyable_v<Value>) {
    const std::string_view taken = bytes.take(sizeof value);
    std::memcpy(&value, taken.data(), taken.size());
  } else if constexpr (Is<Value, std::string>) {
    value = bytes.take(read_packed<std::uint32_t>(bytes));
  } else if constexpr (std::ranges::range<Value>) {
    value.resize(read_packed<std::uint32_t>(bytes));
    for (auto& item : value) item = read_packed<typename Value::value_type>(bytes);
  } else {
    std::apply([&]<class... Field>(Field&... field) { ((field = read_packed<Field>(bytes)), ...); },
               packed_fields(value));
  }
  return value;
}

}  // namespace

void pack(const Pair& pair, std::string& bytes) { write_packed(pair, bytes); }

Pair unpack_pair(std::string_view bytes) {
  ByteReader reader(bytes);
  return read_packed<Pair>(reader);
}

std::string pack(const Dataset& dataset, std::span<const std::size_t> places) {
  std::string bytes;
  write_packed(std::string(EDITGAUGE_VERSION), bytes);
  write_packed(dataset.folder.string(), bytes);
  write_packed(dataset.convention, bytes);
  write_packed(dataset.decoding, bytes);
  write_packed(dataset.pairs_in_input, bytes);
  for (const std::size_t place : places) pack(dataset.pairs[place], bytes);
  return bytes;
}

Dataset unpack(std::string_view bytes) {
  ByteReader reader(bytes);
  if (const auto release = read_packed<std::string>(reader); release != EDITGAUGE_VERSION) {
    throw Error("editgauge {} sent these pairs, and this machine has {}; install one release on all of them", release,
                EDITGAUGE_VERSION);
  }
  Dataset dataset{.folder = read_packed<std::string>(reader),
                  .convention = read_packed<BoxConvention>(reader),
                  .decoding = read_packed<Decoding>(reader),
                  .pairs_in_input = read_packed<std::size_t>(reader)};
  while (!reader.empty()) dataset.pairs.push_back(read_packed<Pair>(reader));
  return dataset;
}

}  // namespace editgauge
