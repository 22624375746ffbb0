#include <editgauge/error.hpp>
#include <editgauge/options.hpp>

namespace editgauge {

Options::Options(Json values) : values_(std::move(values)) {}

bool Options::has(std::string_view name) const {
  const auto found = values_.find(name);
  return found != values_.end() && !found->is_null();
}

Options Options::group(std::string_view name) const { return Options(value(name)); }

const Json& Options::value(std::string_view name) const {
  if (!values_.contains(name)) throw Error("the pipe reads the option '{}', which it does not declare", name);
  if (!has(name)) throw Error("the option '{}' has no default; set it in the config", name);
  return values_.at(name);
}

}  // namespace editgauge
