#pragma once

#include <editgauge/chat.hpp>
#include <map>

namespace editgauge::judge {

/// How a field of a JSON reply becomes a number. Each function throws if the reply does not give one in the range.
struct Reading {
  [[nodiscard]] double value_in(const Json& reply) const;

  /// The mean of the whole numbers that the model might have written there, weighted by their probabilities.
  [[nodiscard]] double expected_in(const ChatReply& reply) const;

  /// Whether expected_in() can find the field.
  [[nodiscard]] bool is_one_number() const;

  std::string field;                     ///< such as `score`, `scores.colour` or `score.0`
  std::string reduce;                    ///< min, max or mean, for a list
  std::map<std::string, double> values;  ///< for words, which are in lower case here
  Range range;
};

}  // namespace editgauge::judge
