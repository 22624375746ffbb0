#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "compare/formats.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// XML has no way to write control characters, bytes that are not UTF-8, or U+FFFE and U+FFFF.
std::string writable(std::string_view text) {
  std::string safe = Json::parse(to_text(printable(text))).get<std::string>();
  for (const std::string_view forbidden : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
    for (std::size_t at = safe.find(forbidden); at != std::string::npos; at = safe.find(forbidden, at))
      safe.replace(at, forbidden.size(), "?");
  }
  return safe;
}

/// A check that does not hold gets an element called `fault`: "failure" or "error".
std::string suite_of(std::span<const GateCheck> checks, const std::string& fault, std::string_view output) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  pugi::xml_node suite = suites.append_child("testsuite");
  const auto faults = std::ranges::count_if(checks, [](const GateCheck& check) { return !check.failure.empty(); });
  for (pugi::xml_node node : {suites, suite}) {
    node.append_attribute("name") = "editgauge compare";
    node.append_attribute("tests") = checks.size();
    node.append_attribute("failures") = fault == "failure" ? faults : 0;
    node.append_attribute("errors") = fault == "error" ? faults : 0;
  }
  for (const GateCheck& check : checks) {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = "editgauge.compare";
    test.append_attribute("name") = writable(check.name).c_str();
    if (check.failure.empty()) continue;
    pugi::xml_node element = test.append_child(fault.c_str());
    element.append_attribute("message") = writable(check.failure).c_str();
    element.text() = writable(check.failure).c_str();
  }
  suite.append_child("system-out").text() = writable(output).c_str();

  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace

std::string to_junit(const Comparison& comparison) {
  return suite_of(comparison.checks, "failure", to_terminal_text(comparison));
}

std::string refusal_as_junit(std::string_view message) {
  return suite_of(std::array{GateCheck{"the runs can be compared", std::string(message)}}, "error", "");
}

}  // namespace editgauge
