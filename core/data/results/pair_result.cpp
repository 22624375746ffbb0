#include "results/pair_result.hpp"

#include <cmath>
#include <set>

#include "support/limits.hpp"
#include "api/names.hpp"

namespace editgauge {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json identity_of(const Pair& pair) { return {{"key", pair.key}, {"editor", text_or_null(pair.editor.value_or(""))}}; }

Json box_json(const Box& box) {
  Json corners = Json::array();
  for (const double corner : {box.x1, box.y1, box.x2, box.y2}) {
    const bool is_whole = std::abs(corner) < 1e15 && corner == std::floor(corner);
    corners.push_back(is_whole ? Json(static_cast<std::int64_t>(corner)) : Json(corner));
  }
  return corners;
}

Json boxes_json(const std::vector<Box>& boxes) {
  Json list = Json::array();
  for (const Box& box : boxes) list.push_back(box_json(box));
  return list;
}

/// Under a key of their own, so that no field that we add later can collide with a pipe's.
Json with_facts(Json record, const Json& facts) {
  if (!facts.is_null()) record["facts"] = facts;
  return record;
}

Json mask_json(const MaskEvidence& evidence) {
  Json record{{"mask", to_json(evidence.mask)}, {"area", evidence.mask.area}};
  if (!evidence.scores.empty()) record.update({{"scores", evidence.scores}, {"chosen", evidence.chosen}});
  return with_facts(std::move(record), evidence.facts);
}

Json box_evidence_json(const BoxEvidence& evidence) {
  Json record{{"box", box_json(evidence.box)}, {"value", evidence.value ? Json(*evidence.value) : Json()}};
  if (!evidence.skipped.empty()) record["skipped"] = evidence.skipped;
  if (evidence.edited_box) record["edited_box"] = box_json(*evidence.edited_box);
  if (evidence.crop) record["crop"] = box_json(*evidence.crop);
  if (evidence.ref) record["ref"] = mask_json(*evidence.ref);
  if (evidence.edited) record["edited"] = mask_json(*evidence.edited);
  return with_facts(std::move(record), evidence.facts);
}

Json file_json(const FileRecord& file) {
  Json record{{"path", text_or_null(file.path.string())}, {"sha256", text_or_null(file.sha256)}};
  if (file.runs) record["runs"] = to_json(*file.runs);
  return record;
}

Json image_json(const FileRecord& file, cv::Size size) {
  Json record = file_json(file);
  record["width"] = size.empty() ? Json() : Json(size.width);
  record["height"] = size.empty() ? Json() : Json(size.height);
  return record;
}

}  // namespace

std::vector<Box> boxes_from(const Json& list) {
  // JSON has null for a corner that overflowed.
  const auto number = [](const Json& corner) { return corner.is_number() ? corner.get<double>() : NAN; };
  std::vector<Box> boxes;
  for (const Json& box : list)
    boxes.push_back({number(box.at(0)), number(box.at(1)), number(box.at(2)), number(box.at(3))});
  return boxes;
}

Json to_json(const EncodedMask& mask) {
  return {{"size", {mask.size.height, mask.size.width}}, {"counts", mask.counts}};
}

EncodedMask mask_from(const Json& record) {
  const cv::Size size(record.at("size").at(1).get<int>(), record.at("size").at(0).get<int>());
  limits::pixels.enforce(static_cast<std::uint64_t>(size.width) * static_cast<std::uint64_t>(size.height), "a mask");
  return {.size = size, .counts = record.at("counts")};
}

Json to_json(const Score& score) {
  Json record{{"value", score.value() ? Json(*score.value()) : Json()}};
  if (const Null* null = score.null()) record["null"] = {{"kind", name_of(null->kind)}, {"reason", null->reason}};
  record["flags"] = score.flags;
  record["boxes"] = Json::array();
  for (const BoxEvidence& box : score.evidence.boxes) record["boxes"].push_back(box_evidence_json(box));
  return with_facts(std::move(record), score.evidence.facts);
}

Json to_json(const PairFacts& facts) {
  return {{"sizes", {facts.ref_size.width, facts.ref_size.height, facts.edited_size.width, facts.edited_size.height}},
          {"boxes", boxes_json(facts.boxes)},
          {"edited_boxes", boxes_json(facts.edited_boxes)},
          {"flags", facts.flags},
 {"mask_region", facts.mask_region},
          {"shift", facts.shift ? Json{facts.shift->x, facts.shift->y} : Json()}};
}

PairFacts facts_from(const Json& record) {
  const auto sizes = record.at("sizes").get<std::array<int, 4>>();
  PairFacts facts{.ref_size = {sizes[0], sizes[1]},
                  .edited_size = {sizes[2], sizes[3]},
                  .boxes = boxes_from(record.at("boxes")),
                  .edited_boxes = boxes_from(record.at("edited_boxes")),
                  .flags = record.at("flags").get<std::vector<std::string>>(),
 .mask_region = record.at("mask_region")};
  if (const Json& shift = record.at("shift"); !shift.is_null()) facts.shift = cv::Point(shift.at(0), shift.at(1));
  return facts;
}

Json result_record(const PairResult& result, std::span<const Column> columns) {
  Json scores = Json::object();
  Json nulls = Json::object();
  std::set<std::string> flags(result.facts.flags.begin(), result.facts.flags.end());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Json& score = result.scores[i];
    scores[columns[i].name] = score.at("value");
    if (score.contains("null")) nulls[columns[i].name] = score.at("null");
    for (const Json& flag : score.at("flags")) flags.insert(flag.get<std::string>());
  }
  Json record = identity_of(*result.pair);
  record["ref"] = text_or_null(result.pair->ref);
  record["edited"] = text_or_null(result.pair->edited);
  record["scores"] = std::move(scores);
  record["nulls"] = std::move(nulls);
  record["flags"] = flags;
  if (const auto& shift = result.facts.shift) record["shift"] = {shift->x, shift->y};
  record["meta"] = Json::parse(result.pair->meta);
  return record;
}

Json input_record(const PairResult& result) {
  const bool has_boxes_in_pixels = !result.facts.ref_size.empty();
  Json record = identity_of(*result.pair);
  record["index"] = result.pair->index;
  record["coords"] = has_boxes_in_pixels ? boxes_json(result.facts.boxes) : Json();
  record["edited_coords"] = has_boxes_in_pixels ? boxes_json(result.facts.edited_boxes) : Json();
  record["roles"] = Json::array();
  for (const Role role : result.pair->roles) record["roles"].push_back(name_of(role));
  if (!result.pair->labels.empty()) record["labels"] = result.pair->labels;
  record["ref"] = image_json(result.ref, result.facts.ref_size);
  record["edited"] = image_json(result.edited, result.facts.edited_size);
  record["mask"] = result.mask.is_given() ? file_json(result.mask) : Json();
  if (result.facts.mask_region != MaskRegion::automatic) record["mask"]["region"] = name_of(result.facts.mask_region);
  if (result.pair->framing() != Framing::reference) record["framing"] = name_of(result.pair->framing());
  record["target"] = result.target.path.empty() ? Json() : file_json(result.target);
  return record;
}

std::vector<Json> evidence_records(const PairResult& result, std::span<const Column> columns) {
  std::vector<Json> records;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    Json& record = records.emplace_back(identity_of(*result.pair));
    record["entry"] = columns[i].name;
    record.update(result.scores[i]);
  }
  return records;
}

}  // namespace editgauge
