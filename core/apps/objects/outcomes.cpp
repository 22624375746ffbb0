#include "objects/outcomes.hpp"

#include <fmt/ranges.h>

#include <map>
#include <set>

#include "api/names.hpp"
#include "results/table.hpp"
#include "support/text.hpp"

namespace editgauge::objects {
namespace {

using Ids = std::set<std::size_t>;

bool asks_about(const Query& query, const Observation& seen) {
  return !query.clicks.empty() && query.clicks.front().point.x == seen.x && query.clicks.front().point.y == seen.y;
}

/// For each answer to a reviewer's point, the ids that the candidates which it absorbed once had.
std::map<Place, Ids> replaced_ids(const Record& record, const Results& results) {
  std::map<Place, Ids> replaced;
  for (std::size_t query = 0; query < results.queries.size(); ++query) {
    for (std::size_t answer = 0; const auto& [fate, absorbed_by] : results.selection.verdicts[query]) {
      const Place place{query, answer++};
      if (fate != Fate::absorbed || results.queries[absorbed_by.query].source != Source::clicks) continue;
      if (const auto id = record.ids.find(results.name_of(place)); id != record.ids.end())
        replaced[absorbed_by].insert(id->second);
    }
  }
  return replaced;
}

std::string outcome_text(const Json& outcome) {
  const Ids proposals = outcome.at("proposals");
  const Ids replaced = outcome.at("replace");
  if (!proposals.empty()) {
    return fmt::format("proposal{} {}{}{}", proposals.size() > 1 ? "s" : "", fmt::join(proposals, ", "),
                       replaced.empty() ? "" : ", in place of ", fmt::join(replaced, ", "));
  }
  std::vector<std::string> fates;
  for (const auto& [fate, count] : outcome.at("fates").items())
    fates.push_back(fmt::format("{} {}", to_text(count), fate));
  return fmt::format("no proposal; its answers' fates are {}", fmt::join(fates, ", "));
}

}  // namespace

Json outcomes_of(const Record& record, const Results& results) {
  const auto& verdicts = results.selection.verdicts;
  std::map<Place, Ids> replaced = replaced_ids(record, results);
  Json outcomes = Json::array();
  for (const Observation& seen : record.observations) {
    Ids proposals;
    Ids earlier;
    std::map<std::string, std::size_t> fates;
    for (std::size_t query = 0; query < verdicts.size(); ++query) {
      if (!asks_about(results.queries[query], seen)) continue;
      for (std::size_t answer = 0; answer < verdicts[query].size(); ++answer) {
        const Verdict& verdict = verdicts[query][answer];
        const Place end = verdict.fate == Fate::absorbed ? verdict.absorbed_by : Place{query, answer};
        if (const Fate fate = verdicts[end.query][end.answer].fate; fate != Fate::proposal) {
          ++fates[std::string(name_of(fate))];
          continue;
        }
        proposals.insert(record.ids.at(results.name_of(end)));
        earlier.insert(replaced[end].begin(), replaced[end].end());
      }
    }
    outcomes.push_back({{"point", {seen.x, seen.y}},
                        {"kind", seen.kind},
                        {"proposals", proposals},
                        {"replace", earlier},
                        {"fates", fates}});
  }
  return outcomes;
}

std::string outcomes_table(const Json& summary) {
  Table table{{"point", "kind", "came to"}};
  for (const Json& outcome : summary.at("observations")) {
    table.push_back({fmt::format("{}", fmt::join(outcome.at("point").get<std::vector<double>>(), ", ")),
                     one_line(plain_text(outcome.at("kind"))), outcome_text(outcome)});
  }
  return table.size() > 1 ? align(table, "lll") : "";
}

}  // namespace editgauge::objects
