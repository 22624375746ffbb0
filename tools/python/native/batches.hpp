#pragma once

#include <optional>
#include <vector>

#include "cluster/merger.hpp"
#include "source.hpp"

namespace editgauge::python {

/// The driver's side of a run on a cluster: it hands out batches of pairs, and makes a run folder of what comes back.
class Batches {
 public:
  /// Gives the number of pairs, and the environment variables that the config names.
  Json open(const Source& source, const DatasetArguments& arguments, std::size_t limit,
            const std::filesystem::path& out);

  /// Makes at most `count` batches, and gives their number.
  std::size_t cut(std::size_t count);

  [[nodiscard]] std::string packed(std::size_t batch) const;

  /// From a batch's run folder. Gives how many pairs are done.
  std::size_t add(const std::filesystem::path& folder);

  /// Gives the table, and whether the run is complete.
  [[nodiscard]] Json publish(double seconds, double min_coverage) const;

 private:
  Dataset dataset_;
  std::filesystem::path out_;
  std::optional<Merger> merger_;
  std::vector<std::vector<std::size_t>> batches_;
};

}  // namespace editgauge::python
