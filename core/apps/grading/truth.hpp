#pragma once

#include <cstdint>
#include <editgauge/json.hpp>
#include <editgauge/reporter.hpp>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "grading/polygon.hpp"
#include "image/decoding.hpp"

namespace editgauge::grading {

/// An object that somebody outlined, or a crowd of them.
struct Annotation {
  using Runs = std::vector<std::int64_t>;

  /// Throws if its runs do not add up to the size.
  [[nodiscard]] Mask mask(cv::Size image) const;

  Json id;
  std::int64_t category = 0;
  std::string category_name;
  bool is_crowd = false;       ///< so is an object that has only a box: a mask there is neither right nor wrong
  std::optional<Box> box;      ///< as the file has it
  std::optional<double> area;  ///< likewise. COCO's sizes go by it, and not by the mask's pixels
  std::variant<std::vector<Polygon>, Runs, EncodedMask> shape;
};

struct Detection {
  Box box;
  std::int64_t category = 0;
  double score = 0;
};

struct TruthImage {
  Json id;
  std::string name;
  std::filesystem::path file;
  cv::Size size;
  Decoding decoding;
  std::vector<Annotation> annotations;
  std::int64_t any_category = 0;  ///< one of its data set's, for masks of none: pycocotools passes over any other
  std::shared_ptr<const std::map<std::int64_t, std::string>> categories;  ///< all its data set's, with their names
  std::optional<std::vector<Detection>> detections;
  std::optional<std::vector<std::filesystem::path>> boundaries;  ///< one image for each annotator
};

struct TruthFiles {
  std::filesystem::path truth;
  std::filesystem::path images;
  std::filesystem::path detections;  ///< optional
  std::filesystem::path boundaries;  ///< optional
};

struct TruthSet {
  std::string name;
  std::string sha256;
  TruthFiles files;
  std::vector<TruthImage> images;  ///< by id
};

/// Reads the COCO files, and finds the images without opening them. Throws for whatever is malformed.
TruthSet read_truth(const TruthFiles& files, Reporter& reporter);

}  // namespace editgauge::grading
