#include "dataset/row.hpp"

#include <algorithm>
#include <editgauge/error.hpp>
#include <map>

#include "api/names.hpp"
#include "dataset/fields.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

bool is_missing(const Json& value) {
  return value.is_null() || (value.is_string() && means_missing(value.get_ref<const std::string&>()));
}

/// A row, sorted into our fields and the rest. It remembers the first fault and carries on, so that a bad row keeps
/// its key.
class Fields {
 public:
  explicit Fields(const Json& row) {
    const bool has_corners = std::ranges::all_of(corner_fields, [&](std::string_view corner) {
      return std::ranges::any_of(row.items(), [&](const auto& field) { return own_field(field.key()) == corner; });
    });
    for (const auto& [name, value] : row.items()) {
      const auto own = has_corners && lower_case(name) == "role" ? "roles" : own_field(name);
      // A key may well be "NA" or "null".
      if (own && is_missing(value) && (own != "key" || value.is_null() || value == "NaN")) continue;
      if (!own || own == "task" || own == "instruction" || own->ends_with("_caption"))
        meta[own ? std::string(*own) : name] = value;
      if (!own) continue;
      const auto [earlier, is_new] = values_.emplace(*own, &value);
      if (!is_new && *earlier->second != value)
        complain(fmt::format("'{}' gives '{}' a second value; remove one", name, *own));
    }
  }

  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }

  /// Numbers count as text: ids often are numbers.
  std::string text(std::string_view name) {
    if (!has(name)) return "";
    const Json& value = *values_.at(name);
    if (!value.is_number() && !value.is_string()) complain(fmt::format("'{}' must be text", name));
    if (value.is_number()) return value.is_number_float() ? fmt::format("{}", value.get<double>()) : to_text(value);
    std::string text = value.is_string() ? value.get<std::string>() : "";
    if (text.find('\0') != std::string::npos) complain(fmt::format("'{}' holds a NUL", name));
    return text;
  }

  std::vector<WrittenBox> boxes(std::string_view name) {
    if (!has(name)) return {};
    auto boxes = parse_boxes(written(name));
    if (!boxes)
      complain(fmt::format("'{}' must be a list of boxes of four numbers, such as [[10, 20, 110, 220]]", name));
    return std::move(boxes).value_or(std::vector<WrittenBox>());
  }

  /// From the columns x1, y1, x2 and y2.
  std::vector<WrittenBox> one_box() {
    std::string numbers;
    for (const std::string_view corner : corner_fields) numbers += (has(corner) ? written(corner) : "missing") + ",";
    auto boxes = parse_boxes(numbers);
    if (!boxes) complain("x1, y1, x2 and y2 must be four numbers");
    if (has("coords")) complain("it has both 'coords' and corner columns; remove one");
    return std::move(boxes).value_or(std::vector<WrittenBox>());
  }

  std::vector<Role> roles() {
    std::string words = has("roles") ? lower_case(written("roles")) : "";
    std::ranges::replace_if(
        words, [](char letter) { return std::string_view("[]()'\",;|\n").find(letter) != std::string_view::npos; },
        ' ');
    std::vector<Role> roles;
    for (const std::string& word : split(words, ' ')) {
      if (word.empty()) continue;
      if (word != "edit" && word != "keep") complain(fmt::format("a role is edit or keep, not '{}'", word));
      roles.push_back(word == "edit" ? Role::edit : Role::keep);
    }
    return roles;
  }

  void complain(std::string cause) {
    if (fault.empty()) fault = std::move(cause);
  }

  /// As text, since a cell of a table holds as text what JSON holds as a list.
  [[nodiscard]] std::string written(std::string_view name) const { return plain_text(*values_.at(name)); }

  Json meta = Json::object();
  std::string fault;

 private:
  std::map<std::string_view, const Json*> values_;
};

/// From `labels` or `label`, if that names each box. It may as well be about the whole pair, so it stays in meta.
std::vector<std::string> labels_in(const Json& meta, std::size_t boxes) {
  std::vector<std::string> labels;
  for (const auto& [name, value] : meta.items()) {
    if (const std::string field = lower_case(trim(name)); field != "labels" && field != "label") continue;
    labels.clear();
    if (value.is_array()) {
      for (const Json& label : value) labels.push_back(is_missing(label) ? "" : plain_text(label));
    } else if (value.is_string() && !is_missing(value)) {
      labels = parse_texts(value.get_ref<const std::string&>(), boxes);
    }
    if (labels.size() == boxes) return labels;
  }
  return {};
}

void check_counts(const Pair& pair, Fields& fields) {
  if (!pair.roles.empty() && pair.roles.size() != pair.boxes.size()) {
    fields.complain(fmt::format("it has {} for {} boxes; give one for each", counted(pair.roles.size(), "role"),
                                pair.boxes.size()));
  }
  if (!pair.roles.empty() && !pair.edited_boxes.empty() && pair.edited_boxes.size() != pair.boxes.size())
    fields.complain("it has roles, and not as many edited_coords as coords; give one for each box, or none");
  try {
    limits::boxes.enforce(std::max(pair.boxes.size(), pair.edited_boxes.size()));
  } catch (const Error& fault) {
    fields.complain(fault.what());
  }
}

}  // namespace

std::string stem_of(const std::string& path) {
  return std::filesystem::path(path.substr(path.find_last_of("/\\") + 1)).stem().string();
}

Pair RowReader::read(const Row& row) {
  const Json nothing = Json::object();
  const Json& object = row.fields.is_object() ? row.fields : nothing;
  Fields fields(object);
  if (!row.fault.empty()) fields.fault = row.fault;
  if (!row.fields.is_object())
    fields.complain(R"(a pair must be an object, such as {"ref": "a.png", "edited": "b.png"})");
  for (const auto& field : object.items()) advise_on(field.key(), row.line);

  Pair pair{
      .line = row.line,
      .key = fields.text("key"),
      .editor = fields.has("editor") ? std::optional(fields.text("editor")) : std::nullopt,
      .ref = fields.text("ref"),
      .edited = fields.text("edited"),
      .mask = fields.text("mask"),
      .target = fields.text("target"),
      .edited_boxes = fields.boxes("edited_coords"),
      .roles = fields.roles(),
      .meta = to_text(fields.meta),
      .is_one_box = std::ranges::any_of(corner_fields, [&](std::string_view corner) { return fields.has(corner); })};
  pair.boxes = pair.is_one_box ? fields.one_box() : fields.boxes("coords");
  pair.labels = labels_in(fields.meta, pair.boxes.size());
  pair.may_be_xywh = !expectations_.declared_format && std::ranges::any_of(object.items(), [](const auto& field) {
    return lower_case(trim(field.key())) == "bbox";
  });
  if (pair.is_one_box && expectations_.declared_format.value_or(BoxFormat::xyxy) != BoxFormat::xyxy) {
    throw Error(
        "{}:{}: the columns x1, y1, x2 and y2 are corners, but dataset.box_format is {}; remove it, or write the "
        "boxes in a coords column",
        file_, row.line, name_of(*expectations_.declared_format));
  }
  if (pair.ref.empty() && expectations_.needs_ref) fields.complain("it has no 'ref', the path of an image");
  if (pair.edited.empty() && expectations_.needs_edited)
    fields.complain("it has no 'edited', the path of an image, and --edited is not given");
  check_counts(pair, fields);

  if (pair.key.empty()) pair.key = stem_of(pair.edited.empty() && !expectations_.needs_edited ? pair.ref : pair.edited);
  if (pair.key.empty()) pair.key = fmt::format("line {}", row.line);
  if (!fields.fault.empty()) {
    pair.malformed = fmt::format("{}:{}: {}", file_, row.line, fields.fault);
    pair.boxes = {};
    pair.roles = {};
    pair.labels = {};
  }
  return pair;
}

void RowReader::advise_on(const std::string& field, std::size_t line) {
  if (!advised_.insert(field).second) return;
  if (own_field(field) || lower_case(field) == "role") return;
  if (const auto own = nearly_own_field(field)) {
    reporter_.warn(
        fmt::format("{}:{}: the field '{}' only passes through to meta. Did you mean '{}'?", file_, line, field, *own));
  }
}

}  // namespace editgauge
