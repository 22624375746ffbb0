#include "batches.hpp"

#include "dataset/packing.hpp"
#include "dataset/shards.hpp"
#include "job.hpp"

namespace editgauge::python {

Json Batches::open(const Source& source, const DatasetArguments& arguments, std::size_t limit,
                   const std::filesystem::path& out) {
  const Config config = source.read();
  dataset_ = dataset_to_run(config, arguments, limit, reporter());
  out_ = out;
  merger_.emplace(out, dataset_.file, dataset_.pairs.size());
  return {{"pairs", dataset_.pairs.size()}, {"variables", config.variables}};
}

std::size_t Batches::cut(std::size_t count) {
  batches_ = deal(dataset_, count);
  std::erase_if(batches_, [](const std::vector<std::size_t>& batch) { return batch.empty(); });
  return batches_.size();
}

std::string Batches::packed(std::size_t batch) const { return pack(dataset_, batches_.at(batch)); }

std::size_t Batches::add(const std::filesystem::path& folder) {
  merger_.value().add(read_summary(folder));
  return merger_->progress("").done;
}

Json Batches::publish(double seconds, double min_coverage) const {
  const Summary summary = merger_.value().publish(seconds);
  return {{"table", to_table(summary)}, {"complete", sum_up(summary, out_, min_coverage, reporter())}};
}

}  // namespace editgauge::python
