#include "grading/graded_model.hpp"

#include <algorithm>
#include <mutex>

#include "image/raster.hpp"
#include "registry/code_digest.hpp"
#include "support/hash.hpp"
#include "support/stages.hpp"
#include "support/text.hpp"

namespace editgauge::grading {
namespace {

constexpr std::size_t timed_images = 3;

class Examiner {
 public:
  Examiner(GradedModel& graded_model, const Settings& settings, const MaskSink& save, Journal& journal)
      : graded_(graded_model),
        settings_(settings),
        save_(save),
        journal_(journal),
        context_(graded_model.model->pool()),
        segmenter_(settings.detector ? SamSegmentationMixin(graded_model.model->options(), *settings.detector, context_)
                                     : SamSegmentationMixin(graded_model.model->options(), context_)),
        key_(to_text({core_digest(), code_digest(graded_model.model->identity().library),
                      graded_model.model->identity().json(), settings.protocols, settings.min_area, settings.per_image,
                      settings.seed, settings.random_click, settings.grid, settings.save_masks})) {
    if (context_.models.size() == 1) return;
    context_.models.back()->model();  // Now, or each prompt would fail by itself.
    graded_model.detector = context_.models.back()->identity().json();
    key_ += to_text(graded_model.detector);
  }

  [[nodiscard]] SegmenterAbilities abilities() const { return segmenter_.abilities(); }
  [[nodiscard]] std::size_t resumed() const { return resumed_; }

  ImageGrades grade(const TruthSet& set, const TruthImage& image) {
    GradedImage graded;
    try {
      const std::string key = key_of(set, image);
      if (auto kept = journal_.find(key, image)) {
        graded = std::move(*kept);
        ++resumed_;
      } else {
        graded = examine(image);
        // A failure may have a cause outside the key.
        if (graded.grades.effort.unanswered == 0) journal_.add(key, graded);
      }
    } catch (...) {
      return {.truth = &image, .left_out = describe_current_exception()};
    }
    std::string lines;
    for (const Json& mask : graded.saved_masks) {
      Json line{{"entry", graded_.name()}, {"data_set", set.name}};
      line.update(mask);
      lines += to_text(line) + '\n';
    }
    const std::scoped_lock lock(mutex_);
    save_(lines);
    return std::move(graded.grades);
  }

 private:
  [[nodiscard]] std::string key_of(const TruthSet& set, const TruthImage& image) const {
    Json key{key_,
             set.sha256,
             image.id,
             ImageFile(image.file, image.name).sha256,
             image.decoding.rendering,
             image.decoding.background,
             image.detections.has_value(),
             image.boundaries.has_value()};
    for (const auto& [box, category, score] : image.detections.value_or(std::vector<Detection>()))
      key.push_back({box.x1, box.y1, box.x2, box.y2, category, score});
    for (const auto& file : image.boundaries.value_or(std::vector<std::filesystem::path>()))
      key.push_back(sha256(InputFile(file)));
    return to_text(key);
  }

  [[nodiscard]] GradedImage examine(const TruthImage& image) const {
    Trial trial(image, segmenter_, settings_);
    const EmbeddingLease lease;
    trial.grades.effort.encode_seconds = seconds_of([&] { encode(trial.image); });
    for (const Protocol* protocol : graded_.protocols) protocol->grade(trial);
    return {std::move(trial.grades), trial.saved_masks};
  }

  void encode(const Image& image) const try {
    graded_.model->embedding(image);
  } catch (...) {  // NOLINT(bugprone-empty-catch): each prompt will fail likewise, and say why.
  }

  GradedModel& graded_;
  const Settings& settings_;
  const MaskSink& save_;
  Journal& journal_;
  PoolContext context_;
  SamSegmentationMixin segmenter_;
  std::string key_;
  std::atomic<std::size_t> resumed_ = 0;
  std::mutex mutex_;
};

}  // namespace

std::vector<GradedModel> segmenters_in(Pipeline& pipeline) {
  std::vector<GradedModel> models;
  for (const Entry& entry : pipeline.entries()) {
    for (int segmenters = 0; const auto& model : entry.instance->models()) {
      if (model->interface() != Segmenter::interface_name) continue;
      entry.with_context([&] { model->model(); });
      auto same = std::ranges::find(models, model->identity().key(),
                                    [](const GradedModel& other) { return other.model->identity().key(); });
      if (same == models.end()) same = models.insert(same, {.model = model});
      same->names.push_back(++segmenters == 1 ? entry.name : fmt::format("{}-{}", entry.name, segmenters));
    }
  }
  return models;
}

void grade(GradedModel& graded_model, std::span<const TruthSet> sets, const Settings& settings, const MaskSink& save,
           Journal& journal, Reporter& reporter) {
  Examiner examiner(graded_model, settings, save, journal);
  graded_model.abilities = examiner.abilities();
  for (const Protocol* protocol : protocols) {
    if (std::ranges::count(settings.protocols, protocol->name) > 0)
      (graded_model.abilities.*protocol->needs ? graded_model.protocols : graded_model.unsupported).push_back(protocol);
  }

  std::vector<std::pair<std::size_t, std::size_t>> places;
  for (const TruthSet& set : sets) {
    for (std::size_t i = 0; i < set.images.size(); ++i) places.emplace_back(graded_model.grades.size(), i);
    graded_model.grades.emplace_back(set.images.size());
  }
  const std::string task = "Grading " + graded_model.name();
  std::atomic<std::size_t> done = 0;
  const auto grade_at = [&](std::size_t place) -> const ImageGrades& {
    const auto [set, image] = places[place];
    graded_model.grades[set][image] = examiner.grade(sets[set], sets[set].images[image]);
    reporter.progress({task, Progress::Unit::images, ++done, places.size()});
    return graded_model.grades[set][image];
  };

  reporter.progress({task, Progress::Unit::images, 0, places.size()});
  graded_model.seconds = seconds_of([&] {
    std::size_t next = 0;
    while (next < places.size() && graded_model.timed.size() < timed_images) {
      if (const Effort& effort = grade_at(next++).effort; effort.prompts > 0) graded_model.timed.push_back(effort);
    }
    in_parallel(places.size() - next, graded_model.model->callers(), [&](std::size_t i) { grade_at(next + i); });
  });
  if (examiner.resumed() > 0)
    reporter.note(fmt::format("{}: took {} from the run that was stopped", graded_model.name(),
                              counted(examiner.resumed(), "image")));
}

}  // namespace editgauge::grading
