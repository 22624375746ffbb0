#pragma once

#include <span>
#include <string>
#include <string_view>

#include "dataset/pair.hpp"

namespace editgauge {

/// Some of a dataset's pairs as bytes, for a process on another machine. They are never stored.
std::string pack(const Dataset& dataset, std::span<const std::size_t> places);

/// Throws if another release packed them.
Dataset unpack(std::string_view bytes);

}  // namespace editgauge
