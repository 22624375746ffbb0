#include "grading/grading.hpp"

#include <algorithm>
#include <array>

#include "grading/page.hpp"
#include "grading/summary.hpp"
#include "results/file_set.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge::grading {
namespace {

namespace fs = std::filesystem;

constexpr const char* masks_name = "masks.jsonl";
constexpr const char* objects_name = "objects.jsonl";
constexpr const char* page_name = "report.html";
constexpr const char* summary_name = "summary.json";
constexpr std::array file_names{masks_name, objects_name, page_name, summary_name};

void require_masks(const TruthSet& set, const Settings& settings) {
  const auto needs_them = [&](const std::string& protocol) {
    return protocol != "edges" || set.files.boundaries.empty();
  };
  const auto has_object = [](const TruthImage& image) {
    return !std::ranges::all_of(image.annotations, &Annotation::is_crowd);
  };
  if (std::ranges::any_of(settings.protocols, needs_them) && std::ranges::none_of(set.images, has_object)) {
    throw Error(
        "{}: no annotation has a mask and is no crowd; export it with segmentations, and with iscrowd 0 for single "
        "objects",
        set.files.truth.string());
  }
}

std::vector<TruthSet> read_sets(std::span<const TruthFiles> data, const Settings& settings, Reporter& reporter) {
  std::vector<fs::path> paths;
  for (const TruthFiles& files : data) paths.push_back(fs::path(files.truth).replace_extension());
  const std::vector<std::string> names = short_names(paths);
  std::vector<TruthSet> sets;
  for (const TruthFiles& files : data) {
    const std::string& name = names[sets.size()];
    if (std::ranges::count(names, name) > 1)
      throw Error("{}: it is given twice; give each --truth once", files.truth.string());
    TruthSet& set = sets.emplace_back(read_truth(files, reporter));
    set.name = name;
    require_masks(set, settings);
    set.images.resize(std::min(set.images.size(), settings.limit));
    for (TruthImage& image : set.images) image.decoding = settings.decoding;
  }
  return sets;
}

void require_own_folder(const fs::path& out) {
  const fs::path summary = out / summary_name;
  const Json earlier = is_present(summary) ? Json::parse(read_file(summary), nullptr, false) : Json();
  if (earlier.contains("kind") ? earlier.at("kind") == summary_kind : earlier.is_null() && Journal::is_in(out)) return;
  for (const char* name : file_names) {
    if (is_present(out / name))
      throw Error("{}: its {} is not from segmenter-eval, and would be overwritten; choose another --out", out.string(),
                  name);
  }
}

/// So that an earlier result is not replaced by an empty one.
void require_prompts(const Json& summary) {
  if (std::ranges::any_of(summary.at("entries"), [](const Json& entry) { return entry.at("prompts") != 0; })) return;
  throw Error("there was nothing to ask a segmenter; check the warnings, --limit and --min-area");
}

void warn_of_gaps(const Json& summary, Reporter& reporter) {
  for (const auto& [name, set] : summary.at("data_sets").items()) {
    if (const Json& left_out = set.at("left_out"); !left_out.empty()) {
      reporter.warn(fmt::format("{}: left out {}, such as {}", name, counted(left_out.size(), "image"),
                                plain_text(left_out.front().at("reason"))));
    }
    if (set.at("sampled") == 0 && set.at("objects") != 0)
      reporter.warn(fmt::format("{}: no object is in the sample", name));
  }
  for (const auto& [name, entry] : summary.at("entries").items()) {
    if (entry.contains("same_model_as")) continue;
    for (const auto& [protocol, reason] : entry.at("not_applicable").items())
      reporter.warn(fmt::format("{}: {} is left out, as {}", name, protocol, plain_text(reason)));
    if (entry.at("unanswered") != 0) {
      reporter.warn(fmt::format("{}: {} got no mask, which counts as an empty one; the first because {}", name,
                                counted(entry.at("unanswered"), "prompt"), plain_text(entry.at("first_failure"))));
    }
  }
}

}  // namespace

Json grade_segmenters(Pipeline& pipeline, std::span<const TruthFiles> data, const Settings& settings,
                      const fs::path& out, Reporter& reporter) {
  const std::vector<TruthSet> sets = read_sets(data, settings, reporter);
  require_own_folder(out);
  std::vector<GradedModel> models = segmenters_in(pipeline);
  if (models.empty())
    throw Error(
        "no entry of the config has a segmenter; add one with pipe_name: sam-pipe, or take the config sam-iou-tiny");

  create_folder(out);
  FileLock lock(out);
  if (!lock.try_lock())
    throw Error("{}: another run is writing this folder; wait for it, or choose another --out", out.string());
  const FileSet files(out, {file_names.begin(), file_names.end()});
  OutputFile masks(files.draft(masks_name));
  OutputFile objects(files.draft(objects_name));
  Journal journal(out, reporter);
  for (GradedModel& graded_model : models) {
    grade(graded_model, sets, settings, [&](std::string_view lines) { masks.append(lines); }, journal, reporter);
    objects.append(object_lines(graded_model, sets));
  }
  masks.flush();
  objects.flush();

  Json summary = summary_of(models, sets, settings, pipeline.threads());
  warn_of_gaps(summary, reporter);
  require_prompts(summary);
  write_file(files.draft(page_name), make_page(summary, models));
  write_file(files.draft(summary_name), to_text(summary, 2) + '\n');
  files.publish();
  journal.remove();
  if (!settings.save_masks) fs::remove(out / masks_name);
  return summary;
}

}  // namespace editgauge::grading
