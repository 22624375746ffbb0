#pragma once

#include <cstdint>
#include <editgauge/json.hpp>
#include <editgauge/range.hpp>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace editgauge {

enum class OptionType : std::uint8_t {
  boolean,
  integer,
  number,
  numbers,  ///< a list of numbers, such as a colour
  text,
  path,          ///< arrives absolute, so a default must be so too
  path_or_name,  ///< arrives absolute if it is a path, and as written if it is a name such as a Hub id or a URL
  group,         ///< a mapping of further options. Without members it takes any, as texts
  texts,         ///< a list of texts
  groups,        ///< a list of mappings, each with the same members
  secret,        ///< text that reaches no file, message or cache key
};

/// One key that a config may set. Validation and `editgauge pipes` both come from this.
struct Option {
  std::string name{};
  OptionType type = OptionType::text;
  std::string help{};
  Json default_value{};  ///< null: there is none, and the option may stay unset
  bool required = false;
  Range range{};                       ///< for numbers
  std::vector<std::string> choices{};  ///< for text and texts, if not any; for path_or_name, names that are no path
  std::vector<Option> members{};       ///< for a group or groups
  bool affects_results = true;         ///< if not, as for a timeout, it is left out of cache keys and comparisons
};

/// Checked values for a list of declared options, with the defaults filled in.
class Options {
 public:
  Options() = default;
  /// `values` has a key for every declared option: null if it is unset.
  explicit Options(Json values);

  /// Whether it is set. All of these throw if the option was not declared.
  [[nodiscard]] bool has(std::string_view name) const;

  /// Throws if it is unset, or if a `number` is asked for as an integer.
  template <class Value>
  [[nodiscard]] Value get(std::string_view name) const {
    return value(name, std::is_integral_v<Value>).template get<Value>();
  }

  template <class Value>
  [[nodiscard]] Value get_or(std::string_view name, Value fallback) const {
    return has(name) ? get<Value>(name) : std::move(fallback);
  }

  [[nodiscard]] Options group(std::string_view name) const;
  /// None if the list is unset.
  [[nodiscard]] std::vector<Options> groups(std::string_view name) const;
  [[nodiscard]] const Json& json() const { return values_; }

 private:
  [[nodiscard]] const Json& value(std::string_view name, bool as_integer = false) const;

  Json values_ = Json::object();
};

}  // namespace editgauge
