#include "dataset/fields.hpp"

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace editgauge {
namespace {

struct Spelling {
  std::string_view written;
  std::string_view own;
};

// clang-format off
constexpr auto known_spellings = std::to_array<Spelling>({
    {"key", "key"}, {"editor", "editor"}, {"task", "task"}, {"instruction", "instruction"},
    {"source_caption", "source_caption"}, {"target_caption", "target_caption"},
    {"ref", "ref"}, {"ref_image", "ref"}, {"source_image_path", "ref"}, {"input_image", "ref"},
    {"edited", "edited"}, {"edited_image", "edited"}, {"edited_image_path", "edited"},
    {"mask", "mask"}, {"target", "target"},
    {"coords", "coords"}, {"boxes", "coords"}, {"bbox", "coords"}, {"edited_coords", "edited_coords"}, {"roles", "roles"},
    {"x1", "x1"}, {"y1", "y1"}, {"x2", "x2"}, {"y2", "y2"}, {"xmin", "x1"}, {"ymin", "y1"}, {"xmax", "x2"}, {"ymax", "y2"},
});
// clang-format on

std::string normalised(std::string_view name) {
  std::string plain = lower_case(trim(name));
  std::ranges::replace_if(plain, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return plain;
}

/// Collects numbers until a bracket or a semicolon ends a box.
class BoxCollector {
 public:
  bool add(std::string_view word) {
    const std::optional<double> number = parse_number<double>(word);
    if (number) numbers_.push_back(*number);
    return number && std::isfinite(*number);
  }

  bool end_box() {
    if (numbers_.size() == 4) boxes.push_back({numbers_[0], numbers_[1], numbers_[2], numbers_[3]});
    const bool is_whole = numbers_.size() == 4 || numbers_.empty();
    numbers_.clear();
    return is_whole;
  }

  std::vector<WrittenBox> boxes;

 private:
  std::vector<double> numbers_;
};

}  // namespace

std::optional<std::string_view> own_field(std::string_view name) {
  const auto* found = std::ranges::find(known_spellings, normalised(name), &Spelling::written);
  return found != known_spellings.end() ? std::optional(found->own) : std::nullopt;
}

std::optional<std::string_view> nearly_own_field(std::string_view name) {
  const std::string plain = normalised(name);
  for (const auto& [written, own] : known_spellings) {
    if (written.size() > 2 && !own.starts_with('x') && !own.starts_with('y') && plain.size() < 2 * written.size() &&
        edit_distance(plain, written) <= (written.size() > 6 ? 2U : 1U)) {
      return own;
    }
  }
  return std::nullopt;
}

bool means_missing(std::string_view text) {
  constexpr auto marks = std::to_array<std::string_view>(
      {"", "NaN", "nan", "NA", "N/A", "n/a", "#N/A", "<NA>", "None", "null", "NULL", "\\N"});
  return std::ranges::find(marks, trim(text)) != marks.end();
}

std::vector<std::string> parse_texts(std::string_view cell, std::size_t count) {
  const auto without = [](std::string_view text, std::string_view opening, std::string_view closing) {
    text = trim(text);
    const bool is_enclosed = text.size() > 1 && opening.find(text.front()) != std::string_view::npos &&
                             closing.find(text.back()) != std::string_view::npos;
    return std::string(is_enclosed ? text.substr(1, text.size() - 2) : text);
  };
  const std::string list = without(cell, "[(", "])");
  std::vector<std::string> texts =
      count == 1 ? std::vector{list} : split(list, list.find(';') != std::string::npos ? ';' : ',');
  for (std::string& text : texts) text = without(text, "'\"", "'\"");
  return texts;
}

std::optional<std::vector<WrittenBox>> parse_boxes(std::string_view text) {
  constexpr std::string_view punctuation = "[]();, \t\n\"'";
  BoxCollector collector;
  std::string open;  // The brackets that are open. A call's, as in np.int64(3) or array([…]), is 'c' and ends no box.
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(punctuation));
    const char next = word.size() < text.size() ? text[word.size()] : ' ';
    text.remove_prefix(std::min(word.size() + 1, text.size()));

    const bool is_call = next == '(' && !word.empty() && !parse_number<double>(word);
    if (!word.empty() && !is_call && !word.starts_with("dtype=") && !collector.add(word)) return std::nullopt;
    bool ends_box = next == ';';
    if (next == '[' || next == '(') {
      open += is_call ? 'c' : next;
      ends_box = !is_call;
    } else if (next == ']' || next == ')') {
      if (open.empty()) return std::nullopt;
      ends_box = open.back() != 'c';
      open.pop_back();
    }
    if (ends_box && !collector.end_box()) return std::nullopt;
  }
  return open.empty() && collector.end_box() ? std::optional(std::move(collector.boxes)) : std::nullopt;
}

}  // namespace editgauge
