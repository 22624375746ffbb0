#include "results/pair_result.hpp"

#include <cmath>
#include <set>

#include "support/names.hpp"

namespace editgauge {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json identity_of(const Pair& pair) { return {{"key", pair.key}, {"editor", text_or_null(pair.editor.value_or(""))}}; }

Json value_of(const Score& score) { return score.value() != nullptr ? Json(*score.value()) : Json(); }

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

/// A pipe's facts stand beside our own fields, and never replace one.
Json with_facts(Json record, const Json& facts) {
  if (facts.is_object()) {
    for (const auto& [name, fact] : facts.items()) record.emplace(name, Json(fact));
  } else if (!facts.is_null()) {
    record["facts"] = facts;
  }
  return record;
}

Json mask_json(const MaskEvidence& evidence) {
  const auto& [size, area, counts] = evidence.mask;
  const Json mask{{"size", {size.height, size.width}}, {"counts", counts}};
  return with_facts({{"mask", mask}, {"area", area}}, evidence.facts);
}

Json box_evidence_json(const BoxEvidence& evidence) {
  Json record{{"box", box_json(evidence.box)}, {"value", evidence.value ? Json(*evidence.value) : Json()}};
  if (!evidence.skipped.empty()) record["skipped"] = evidence.skipped;
  if (evidence.ref) record["ref"] = mask_json(*evidence.ref);
  if (evidence.edited) record["edited"] = mask_json(*evidence.edited);
  return with_facts(std::move(record), evidence.facts);
}

Json image_json(const ImageRecord& image) {
  const bool decoded = !image.sha256.empty();
  return {{"path", text_or_null(image.path.string())},
          {"sha256", text_or_null(image.sha256)},
          {"width", decoded ? Json(image.size.width) : Json()},
          {"height", decoded ? Json(image.size.height) : Json()}};
}

}  // namespace

Json result_record(const PairResult& result, std::span<const Column> columns) {
  Json scores = Json::object();
  Json nulls = Json::object();
  std::set<std::string> flags(result.flags.begin(), result.flags.end());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Score& score = result.scores[i];
    scores[columns[i].name] = value_of(score);
    if (const Null* null = score.null())
      nulls[columns[i].name] = {{"kind", name_of(null->kind)}, {"reason", null->reason}};
    flags.insert(score.flags.begin(), score.flags.end());
  }
  Json record = identity_of(*result.pair);
  record["ref"] = text_or_null(result.pair->ref);
  record["edited"] = text_or_null(result.pair->edited);
  record["scores"] = std::move(scores);
  record["nulls"] = std::move(nulls);
  record["flags"] = flags;
  record["meta"] = Json::parse(result.pair->meta);
  return record;
}

Json input_record(const PairResult& result) {
  Json record = identity_of(*result.pair);
  record["index"] = result.index;
  record["coords"] = boxes_json(result.pair->boxes);
  record["edited_coords"] = boxes_json(result.pair->edited_boxes);
  record["ref"] = image_json(result.ref);
  record["edited"] = image_json(result.edited);
  return record;
}

std::vector<Json> evidence_records(const PairResult& result, std::span<const Column> columns) {
  std::vector<Json> records;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Score& score = result.scores[i];
    Json record = identity_of(*result.pair);
    record["entry"] = columns[i].name;
    record["value"] = value_of(score);
    record["boxes"] = Json::array();
    for (const BoxEvidence& box : score.evidence.boxes) record["boxes"].push_back(box_evidence_json(box));
    records.push_back(with_facts(std::move(record), score.evidence.facts));
  }
  return records;
}

}  // namespace editgauge
