#include "results/pair_result.hpp"

#include <cmath>
#include <set>

#include "api/names.hpp"
#include "support/limits.hpp"

namespace editgauge {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json identity_of(const Pair& pair) { return {{"key", pair.key}, {"editor", text_or_null(pair.editor.value_or(""))}}; }

Json boxes_json(const std::vector<Box>& boxes) {
  Json list = Json::array();
  for (const Box& box : boxes) list.push_back(to_json(box));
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
  Json record{{"box", to_json(evidence.box)}, {"value", evidence.value ? Json(*evidence.value) : Json()}};
  if (!evidence.skipped.empty()) record["skipped"] = evidence.skipped;
  if (evidence.edited_box) record["edited_box"] = to_json(*evidence.edited_box);
  if (evidence.crop) record["crop"] = to_json(*evidence.crop);
  if (evidence.ref) record["ref"] = mask_json(*evidence.ref);
  if (evidence.edited) record["edited"] = mask_json(*evidence.edited);
  return with_facts(std::move(record), evidence.facts);
}

MaskEvidence mask_evidence_from(const Json& record) {
  MaskEvidence evidence{mask_from(record.at("mask")), record.value("scores", std::vector<float>()),
                        record.value("chosen", std::size_t{0}), record.value("facts", Json())};
  evidence.mask.area = record.at("area");
  return evidence;
}

BoxEvidence box_evidence_from(const Json& record) {
  const auto if_there = [&](const char* name, auto read) {
    return record.contains(name) && !record.at(name).is_null() ? std::optional(read(record.at(name))) : std::nullopt;
  };
  return {.box = box_from(record.at("box")),
          .value = if_there("value", [](const Json& value) { return value.get<double>(); }),
          .skipped = record.value("skipped", ""),
          .ref = if_there("ref", mask_evidence_from),
          .edited = if_there("edited", mask_evidence_from),
          .facts = record.value("facts", Json()),
          .edited_box = if_there("edited_box", box_from),
          .crop = if_there("crop", box_from)};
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

Json to_json(const Box& box) {
  Json corners = Json::array();
  for (const double corner : {box.x1, box.y1, box.x2, box.y2}) {
    const bool is_whole = std::abs(corner) < 1e15 && corner == std::floor(corner);
    corners.push_back(is_whole ? Json(static_cast<std::int64_t>(corner)) : Json(corner));
  }
  return corners;
}

Box box_from(const Json& corners) {
  // JSON has null for a corner that overflowed.
  const auto number = [&](std::size_t i) { return corners.at(i).is_number() ? corners.at(i).get<double>() : NAN; };
  return {number(0), number(1), number(2), number(3)};
}

std::vector<Box> boxes_from(const Json& list) {
  std::vector<Box> boxes;
  for (const Json& box : list) boxes.push_back(box_from(box));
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

Json to_json(const Null& null) { return {{"kind", name_of(null.kind)}, {"reason", null.reason}}; }

Null null_from(const Json& record) {
  return {named<NullKind>(record.at("kind").get<std::string>()), record.at("reason")};
}

Score score_from(const Json& record) {
  Score score = record.contains("null") ? Score(null_from(record.at("null"))) : Score(record.at("value").get<double>());
  score.flags = record.at("flags").get<std::vector<std::string>>();
  for (const Json& box : record.at("boxes")) score.evidence.boxes.push_back(box_evidence_from(box));
  score.evidence.facts = record.value("facts", Json());
  return score;
}

Json to_json(const Score& score) {
  Json record{{"value", score.value() ? Json(*score.value()) : Json()}};
  if (const Null* null = score.null()) record["null"] = to_json(*null);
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
          {"prepared", facts.prepared},
          {"shift", facts.shift ? Json{facts.shift->x, facts.shift->y} : Json()}};
}

PairFacts facts_from(const Json& record) {
  const auto sizes = record.at("sizes").get<std::array<int, 4>>();
  PairFacts facts{.ref_size = {sizes[0], sizes[1]},
                  .edited_size = {sizes[2], sizes[3]},
                  .boxes = boxes_from(record.at("boxes")),
                  .edited_boxes = boxes_from(record.at("edited_boxes")),
                  .flags = record.at("flags").get<std::vector<std::string>>(),
                  .mask_region = record.at("mask_region"),
                  .prepared = record.at("prepared")};
  if (const Json& shift = record.at("shift"); !shift.is_null()) facts.shift = cv::Point(shift.at(0), shift.at(1));
  return facts;
}

std::vector<std::string> PairResult::flags() const {
  std::set<std::string> all(facts.flags.begin(), facts.flags.end());
  for (const Score& score : scores) all.insert(score.flags.begin(), score.flags.end());
  return {all.begin(), all.end()};
}

Json result_record(const PairResult& result, std::span<const Column> columns) {
  Json scores = Json::object();
  Json nulls = Json::object();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Score& score = result.scores[i];
    scores[columns[i].name] = score.value() ? Json(*score.value()) : Json();
    if (const Null* null = score.null()) nulls[columns[i].name] = to_json(*null);
  }
  Json record = identity_of(*result.pair);
  record["ref"] = text_or_null(result.pair->ref);
  record["edited"] = text_or_null(result.pair->edited);
  record["scores"] = std::move(scores);
  record["nulls"] = std::move(nulls);
  record["flags"] = result.flags();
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
  if (result.pair->boxes.empty() && !result.facts.boxes.empty()) record["coords_from_mask"] = true;
  if (!result.pair->labels.empty()) record["labels"] = result.pair->labels;
  record["ref"] = image_json(result.ref, result.facts.ref_size);
  record["edited"] = image_json(result.edited, result.facts.edited_size);
  record["mask"] = result.mask.is_given() ? file_json(result.mask) : Json();
  if (result.facts.mask_region != MaskRegion::automatic) record["mask"]["region"] = name_of(result.facts.mask_region);
  if (result.pair->framing() != Framing::reference) record["framing"] = name_of(result.pair->framing());
  record["target"] = result.target.path.empty() ? Json() : file_json(result.target);
  if (!result.facts.prepared.is_null()) record["prepared"] = result.facts.prepared;
  return record;
}

std::vector<Json> evidence_records(const PairResult& result, std::span<const Column> columns) {
  std::vector<Json> records;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    Json& record = records.emplace_back(identity_of(*result.pair));
    record["entry"] = columns[i].name;
    record.update(to_json(result.scores[i]));
  }
  return records;
}

}  // namespace editgauge
