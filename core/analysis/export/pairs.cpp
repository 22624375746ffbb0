#include <algorithm>
#include <editgauge/error.hpp>

#include "export/formats.hpp"
#include "sample/preparation.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

void add_boxes(const StoredPair& pair, const Json& input, Json& row) {
  if (!pair.boxes.empty() || pair.mask.is_given()) {
    for (const char* field : {"coords", "edited_coords", "roles", "labels"}) {
      if (!input.value("coords_from_mask", false) && !input.value(field, Json()).empty()) row[field] = input.at(field);
    }
    return;
  }
  for (const Json& findings : pair.prepared) {
    const Preparation found = preparation_from(findings);
    // Boxes to keep alone would say that the edit's region is unknown, and not that it is empty.
    if (std::ranges::count(found.objects, Role::edit, &FoundObject::role) == 0) continue;
    row["found_in"] = Json::array();
    row["labels"] = Json::array();
    for (const FoundObject& object : found.objects) {
      row["coords"].push_back(to_json(object.box));
      row["roles"].push_back(name_of(object.role));
      row["labels"].push_back(object.label);
      row["found_in"].push_back(object.is_in_edit ? "edited" : "ref");
    }
    return;
  }
}

Json row_of(const StoredPair& pair, const PairLines& lines) {
  Json row{{"key", pair.key}};
  if (!pair.editor.empty()) row["editor"] = pair.editor;
  for (const auto& [field, file] :
       {std::pair("ref", &pair.ref), {"edited", &pair.edited}, {"mask", &pair.mask}, {"target", &pair.target}}) {
    if (!file->path.empty()) row[field] = file->path;
  }
  row.update(Json::parse(lines.result).at("meta"));
  add_boxes(pair, Json::parse(lines.input), row);
  return row;
}

}  // namespace

std::string as_pairs(const Roster& roster) {
  std::string text;
  roster.stream([&](const Listing& listing, const PairLines& lines) {
    const StoredPair& pair = listing.pair();
    if (pair.mask.runs || pair.framing != Framing::reference)
      throw Error("{}: a pairs file cannot hold this suite's masks or framing; use the suite's own file",
                  listing.run->folder.string());
    text += to_text(row_of(pair, lines)) + '\n';
  });
  return text;
}

}  // namespace editgauge
