#include "config/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <editgauge/error.hpp>
#include <map>
#include <sstream>

#include "support/limits.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"

namespace editgauge {
namespace {

struct Dialect {
  bool numbers_lines = true;
  bool substitutes = true;
};

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(Origin source, Dialect dialect) : source_(std::move(source)), dialect_(dialect) {}

  [[nodiscard]] NodePointer root() const { return root_ ? root_ : std::make_shared<Node>(Node{.origin = source_}); }

  [[nodiscard]] Origin at(const YAML::Mark& mark) const {
    if (!dialect_.numbers_lines || mark.is_null()) return source_;
    return {fmt::format("{}:{}", source_.place, mark.line + 1), source_.folder};
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { finish({.origin = at(mark)}, anchor); }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    check_tag(mark, tag);
    finish({.kind = Node::Kind::scalar,
            .origin = at(mark),
            .text = value,
            .substitutes = dialect_.substitutes && value.find("${") != std::string::npos,
            .is_quoted = tag == "!"},
           anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw Error("{}: an alias stands inside its own anchor; move it out", at(mark).place);
    aliased_values_ += found->second->values;
    limits::aliased_values.enforce(aliased_values_, at(mark).place);
    attach(found->second);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::list, mark, tag, anchor);
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::mapping, mark, tag, anchor);
  }

  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  void check_tag(const YAML::Mark& mark, const std::string& tag) const {
    if (tag.size() <= 1 || tag == "!tuple" || tag.starts_with("tag:yaml.org,2002:")) return;
    throw Error("{}: unknown tag '{}'; the only tag is !tuple", at(mark).place, tag);
  }

  void open(Node::Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    check_tag(mark, tag);
    limits::nesting.enforce(open_.size() + 1, at(mark).place);
    open_.emplace_back(Node{.kind = kind, .origin = at(mark)}, anchor);
  }

  void close() {
    auto [node, anchor] = std::move(open_.back());
    open_.pop_back();
    for (const NodePointer& item : node.items) {
      node.depth = std::max(node.depth, item->depth + 1);
      node.values += item->values;
    }
    limits::nesting.enforce(node.depth, node.origin.place);
    if (node.kind == Node::Kind::mapping) pair_up(node);
    finish(std::move(node), anchor);
  }

  void finish(Node node, YAML::anchor_t anchor) {
    node.anchored = anchor != YAML::NullAnchor;
    const auto pointer = std::make_shared<const Node>(std::move(node));
    if (pointer->anchored) anchors_[anchor] = pointer;
    attach(pointer);
  }

  void attach(const NodePointer& node) {
    if (!open_.empty()) {
      open_.back().first.items.push_back(node);
    } else if (!root_) {
      root_ = node;
    } else if (node->kind != Node::Kind::empty) {
      throw Error("{}: a second YAML document starts here; remove the '---' before it", node->origin.place);
    }
  }

  /// A mapping arrives as keys and values in turn.
  static void pair_up(Node& mapping) {
    const std::vector<NodePointer> items = std::exchange(mapping.items, {});
    std::vector<NodePointer> merged;
    for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
      const Node& key = *items[i];
      const NodePointer& value = items[i + 1];
      if (key.kind != Node::Kind::scalar) {
        throw Error("{}: a key must be text, but this is {}", key.origin.place, key.describe());
      }
      if (key.text == "<<") {
        const std::vector<NodePointer> sources = value->kind == Node::Kind::list ? value->items : std::vector{value};
        merged.insert(merged.end(), sources.begin(), sources.end());
      } else if (const Member* earlier = mapping.find(key.text)) {
        throw Error("{}: the key '{}' is already at {}; remove or rename one", key.origin.place, key.text,
                    earlier->origin.place);
      } else {
        mapping.members.push_back({key.text, key.origin, value});
      }
    }
    for (const NodePointer& source : merged) merge(mapping, *source);
  }

  static void merge(Node& mapping, const Node& source) {
    if (source.kind != Node::Kind::mapping) {
      throw Error("{}: '<<' takes a mapping or an alias of one, but this is {}", source.origin.place,
                  source.describe());
    }
    for (const Member& member : source.members) {
      if (mapping.find(member.key) == nullptr) mapping.members.push_back(member);
    }
  }

  Origin source_;
  Dialect dialect_;
  NodePointer root_;
  std::uint64_t aliased_values_ = 0;
  std::vector<std::pair<Node, YAML::anchor_t>> open_;
  std::map<YAML::anchor_t, NodePointer> anchors_;
};

std::string_view hint_for(const std::string& text, const YAML::Mark& mark) {
  const std::vector<std::string> lines = split(text, '\n');
  if (mark.line < 0 || std::cmp_greater_equal(mark.line, lines.size())) return "";
  const std::string& line = lines[static_cast<std::size_t>(mark.line)];
  if (line.find('\t') != std::string::npos) return "; indent with spaces, not tabs";
  // After a key's colon, one turns its line into the start of a value, and the parser trips only on the next.
  if ((lines[static_cast<std::size_t>(std::max(mark.line - 1, 0))] + line).find("\u00a0") != std::string::npos)
    return "; this line or the one above has a no-break space, so type its spaces again";
  if (line.find("${") != std::string::npos) return "; inside [] or {}, put quotes around ${…}";
  return "; check the indentation, brackets and quotes";
}

/// By brackets, braces or quotes. A path such as [v2]data or {task}/{key}.png is not.
bool is_enclosed(std::string_view text) {
  const std::size_t kind = std::string_view("[{\"'").find(text.front());
  return kind != std::string_view::npos && text.back() == std::string_view("]}\"'")[kind];
}

NodePointer parse(const std::string& text, const Origin& origin, Dialect dialect) {
  TreeBuilder builder(origin, dialect);
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    // Two are enough to notice a second document, and on some malformed text yaml-cpp finds empty ones without end.
    if (parser.HandleNextDocument(builder)) parser.HandleNextDocument(builder);
  } catch (const YAML::Exception& fault) {
    throw Error("{}: this is not YAML: {}{}", builder.at(fault.mark).place, fault.msg, hint_for(text, fault.mark));
  }
  return builder.root();
}

}  // namespace

NodePointer parse_yaml(const std::string& text, const Origin& origin) { return parse(text, origin, {}); }

NodePointer read_yaml(const std::filesystem::path& file) {
  return parse_yaml(read_text(file), {file.string(), std::filesystem::absolute(file).parent_path()});
}

NodePointer parse_yaml_value(const std::string& text, const Origin& origin, bool substitutes) {
  const std::string_view bare = trim(text);
  const bool is_syntax =
      bare.empty() || bare == "~" || lower_case(bare) == "null" || bare.starts_with("!tuple") || is_enclosed(bare);
  if (is_syntax) return parse(text, origin, {.numbers_lines = false, .substitutes = substitutes});
  return std::make_shared<Node>(Node{.kind = Node::Kind::scalar,
                                     .origin = origin,
                                     .text = std::string(bare),
                                     .substitutes = substitutes && bare.find("${") != std::string_view::npos});
}

}  // namespace editgauge
