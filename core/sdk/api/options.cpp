#include <editgauge/error.hpp>
#include <editgauge/options.hpp>

namespace editgauge {

Options::Options(Json values) : values_(std::move(values)) {}

bool Options::has(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) throw Error("the pipe reads the option '{}', which it does not declare", name);
  return !found->is_null();
}

Options Options::group(std::string_view name) const { return Options(value(name)); }

std::vector<Options> Options::groups(std::string_view name) const {
  return has(name) ? std::vector<Options>(value(name).begin(), value(name).end()) : std::vector<Options>();
}

const Json& Options::value(std::string_view name, bool as_integer) const {
  if (!has(name)) throw Error("the option '{}' has no default; set it in the config", name);
  if (as_integer && values_.at(name).is_number_float())
    throw Error("the pipe reads the option '{}' as an integer, but declares it as a number", name);
  return values_.at(name);
}

}  // namespace editgauge
