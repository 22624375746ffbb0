#include "agreement/opinions.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <editgauge/error.hpp>
#include <numeric>

#include "agreement/ratings.hpp"
#include "ranking/votes.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// Finds a roster's edits by what a file calls them.
class EditFinder {
 public:
  EditFinder(const Roster& roster, std::string file) : file_(std::move(file)) {
    for (const Listing& listing : roster.listings) {
      listings_.try_emplace({listing.pair().key, listing.pair().editor}, listing);
      editors_.insert(listing.pair().editor);
    }
  }

  [[nodiscard]] bool has_one_unnamed_editor() const { return editors_ == std::set<std::string>{""}; }

  /// An empty editor stands for the only one.
  std::optional<Listing> operator()(const std::string& key, const std::string& editor) {
    if (editor.empty() && editors_.size() != 1) {
      throw Error("{}: the rating of '{}' names no editor, and the run has several; add a column editor with one of {}",
                  file_, key, fmt::join(editors_, ", "));
    }
    const auto found = listings_.find({key, editor.empty() ? *editors_.begin() : editor});
    if (found != listings_.end()) return found->second;
    absent_.insert(editor.empty() ? fmt::format("'{}'", key) : fmt::format("'{}' by '{}'", key, editor));
    return std::nullopt;
  }

  void tell_of_the_absent(bool is_all, Reporter& reporter) const {
    if (is_all && (absent_.empty() || listings_.empty())) throw Error("{}: it holds no rating of these pairs", file_);
    if (absent_.empty()) return;
    const std::string example = shortened(*absent_.begin(), 200);
    if (!is_all) {
      reporter.warn(fmt::format("{}: left out {} that the run lacks, such as {}", file_,
                                counted(absent_.size(), "edit"), example));
      return;
    }
    const auto& [key, editor] = listings_.begin()->first;
    throw Error("{}: nothing in it matches the run. It has {}, and the run has '{}'{}; write keys and editors alike",
                file_, example, key, editor.empty() ? "" : fmt::format(" by '{}'", editor));
  }

 private:
  std::string file_;
  std::map<std::pair<std::string, std::string>, Listing> listings_;
  std::set<std::string> editors_;
  std::set<std::string> absent_;
};

std::vector<Scale> scales_of_ratings(const std::vector<RatedScale>& rated, EditFinder& find) {
  std::set<std::string> editors;
  for (const RatedScale& scale : rated) {
    for (const auto& entry : scale.ratings) editors.insert(entry.first.second);
  }
  std::vector<Scale> scales;
  for (const auto& [name, ratings] : rated) {
    Scale& scale = scales.emplace_back(Scale{name});
    for (const auto& [edit, values] : ratings) {
      const bool is_the_only_one = editors.size() == 1 && find.has_one_unnamed_editor();
      if (const auto listing = find(edit.first, is_the_only_one ? "" : edit.second))
        scale.opinions.push_back({*listing, std::nullopt, values});
    }
  }
  return scales;
}

/// Votes on the same two edits make one opinion, with the editors in the order of their names.
std::vector<Scale> scales_of_votes(const std::vector<Vote>& votes, EditFinder& find) {
  std::vector<Scale> scales;
  std::map<std::array<std::string, 4>, std::size_t> places;
  for (const auto& [dimension, key, a, b, winner] : votes) {
    const auto known = std::ranges::find(scales, dimension, &Scale::name);
    std::vector<Opinion>& opinions = (known != scales.end() ? *known : scales.emplace_back(Scale{dimension})).opinions;
    const std::optional<Listing> edit = find(key, std::min(a, b));
    const std::optional<Listing> rival = find(key, std::max(a, b));
    if (!edit || !rival) continue;
    const auto [place, is_new] = places.try_emplace({dimension, key, std::min(a, b), std::max(a, b)}, opinions.size());
    Opinion& opinion = is_new ? opinions.emplace_back(Opinion{*edit, rival}) : opinions[place->second];
    const std::string& chosen = winner == Winner::a ? a : b;
    opinion.values.push_back(winner == Winner::tie ? 0 : chosen == opinion.edit.pair().editor ? 1 : -1);
  }
  return scales;
}

}  // namespace

double Opinion::mean() const {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::optional<double> Opinion::merit(const Column& column) const {
  constexpr double nothing = 0;
  const double* own = edit.value(column);
  const double* other = rival ? rival->value(column) : &nothing;
  if (own == nullptr || other == nullptr) return std::nullopt;
  return column.direction == Direction::lower ? *other - *own : *own - *other;
}

std::vector<Scale> read_opinions(const std::filesystem::path& file, std::span<const std::string> wanted,
                                 const Roster& roster, Reporter& reporter) {
  EditFinder find(roster, file);
  std::vector<Scale> scales = holds_votes(file) ? scales_of_votes(read_votes(file, "winner", reporter), find)
                                                : scales_of_ratings(read_ratings(file, wanted, reporter), find);
  std::vector<std::string> names;
  for (const Scale& scale : scales) names.push_back(scale.name);
  require_scales(file, wanted, names);
  std::erase_if(scales, [&](const Scale& scale) {
    return scale.opinions.empty() || (!wanted.empty() && std::ranges::count(wanted, scale.name) == 0);
  });
  find.tell_of_the_absent(scales.empty(), reporter);
  return scales;
}

}  // namespace editgauge
