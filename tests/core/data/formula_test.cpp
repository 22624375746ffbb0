#include "config/formula.hpp"

#include <cmath>

#include "helpers.hpp"
#include "property.hpp"

namespace editgauge::test {
namespace {

double with_two_and_three(std::string_view text) {
  return Formula(fmt::format("0*x*y + ({})", text))(std::array{2.0, 3.0});
}

TEST_CASE("a formula follows the rules of arithmetic") {
  const auto cases = std::to_array<std::pair<const char*, double>>({{"1 + x * y", 7},
                                                                    {"1 - x - y", -4},
                                                                    {"12 / x / y", 2},
                                                                    {"-x ^ 2", -4},
                                                                    {"x ^ y ^ x", 512},
                                                                    {"x ** -1", 0.5},
                                                                    {"1e1*.5", 5},
                                                                    {"sqrt(8 * `x`)", 4},
                                                                    {"min(x, y, 5) + max(x, y)", 5},
                                                                    {"mean(x, y, 7)", 4},
                                                                    {"clamp(9, x, y) * abs(x - y)", 3},
                                                                    {"log(exp(x)) + pow(y, x)", 11}});
  for (const auto& one : cases) CHECK_MESSAGE(with_two_and_three(one.first) == doctest::Approx(one.second), one.first);
  for (const char* text : {"1 / (x - 2)", "min(1, sqrt(-x))", "max(0, log(0))", "clamp(1, y, x)"})
    CHECK_MESSAGE(std::isnan(with_two_and_three(text)), text);
}

TEST_CASE("a formula that cannot be read says where") {
  const auto fault_in = [](const std::string& text) { return error_of([&] { const Formula formula(text); }); };
  CHECK(fault_in("x +") == "it ends where a number or an entry's name should follow");
  CHECK(fault_in("2 x") == "it needs one of + - * / ^ before 'x'");
  CHECK(fault_in("(x") == "it ends where a ) should follow");
  CHECK(fault_in("sqr(x)") == Has("no function 'sqr'", "sqrt"));
  CHECK(fault_in("sqrt(x, y)") == "sqrt takes 1 argument, and has 2");
  CHECK(fault_in(std::string(100'000, '(')) == Has("over 1000 bytes"));
}

std::pair<std::string, double> any_expression(int depth) {
  if (depth == 0) return any_of(0, 2) == 0 ? std::pair("x", 2.0) : std::pair(" y ", 3.0);
  const auto [left, a] = any_expression(any_of(0, depth));
  const auto [right, b] = any_expression(depth - 1);
  const auto choices =
      std::to_array<std::pair<std::string, double>>({{fmt::format("({}+{})", left, right), a + b},
                                                     {fmt::format("({}-{})", left, right), a - b},
                                                     {fmt::format("{}*{}", left, right), a * b},
                                                     {fmt::format("max({},{})", left, right), std::max(a, b)},
                                                     {"-" + right, -b}});
  return choices.at(any_of<std::size_t>(0, choices.size()));
}

TEST_CASE("any formula gives what C++ gives, and a damaged one gives a value or an error") {
  check_property([] {
    const auto expression = any_expression(5);
    RC_ASSERT(with_two_and_three(expression.first) == expression.second);
    error_of([&] { std::ignore = Formula(mutated(expression.first))(std::array<double, 64>{}); });
  });
}

}  // namespace
}  // namespace editgauge::test
