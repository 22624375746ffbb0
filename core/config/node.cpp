#include "config/node.hpp"

#include <algorithm>

namespace editgauge {

const Member* Node::find(std::string_view key) const {
  const auto found = std::ranges::find(members, key, &Member::key);
  return found == members.end() ? nullptr : &*found;
}

std::vector<std::string> Node::keys() const {
  std::vector<std::string> keys(members.size());
  std::ranges::transform(members, keys.begin(), &Member::key);
  return keys;
}

std::string Node::describe() const {
  if (kind == Kind::scalar) return "'" + text + "'";
  if (kind == Kind::list) return "a list";
  return kind == Kind::mapping ? "a mapping" : "nothing";
}

}  // namespace editgauge
