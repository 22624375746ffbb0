#include "config/substitution.hpp"

#include <algorithm>
#include <editgauge/error.hpp>

#include "config/secrets.hpp"
#include "config/yaml.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr std::size_t longest_chain = 100;
constexpr std::size_t longest_text = 1 << 16;

struct Piece {
  std::string text;
  bool is_reference = false;
};

/// The index of the brace that closes the reference whose content starts at `position`. References may nest.
std::size_t closing_brace(const Node& node, std::size_t position) {
  for (int depth = 1; position < node.text.size(); ++position) {
    if (node.text[position] == '{') ++depth;
    if (node.text[position] == '}' && --depth == 0) return position;
  }
  throw Error("{}: '${{' is never closed in '{}'; add '}}', or write '$${{' for the two characters themselves",
              node.origin.place, node.text);
}

std::vector<Piece> pieces_of(const Node& node) {
  const std::string& text = node.text;
  std::vector<Piece> pieces;
  std::size_t done = 0;
  for (std::size_t start = text.find("${"); start != std::string::npos; start = text.find("${", done)) {
    if (start > done && text[start - 1] == '$') {
      pieces.push_back({text.substr(done, start - done) + "{"});
      done = start + 2;
      continue;
    }
    if (start > done) pieces.push_back({text.substr(done, start - done)});
    const std::size_t end = closing_brace(node, start + 2);
    pieces.push_back({text.substr(start + 2, end - start - 2), true});
    done = end + 1;
  }
  if (done < text.size()) pieces.push_back({text.substr(done)});
  return pieces;
}

NodePointer child_of(const Node& parent, const std::string& step) {
  if (const Member* member = parent.find(step)) return member->value;
  const auto index = parse_number<std::size_t>(step);
  return index && *index < parent.items.size() ? parent.items[*index] : nullptr;
}

/// Aliases share nodes, hence `seen`.
void add_variables(const Node& node, std::set<const Node*>& seen, std::set<std::string>& names) {
  if (!seen.insert(&node).second) return;
  const std::string_view text = node.text;
  for (std::size_t start = text.find("${"); start != std::string_view::npos; start = text.find("${", start + 2)) {
    const std::string_view reference = trim(text.substr(start + 2));
    if (reference.starts_with("env:")) names.emplace(trim(reference.substr(4, reference.find_first_of(":}", 4) - 4)));
  }
  for (const NodePointer& item : node.items) add_variables(*item, seen, names);
  for (const Member& member : node.members) add_variables(*member.value, seen, names);
}

void keep_secrets_of(const Node& node, const std::string& reference) {
  keep_secret(node.text, reference);
  for (const NodePointer& item : node.items) keep_secrets_of(*item, reference);
  for (const Member& member : node.members) keep_secrets_of(*member.value, reference);
}

}  // namespace

std::set<std::string> variables_in(const Node& root) {
  std::set<const Node*> seen;
  std::set<std::string> names;
  add_variables(root, seen, names);
  return names;
}

NodePointer Substitution::follow(const NodePointer& node) {
  if (!node->substitutes) return node;
  if (const auto known = followed_.find(node); known != followed_.end()) return known->second;
  if (std::ranges::find(trail_, node) != trail_.end()) report_cycle(node);
  if (trail_.size() == longest_chain) {
    throw Error("{}: references lead through more than {} others; shorten the chain", node->origin.place,
                longest_chain);
  }
  trail_.push_back(node);
  try {
    followed_[node] = substitute(*node);
  } catch (...) {
    trail_.pop_back();
    throw;
  }
  trail_.pop_back();
  return followed_[node];
}

NodePointer Substitution::substitute(const Node& node) {
  const std::vector<Piece> pieces = pieces_of(node);
  if (pieces.size() == 1 && pieces[0].is_reference) return evaluate(pieces[0].text, node.origin);

  Node joined{.kind = Node::Kind::scalar, .origin = node.origin};
  std::string written;
  for (const Piece& piece : pieces) {
    if (!piece.is_reference) {
      joined.text += piece.text;
      written += piece.text;
      continue;
    }
    const NodePointer value = evaluate(piece.text, node.origin);
    if (value->kind == Node::Kind::list || value->kind == Node::Kind::mapping) {
      throw Error("{}: ${{{}}} is {}, which cannot stand inside text; let it be the whole value", node.origin.place,
                  piece.text, value->describe());
    }
    // A path is relative to wherever its start was written.
    if (joined.text.empty() && !value->text.empty()) joined.origin.folder = value->origin.folder;
    joined.text += value->text;
    written += value->origin.reference.empty() ? value->text : value->origin.reference;
    if (joined.text.size() > longest_text) {
      throw Error("{}: the value grows past {} bytes; remove some references", node.origin.place, longest_text);
    }
  }
  if (written != joined.text) joined.origin.reference = written;
  return std::make_shared<Node>(std::move(joined));
}

NodePointer Substitution::evaluate(const std::string& reference, const Origin& origin) {
  const std::string bare(trim(reference));
  return bare.starts_with("env:") ? read_environment(bare.substr(4), origin) : look_up(bare, origin);
}

NodePointer Substitution::look_up(const std::string& reference, const Origin& origin) {
  NodePointer value = names_;
  for (const std::string& step : split(reference, '.')) {
    const NodePointer child = child_of(*value, step);
    if (!child) {
      throw Error("{}: ${{{}}} leads nowhere, as there is no '{}'. {}", origin.place, reference, step,
                  suggest(step, value->keys()));
    }
    value = follow(child);
  }
  return value;
}

NodePointer Substitution::read_environment(const std::string& reference, const Origin& origin) {
  const std::size_t colon = reference.find(':');
  const std::string name(trim(reference.substr(0, colon)));
  if (const auto value = environment_variable(name)) {
    const Origin shell{fmt::format("{} (from ${})", origin.place, name), std::filesystem::current_path(),
                       fmt::format("${{env:{}}}", name)};
    keep_secret(*value, shell.reference);
    NodePointer parsed = parse_yaml_value(*value, shell, false);
    keep_secrets_of(*parsed, shell.reference);
    return parsed;
  }
  if (colon == std::string::npos) {
    throw Error("{}: the environment variable {} is not set; set it, or give a default as in ${{env:{}:value}}",
                origin.place, name, name);
  }
  return follow(parse_yaml_value(reference.substr(colon + 1), origin, true));
}

void Substitution::report_cycle(const NodePointer& node) const {
  std::string cycle;
  for (auto step = std::ranges::find(trail_, node); step != trail_.end(); ++step) {
    cycle += fmt::format("{} ({}) -> ", (*step)->text, (*step)->origin.place);
  }
  throw Error("{}: references form a cycle: {}{}; give one of them a value", node->origin.place, cycle, node->text);
}

}  // namespace editgauge
