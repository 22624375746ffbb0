#include "config/override.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <editgauge/error.hpp>
#include <regex>

#include "config/secrets.hpp"
#include "config/substitution.hpp"
#include "config/yaml.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

struct Override {
  Substitution substitution;
  NodePointer value;
  bool may_add_keys = false;
  std::size_t depth_of_entries = 0;  ///< how many steps are left at an entry's name

  /// A copy of `node` with the value at the end of `steps`. A message also offers the `known` keys, which it may lack.
  NodePointer apply(const NodePointer& node, std::span<const std::string> steps, std::vector<std::string> known = {}) {
    if (steps.empty()) return value;
    const std::string& key = steps.front();
    Node copy = *substitution.follow(node);
    if (copy.kind == Node::Kind::scalar || copy.kind == Node::Kind::list) {
      throw Error("{}: '{}' would go inside {}, which has no keys; set that value as a whole", value->origin.place, key,
                  copy.describe());
    }
    copy.kind = Node::Kind::mapping;
    if (copy.find(key) == nullptr) {
      for (const Member& member : copy.members) {
        if (std::ranges::count(known, member.key) == 0) known.push_back(member.key);
      }
      // Switching off an entry that is not there can only be a typo.
      if (!may_add_keys || (value->kind == Node::Kind::empty && depth_of_entries == steps.size()))
        throw Error("{}: unknown key '{}'. {}", value->origin.place, key, suggest(key, known));
      copy.members.push_back({key, value->origin, std::make_shared<Node>(Node{.origin = value->origin})});
    }
    Member& member = *std::ranges::find(copy.members, key, &Member::key);
    member.value = apply(member.value, steps.subspan(1));
    return std::make_shared<Node>(std::move(copy));
  }
};

/// Whether an entry takes the whole of a mapping that the steps lead through, and so will check its keys.
bool is_taken_by_an_entry(const Node& root, std::span<const std::string> steps) {
  const Member* entries = root.find("metric_configs");
  for (std::size_t depth = 1; entries != nullptr && depth < steps.size(); ++depth) {
    if (entries->value->mentions(fmt::format("${{{}}}", fmt::join(steps.first(depth), ".")))) return true;
  }
  return false;
}

}  // namespace

NodePointer apply_override(const NodePointer& root, const std::string& assignment,
                           std::span<const std::string> checked_keys, const std::filesystem::path& folder) {
  // A mistyped key never reaches its option, and the error would quote it.
  static const std::regex key_and_value(R"((?:api[-_]?key|[?&]key|token|secret|password)\W{1,9}([\w.~+/=-]{8,500}))",
                                        std::regex::icase);
  for (std::sregex_iterator match(assignment.begin(), assignment.end(), key_and_value), end; match != end; ++match)
    keep_secret(match->str(1), hidden_secret);
  const Origin origin{"--set " + assignment, folder};
  const std::size_t equals = assignment.find('=');
  const std::vector<std::string> steps = split(trim(std::string_view(assignment).substr(0, equals)), '.');
  if (equals == std::string::npos || std::ranges::any_of(steps, &std::string::empty)) {
    throw Error("{}: write it as KEY.KEY=VALUE", origin.place);
  }
  if (steps.front() == "_base_") {
    throw Error("{}: the bases are loaded already; set a value inside one, as NAME.KEY=VALUE", origin.place);
  }
  Override change{
      .substitution = Substitution(root),
      .value = parse_yaml_value(assignment.substr(equals + 1), origin, true),
      .may_add_keys = std::ranges::count(checked_keys, steps.front()) > 0 || is_taken_by_an_entry(*root, steps),
      .depth_of_entries = steps.front() == "metric_configs" ? steps.size() - 1 : 0};
  return change.apply(root, steps, {checked_keys.begin(), checked_keys.end()});
}

}  // namespace editgauge
