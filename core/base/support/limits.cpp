#include "support/limits.hpp"

#include <editgauge/error.hpp>

#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge {

std::uint64_t Limit::value() const {
  const auto text = environment_variable(variable);
  if (!text) return usual;
  if (const auto number = parse_number<std::uint64_t>(*text)) return *number;
  throw Error("{} is '{}', but must be a whole number: the most {}", variable, *text, what);
}

void Limit::enforce(std::uint64_t amount, std::string_view place) const {
  if (amount <= value()) return;
  throw Error("{}{}it is past the limit of {} {}; if that is no mistake, raise {}", place, place.empty() ? "" : ": ",
              value(), what, variable);
}

}  // namespace editgauge
