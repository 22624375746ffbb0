#include "dataset/row.hpp"

#include <algorithm>
#include <array>
#include <editgauge/error.hpp>

#include "support/text.hpp"

namespace editgauge {
namespace {

using Spellings = std::initializer_list<std::string_view>;

constexpr std::array<std::string_view, 8> own_fields{"key",           "ref",    "edited", "coords",
                                                     "edited_coords", "editor", "task",   "instruction"};
constexpr std::array<std::string_view, 3> unread_fields{"mask", "roles", "target"};

/// Takes fields out of a row. It remembers the first fault and carries on, so that a bad row keeps its key.
class Fields {
 public:
  explicit Fields(Json& row) : row_(row) {}

  [[nodiscard]] const std::string& fault() const { return fault_; }

  /// Numbers count as text: ids often are numbers.
  std::optional<std::string> peek_text(std::string_view name) {
    const auto found = row_.find(name);
    if (found == row_.end() || found->is_null()) return std::nullopt;
    if (found->is_number()) return to_text(*found);
    if (!found->is_string()) return complain(fmt::format("'{}' must be text", name));
    const auto& text = found->get_ref<const std::string&>();
    return text.empty() ? std::nullopt : std::optional(text);
  }

  std::optional<std::string> take_text(std::string_view name) {
    std::optional<std::string> text = peek_text(name);
    row_.erase(std::string(name));
    return text;
  }

  std::string take_path(Spellings spellings) {
    std::optional<std::string> path = take_text(spelling_used(spellings));
    if (!path) complain(fmt::format("it has no '{}', the path of an image", *spellings.begin()));
    if (path && path->find('\0') != std::string::npos) complain(fmt::format("'{}' holds a NUL", *spellings.begin()));
    return std::move(path).value_or("");
  }

  std::vector<Box> take_boxes(Spellings spellings) {
    const std::string name(spelling_used(spellings));
    const Json value = row_.value(name, Json());
    row_.erase(name);
    if (value.is_null()) return {};
    if (is_box(value)) return {to_box(value)};
    if (!value.is_array() || !std::all_of(value.begin(), value.end(), is_box)) {
      complain(fmt::format("'{}' must be a list of boxes of four numbers, such as [[10, 20, 110, 220]]", name));
      return {};
    }
    std::vector<Box> boxes(value.size());
    std::transform(value.begin(), value.end(), boxes.begin(), to_box);
    return boxes;
  }

 private:
  static bool is_box(const Json& value) {
    return value.is_array() && value.size() == 4 &&
           std::all_of(value.begin(), value.end(), std::mem_fn(&Json::is_number));
  }

  static Box to_box(const Json& value) {
    return {value[0].get<double>(), value[1].get<double>(), value[2].get<double>(), value[3].get<double>()};
  }

  /// The first that has a value; ours if none has.
  [[nodiscard]] std::string_view spelling_used(Spellings spellings) const {
    const auto* used = std::ranges::find_if(
        spellings, [&](std::string_view name) { return row_.contains(name) && !row_.at(name).is_null(); });
    return used != spellings.end() ? *used : *spellings.begin();
  }

  std::nullopt_t complain(std::string fault) {
    if (fault_.empty()) fault_ = std::move(fault);
    return std::nullopt;
  }

  Json& row_;
  std::string fault_;
};

}  // namespace

Pair RowReader::malformed(std::string_view cause, std::size_t line) const {
  return {.line = line, .key = fmt::format("line {}", line), .malformed = fmt::format("{}:{}: {}", file_, line, cause)};
}

Pair RowReader::read(Json row, std::size_t line) {
  if (!row.is_object())
    return malformed(R"(a pair must be an object, such as {"ref": "a.png", "edited": "b.png"})", line);

  Fields fields(row);
  Pair pair{.line = line,
            .key = fields.take_text("key").value_or(""),
            .editor = fields.take_text("editor"),
            .ref = fields.take_path({"ref", "ref_image", "source_image_path", "input_image"}),
            .edited = fields.take_path({"edited", "edited_image", "edited_image_path"}),
            .boxes = fields.take_boxes({"coords", "boxes", "bbox"}),
            .edited_boxes = fields.take_boxes({"edited_coords"}),
            .instruction = fields.peek_text("instruction").value_or(""),
            .task = fields.peek_text("task")};
  pair.meta = to_text(row);
  for (const auto& field : row.items()) advise_on(field.key(), line);

  if (pair.key.empty()) pair.key = std::filesystem::path(pair.edited).stem().string();
  const Pair stand_in = malformed(fields.fault(), line);
  if (pair.key.empty()) pair.key = stand_in.key;
  if (!fields.fault().empty()) pair.malformed = stand_in.malformed;
  return pair;
}

void RowReader::advise_on(const std::string& field, std::size_t line) {
  if (!advised_.insert(field).second || std::ranges::find(own_fields, field) != own_fields.end()) return;
  if (std::ranges::find(unread_fields, field) != unread_fields.end()) {
    reporter_.warn(
        fmt::format("{}:{}: this version does not read '{}'; it only passes through to meta", file_, line, field));
    return;
  }
  for (const std::string_view own : own_fields) {
    if (edit_distance(field, own) > (own.size() > 6 ? 2 : 1)) continue;
    reporter_.warn(
        fmt::format("{}:{}: the field '{}' only passes through to meta. Did you mean '{}'?", file_, line, field, own));
    return;
  }
}

}  // namespace editgauge
