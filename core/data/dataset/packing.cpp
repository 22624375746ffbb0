#include "dataset/packing.hpp"

#include <editgauge/error.hpp>
#include <editgauge/json.hpp>

namespace editgauge {
namespace {

/// One list serves both directions.
template <class SomePair>
auto plain_fields(SomePair& pair) {
  return std::tie(pair.line, pair.index, pair.key, pair.ref, pair.edited, pair.mask, pair.target, pair.boxes,
                  pair.edited_boxes, pair.roles, pair.labels, pair.meta, pair.malformed);
}

Json packed(const Pair& pair) {
  Json record{{"fields", plain_fields(pair)}};
  if (pair.editor) record["editor"] = *pair.editor;
  if (pair.edited_folder) record["edited_folder"] = pair.edited_folder->string();
  if (pair.suite) record["framing"] = pair.suite->framing;
  if (pair.suite && pair.suite->mask) {
    const auto& [size, area, counts] = *pair.suite->mask;
    record["mask"] = {size.width, size.height, area, counts};
  }
  return record;
}

Pair unpacked(const Json& record) {
  Pair pair;
  std::size_t next = 0;
  std::apply([&](auto&... field) { (record.at("fields").at(next++).get_to(field), ...); }, plain_fields(pair));
  if (record.contains("editor")) pair.editor = record["editor"].get<std::string>();
  if (record.contains("edited_folder"))
    pair.edited_folder = std::make_shared<std::filesystem::path>(record["edited_folder"].get<std::string>());
  if (!record.contains("framing")) return pair;
  SuiteFacts suite{.framing = record["framing"].get<Framing>()};
  if (const Json mask = record.value("mask", Json()); !mask.is_null())
    suite.mask = EncodedMask{{mask.at(0).get<int>(), mask.at(1).get<int>()}, mask.at(2), mask.at(3)};
  pair.suite = std::make_shared<SuiteFacts>(std::move(suite));
  return pair;
}

}  // namespace

// In CBOR, since a path need not be UTF-8, as JSON's text must.
std::string pack(const Dataset& dataset, std::span<const std::size_t> places) {
  Json record{
      {"release", EDITGAUGE_VERSION},
      {"folder", dataset.folder.string()},
      {"box_format", dataset.convention.format},
      {"box_units", dataset.convention.units},
      {"decoding", std::tie(dataset.decoding.rendering, dataset.decoding.background, dataset.decoding.mask_region)},
      {"pairs_in_input", dataset.pairs_in_input},
      {"pairs", Json::array()}};
  for (const std::size_t place : places) record["pairs"].push_back(packed(dataset.pairs.at(place)));
  std::string bytes;
  Json::to_cbor(record, bytes);
  return bytes;
}

Dataset unpack(std::string_view bytes) {
  const Json record = Json::from_cbor(bytes);
  if (record.at("release") != EDITGAUGE_VERSION) {
    throw Error("editgauge {} sent these pairs, and this machine has {}; install one release on all of them",
                record["release"].get<std::string>(), EDITGAUGE_VERSION);
  }
  Dataset dataset{.folder = record.at("folder").get<std::string>(),
                  .convention = {record.at("box_format").get<BoxFormat>(), record.at("box_units").get<BoxUnits>()},
                  .decoding = {record.at("decoding").at(0), record.at("decoding").at(1), record.at("decoding").at(2)},
                  .pairs_in_input = record.at("pairs_in_input")};
  for (const Json& pair : record.at("pairs")) dataset.pairs.push_back(unpacked(pair));
  return dataset;
}

}  // namespace editgauge
