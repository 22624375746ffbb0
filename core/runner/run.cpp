#include "runner/run.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <unordered_map>

#include "image/decode.hpp"
#include "results/run_writer.hpp"
#include "results/tally.hpp"
#include "runner/stages.hpp"
#include "support/files.hpp"
#include "support/shared_cache.hpp"

namespace editgauge {
namespace {

constexpr std::size_t decoded_reference_bytes = std::size_t{64} << 20;

/// A model uses all threads for one image, so more scorers than keep it busy would only hold embeddings in memory.
constexpr int most_scorers_with_a_model = 4;

/// The pairs' indices, with the edits of one reference together. However the file is ordered, a reference is then
/// still in memory, decoded and encoded, when its next edit comes.
std::vector<std::size_t> schedule(const std::vector<Pair>& pairs) {
  std::unordered_map<std::string_view, std::size_t> first_use;
  for (std::size_t index = 0; index < pairs.size(); ++index) first_use.try_emplace(pairs[index].ref, index);
  std::vector<std::size_t> order(pairs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return first_use.at(pairs[index].ref); });
  return order;
}

struct LoadedPair {
  PairResult result;
  std::optional<Sample> sample;
  std::string failure;  ///< why there is no sample
};

class Loader {
 public:
  explicit Loader(const Dataset& dataset) : dataset_(dataset) {}

  LoadedPair load(std::size_t index) {
    const Pair& pair = dataset_.pairs[index];
    LoadedPair loaded{.result = {.index = index, .pair = &pair}, .failure = pair.malformed};
    if (!pair.malformed.empty()) return loaded;

    PairResult& result = loaded.result;
    result.ref.path = resolve_path(dataset_.folder, pair.ref);
    result.edited.path = resolve_path(dataset_.folder, pair.edited);
    std::string_view written = pair.ref;
    const ImageRecord* record = &result.ref;
    try {
      const auto ref =
          references_.get(result.ref.path, [&] { return std::make_shared<ImageFile>(read_image(result.ref.path)); });
      result.ref.note(*ref);
      written = pair.edited;
      record = &result.edited;
      const ImageFile edited = read_image(result.edited.path);
      result.edited.note(edited);

      Sample& sample = loaded.sample.emplace(ref->image, edited.image);
      sample.boxes = pair.boxes;
      sample.edited_boxes = pair.edited_boxes;
      sample.instruction = pair.instruction;
    } catch (...) {
      loaded.failure = describe_current_exception();
      // Results name an image as the pairs file does, and so stay the same when the data is moved.
      const std::string full = record->path.string();
      if (loaded.failure.starts_with(full)) loaded.failure.replace(0, full.size(), written);
    }
    return loaded;
  }

 private:
  const Dataset& dataset_;
  SharedCache<ImageFile> references_{decoded_reference_bytes};
};

PairResult score(const Pipeline& pipeline, LoadedPair loaded) {
  if (loaded.sample) {
    loaded.result.scores = pipeline.score(*loaded.sample);
    loaded.result.flags = loaded.sample->flags;
  } else {
    loaded.result.scores.assign(pipeline.entries().size(), Score::failed(loaded.failure));
  }
  return std::move(loaded.result);
}

}  // namespace

Summary run(Pipeline& pipeline, const Dataset& dataset, const std::filesystem::path& folder, Reporter& reporter) {
  const auto start = std::chrono::steady_clock::now();
  const std::vector<Column> columns = pipeline.columns();
  RunWriter writer(folder, dataset, columns);
  pipeline.load_models();

  const std::vector<std::size_t> order = schedule(dataset.pairs);
  const bool has_model = pipeline.models().models_loaded() > 0;
  const std::size_t encoded_before = pipeline.models().images_encoded();
  const StageThreads threads{
      .producers = pipeline.threads(),
      .consumers = has_model ? std::min(pipeline.threads(), most_scorers_with_a_model) : pipeline.threads()};
  Loader loader(dataset);
  Tally tally(dataset, columns);
  Progress progress{.task = "Scoring", .total = order.size()};
  reporter.progress(progress);
  std::mutex recording;
  run_stages(
      order.size(), threads, [&](std::size_t turn) { return loader.load(order[turn]); },
      [&](LoadedPair loaded) {
        const PairResult result = score(pipeline, std::move(loaded));
        writer.add(result);
        const std::scoped_lock lock(recording);
        tally.add(result);
        ++progress.done;
        reporter.progress(progress);
      });

  Summary summary{.pairs = order.size(), .metrics = tally.summarise()};
  summary.work = {.images_encoded = pipeline.models().images_encoded() - encoded_before,
                  .pairs_computed = order.size(),
                  .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
  for (const Entry& entry : pipeline.entries()) summary.fingerprint[entry.name] = entry.fingerprint();
  writer.finish(summary);
  return summary;
}

}  // namespace editgauge
