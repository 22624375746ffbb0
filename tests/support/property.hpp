#pragma once

#include <doctest/doctest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>
#include <string>

namespace editgauge::test {

/// Tries a RapidCheck property on seeded inputs, and fails the test with the smallest counterexample.
template <class Property>
void check_property(Property property, int cases = 300) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = cases;
  rc::detail::TestListenerAdapter silent;
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters, silent);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  CHECK_MESSAGE(result.is<rc::detail::SuccessResult>(), report.str());
}

/// From `lowest` up to but excluding `end`, evenly from the first case on.
template <class Integer>
Integer any_of(Integer lowest, Integer end) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, end));
}

/// With a few bytes changed, removed or repeated.
inline std::string mutated(std::string bytes) {
  for (int changes = any_of(1, 4); changes > 0 && !bytes.empty(); --changes) {
    const auto place = any_of<std::size_t>(0, bytes.size());
    const int kind = any_of(0, 6);
    if (kind == 0) bytes.erase(place, any_of<std::size_t>(1, 9));
    if (kind == 1) bytes.insert(place, bytes.substr(any_of<std::size_t>(0, bytes.size()), 8));
    if (kind > 1) bytes[place] = static_cast<char>(any_of(0, 256));
  }
  return bytes;
}

}  // namespace editgauge::test
