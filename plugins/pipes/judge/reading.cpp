#include "reading.hpp"

#include <algorithm>
#include <cmath>
#include <editgauge/error.hpp>
#include <numeric>
#include <optional>
#include <span>

#include "common/text.hpp"

namespace editgauge::judge {
namespace {

std::string without_padding(const std::string& text, const char* padding) {
  const std::size_t start = std::min(text.find_first_not_of(padding), text.size());
  return text.substr(start, text.find_last_not_of(padding) + 1 - start);
}

double number_in(const Json& written, const Reading& reading) {
  const std::string text = without_padding(written.is_string() ? written.get<std::string>() : written.dump(), " \n.");
  if (!reading.values.empty()) {
    const auto known = reading.values.find(in_lower_case(text));
    if (known == reading.values.end()) throw Error("its {} is none of the words that the rubric knows", reading.field);
    return known->second;
  }
  const Json number = written.is_string() ? Json::parse(written.get<std::string>(), nullptr, false) : written;
  if (!number.is_number()) throw Error("its {} is no number", reading.field);
  if (number < reading.range.lowest || number > reading.range.highest)
    throw Error("its {} is not from {} to {}", reading.field, reading.range.lowest, reading.range.highest);
  return number;
}

std::optional<int> whole_number_in(const std::string& token) {
  const std::string digits = without_padding(token, " \n\":,}");
  const bool is_number =
      !digits.empty() && digits.size() < 4 && digits.find_first_not_of("0123456789") == std::string::npos;
  return is_number ? std::optional(std::stoi(digits)) : std::nullopt;
}

/// The token that holds the first digit of the field's last value.
std::size_t place_of_value(const std::vector<ChatToken>& tokens, const std::string& field) {
  std::string text;
  for (const ChatToken& token : tokens) text += token.text;
  const std::size_t name = text.rfind('"' + field + '"');
  const std::size_t digit =
      name == std::string::npos ? name : text.find_first_of("0123456789", name + field.size() + 2);
  for (std::size_t place = 0, end = 0; place < tokens.size(); ++place) {
    end += tokens[place].text.size();
    if (end > digit) return place;
  }
  throw Error("its tokens do not hold its {}", field);
}

/// Many models write 10 as two tokens. The next token then tells it from 1, but only if the model did write a 1.
double share_of_ten_in_one(std::span<const ChatToken> from_value, double sampled) {
  if (whole_number_in(from_value.front().text) != 1 || from_value.size() < 2) return sampled > 5 ? 1 : 0;
  double zero = 0;
  double all = 0;
  for (const auto& [text, probability] : from_value[1].alternatives) {
    all += probability;
    zero += text == "0" ? probability : 0;
  }
  return all > 0 ? zero / all : (sampled - 1) / 9;
}

}  // namespace

double Reading::value_in(const Json& reply) const {
  if (reply.is_null()) throw Error("it holds no JSON, or two answers");
  std::string path = "/" + field;
  std::ranges::replace(path, '.', '/');
  const Json::json_pointer place(path);
  if (!reply.contains(place)) throw Error("it has no {}", field);
  const Json& written = reply.at(place);
  if (!written.is_array()) return number_in(written, *this);
  if (reduce.empty()) throw Error("its {0} is a list; set field to {0}.0 or the like, or set reduce", field);
  if (written.empty()) throw Error("its {} is empty", field);

  std::vector<double> numbers;
  for (const Json& item : written) numbers.push_back(number_in(item, *this));
  if (reduce == "mean") return std::reduce(numbers.begin(), numbers.end()) / static_cast<double>(numbers.size());
  return reduce == "min" ? std::ranges::min(numbers) : std::ranges::max(numbers);
}

bool Reading::is_one_number() const {
  return values.empty() && reduce.empty() && field.find('.') == std::string::npos && range.lowest >= 0 &&
         range.highest <= 10;
}

double Reading::expected_in(const ChatReply& reply) const {
  const double sampled = value_in(reply.json);
  if (reply.tokens.empty()) throw FatalError("the server gives no log-probabilities; turn expected off");
  if (sampled != std::floor(sampled)) throw Error("its {} is no whole number", field);
  const std::span from_value = std::span(reply.tokens).subspan(place_of_value(reply.tokens, field));
  const auto& alternatives = from_value.front().alternatives;
  const bool has_token_for_ten =
      std::ranges::any_of(alternatives, [](const auto& other) { return whole_number_in(other.first) == 10; });
  const double one = has_token_for_ten || range.highest < 10 ? 1 : 1 + 9 * share_of_ten_in_one(from_value, sampled);

  double sum = 0;
  double weight = 0;
  for (const auto& [text, probability] : alternatives) {
    const std::optional<int> number = whole_number_in(text);
    if (!number || *number < range.lowest || *number > range.highest) continue;
    sum += probability * (*number == 1 ? one : *number);
    weight += probability;
  }
  if (weight == 0) throw Error("no likely token of its {} is a number in the range", field);
  return sum / weight;
}

}  // namespace editgauge::judge
