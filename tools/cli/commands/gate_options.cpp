#include "gate_options.hpp"

#include <cmath>

#include "support/text.hpp"

namespace editgauge::cli {

std::vector<CLI::Option*> GateArguments::add_to(CLI::App& command) {
  return {
      command
          .add_option("--min-effect", min_effects, "The smallest change worth a verdict, for all metrics or for one")
          ->type_name("[NAME=]X")
          ->allow_extra_args(false),
      command.add_option("--allow-change", allowed_changes, "Compare although this field differs between the runs")
          ->type_name("FIELD")
          ->allow_extra_args(false),
      command
          .add_option("--max-lost", max_lost, "The share of the baseline's scored pairs that may be missing or null")
          ->type_name("SHARE")
          ->check(refuse_all_but_shares),
      command.add_flag("--require-new", require_new, "Fail if the images are the baseline's own"),
      command.add_option("--min-new", min_new, "Fail if a smaller share of the images is new")
          ->type_name("SHARE")
          ->check(refuse_all_but_shares)};
}

CompareSettings GateArguments::settings() const {
  CompareSettings settings{.allowed_changes = allowed_changes, .max_lost = max_lost, .min_new = min_new};
  if (require_new && !min_new) settings.min_new = 0;
  for (const std::string& text : min_effects) {
    const std::size_t sign = text.rfind('=');
    const bool is_named = sign != std::string::npos;
    const auto effect = parse_number<double>(is_named ? text.substr(sign + 1) : text);
    if (!effect || !std::isfinite(*effect) || *effect < 0)
      throw Error("--min-effect {}: give the size of a change, without a sign, such as 0.01 or psnr=0.5", text);
    settings.min_effects[is_named ? text.substr(0, sign) : ""] = *effect;
  }
  return settings;
}

}  // namespace editgauge::cli
