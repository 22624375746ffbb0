#include "config/setting.hpp"

#include <algorithm>

#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge {

Setting::Setting(const NodePointer& root) : Setting(std::make_shared<Substitution>(root), root, "") {}

Setting::Setting(std::shared_ptr<Substitution> substitution, const NodePointer& node, std::string name)
    : substitution_(std::move(substitution)), node_(substitution_->follow(node)), name_(std::move(name)) {}

const std::vector<Member>& Setting::members() const {
  if (!empty() && node_->kind != Node::Kind::mapping) reject("a mapping of keys to values");
  return node_->members;
}

Setting Setting::operator[](const std::string& key) const {
  const auto member = std::ranges::find(members(), key, &Member::key);
  const NodePointer value =
      member != members().end() ? member->value : std::make_shared<Node>(Node{.origin = origin()});
  return {substitution_, value, name_.empty() ? key : name_ + "." + key};
}

void Setting::allow_only(std::span<const std::string> keys) const {
  for (const Member& member : members()) {
    if (std::ranges::find(keys, member.key) != keys.end()) continue;
    throw Error("{}: unknown key '{}'{}. {}", member.origin.place, member.key, name_.empty() ? "" : " in " + name_,
                keys.empty() ? "It takes no keys; remove this one." : suggest(member.key, keys));
  }
}

std::vector<Setting> Setting::items(std::string_view expected) const {
  if (node_->kind != Node::Kind::list) reject(expected);
  std::vector<Setting> items;
  for (const NodePointer& item : node_->items) {
    items.push_back({substitution_, item, fmt::format("{}[{}]", name_, items.size())});
  }
  return items;
}

const std::string& Setting::text(std::string_view expected) const {
  if (node_->kind != Node::Kind::scalar) reject(expected);
  return node_->text;
}

std::vector<std::string> Setting::texts() const {
  std::vector<std::string> all;
  for (const Setting& item : empty() ? std::vector<Setting>() : items("a list of names, such as [a, b]"))
    all.push_back(item.text());
  return all;
}

std::filesystem::path Setting::path() const { return resolve_path(origin().folder, text("a path")); }

std::size_t Setting::choice(std::span<const std::string> choices) const {
  const auto found =
      std::ranges::find(choices, lower_case(text()), [](const std::string& choice) { return lower_case(choice); });
  if (found == choices.end()) {
    throw Error("{}: {} cannot be '{}'. {}", origin().place, name_, text(), suggest(text(), choices));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

void Setting::reject(std::string_view expected) const {
  throw Error("{}: {} must be {}, but is {}", origin().place, name_.empty() ? "the file" : name_, expected,
              node_->describe());
}

}  // namespace editgauge
