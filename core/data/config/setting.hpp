#pragma once

#include <editgauge/error.hpp>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/names.hpp"
#include "config/node.hpp"
#include "config/substitution.hpp"

namespace editgauge {

/// A value of a config as its reader sees it: references are followed on the way to it, a missing key is an empty
/// value, and every complaint says where the value was written.
class Setting {
 public:
  explicit Setting(const NodePointer& root);

  [[nodiscard]] bool empty() const { return node_->kind == Node::Kind::empty; }
  [[nodiscard]] bool is_mapping() const { return node_->kind == Node::Kind::mapping; }
  [[nodiscard]] bool is_list() const { return node_->kind == Node::Kind::list; }
  [[nodiscard]] bool is_quoted() const { return node_->is_quoted; }
  [[nodiscard]] const Origin& origin() const { return node_->origin; }

  // An empty value passes for an empty mapping. Any other wrong kind throws.
  [[nodiscard]] Setting operator[](const std::string& key) const;
  [[nodiscard]] const std::vector<Member>& members() const;
  void allow_only(std::span<const std::string> keys) const;

  [[nodiscard]] std::vector<Setting> items(std::string_view expected = "a list") const;
  [[nodiscard]] const std::string& text(std::string_view expected = "text") const;
  /// Of a list. An empty value gives none.
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] std::filesystem::path path() const;

  /// The index of the text among `choices`, in any letter case.
  [[nodiscard]] std::size_t choice(std::span<const std::string> choices) const;

  /// "PLACE: NAME must be EXPECTED, but is VALUE"
  [[noreturn]] void reject(std::string_view expected) const;

 private:
  Setting(std::shared_ptr<Substitution> substitution, const NodePointer& node, std::string name);

  std::shared_ptr<Substitution> substitution_;
  NodePointer node_;
  std::string name_;  ///< such as metric_configs.iou.scope
};

template <class Enumeration>
std::optional<Enumeration> read_choice(const Setting& setting) {
  if (setting.empty()) return std::nullopt;
  const auto names = spellings(Enumeration{});
  return static_cast<Enumeration>(setting.choice(std::vector<std::string>(names.begin(), names.end())));
}

}  // namespace editgauge
