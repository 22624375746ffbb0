#include "objects/results.hpp"

#include <algorithm>
#include <map>

#include "api/names.hpp"
#include "objects/answer_store.hpp"
#include "objects/outcomes.hpp"
#include "results/pair_result.hpp"
#include "results/table.hpp"
#include "support/text.hpp"

namespace editgauge::objects {
namespace {

constexpr const char* caveat = "Proposals from editgauge. Nobody has checked them.";

constexpr std::array<std::string_view, spellings(Fate{}).size()> meanings{
    "the mask has no pixel",
    "outside the area range",
    "an answer to text with too low a score",
    "an answer to a point with too low a score",
    "an answer to a point that is too unstable",
    "the mask misses its own click, or holds a negative one",
    "it touches a tile's edge that is not the image's",
    "by a better candidate of its label",
    "a whole object, from a parent prompt",
    "by a reviewer's decision",
    "nobody has checked these"};

Json place_json(const Place& place) { return {place.query, place.answer}; }

Json annotation_of(const Found& found, bool is_parent, std::size_t category, cv::Size image) {
  Json attributes{{"status", "proposal"},
                  {"parent", is_parent},
                  {"flags", found.flags},
                  {"source", name_of(found.source)},
                  {"tile", to_json(found.tile)},
                  {"stability", found.stability},
                  {"candidate", place_json(found.place)}};
  if (!found.refinement.empty()) attributes["refinement"] = found.refinement;
  return {{"id", found.id},
          {"image_id", 1},
          {"category_id", category},
          {"bbox", to_json(found.mask.bounds())},
          {"area", found.mask.area()},
          {"iscrowd", 0},
          {"score", found.score},
          {"segmentation", editgauge::to_json(encode(found.mask, image))},
          {"attributes", attributes}};
}

}  // namespace

std::string Results::name_of(const Place& place) const {
  const Query& query = queries[place.query];
  return fmt::format("{} {} {} {}", raw_files[place.query], place.answer, query.is_parent ? "parent" : "label",
                     query.label);
}

Json as_coco(const Results& results, const Record& record, const std::string& image_name) {
  // Of the queries, so that a label keeps its number in an image that has none of it.
  std::vector<std::string> labels;
  Json categories = Json::array();
  for (const Query& query : results.queries) {
    if (std::ranges::count(labels, query.label) > 0) continue;
    labels.push_back(query.label);
    categories.push_back({{"id", labels.size()}, {"name", query.label}});
  }
  Json annotations = Json::array();
  for (const bool are_parents : {false, true}) {
    for (const Found& found : are_parents ? results.selection.parents : results.selection.proposals) {
      const auto category = static_cast<std::size_t>(std::ranges::find(labels, found.label) - labels.begin()) + 1;
      annotations.push_back(annotation_of(found, are_parents, category, results.image));
    }
  }
  const Json image{{"id", 1},
                   {"file_name", image_name},
                   {"width", results.image.width},
                   {"height", results.image.height},
                   {"source", record.image_file}};
  return {{"info", {{"description", caveat}, {"format_version", format_version}}},
          {"licenses", Json::array()},
          {"categories", categories},
          {"images", Json::array({image})},
          {"annotations", annotations}};
}

std::string as_ledger(const Results& results) {
  std::string lines;
  for (std::size_t query = 0; query < results.queries.size(); ++query) {
    for (std::size_t answer = 0; const auto& [fate, absorbed_by] : results.selection.verdicts[query]) {
      Json line{{"candidate", place_json({query, answer++})}, {"fate", name_of(fate)}};
      if (fate == Fate::absorbed) line["absorbed_by"] = place_json(absorbed_by);
      lines += to_text(line) + '\n';
    }
  }
  return lines;
}

Json summary_of(const Results& results, const Record& record) {
  std::array<std::size_t, meanings.size()> ended{};
  std::size_t candidates = 0;
  Json requests = Json::array();
  for (const Query& query : results.queries) {
    const std::vector<Verdict>& verdicts = results.selection.verdicts[requests.size()];
    for (const Verdict& verdict : verdicts) ++ended.at(static_cast<std::size_t>(verdict.fate));
    candidates += verdicts.size();
    Json request = query.json();
    request.update(
        {{"label", query.label}, {"candidates", verdicts.size()}, {"file", results.raw_files[requests.size()]}});
    requests.push_back(std::move(request));
  }
  Json fates = Json::object();
  for (const std::string_view fate : spellings(Fate{})) fates.emplace(fate, ended.at(fates.size()));

  std::map<std::string, std::size_t> flags;
  std::map<std::string, std::size_t> refinement;
  for (const Found& proposal : results.selection.proposals) {
    for (const std::string& flag : proposal.flags) ++flags[flag];
    if (!proposal.refinement.empty()) ++refinement[proposal.refinement];
  }
  Json decisions = Json::array();
  for (const auto& [state, proposal] : results.standings) {
    const Decision& decision = record.decisions[decisions.size()];
    decisions.push_back({{"proposal", decision.proposal},
                         {"state", name_of(state)},
                         {"now", proposal == 0 ? Json() : Json(proposal)},
                         {"reason", decision.reason}});
  }
  return {{"format_version", format_version},
          {"editgauge_version", EDITGAUGE_VERSION},
          {"caveat", caveat},
          {"proposals", results.selection.proposals.size()},
          {"candidates", candidates},
          {"fates", fates},
          {"flags", flags},
          {"refinement", refinement},
          {"observations", outcomes_of(record, results)},
          {"decisions", decisions},
          {"work", {{"requests_asked", results.asked}, {"requests_reused", results.reused}}},
          {"requests", requests}};
}

std::string counts_table(const Json& summary) {
  Table table{{"raw candidates", to_text(summary.at("candidates")),
               "from " + counted(summary.at("requests").size(), "request")}};
  for (std::size_t i = 0; const auto& [fate, count] : summary.at("fates").items())
    table.push_back({"  " + fate, to_text(count), std::string(meanings.at(i++))});
  for (const char* section : {"flags", "refinement"}) {
    if (!summary.at(section).empty()) table.push_back({section});
    for (const auto& [name, count] : summary.at(section).items()) table.push_back({"  " + name, to_text(count)});
  }
  return align(table, "lrl");
}

std::string decisions_table(const Json& summary) {
  Table table{{"removed", "decision", "reason"}};
  for (const Json& decision : summary.at("decisions"))
    table.push_back(
        {to_text(decision.at("proposal")), decision.at("state"), one_line(plain_text(decision.at("reason")))});
  return table.size() > 1 ? align(table, "rll") : "";
}

}  // namespace editgauge::objects
