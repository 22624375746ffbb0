#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

/// Where a value was written.
struct Origin {
  std::string place;             ///< for messages: "file:line", or the command-line argument
  std::filesystem::path folder;  ///< what a path in the value is relative to
  std::string reference;         ///< such as "Bearer ${env:TOKEN}", if the value came from the environment
};

struct Node;
using NodePointer = std::shared_ptr<const Node>;

struct Member {
  std::string key;
  Origin origin;
  NodePointer value;
};

/// A YAML value that remembers its origin, which yaml-cpp's nodes cannot do across files.
/// Scalars stay text until an option's declaration says what they are, so that `revision: 1e5` is not a number.
struct Node {
  enum class Kind : std::uint8_t { empty, scalar, list, mapping };

  Kind kind = Kind::empty;
  Origin origin;
  std::string text;
  std::vector<NodePointer> items;
  std::vector<Member> members;
  bool substitutes = false;  ///< the text holds `${…}` that is still to be replaced
  bool anchored = false;
  bool is_quoted = false;
  // With every alias inside it written out.
  std::uint64_t depth = 0;
  std::uint64_t values = 1;

  [[nodiscard]] const Member* find(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> keys() const;

  /// Whether it, or any value below it, has this in its text.
  [[nodiscard]] bool mentions(std::string_view words) const;

  /// "a list", "a mapping", "nothing", or the quoted text.
  [[nodiscard]] std::string describe() const;
};

}  // namespace editgauge
