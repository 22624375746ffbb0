#include "objects/observations.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "objects/answer_store.hpp"
#include "search/plan.hpp"
#include "support/files.hpp"
#include "support/json_text.hpp"
#include "support/system.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"

namespace editgauge::objects {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t most_on_a_sheet = 10;
constexpr std::size_t longest_quote = 80;

std::string shown(const Json& value) { return shortened(to_text(value), longest_quote); }

std::string text_if_any(const Json& value) { return value.is_null() ? "" : plain_text(value); }

class FormReader {
 public:
  FormReader(std::span<const Sheet> sheets, std::span<const std::string> labels) : sheets_(sheets), labels_(labels) {}

  void read(const Json& form, const std::string& image_sha256) {
    if (!is_object_of(form, "the file", {"format_version", "image_sha256", "sheets"})) return;
    if (const Json version = member_or_null(form, "format_version"); !version.is_null() && version != format_version)
      reject("format_version is {}, and this editgauge reads {}", shown(version), format_version);
    if (const Json hash = member_or_null(form, "image_sha256"); lower_case(plain_text(hash)) != image_sha256) {
      reject("image_sha256 is {}, but the folder's image has {}; review that image's sheets", shown(hash),
             image_sha256);
    }
    for (std::size_t i = 0; const Json& sheet : list_in(form, "sheets", "the file"))
      read_sheet(sheet, fmt::format("sheets[{}]", i++));
    for (const auto& [sheet, count] : counts_) {
      if (count > most_on_a_sheet)
        reject("the sheet {} has {} observations; give at most {} at a time", sheet, count, most_on_a_sheet);
    }
  }

  std::vector<Observation> observations;
  Names faults;

 private:
  template <class... Arguments>
  void reject(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    faults.push_back(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  bool is_object_of(const Json& value, const std::string& place, const Names& keys) {
    if (!value.is_object()) {
      reject("{} must be an object of {}, but is {}", place, fmt::join(keys, ", "), shown(value));
      return false;
    }
    for (const auto& [key, ignored] : value.items()) {
      if (std::ranges::count(keys, key) == 0)
        reject("{} has the unknown key {}. {}", place, shown(key), suggest(key, keys));
    }
    return true;
  }

  Json list_in(const Json& object, const char* key, const std::string& place) {
    Json list = member_or_null(object, key);
    if (list.is_array()) return list;
    reject("{} must have a list of {}, but has {}", place, key, shown(list));
    return Json::array();
  }

  void read_sheet(const Json& record, const std::string& place) {
    if (!is_object_of(record, place, {"sheet", "region", "observations"})) return;
    const Json name = member_or_null(record, "sheet");
    const auto sheet = std::ranges::find(sheets_, plain_text(name), &Sheet::name);
    if (sheet == sheets_.end()) {
      reject("{}: there is no sheet {}; give a picture's name without .png, such as {}", place, shown(name),
             sheets_.back().name);
      return;
    }
    for (std::size_t i = 0; const Json& observation : list_in(record, "observations", place)) {
      ++counts_[sheet->name];
      read_observation(observation, *sheet, fmt::format("{}.observations[{}]", place, i++));
    }
  }

  void read_observation(const Json& record, const Sheet& sheet, const std::string& place) {
    if (!is_object_of(record, place, {"kind", "point", "note", "label"})) return;
    const Names kinds{"missing", "merged", "fragmented", "leakage", "uncertain"};
    const Json kind = member_or_null(record, "kind");
    if (std::ranges::count(kinds, plain_text(kind)) == 0)
      reject("{}: the kind cannot be {}. {}", place, shown(kind), suggest(plain_text(kind), kinds));
    const Json label = member_or_null(record, "label");
    if (label.is_null() ? labels_.size() > 1 : std::ranges::count(labels_, plain_text(label)) == 0)
      reject("{}: the label must be one of {}, but is {}", place, fmt::join(labels_, ", "), shown(label));
    const Json point = member_or_null(record, "point");
    if (!point.is_array() || point.size() != 2 || !point[0].is_number() || !point[1].is_number()) {
      reject("{}: the point must be [x, y] in the image's pixels, but is {}", place, shown(point));
      return;
    }
    const cv::Point2d spot(point[0].get<double>(), point[1].get<double>());
    const cv::Rect image = sheets_.front().region;
    if (!cv::Rect2d(image).contains(spot)) {
      reject("{}: the point {} is outside the {}x{} image; give it in the image's pixels, as the rulers count them",
             place, shown(point), image.width, image.height);
    } else if (!cv::Rect2d(sheet.region).contains(spot)) {
      reject("{}: the point {} is not on the sheet {}; give it in the image's pixels, as the rulers count them", place,
             shown(point), sheet.name);
    }
    observations.push_back({sheet.name, plain_text(kind), spot.x, spot.y, text_if_any(member_or_null(record, "note")),
                            text_if_any(label)});
  }

  std::span<const Sheet> sheets_;
  std::span<const std::string> labels_;
  std::map<std::string, std::size_t> counts_;
};

/// Where the reviewer has marked other objects in what was one outline, the nearest first.
std::vector<cv::Point2d> merged_with(const Observation& subject, std::span<const Observation> all) {
  const cv::Point2d own(subject.x, subject.y);
  std::vector<cv::Point2d> others;
  for (const auto& [sheet, kind, x, y, note, label] : all) {
    if (subject.kind == "merged" && kind == "merged" && sheet == subject.sheet && cv::Point2d(x, y) != own)
      others.emplace_back(x, y);
  }
  std::ranges::stable_sort(others, {}, [&](const cv::Point2d& other) { return cv::norm(other - own); });
  others.resize(std::min(others.size(), most_negatives));
  return others;
}

}  // namespace

std::vector<Sheet> sheets_of(cv::Size image, int crop) {
  const std::vector<cv::Rect> crops = Tiling(image, crop, crop / 4).tiles();
  const std::size_t digits = std::max<std::size_t>(2, std::to_string(crops.size()).size());
  std::vector<Sheet> sheets{{fmt::format("{:0{}}-inventory", 0, digits), {{}, image}}};
  for (const cv::Rect& region : crops)
    sheets.push_back({fmt::format("{:0{}}-x{}-y{}", sheets.size(), digits, region.x, region.y), region});
  return sheets;
}

std::string blank_form(const std::string& image_sha256, std::span<const Sheet> sheets) {
  // A line for each sheet, to be filled in by hand.
  std::vector<std::string> lines;
  for (const auto& [name, region] : sheets)
    lines.push_back(
        fmt::format(R"(    {{"sheet": "{}", "region": {}, "observations": []}})", name, to_text(to_json(region))));
  return fmt::format("{{\n  \"format_version\": {},\n  \"image_sha256\": \"{}\",\n  \"sheets\": [\n{}\n  ]\n}}\n",
                     format_version, image_sha256, fmt::join(lines, ",\n"));
}

bool is_written_in(const std::filesystem::path& file) try {
  if (!is_present(file)) return false;
  const std::string text = read_file(file);
  const Json form = parse_json(text);
  std::vector<Sheet> sheets;
  for (const Json& sheet : form.at("sheets")) sheets.push_back({sheet.at("sheet"), rectangle_from(sheet.at("region"))});
  return text != blank_form(form.at("image_sha256"), sheets);
} catch (const std::exception&) {
  return true;
}

std::vector<Observation> read_observations(const std::filesystem::path& file, const std::string& image_sha256,
                                           std::span<const Sheet> sheets, std::span<const std::string> labels) {
  const std::string text = read_text(file);
  Json form;
  try {
    form = parse_json(text);
  } catch (...) {
    throw Error("{}: it is not JSON: {}; start from the form among the sheets", file.string(),
                describe_current_exception());
  }
  FormReader reader(sheets, labels);
  reader.read(form, image_sha256);
  if (reader.faults.empty()) return reader.observations;
  throw Error("{}: it is rejected, and nothing has changed\n  {}", file.string(), fmt::join(reader.faults, "\n  "));
}

std::vector<Query> queries_for(std::span<const Observation> observations, const Search& search, cv::Size image) {
  std::vector<Query> queries;
  const Names labels = search.labels();
  std::set<std::tuple<double, double, std::string>> points;
  for (const Observation& observation : observations) {
    const Point point{observation.x, observation.y};
    const std::string& label = std::ranges::count(labels, observation.label) > 0 ? observation.label : labels.front();
    if (!points.emplace(point.x, point.y, label).second) continue;
    const auto ask_in = [&](const cv::Rect& tile) {
      Query query{.source = Source::clicks, .tile = tile, .clicks = {{point}}, .label = label};
      for (const cv::Point2d& other : merged_with(observation, observations)) {
        if (cv::Rect2d(tile).contains(other)) query.clicks.push_back({{other.x, other.y}, false});
      }
      queries.push_back(std::move(query));
    };
    const cv::Rect close_up = square_about({cvFloor(point.x), cvFloor(point.y)}, search.refining.crop, image);
    if (close_up.size() != image) ask_in(close_up);
    ask_in({{}, image});
  }
  return queries;
}

}  // namespace editgauge::objects
