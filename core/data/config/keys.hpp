#pragma once

#include <array>
#include <editgauge/options.hpp>
#include <span>
#include <string>
#include <vector>

// The keys of a config that no pipe declares. A group without members is a mapping whose keys depend on other things.
namespace editgauge {

/// GEditBench v2's configs carry these. They may hold anything.
inline constexpr std::array foreign_keys{"name", "support_task", "expert_configs"};

Option default_precision_key();
std::vector<Option> top_level_keys();
std::vector<Option> dataset_keys();
std::vector<Option> entry_keys();

std::vector<std::string> names_of(std::span<const Option> options);

}  // namespace editgauge
