#include "config/formula.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <editgauge/error.hpp>
#include <numeric>

#include "support/text.hpp"

namespace editgauge {
namespace {

/// It also bounds the depth of the recursion.
constexpr std::size_t longest_formula = 1000;

using Operands = std::span<const double>;
using Operation = double (*)(Operands);

struct FormulaFunction {
  std::string_view name;
  std::size_t arguments;  ///< 0 for any number
  Operation operation;
};

constexpr Operation to_the_power = [](Operands x) { return std::pow(x[0], x[1]); };

constexpr auto formula_functions = std::to_array<FormulaFunction>({
    {"abs", 1, [](Operands x) { return std::abs(x[0]); }},
    {"clamp", 3, [](Operands x) { return x[1] <= x[2] ? std::clamp(x[0], x[1], x[2]) : NAN; }},
    {"exp", 1, [](Operands x) { return std::exp(x[0]); }},
    {"log", 1, [](Operands x) { return std::log(x[0]); }},
    {"max", 0, [](Operands x) { return std::ranges::max(x); }},
    {"mean", 0, [](Operands x) { return std::accumulate(x.begin(), x.end(), 0.0) / static_cast<double>(x.size()); }},
    {"min", 0, [](Operands x) { return std::ranges::min(x); }},
    {"pow", 2, to_the_power},
    {"sqrt", 1, [](Operands x) { return std::sqrt(x[0]); }},
});

bool is_in_name(char letter) { return letter != '-' && is_plain_name(std::string{'a', letter}); }

}  // namespace

class Formula::Parser {
 public:
  Parser(std::string_view text, Formula& formula) : rest_(trim(text)), formula_(formula) {}

  Expression whole() {
    Expression root = sum();
    if (!rest_.empty()) expect("one of + - * / ^");
    return root;
  }

 private:
  static Expression apply(Operation operation, std::vector<Expression> operands) {
    return [operation, parts = std::move(operands)](Operands values) {
      std::vector<double> known;
      for (const Expression& part : parts) {
        if (!std::isfinite(known.emplace_back(part(values)))) return std::nan("");
      }
      const double result = operation(known);
      return std::isfinite(result) ? result : std::nan("");
    };
  }

  [[noreturn]] void expect(std::string_view what) const {
    if (rest_.empty()) throw Error("it ends where {} should follow", what);
    throw Error("it needs {} before '{}'", what, shortened(rest_, 20));
  }

  std::string_view take(std::size_t length) {
    const std::string_view token = rest_.substr(0, length);
    formula_.text_ += token;
    rest_ = trim(rest_.substr(token.size()));
    return token;
  }

  bool skip(std::string_view token) { return rest_.starts_with(token) && !take(token.size()).empty(); }

  Expression sum() {
    Expression left = product();
    while (rest_.starts_with('+') || rest_.starts_with('-')) {
      const Operation operation =
          take(1) == "+" ? +[](Operands x) { return x[0] + x[1]; } : +[](Operands x) { return x[0] - x[1]; };
      left = apply(operation, {std::move(left), product()});
    }
    return left;
  }

  Expression product() {
    Expression left = factor();
    while (rest_.starts_with('*') || rest_.starts_with('/')) {
      const Operation operation =
          take(1) == "*" ? +[](Operands x) { return x[0] * x[1]; } : +[](Operands x) { return x[0] / x[1]; };
      left = apply(operation, {std::move(left), factor()});
    }
    return left;
  }

  Expression factor() {
    if (skip("+")) return factor();
    if (skip("-")) return apply([](Operands x) { return -x[0]; }, {factor()});
    Expression base = operand();
    return skip("^") || skip("**") ? apply(to_the_power, {std::move(base), factor()}) : base;
  }

  Expression operand() {
    if (skip("(")) {
      Expression inner = sum();
      if (!skip(")")) expect("a )");
      return inner;
    }
    if (rest_.starts_with('`')) {
      const std::size_t end = rest_.find('`', 1);
      if (end == std::string_view::npos) throw Error("a ` opens a name and never closes it");
      return term(take(end + 1).substr(1, end - 1));
    }
    if (rest_.find_first_of("0123456789.") == 0) return number();
    const std::string_view name =
        take(static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_in_name) - rest_.begin()));
    if (name.empty()) expect("a number or an entry's name");
    return skip("(") ? call(name) : term(name);
  }

  Expression number() {
    double value = 0;
    const auto [end, fault] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (fault != std::errc()) expect("a finite number");
    take(static_cast<std::size_t>(end - rest_.data()));
    return [value](Operands) { return value; };
  }

  Expression term(std::string_view name) {
    std::vector<std::string>& terms = formula_.terms_;
    const auto place = static_cast<std::size_t>(std::ranges::find(terms, name) - terms.begin());
    if (place == terms.size()) terms.emplace_back(name);
    return [place](Operands values) { return values[place]; };
  }

  Expression call(std::string_view name) {
    const auto* function = std::ranges::find(formula_functions, name, &FormulaFunction::name);
    if (function == formula_functions.end()) {
      std::vector<std::string> names;
      for (const FormulaFunction& known : formula_functions) names.emplace_back(known.name);
      throw Error("there is no function '{}'. {}", name, suggest(name, names));
    }
    std::vector arguments{sum()};
    while (skip(",")) arguments.push_back(sum());
    if (!skip(")")) expect("a comma or a )");
    if (function->arguments != 0 && arguments.size() != function->arguments)
      throw Error("{} takes {}, and has {}", name, counted(function->arguments, "argument"), arguments.size());
    return apply(function->operation, std::move(arguments));
  }

  std::string_view rest_;
  Formula& formula_;
};

Formula::Formula(std::string_view text) {
  if (text.size() > longest_formula) throw Error("it is over {} bytes long; split it among entries", longest_formula);
  root_ = Parser(text, *this).whole();
}

}  // namespace editgauge
