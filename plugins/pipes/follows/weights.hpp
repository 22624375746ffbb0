#pragma once

#include <map>
#include <string_view>

namespace editgauge::follows {

/// A score is the logistic function of its cues' weighted sum. tools/dev/agreement/fit.py prints these.
inline const std::map<std::string_view, double> weights{
    // follows
    {"comes", -1.77},
    {"goes", -1.91},
    {"changes", -1.12},
    {"match", 0.46},
    {"match_before", -0.05},
    {"detected", 0.57},
    {"faded", 0.73},
    {"elsewhere", -2.04},
    // clean
    {"clean", 1.53},
    {"flaws", -0.43},
    {"extent", -0.84},
};

}  // namespace editgauge::follows
