#include "grading/summary.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "statistics/jackknife.hpp"
#include "support/stages.hpp"
#include "support/text.hpp"

namespace editgauge::grading {
namespace {

/// Images are left out one at a time, or in this many groups if there are more.
constexpr std::size_t most_groups = 50;

Json& at_path(Json& root, std::string path) {
  std::ranges::replace(path, '.', '/');
  return root[Json::json_pointer("/" + path)];
}

/// What one segmenter's grades on one data set come to.
struct SetResult {
  SetResult(const GradedModel& graded_model, std::span<const ImageGrades> images, int threads) {
    std::vector<const ImageGrades*> graded;
    for (const ImageGrades& image : images) {
      if (image.left_out.empty()) graded.push_back(&image);
    }
    const std::size_t groups = std::min(images.size(), most_groups);
    std::vector<Tally> tallies(groups + 1);  // The last leaves nothing out.
    in_parallel(tallies.size(), threads, [&](std::size_t group) {
      std::vector<const ImageGrades*> rest = graded;
      std::erase_if(rest, [&](const ImageGrades* image) {
        return static_cast<std::size_t>(image - images.data()) % groups == group;
      });
      for (const Protocol* protocol : graded_model.protocols)
        protocol->sum_up(rest, graded_model.abilities, tallies[group]);
    });
    whole = tallies.back();
    tallies.pop_back();
    for (const auto& [name, value] : whole.figures) replicates[name].whole = value;
    for (const Tally& tally : tallies) {
      for (const auto& [name, value] : tally.figures) replicates[name].without.push_back(value);
    }
  }

  Tally whole;
  std::map<std::string, Replicates> replicates;
};

Json figure_json(std::span<const UncertainFigure> by_set, const Range& range) {
  const UncertainFigure figure = mean_of(by_set);
  const std::optional<Range> interval = figure.ci95(range);
  return {{"mean", std::isnan(figure.value) ? Json() : Json(figure.value)},
          {"ci95", interval ? Json{interval->lowest, interval->highest} : Json()}};
}

/// Every set counts the same, however large it is. `firsts` are the first segmenter's, unless this is it.
Json results_json(std::span<const SetResult> sets, std::span<const SetResult> firsts) {
  Json results = Json::object();
  const Tally& names = sets.front().whole;
  for (const auto& [name, value] : names.figures) {
    std::vector<UncertainFigure> figures;
    std::vector<UncertainFigure> differences;
    for (std::size_t i = 0; i < sets.size(); ++i) {
      figures.push_back(jackknife(sets[i].replicates.at(name)));
      if (!firsts.empty() && firsts[i].replicates.contains(name))
        differences.push_back(jackknife(sets[i].replicates.at(name) - firsts[i].replicates.at(name)));
    }
    at_path(results, name) = figure_json(figures, {0, 1});
    if (!differences.empty()) at_path(results, name)["minus_first"] = figure_json(differences, {-1, 1});
  }
  for (std::size_t i = 0; i < names.counts.size(); ++i) {
    std::size_t sum = 0;
    for (const SetResult& set : sets) sum += set.whole.counts[i].second;
    at_path(results, names.counts[i].first) = sum;
  }
  for (std::size_t i = 0; i < names.curves.size(); ++i) {
    Json& curve = at_path(results["curves"], names.curves[i].first);
    while (curve.size() < names.curves[i].second.size()) {
      std::vector<UncertainFigure> points;
      for (const SetResult& set : sets) points.push_back({set.whole.curves[i].second[curve.size()]});
      curve.push_back(figure_json(points, {}).at("mean"));
    }
  }
  return results;
}

Json cost_json(const GradedModel& graded_model) {
  const auto median = [&](const std::function<double(const Effort&)>& seconds) {
    std::vector<double> all;
    std::ranges::transform(graded_model.timed, std::back_inserter(all), seconds);
    std::ranges::sort(all);
    return all.empty() ? Json() : Json(all[(all.size() - 1) / 2]);
  };
  const auto& files = graded_model.model->files();
  return {{"weights_bytes", files ? std::filesystem::file_size(files->weights) : 0},
          {"image_seconds", median(&Effort::encode_seconds)},
          {"prompt_seconds",
           median([](const Effort& one) { return one.prompt_seconds / static_cast<double>(one.prompts); })},
          {"total_seconds", graded_model.seconds}};
}

Json facts_of(const GradedModel& graded_model) {
  Effort all;
  for (const auto& set : graded_model.grades) {
    for (const ImageGrades& image : set) {
      all.prompts += image.effort.prompts;
      all.unanswered += image.effort.unanswered;
      if (all.first_failure.empty()) all.first_failure = image.effort.first_failure;
    }
  }
  Json facts{{"model", graded_model.model->identity().json()},
             {"cost", cost_json(graded_model)},
             {"prompts", all.prompts},
             {"unanswered", all.unanswered},
             {"first_failure", all.unanswered > 0 ? Json(all.first_failure) : Json()},
             {"not_applicable", Json::object()}};
  if (!graded_model.detector.is_null()) facts["detector"] = graded_model.detector;
  for (const Protocol* protocol : graded_model.unsupported) {
    const char* lack = protocol->needs == &SegmenterAbilities::boxes ? "boxes" : "points";
    facts["not_applicable"][protocol->name] =
        fmt::format("the segmenter takes no {}", protocol == &text_protocol ? "text" : lack);
  }
  return facts;
}

Json data_set_json(const TruthSet& set, std::span<const ImageGrades> images) {
  std::size_t annotations = 0;
  std::size_t crowds = 0;
  std::size_t sampled = 0;
  Json left_out = Json::array();
  for (const ImageGrades& image : images) {
    if (!image.left_out.empty()) {
      left_out.push_back({{"image_id", image.truth->id}, {"reason", image.left_out}});
      continue;
    }
    annotations += image.truth->annotations.size();
    crowds += static_cast<std::size_t>(std::ranges::count(image.truth->annotations, true, &Annotation::is_crowd));
    sampled += image.objects.size();
  }
  return {{"truth_sha256", set.sha256},
          {"boxes", set.files.detections.empty() ? "truth" : "detections"},
          {"edges", set.files.boundaries.empty() ? "outlines" : "boundaries"},
          {"images", images.size() - left_out.size()},
          {"objects", annotations - crowds},
          {"sampled", sampled},
          {"crowds", crowds},
          {"left_out", left_out}};
}

Json settings_json(const Settings& settings) {
  const auto bound = [](std::size_t most) { return most == SIZE_MAX ? Json() : Json(most); };
  return {{"protocols", settings.protocols},
          {"limit", bound(settings.limit)},
          {"min_area", settings.min_area},
          {"per_image", bound(settings.per_image)},
          {"seed", settings.seed},
          {"first_click", settings.random_click ? "random" : "deepest"},
          {"grid", settings.grid}};
}

Json object_json(const ObjectGrades& object) {
  Json line{{"id", object.annotation->id},
            {"category_id", object.annotation->category},
            {"truth_area", object.area},
            {"click", {object.click.x, object.click.y}}};
  using Iou = std::pair<const char*, std::optional<double>>;
  for (const auto& [name, iou] :
       {Iou{"point", object.point}, Iou{"point_oracle", object.point_oracle}, Iou{"box", object.box},
        Iou{"box_refined", object.box_refined}, Iou{"best_proposal", object.best_proposal}}) {
    if (iou) line[name] = *iou;
  }
  if (!object.clicks_with_logits.empty()) line["clicks"]["with_logits"] = object.clicks_with_logits;
  if (!object.clicks_without_logits.empty()) line["clicks"]["without_logits"] = object.clicks_without_logits;
  if (!object.failure.empty()) line["failure"] = object.failure;
  return line;
}

}  // namespace

Json summary_of(std::span<const GradedModel> models, std::span<const TruthSet> sets, const Settings& settings,
                int threads) {
  Json summary{{"kind", summary_kind},
               {"format_version", grading_format_version},
               {"editgauge_version", EDITGAUGE_VERSION},
               {"settings", settings_json(settings)}};
  for (std::size_t i = 0; i < sets.size(); ++i)
    summary["data_sets"][sets[i].name] = data_set_json(sets[i], models.front().grades[i]);

  Json entries;
  std::vector<SetResult> firsts;
  for (const GradedModel& graded_model : models) {
    std::vector<SetResult> results;
    for (const auto& images : graded_model.grades) results.emplace_back(graded_model, images, threads);
    Json entry = results_json(results, firsts);
    if (firsts.empty()) summary.update(entry);
    for (std::size_t i = 0; i < sets.size(); ++i)
      entry["by_data_set"][sets[i].name] =
          results_json({&results[i], 1}, firsts.empty() ? std::span<const SetResult>() : std::span(&firsts[i], 1));
    entry.update(facts_of(graded_model));
    for (const std::string& name : graded_model.names) {
      entries[name] = entry;
      if (name != graded_model.name()) entries[name]["same_model_as"] = graded_model.name();
    }
    if (firsts.empty()) firsts = std::move(results);
  }
  summary["entries"] = entries;
  return summary;
}

std::string object_lines(const GradedModel& graded_model, std::span<const TruthSet> sets) {
  std::string lines;
  for (std::size_t i = 0; i < sets.size(); ++i) {
    for (const ImageGrades& image : graded_model.grades[i]) {
      for (const ObjectGrades& object : image.objects) {
        Json line{{"entry", graded_model.name()}, {"data_set", sets[i].name}, {"image_id", image.truth->id}};
        line.update(object_json(object));
        lines += to_text(line) + '\n';
      }
    }
  }
  return lines;
}

}  // namespace editgauge::grading
