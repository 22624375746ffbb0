#include "cluster/batch_worker.hpp"

#include <cstdio>

#include "dataset/packing.hpp"
#include "runner/run.hpp"

namespace editgauge {

void work_on_batches(Pipeline& pipeline, const std::shared_ptr<Watch>& watch, const std::filesystem::path& folder,
                     Reporter& reporter) {
  const std::filesystem::path batch = folder / "batch";
  do {
    if (is_present(batch)) {
      Dataset dataset = unpack(read_file(batch));
      dataset.readers = pipeline.readers();
      // Or its pairs would fail on this machine, and on no other.
      if (!is_present(dataset.folder))
        throw Error("{}: this machine lacks the pairs' folder; mount it at that path on all", dataset.folder.string());
      Run(dataset, folder / "run", std::nullopt, watch).execute(pipeline, reporter);
      std::filesystem::remove(batch);
    }
  } while (std::putchar('\n') != EOF && std::fflush(stdout) == 0 && std::getchar() != EOF);
}

}  // namespace editgauge
