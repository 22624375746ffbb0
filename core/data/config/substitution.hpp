#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "config/node.hpp"

namespace editgauge {

/// Replaces `${name.key}` and `${env:NAME:default}`, one value at a time, so that what is never used is never resolved.
class Substitution {
 public:
  /// `names` is the mapping in which references start.
  explicit Substitution(NodePointer names) : names_(std::move(names)) {}

  /// The value that `node` stands for. What lies inside a list or mapping is left for later calls.
  NodePointer follow(const NodePointer& node);

 private:
  NodePointer substitute(const Node& node);
  NodePointer evaluate(const std::string& reference, const Origin& origin);
  NodePointer look_up(const std::string& reference, const Origin& origin);
  NodePointer read_environment(const std::string& reference, const Origin& origin);
  [[noreturn]] void report_cycle(const NodePointer& node) const;

  NodePointer names_;
  std::vector<NodePointer> trail_;  ///< the values being followed, outermost first
  std::map<NodePointer, NodePointer> followed_;
};

/// The environment variables that references below `root` name, whether or not they are ever followed.
std::set<std::string> variables_in(const Node& root);

}  // namespace editgauge
