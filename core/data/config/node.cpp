#include "config/node.hpp"

#include <algorithm>
#include <set>

namespace editgauge {
namespace {

/// Aliases share nodes, hence `seen`.
bool has_in_text(const Node& node, std::string_view words, std::set<const Node*>& seen) {
  if (!seen.insert(&node).second) return false;
  const auto below = [&](const NodePointer& child) { return has_in_text(*child, words, seen); };
  return node.text.find(words) != std::string::npos || std::ranges::any_of(node.items, below) ||
         std::ranges::any_of(node.members, below, &Member::value);
}

}  // namespace

const Member* Node::find(std::string_view key) const {
  const auto found = std::ranges::find(members, key, &Member::key);
  return found == members.end() ? nullptr : &*found;
}

std::vector<std::string> Node::keys() const {
  std::vector<std::string> keys(members.size());
  std::ranges::transform(members, keys.begin(), &Member::key);
  return keys;
}

bool Node::mentions(std::string_view words) const {
  std::set<const Node*> seen;
  return has_in_text(*this, words, seen);
}

std::string Node::describe() const {
  if (kind == Kind::scalar) return "'" + text + "'";
  if (kind == Kind::list) return "a list";
  return kind == Kind::mapping ? "a mapping" : "nothing";
}

}  // namespace editgauge
