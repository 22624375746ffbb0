#include "export/formats.hpp"
#include "support/text.hpp"

namespace editgauge {

std::string as_geditbench(const Roster& roster) {
  std::string text;
  for (const std::vector<Listing>& group : by_key(roster)) {
    Json results = Json::array();
    for (const Listing& listing : group) {
      const StoredPair& pair = listing.pair();
      Json result{{"source_image_path", pair.ref.path},
                  {"edited_image_path", pair.edited.path},
                  {"instruction", pair.text.instruction},
                  {"unedit_area", Json::object()},
                  {"edit_area", Json::object()}};
      for (const Column& column : roster.columns) {
        const double* value = listing.value(column);
        const Json& fingerprint = fingerprint_of(listing, column);
        result[plain_text(fingerprint.value("written_scope", fingerprint.at("scope")))][column.name] =
            value != nullptr ? Json(*value) : Json();
      }
      result["editor"] = listing.pair().editor;
      results.push_back(std::move(result));
    }
    text += to_text({{"key", group.front().pair().key}, {"results", std::move(results)}}) + '\n';
  }
  return text;
}

}  // namespace editgauge
