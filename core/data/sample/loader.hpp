#pragma once

#include <editgauge/shared_cache.hpp>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "dataset/dataset.hpp"
#include "image/decode.hpp"
#include "results/pair_result.hpp"
#include "sample/sample.hpp"

namespace editgauge {

/// A file's bytes, or a program's pixels.
using ImageSource = std::variant<std::shared_ptr<const ImageFile>, Raster>;

/// A pair's images, read and hashed but not yet decoded.
struct PairImages {
  Attachment<ImageSource> ref;
  Attachment<ImageSource> edited;
  Attachment<ImageSource> mask;
  Attachment<ImageSource> target;
};

/// Makes samples of pairs in two steps, so that one whose scores are cached need not be decoded. Threads may share one.
class Loader {
 public:
  /// Of the dataset it uses only how to find and read a pair's files and boxes.
  explicit Loader(const Dataset& dataset) : dataset_(dataset) {}

  /// Reads the files of those images that are not `held` already. Notes each one's path and hash in `result`.
  PairImages read(PairResult& result, PairImages held = {});

  /// All that decides the pair's sample, apart from its text. Nothing if its reference or edit could not be read.
  [[nodiscard]] std::optional<std::string> content_key(const Pair& pair, const PairImages& images) const;

  /// Notes sizes, boxes and the files' own flags in `result`. Throws if the pair is malformed, or its reference or edit
  /// is unusable.
  Sample decode(const PairImages& images, PairResult& result);

 private:
  /// The runner takes the edits of one reference together, so a few references are kept.
  Image image_of(const Attachment<ImageSource>& image, bool is_a_reference, PairFacts& facts);
  Mask mask_of(const Attachment<ImageSource>& image, const Image& ref, PairResult& result) const;

  static constexpr std::size_t kept_bytes = std::size_t{16} << 20;

  const Dataset& dataset_;
  SharedCache<ImageFile> reference_files_{kept_bytes};
  SharedCache<DecodedImage> references_{kept_bytes};
};

}  // namespace editgauge
