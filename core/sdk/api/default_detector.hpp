#pragma once

#include <editgauge/options.hpp>

namespace editgauge {

inline constexpr const char* default_detector = "google/owlvit-base-patch32";

// For values of model_options().

inline bool names_a_model(const Options& options) { return options.has("model_path") || options.has("backend"); }

inline Options or_default_detector(const Options& options) {
  Json values = options.json();
  if (!names_a_model(options)) values["model_path"] = default_detector;
  return Options(values);
}

}  // namespace editgauge
