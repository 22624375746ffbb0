#include "compare/join.hpp"

#include <unordered_map>

namespace editgauge {

std::vector<Match> join(const StoredRun& baseline, const StoredRun& run) {
  const bool by_key_alone = baseline.editors().size() == 1 && run.editors().size() == 1;
  const auto editor_of = [&](const StoredPair& pair) { return by_key_alone ? "" : std::string_view(pair.editor); };

  std::unordered_map<std::string_view, std::unordered_map<std::string_view, const StoredPair*>> by_editor;
  for (const StoredPair& pair : run.pairs) by_editor[editor_of(pair)][pair.key] = &pair;
  std::vector<Match> matches;
  for (const StoredPair& pair : baseline.pairs) matches.push_back({&pair, by_editor[editor_of(pair)][pair.key]});
  return matches;
}

}  // namespace editgauge
