#pragma once

#include <editgauge/evaluator.hpp>
#include <span>
#include <string>
#include <vector>

#include "config/formula.hpp"
#include "config/setting.hpp"

namespace editgauge {

/// A member of `metric_configs` that has a `formula`.
struct DerivedEntry {
  Column column;
  Origin origin;
  Formula formula;
};

DerivedEntry read_derived_entry(const Member& member, const Setting& entry);

/// Each comes after those that it uses. Throws for a term that is not among `names`, and for a circle.
std::vector<DerivedEntry> in_order_of_use(std::vector<DerivedEntry> entries, std::span<const std::string> names);

}  // namespace editgauge
