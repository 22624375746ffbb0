#include "grading/journal.hpp"

namespace cv {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, width, height)
}  // namespace cv

// nlohmann_json writes an optional, but does not read one.
template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(editgauge::Json& json, const std::optional<Value>& value) {
    json = value ? editgauge::Json(*value) : editgauge::Json();
  }
  static void from_json(const editgauge::Json& json, std::optional<Value>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.get<Value>());
  }
};

namespace editgauge {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, x1, y1, x2, y2)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EncodedMask, size, area, counts)
}  // namespace editgauge

namespace editgauge::grading {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ObjectGrades, area, click, true_box, point, point_oracle, box, box_refined,
                                   best_proposal, clicks_with_logits, clicks_without_logits, failure, point_mask,
                                   box_mask)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Effort, encode_seconds, prompt_seconds, prompts, unanswered, first_failure)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Judged::Outcome, score, hit, ignored)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Judged, targets, outcomes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EdgeCount, marked, marked_rightly, true_pixels, found)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TextGrades, present, found, absent, rejected, matches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageGrades, objects, instances, instances_refined, proposals, text, edges, sobel,
                                   effort)

constexpr const char* journal_name = ".editgauge-unfinished";

bool Journal::is_in(const std::filesystem::path& out) { return is_present(out / journal_name); }

Journal::Journal(const std::filesystem::path& out, Reporter& reporter) : folder_(out / journal_name) {
  CacheSettings settings = CacheSettings::from_environment(folder_);
  settings.byte_limit = std::uint64_t{1} << 40;
  cache_.emplace(settings, reporter);
}

std::optional<GradedImage> Journal::find(const std::string& key, const TruthImage& truth) {
  const std::optional<Json> record = cache_->get(key);
  if (!record) return std::nullopt;
  GradedImage graded{record->at("grades").get<ImageGrades>(), record->at("masks")};
  graded.grades.truth = &truth;
  for (std::size_t i = 0; ObjectGrades& object : graded.grades.objects)
    object.annotation = &truth.annotations.at(record->at("annotations").at(i++).get<std::size_t>());
  return graded;
}

void Journal::add(const std::string& key, const GradedImage& graded) {
  Json places = Json::array();
  for (const ObjectGrades& object : graded.grades.objects)
    places.push_back(object.annotation - graded.grades.truth->annotations.data());
  cache_->put(key, {{"grades", graded.grades}, {"masks", graded.saved_masks}, {"annotations", places}});
}

void Journal::remove() {
  cache_.reset();
  std::error_code still_open_on_nfs;
  std::filesystem::remove_all(folder_, still_open_on_nfs);
}

}  // namespace editgauge::grading
