#pragma once

#include <cstddef>
#include <cstdint>
#include <editgauge/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace editgauge {

/// An error would stop the run, or fail a pair. A warning would only surprise.
enum class Severity : std::uint8_t { error, warning };

struct FindingKind {
  Severity severity;
  std::string_view name;
  std::string_view meaning;
};

/// What `check` has found, grouped by kind.
class Findings {
 public:
  void add(const FindingKind& kind, std::string example);

  [[nodiscard]] std::size_t count(Severity severity) const;
  [[nodiscard]] Json to_json() const;
  [[nodiscard]] std::string to_text() const;

  std::size_t pairs = 0;
  std::size_t images = 0;
  std::size_t images_decoded = 0;  ///< the others had only their structure checked

  struct Calls {
    std::size_t needed = 0;  ///< without those that depend on a reply
    bool tried_one = false;
  };
  std::optional<Calls> calls;      ///< if the config names a server
  std::vector<std::string> speed;  ///< what a faster precision would gain

 private:
  struct Group {
    FindingKind kind;
    std::size_t count = 0;
    std::vector<std::string> examples;
  };

  std::vector<Group> groups_;  ///< errors first
};

}  // namespace editgauge
