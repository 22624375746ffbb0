#include "ranking/votes.hpp"

#include <algorithm>
#include <editgauge/error.hpp>

#include "dataset/rows.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// With the names in lower case, and each value as trimmed text. GEditBench v2 puts the editors into the key.
std::map<std::string, std::string> cells_of_vote(const Json& fields) {
  std::map<std::string, std::string> cells;
  for (const auto& [name, value] : fields.items()) {
    if (!value.is_null()) cells[lower_case(trim(name))] = trim(plain_text(value));
  }
  const Json winner = member_or_null(member_or_null(fields, "results"), "winner");
  const std::string key = cells["key"];
  const std::size_t pair = key.find("_pair_");
  const std::size_t versus = key.find("_vs_", pair);
  if (cells.contains("a") || versus == std::string::npos) return cells;
  return {{"key", key.substr(0, pair)},
          {"a", key.substr(pair + 6, versus - pair - 6)},
          {"b", key.substr(versus + 4)},
          {"winner", winner.is_null() ? "" : plain_text(winner)}};
}

/// Nothing if the judge failed, or the cell is empty.
std::optional<Winner> winner_of(const std::string& written, const Vote& vote) {
  static const std::map<std::string, Winner> words{
      {"a", Winner::a},     {"image a", Winner::a}, {"b", Winner::b},      {"image b", Winner::b},
      {"tie", Winner::tie}, {"draw", Winner::tie},  {"equal", Winner::tie}};
  const std::string word = lower_case(written);
  if ((word == "a" && lower_case(vote.b) == word) || (word == "b" && lower_case(vote.a) == word) ||
      (word == "tie" && (vote.a == written || vote.b == written)))
    throw Error("the winner '{}' could be a side or an editor; give the editors longer names", written);
  if (words.contains(word)) return words.at(word);
  if (written == vote.a || written == vote.b) return written == vote.a ? Winner::a : Winner::b;
  if (word.empty() || word == "failed") return std::nullopt;
  throw Error("the winner is '{}'; write a, b, tie, or one of the two names", shortened(written, 60));
}

}  // namespace

std::vector<Vote> read_votes(const std::filesystem::path& file, const std::string& dimension, Reporter& reporter) {
  std::vector<Vote> votes;
  std::size_t undecided = 0;
  const auto add = [&](const Row& row) {
    try {
      if (!row.fault.empty()) throw Error(row.fault);
      std::map<std::string, std::string> cells = cells_of_vote(row.fields);
      Vote vote{cells["dimension"].empty() ? dimension : cells["dimension"], cells["key"], cells["a"], cells["b"]};
      for (const char* field : {"key", "a", "b"}) {
        if (cells[field].empty()) throw Error("it has no '{}'; a vote needs key, a, b and winner", field);
      }
      if (vote.a == vote.b) throw Error("a and b are the same editor; remove the row");
      const std::optional<Winner> winner = winner_of(cells["winner"], vote);
      vote.winner = winner.value_or(Winner::tie);
      if (winner) votes.push_back(std::move(vote));
      undecided += winner ? 0U : 1U;
    } catch (const Error& fault) {
      throw Error("{}:{}: {}", file.string(), row.line, fault.what());
    }
  };
  read_rows(file, {"winner", "key,a,b,winner"}, add);
  if (votes.empty())
    throw Error("{}: it holds no vote with a winner; write rows of key, a, b and winner", file.string());
  if (undecided > 0)
    reporter.warn(fmt::format("{}: left out {} without a winner", file.string(), counted(undecided, "vote")));
  return votes;
}

std::vector<Vote> votes_by_metric(const Roster& roster, const std::string& entry, double tie_margin) {
  const Column& column = roster.column(entry);
  if (column.direction == Direction::none) throw Error("{} is better neither way; choose another --metric", entry);
  const double sign = column.direction == Direction::lower ? -1 : 1;
  std::vector<Vote> votes;
  for (std::vector<Listing>& group : by_key(roster)) {
    std::erase_if(group, [&](const Listing& listing) { return listing.value(column) == nullptr; });
    for (auto a = group.begin(); a != group.end(); ++a) {
      for (auto b = a + 1; b != group.end(); ++b) {
        const double lead = sign * (*a->value(column) - *b->value(column));
        votes.push_back({entry, a->pair().key, a->pair().editor, b->pair().editor, winner_by(lead, tie_margin)});
      }
    }
  }
  if (votes.empty())
    throw Error("no key has a score of {} from two editors; name a run with several, or several runs", entry);
  return votes;
}

std::string as_json_lines(std::span<const Vote> votes) {
  std::string text;
  for (const auto& [dimension, key, a, b, winner] : votes)
    text += to_text({{"key", key}, {"a", a}, {"b", b}, {"winner", name_of(winner)}, {"dimension", dimension}}) + '\n';
  return text;
}

}  // namespace editgauge
