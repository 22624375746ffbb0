#include "runner/run.hpp"

#include <algorithm>
#include <editgauge/stage.hpp>
#include <numeric>
#include <unordered_map>

#include "runner/pair_scorer.hpp"
#include "support/files.hpp"
#include "support/first_places.hpp"
#include "support/hash.hpp"
#include "support/stages.hpp"

namespace editgauge {
namespace {

/// Equal for copies of a file, and seldom otherwise. It only orders the work, so a mistake costs no result.
std::size_t likeness_of(const std::filesystem::path& path) {
  try {
    const InputFile file(path);
    const std::uint64_t half = file.size() / 2;
    return std::hash<std::string>()(file.read(half, std::min<std::uint64_t>(half, 4096))) + file.size();
  } catch (const Error&) {
    return 0;
  }
}

/// The indices of the pairs, with the edits of one reference together. However the file is ordered, a
/// reference is then still in memory, decoded and encoded, when its next edit comes.
std::vector<std::size_t> schedule(const Dataset& dataset) {
  const std::size_t count = dataset.pairs.size();
  FirstPlaces by_path;
  std::unordered_map<std::size_t, std::size_t> first_by_likeness;
  std::vector<std::pair<std::size_t, std::size_t>> firsts(count);
  for (std::size_t index = 0; index < count; ++index) {
    const std::string ref = dataset.pairs[index].ref;
    const std::size_t same_path = by_path.add(ref, index);
    firsts[index] =
        same_path != index
            ? firsts[same_path]
            : std::pair(first_by_likeness.try_emplace(likeness_of(dataset.locate(ref)), index).first->second, index);
  }
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return firsts[index]; });
  return order;
}

struct PairInFlight {
  std::size_t place;
  std::unique_ptr<const Pair> pair;  ///< which the result points to
  LoadedPair loaded;
};

}  // namespace

Run::Run(const Dataset& dataset, const std::filesystem::path& folder, std::optional<ShardOfRun> shard,
         std::shared_ptr<Watch> watch)
    : dataset_(dataset),
      order_(schedule(dataset)),
      folder_(folder, dataset.file, order_.size()),
      shard_(std::move(shard)),
      watch_(std::move(watch)) {}

Progress Run::progress() const { return {.task = "Scoring", .done = folder_.finished(), .total = order_.size()}; }

void Run::hold_to(const std::string& identity) {
  if (folder_.finished() == 0) std::ranges::copy(identity, identity_.items().begin());
  if (std::ranges::equal(identity, identity_.items())) return;
  throw Error(
      "a plugin, a checkpoint or a file that the config names changed during the run, and a new worker would "
      "mix two kinds of scores; run the command again");
}

Summary Run::execute(Pipeline& pipeline, Reporter& reporter) {
  pipeline.fetch_models();  // A download may take any time, and notices by itself when it stalls.
  watch_->while_loading([&] { pipeline.prepare_models(); });
  const std::vector<Column>& columns = pipeline.columns();
  PairScorer scorer(pipeline, dataset_, {.watch = watch_});
  hold_to(sha256(scorer.identity() + pipeline.plan().identity()));

  std::mutex reporting;
  std::size_t encodes_counted = pipeline.models().images_encoded();
  std::size_t embeddings_counted = pipeline.models().images_embedded();
  const auto load = [&](std::size_t place) {
    auto pair = std::make_unique<const Pair>(dataset_.pairs[place]);
    LoadedPair loaded = scorer.load(*pair);
    return PairInFlight{place, std::move(pair), std::move(loaded)};
  };
  const auto finish = [&](PairInFlight in_flight) {
    LoadedPair& loaded = in_flight.loaded;
    scorer.score(loaded);
    const Stage stage("write results");
    folder_.add(in_flight.place, loaded.result, columns);
    const std::scoped_lock lock(reporting);
    const std::size_t encodes = pipeline.models().images_encoded();
    const std::size_t embeddings = pipeline.models().images_embedded();
    folder_.count_passes(encodes - std::exchange(encodes_counted, encodes),
                         embeddings - std::exchange(embeddings_counted, embeddings));
    reporter.progress(progress());
  };
  reporter.progress(progress());

  watch_->set_alone(true);
  for (const std::size_t index : order_) {
    if (!watch_->suspects().empty() && !folder_.has(index) && watch_->suspects().contains(dataset_.pairs[index].index))
      finish(load(index));
  }
  watch_->set_alone(false);

  std::vector<std::size_t> left;
  std::ranges::copy_if(order_, std::back_inserter(left), [&](std::size_t index) { return !folder_.has(index); });
  run_stages(
      left.size(), {.producers = pipeline.threads(), .consumers = pipeline.scorers() + pipeline.concurrency()},
      [&](std::size_t turn) { return load(left[turn]); }, finish);

  const Stage stage("write results");
  Summary summary = folder_.summarise(columns);
  summary.pairs_in_input = dataset_.pairs_in_input;
  summary.shard = shard_;
  summary.work.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  summary.work.chat = pipeline.meter().take();
  summary.fingerprint = pipeline.fingerprints();
  folder_.publish(summary);
  return summary;
}

}  // namespace editgauge
