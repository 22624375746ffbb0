#pragma once

#include <span>
#include <string>
#include <string_view>

#include "dataset/dataset.hpp"

// Pairs as bytes, which only this release reads. They are never stored.
namespace editgauge {

void pack(const Pair& pair, std::string& bytes);
Pair unpack_pair(std::string_view bytes);

/// Some of a dataset's pairs, for a process on another machine.
std::string pack(const Dataset& dataset, std::span<const std::size_t> places);

/// Throws if another release packed them.
Dataset unpack(std::string_view bytes);

}  // namespace editgauge
