#include "objects/workspace.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "image/decode.hpp"
#include "objects/answer_store.hpp"
#include "objects/config.hpp"
#include "objects/pictures.hpp"
#include "report/overlay.hpp"
#include "results/file_set.hpp"
#include "search/propose.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "weights/hub_id.hpp"
#include "weights/torch_hub.hpp"

namespace editgauge::objects {
namespace {

namespace fs = std::filesystem;

constexpr const char* raw_name = "raw";
constexpr const char* image_name = "image.png";
constexpr const char* coco_name = "proposals.json";
constexpr const char* ledger_name = "candidates.jsonl";
constexpr const char* summary_name = "summary.json";
constexpr std::array file_names{image_name,          coco_name,    ledger_name,        Workspace::overlay_name,
                                Record::review_name, summary_name, Record::search_name};

constexpr int usual_sheet_crop = 160;

/// Enough to keep a GPU fed. Each holds a tile's embedding and a batch of logits.
constexpr int most_threads = 8;

std::string sha256_of(const Image& image) {
  const cv::Mat3b& pixels = image.rgb();
  const std::string_view bytes(reinterpret_cast<const char*>(pixels.data), pixels.total() * pixels.elemSize());
  return sha256(fmt::format("{}x{} {}", pixels.cols, pixels.rows, sha256(bytes)));
}

fs::path place_for_a_taken_form(const fs::path& folder) {
  for (int round = 1;; ++round) {
    if (fs::path file = folder / fmt::format("observations-{}.json", round); !is_present(file)) return file;
  }
}

/// In reading order, so that a number is easy to find in a picture.
void give_ids(Results& results, std::map<std::string, std::size_t>& ids) {
  for (std::vector<Found>* all : {&results.selection.proposals, &results.selection.parents}) {
    std::ranges::stable_sort(
        *all, {}, [](const Found& found) { return std::pair(found.mask.bounds().y, found.mask.bounds().x); });
    for (Found& found : *all) found.id = ids.try_emplace(results.name_of(found.place), ids.size() + 1).first->second;
    std::ranges::sort(*all, {}, &Found::id);
  }
}

}  // namespace

Workspace::Workspace(fs::path folder, const fs::path& image, const Options& options, const Decoding& decoding,
                     PipelineSettings settings, Reporter& reporter)
    : folder_(std::move(folder)), settings_(std::move(settings)), reporter_(reporter) {
  const ImageFile file(image, image.string());
  image_ = decode_image(file, decoding).image;
  const Search search = read_search(options);
  const Plan plan(search, image_->size());
  for (const std::string& warning : plan.warnings) reporter.warn(warning);
  require_budget(plan.cost(), search.budget);

  create_folder(folder_);
  lock();
  const std::optional<Record> earlier = Record::read(folder_);
  require_room_for(earlier, file.sha256);
  record_ = earlier.value_or(Record());
  if (!record_.is_under_review()) record_.ids.clear();
  earlier_crop_ = record_.sheet_crop;
  record_.image_file = resolve_path({}, image.string());
  if (!record_.is_under_review()) record_.image_sha256 = file.sha256;
  record_.pixels_sha256 = sha256_of(*image_);
  record_.options = options.json();
  record_.model = identify_model(earlier);
  // A URL may hold credentials. Its file has been downloaded by now.
  if (const auto path = options.get_or<std::string>("model_path", "");
      is_url(path) && path.find_first_of("?@") != std::string::npos)
    record_.options["model_path"] = place_in_torch_hub(path);
  if (const auto changed = changed_options(earlier ? earlier->options : record_.options, record_.options);
      !changed.empty())
    reporter.note(fmt::format("This search replaces the folder's last, which had {}", fmt::join(changed, ", ")));
}

Workspace::Workspace(fs::path folder, std::span<const std::string> overrides, PipelineSettings settings,
                     Reporter& reporter)
    : folder_(std::move(folder)), settings_(std::move(settings)), reporter_(reporter) {
  if (!is_present(folder_ / Record::search_name))
    throw Error("{}: it holds no search; give the --out of `editgauge objects find`", folder_.string());
  lock();
  record_ = Record::read(folder_).value();
  change_search(overrides);
  earlier_crop_ = record_.sheet_crop;
  const fs::path file = folder_ / image_name;
  if (!is_present(file))
    throw Error("{}: it is missing, as when a search was cut off; run `editgauge objects find` again", file.string());
  image_ = decode_image(ImageFile(file, file.string())).image;
  if (sha256_of(*image_) != record_.pixels_sha256)
    throw Error("{}: it is not the image that was searched; run `editgauge objects find` again", file.string());
}

void Workspace::change_search(std::span<const std::string> overrides) {
  const Options options = stored_search(record_.options, folder_ / Record::search_name, overrides);
  try {
    read_search(options);
  } catch (const Error& fault) {
    throw Error("{}: after --set, {}", folder_.string(), fault.what());
  }
  if (!name_one_model(record_.options, options.json()) &&
      segmenter_.emplace(options, settings_, reporter_).identity() != record_.model) {
    throw Error("{}: --set names another model than that of its answers, which had {}; give it to `objects find`",
                folder_.string(), fmt::join(changed_options(record_.options, options.json()), ", "));
  }
  record_.options = options.json();
}

void Workspace::lock() {
  if (!lock_.emplace(folder_).try_lock())
    throw Error("{}: another command is writing this folder; wait for it", folder_.string());
}

void Workspace::require_room_for(const std::optional<Record>& earlier, const std::string& image_sha256) const {
  if (earlier && earlier->image_sha256 == image_sha256 && earlier->pixels_sha256 != sha256_of(*image_)) {
    throw Error(
        "{}: it holds a search of this file, decoded another way; give the dataset.decoding that it had, which is "
        "upright if editgauge 0.1.0 made it, or choose another --out",
        folder_.string());
  }
  if (earlier && earlier->pixels_sha256 != sha256_of(*image_))
    throw Error("{}: it holds the search of another image, {}; choose another --out", folder_.string(),
                earlier->image_file);
  for (const char* name : file_names) {
    if (!earlier && is_present(folder_ / name))
      throw Error("{}: its {} is not from `objects find`, and would be overwritten; choose another --out",
                  folder_.string(), name);
  }
}

Json Workspace::identify_model(const std::optional<Record>& earlier) try {
  return segmenter_.emplace(Options(record_.options), settings_, reporter_).identity();
} catch (const Error& fault) {
  if (!earlier || !name_one_model(earlier->options, record_.options)) throw;
  reporter_.warn(fmt::format("the stored answers are used without a look at the weights: {}", fault.what()));
  return earlier->model;
}

void Workspace::keep_sheets(std::optional<int> crop) {
  if (crop && earlier_crop_ && crop != earlier_crop_ && !is_form_taken_ && is_written_in(form())) {
    throw Error("{}: it is filled in for sheets of {} pixels; give it to --observations, or move it away",
                form().string(), *earlier_crop_);
  }
  record_.sheet_crop = crop.value_or(record_.sheet_crop.value_or(usual_sheet_crop));
}

std::size_t Workspace::observe(const fs::path& file) {
  std::vector<Observation>& known = record_.observations;
  const std::size_t before = known.size();
  const std::vector<Sheet> sheets = sheets_of(image_->size(), record_.sheet_crop.value_or(usual_sheet_crop));
  const std::vector<std::string> labels = read_search(Options(record_.options)).labels();
  for (const Observation& observation : read_observations(file, record_.image_sha256, sheets, labels)) {
    if (std::ranges::count(known, observation) == 0) known.push_back(observation);
  }
  is_form_taken_ = is_written_in(form()) && fs::equivalent(file, form());
  return known.size() - before;
}

void Workspace::remove(std::span<const std::size_t> ids, const std::string& reason) {
  const Results results = work_out();
  std::vector<std::string> faults;
  for (const std::size_t id : std::set(ids.begin(), ids.end())) {
    const auto proposal = std::ranges::find(results.selection.proposals, id, &Found::id);
    if (proposal != results.selection.proposals.end()) {
      record_.decisions.push_back(removal_of(*proposal, reason, results.image));
    } else if (std::ranges::count(results.standings, id, &Standing::proposal) > 0) {
      faults.push_back(fmt::format("proposal {} is removed already", id));
    } else {
      faults.push_back(fmt::format("there is no proposal {}", id));
    }
  }
  if (!faults.empty())
    throw Error("{}: {}; nothing has changed, and {} shows the ids", folder_.string(), fmt::join(faults, ", "),
                overlay_name);
}

void Workspace::restore(std::span<const std::size_t> ids) {
  const Results results = work_out();
  std::set<std::size_t> unknown(ids.begin(), ids.end());
  std::vector<Decision> kept;
  for (std::size_t i = 0; const Decision& decision : record_.decisions) {
    const auto [state, now] = results.standings[i++];
    const std::array names{decision.proposal, state == Standing::State::applies ? now : decision.proposal};
    if (std::ranges::find_first_of(names, ids) == names.end()) kept.push_back(decision);
    for (const std::size_t name : names) unknown.erase(name);
  }
  if (!unknown.empty())
    throw Error("{}: no decision is about proposal {}; `editgauge objects decide` lists them", folder_.string(),
                fmt::join(unknown, " or "));
  record_.decisions = std::move(kept);
}

void Workspace::refine(std::optional<int> crop) {
  record_.options["refine"]["enabled"] = true;
  if (crop) record_.options["refine"]["crop"] = *crop;
}

std::vector<RawCandidate> Workspace::ask_the_model(const Query& query) {
  if (segmenter_->identity() != record_.model) {
    throw Error("{}: {} is not the model that its answers are from; restore that, or run `objects find` again",
                folder_.string(), Options(record_.options).get_or<std::string>("model_path", "its back end"));
  }
  std::vector<RawCandidate> answers = ask(segmenter_->load(), *image_, query);
  // With its first answer the folder is this image's, even if the search is then cut off.
  const fs::path claim = folder_ / Record::search_name;
  const std::scoped_lock lock(claiming_);
  if (!is_present(claim)) write_file(claim, to_text(record_.search_json(), 2) + '\n');
  return answers;
}

Results Workspace::work_out() {
  const Options options(record_.options);
  const Search search = read_search(options);
  const cv::Size size = image_->size();
  const Plan plan(search, size);
  for (const Observation& seen : record_.observations) {
    if (cv::Rect2d({}, cv::Size2d(size)).contains(cv::Point2d(seen.x, seen.y))) continue;
    throw Error("{}: the point [{}, {}] is outside the {}x{} image; correct it, or delete it",
                (folder_ / Record::review_name).string(), seen.x, seen.y, size.width, size.height);
  }
  const std::vector<Query> reviewers = queries_for(record_.observations, search, size);
  Cost cost = plan.cost();
  cost.requests += std::ssize(reviewers);
  cost.points += std::ssize(reviewers);
  cost.candidates += std::ssize(reviewers) * candidates_for_a_point;
  require_budget(cost, search.budget);

  if (!segmenter_) segmenter_.emplace(options, settings_, reporter_);
  AnswerStore store(folder_ / raw_name, {{"pixels_sha256", record_.pixels_sha256}, {"model", record_.model}},
                    std::bind_front(&Workspace::ask_the_model, this), reporter_);
  Results results{.image = size, .queries = plan.queries()};
  results.queries.insert(results.queries.end(), reviewers.begin(), reviewers.end());
  for (const Query& query : results.queries) results.raw_files.push_back(raw_name / store.file_of(query).filename());

  const auto progress = [&](const Progress& made) {
    if (store.asked() > 0) reporter_.progress(made);  // Stored answers come at once.
  };
  const Oracle oracle{std::bind_front(&AnswerStore::answer, &store), std::min(settings_.threads, most_threads),
                      progress};
  results.selection = propose(search, size, results.queries, oracle);
  give_ids(results, record_.ids);
  results.standings = apply_decisions(record_.decisions, results.queries, results.selection, size);
  add_flags(results.selection, search);
  asked_ += store.asked();
  results.asked = asked_;
  results.reused = store.asked() + store.reused() - asked_;
  return results;
}

Json Workspace::publish() {
  const Results results = work_out();
  Json summary = summary_of(results, record_);
  const FileSet files(folder_, {file_names.begin(), file_names.end()});
  write_file(files.draft(image_name), encode_picture(draw_bare(*image_), ".png"));
  write_file(files.draft(coco_name), to_text(as_coco(results, record_, image_name)) + '\n');
  write_file(files.draft(ledger_name), as_ledger(results));
  write_file(files.draft(overlay_name), encode_picture(draw_overlay(*image_, results.selection), ".png"));
  write_file(files.draft(Record::review_name), to_text(record_.review_json(), 2) + '\n');
  write_file(files.draft(summary_name), to_text(summary, 2) + '\n');
  write_file(files.draft(Record::search_name), to_text(record_.search_json(), 2) + '\n');
  files.publish();
  if (record_.sheet_crop) write_sheets(results.selection);

  for (std::size_t i = 0; const auto& [state, successor] : results.standings) {
    const Decision& decision = record_.decisions[i++];
    if (state != Standing::State::stale) continue;
    reporter_.warn(
        fmt::format("review_decision_stale: the removal of proposal {} no longer applies, as {}", decision.proposal,
                    successor == 0 ? "its mask is gone"
                                   : fmt::format("its mask has changed; look at proposal {} again", successor)));
  }
  return summary;
}

void Workspace::write_sheets(const Selection& selection) const {
  const fs::path folder = folder_ / sheets_name;
  const auto file_of = [&](const Sheet& sheet) { return folder / (sheet.name + ".png"); };
  if (earlier_crop_ && earlier_crop_ != record_.sheet_crop) {
    for (const Sheet& sheet : sheets_of(image_->size(), *earlier_crop_)) fs::remove(file_of(sheet));
  }
  const std::vector<Sheet> sheets = sheets_of(image_->size(), record_.sheet_crop.value());
  write_file(file_of(sheets.front()), encode_picture(draw_bare(*image_), ".png"));
  for (const Sheet& sheet : std::span(sheets).subspan(1))
    write_file(file_of(sheet), encode_picture(draw_sheet(*image_, selection, sheet), ".png"));
  if (is_form_taken_) fs::rename(form(), place_for_a_taken_form(folder));
  if (!is_written_in(form())) write_file(form(), blank_form(record_.image_sha256, sheets));
}

}  // namespace editgauge::objects
