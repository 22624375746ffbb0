#include "grading/truth.hpp"

#include <algorithm>
#include <cmath>
#include <editgauge/error.hpp>
#include <map>
#include <set>

#include "grading/boundaries.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"

namespace editgauge::grading {
namespace {

namespace fs = std::filesystem;

/// An outline is traced step by step, so one that strays without bound would never end.
constexpr double farthest_outside = 100'000;

/// Does `work`, and puts `place` before what it has to complain of.
template <class Work>
auto at_place(const std::string& place, std::string_view cure, Work work) {
  try {
    return work();
  } catch (const Json::exception& fault) {
    const std::string_view message = fault.what();  // "[json.exception.KIND] the cause"
    throw Error("{}: {}; {}", place, shortened(message.substr(message.find(' ') + 1), 200), cure);
  } catch (const Error& fault) {
    throw Error("{}: {}", place, fault.what());
  }
}

/// Null counts as missing.
template <class Value>
std::optional<Value> field(const Json& record, const char* name, std::string_view form) {
  if (!record.contains(name) || record.at(name).is_null()) return std::nullopt;
  try {
    return record.at(name).get<Value>();
  } catch (const Json::exception&) {
    throw Error("its {} is {}; write it as {}", name, shortened(to_text(record.at(name)), 60), form);
  }
}

template <class Value>
Value required(const Json& record, const char* name, std::string_view form) {
  if (auto value = field<Value>(record, name, form)) return std::move(*value);
  throw Error("it has no {}; add it, as {}", name, form);
}

constexpr std::string_view a_number = "a number";
constexpr std::string_view a_box = "[x, y, width, height]";

Box box_from(const std::vector<double>& bbox) {
  if (bbox.size() != 4) throw Error("its bbox has {}; write it as {}", counted(bbox.size(), "number"), a_box);
  return {bbox[0], bbox[1], bbox[0] + bbox[2], bbox[1] + bbox[3]};
}

bool is_crowd(const Json& record) {
  const Json mark = record.value("iscrowd", Json());
  if (mark == 1 || mark == true) return true;
  if (mark == 0 || mark == false || mark.is_null()) return false;
  throw Error("its iscrowd is {}; write it as 0 or 1", shortened(to_text(mark), 60));
}

/// LVIS has only an address.
std::string name_of(const Json& image) {
  const auto address = field<std::string>(image, "coco_url", "text");
  if (address && !image.contains("file_name")) return address->substr(address->rfind('/') + 1);
  return required<std::string>(image, "file_name", "text");
}

/// Some tools write the path that an image had on their machine. Its last part serves, unless another has the same.
void find_files(TruthSet& set) {
  const auto last_part = [](const TruthImage& image) { return image.name.substr(image.name.find_last_of("/\\") + 1); };
  std::multiset<std::string> parts;
  for (const TruthImage& image : set.images) parts.insert(last_part(image));
  for (TruthImage& image : set.images) {
    image.file = set.files.images / image.name;
    const fs::path flat = set.files.images / last_part(image);
    if (!is_present(image.file) && is_present(flat) && parts.count(last_part(image)) == 1) image.file = flat;
  }
  if (std::ranges::none_of(set.images, is_present, &TruthImage::file)) {
    throw Error("{}: it has none of the images of {}, such as {}; check --images", set.files.images.string(),
                set.files.truth.string(), set.images.front().name);
  }
}

Polygon polygon_from(const Json& numbers, cv::Size size) {
  if (!numbers.is_array() || numbers.size() % 2 != 0)
    throw Error("its segmentation is no list of polygons; write it as [[x1, y1, x2, y2, x3, y3]]");
  Polygon polygon;
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    const auto [x, y] = polygon.emplace_back(Point{numbers[i], numbers[i + 1]});
    if (std::max({-x, -y, x - size.width, y - size.height}) > farthest_outside)
      throw Error("its polygon has a corner at {}, {}, far outside the image; give corners in pixels", x, y);
  }
  return polygon;
}

/// False if it has none. Corners that all lie in the first pixel are shares of the image, and make no shape.
bool read_shape(const Json& segmentation, cv::Size size, Annotation& annotation) {
  if (!segmentation.is_object()) {
    std::vector<Polygon> polygons;
    for (const Json& numbers : segmentation) polygons.push_back(polygon_from(numbers, size));
    annotation.shape = polygons;
    return std::ranges::any_of(polygons, [](const Polygon& corners) {
      return corners.size() > 2 && std::ranges::any_of(corners, [](Point one) { return one.x > 1 || one.y > 1; });
    });
  }
  if (segmentation.at("size") != Json{size.height, size.width}) {
    throw Error("its mask's size is {}, and its image's [{},{}]; give it as [height, width]",
                shortened(to_text(segmentation.at("size")), 60), size.height, size.width);
  }
  if (const Json& counts = segmentation.at("counts"); counts.is_string()) {
    annotation.shape = EncodedMask{.size = size, .counts = counts};
  } else {
    annotation.shape = counts.get<Annotation::Runs>();
  }
  return true;
}

class TruthReader {
 public:
  TruthReader(TruthSet& set, Reporter& reporter) : set_(set), reporter_(reporter) {}

  void read_images(const Json& images) {
    for (const Json& image : images) {
      const auto read = [&] {
        const cv::Size size(required<int>(image, "width", a_number), required<int>(image, "height", a_number));
        if (size.empty())
          throw Error("its size is {}x{}; give its width and height in pixels", size.width, size.height);
        return TruthImage{.id = image.at("id"), .name = name_of(image), .size = size};
      };
      set_.images.push_back(at_place(fmt::format("images[{}]", set_.images.size()),
                                     "each image needs id, file_name, width and height", read));
    }
    // As in COCO's evaluation, where this order settles ties.
    std::ranges::stable_sort(set_.images, std::less(), &TruthImage::id);
    for (TruthImage& image : set_.images) {
      if (!by_id_.emplace(plain_text(image.id), &image).second)
        throw Error("two images have the id {}; give each its own", to_text(image.id));
    }
  }

  void read_categories(const Json& categories) {
    for (std::size_t i = 0; i < categories.size(); ++i) {
      at_place(fmt::format("categories[{}]", i), "each category needs an id", [&] {
        const Json& category = categories.at(i);
        categories_[required<std::int64_t>(category, "id", a_number)] = plain_text(category.value("name", Json("")));
      });
    }
  }

  void read_annotations(const Json& annotations) {
    for (std::size_t i = 0; i < annotations.size(); ++i) {
      at_place(fmt::format("annotations[{}]", i), "each annotation needs image_id and segmentation, as COCO has them",
               [&] { read_annotation(annotations.at(i), i); });
    }
    const auto shared = std::make_shared<const decltype(categories_)>(categories_);
    for (TruthImage& image : set_.images) {
      image.any_category = categories_.empty() ? 0 : categories_.begin()->first;
      image.categories = shared;
    }
    if (shapeless_ > 0) {
      reporter_.warn(fmt::format("{}: left out {} without a mask, which is RLE or [[x1, y1, x2, y2, x3, y3]] in pixels",
                                 set_.files.truth.string(), counted(shapeless_, "annotation")));
    }
  }

  void read_detections(const Json& results) {
    for (TruthImage& image : set_.images) image.detections.emplace();
    std::map<std::string, std::size_t> astray;
    for (std::size_t i = 0; i < results.size(); ++i) {
      at_place(fmt::format("[{}]", i), "each detection needs image_id, category_id, bbox and score", [&] {
        const Json& result = results.at(i);
        const Detection found{box_from(required<std::vector<double>>(result, "bbox", a_box)), category_of(result),
                              required<double>(result, "score", a_number)};
        const auto image = by_id_.find(plain_text(result.at("image_id")));
        if (image == by_id_.end()) {
          ++astray["image_id"];
        } else if (!categories_.contains(found.category)) {
          ++astray["category_id"];
        } else {
          image->second->detections->push_back(found);
        }
      });
    }
    if (std::ranges::all_of(set_.images, [](const TruthImage& image) { return image.detections->empty(); }))
      throw Error("no detection has an image_id and a category_id of {}; give them its ids", set_.files.truth.string());
    for (const auto& [id, count] : astray) {
      reporter_.warn(fmt::format("{}: left out {} whose {} is not in {}", set_.files.detections.string(),
                                 counted(count, "detection"), id, set_.files.truth.string()));
    }
  }

 private:
  static std::int64_t category_of(const Json& record) {
    return field<std::int64_t>(record, "category_id", a_number).value_or(0);
  }

  void read_annotation(const Json& record, std::size_t index) {
    const auto image = by_id_.find(plain_text(record.at("image_id")));
    if (image == by_id_.end())
      throw Error("it is of the image {}, which is not listed; add that, or remove this",
                  to_text(record.at("image_id")));
    const cv::Size size = image->second->size;
    Annotation annotation{.id = record.value("id", Json(index)),
                          .category = category_of(record),
                          .is_crowd = is_crowd(record),
                          .area = field<double>(record, "area", a_number)};
    annotation.category_name = categories_[annotation.category];
    if (const auto bbox = field<std::vector<double>>(record, "bbox", a_box); bbox && !bbox->empty())
      annotation.box = box_from(*bbox);
    if (!read_shape(record.value("segmentation", Json()), size, annotation)) {
      ++shapeless_;
      if (!annotation.box || annotation.box->defect(size)) return;
      const cv::Rect2d pixels = annotation.box->pixels(size);
      const auto [right, bottom] = pixels.br();
      annotation.shape =
          std::vector<Polygon>{{{pixels.x, pixels.y}, {right, pixels.y}, {right, bottom}, {pixels.x, bottom}}};
      annotation.is_crowd = true;
    }
    image->second->annotations.push_back(std::move(annotation));
  }

  TruthSet& set_;
  Reporter& reporter_;
  std::map<std::string, TruthImage*> by_id_;
  std::map<std::int64_t, std::string> categories_;  ///< that are listed or used, with their names
  std::size_t shapeless_ = 0;
};

}  // namespace

Mask Annotation::mask(cv::Size image) const {
  if (const auto* polygons = std::get_if<std::vector<Polygon>>(&shape)) return fill(*polygons, image);
  if (const auto* runs = std::get_if<Runs>(&shape)) return decode(image, *runs);
  return decode(std::get<EncodedMask>(shape));
}

TruthSet read_truth(const TruthFiles& files, Reporter& reporter) {
  const std::string text = read_file(files.truth);
  TruthSet set{.sha256 = sha256(text), .files = files};
  TruthReader reader(set, reporter);
  at_place(files.truth.string(), "--truth takes a COCO file, with images and annotations", [&] {
    Json coco = parse_json(text);
    reader.read_images(coco.at("images"));
    reader.read_categories(coco["categories"]);
    reader.read_annotations(coco["annotations"]);
    if (set.images.empty()) throw Error("it lists no image; check --truth");
  });
  find_files(set);
  if (!files.detections.empty()) {
    const std::string results = read_file(files.detections);
    at_place(files.detections.string(), "--detections takes a list of COCO results", [&] {
      const Json found = parse_json(results);
      reader.read_detections(found.is_object() ? found.at("annotations") : found);
    });
  }
  if (!files.boundaries.empty()) find_boundaries(set, reporter);
  return set;
}

}  // namespace editgauge::grading
