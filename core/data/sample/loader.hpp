#pragma once

#include <editgauge/shared_cache.hpp>
#include <memory>
#include <optional>
#include <string>

#include "dataset/pair.hpp"
#include "image/decode.hpp"
#include "results/pair_result.hpp"
#include "sample/sample.hpp"

namespace editgauge {

/// Those of a pair's pictures that are in memory, in place of files.
struct HeldImages {
  std::optional<Raster> ref;
  std::optional<Raster> edited;
  std::optional<Raster> target;
  std::optional<Raster> mask;
};

/// A pair's files, read and hashed but not yet decoded.
struct PairFiles {
  using File = Attachment<std::shared_ptr<const ImageFile>>;

  File ref;
  File edited;
  File mask;
  File target;
};

/// Takes pairs from the disk in two steps, so that one whose scores are cached need not be decoded.
/// Threads may share one.
class Loader {
 public:
  explicit Loader(const Dataset& dataset) : dataset_(dataset) {}

  /// Notes each file's path and hash in `result`, and anything that fails in the files.
  PairFiles read(PairResult& result);

  /// Everything about the pair that a pipe could see. Nothing if a file could not be read.
  [[nodiscard]] std::optional<std::string> content_key(const Pair& pair, const PairFiles& files) const;

  /// Notes sizes, boxes and the files' own flags in `result`. Throws if the pair is malformed, or its reference or edit
  /// is unusable.
  Sample decode(const PairFiles& files, PairResult& result, const HeldImages& held = {});

 private:
  std::shared_ptr<const DecodedImage> reference(const ImageFile& file);

  // The runner takes the edits of one reference together, so these need room for only a few.
  static constexpr std::size_t kept_bytes = std::size_t{16} << 20;

  const Dataset& dataset_;
  SharedCache<ImageFile> reference_files_{kept_bytes};
  SharedCache<DecodedImage> references_{kept_bytes};
};

}  // namespace editgauge
