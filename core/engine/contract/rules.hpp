#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "runner/pipeline.hpp"

namespace editgauge {

/// Makes a new pipeline of one entry, with its models loaded.
using MakePipeline = std::function<std::unique_ptr<Pipeline>()>;

struct Rule {
  std::string name;
  std::function<void(const MakePipeline&)> require;  ///< throws at a breach; call it before any thread starts
};

/// Two bright objects on a darker, noisy ground. In the edit, one has moved and changed its colour.
ImagePair drawn_pair();

/// The awkward pairs that they use are made from `ordinary`.
std::vector<Rule> contract_rules(const ImagePair& ordinary);

}  // namespace editgauge
