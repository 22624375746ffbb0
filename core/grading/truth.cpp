#include "grading/truth.hpp"

#include <algorithm>
#include <cmath>
#include <editgauge/error.hpp>
#include <map>
#include <set>

#include "dataset/image_folder.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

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

Json parse(std::string_view text) {
  const auto deepest = limits::nesting.value();
  return Json::parse(text, [&](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    if (std::cmp_greater(depth, deepest)) limits::nesting.enforce(static_cast<std::uint64_t>(depth));
    return true;
  });
}

Box box_from(const Json& bbox) {
  if (bbox.size() != 4) throw Error("its bbox is {}; write it as [x, y, width, height]", shortened(to_text(bbox), 60));
  const auto [x, y, width, height] = bbox.get<std::array<double, 4>>();
  return {x, y, x + width, y + height};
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

void read_shape(const Json& segmentation, cv::Size size, Annotation& annotation) {
  if (!segmentation.is_object()) {
    std::vector<Polygon> polygons;
    for (const Json& numbers : segmentation) polygons.push_back(polygon_from(numbers, size));
    annotation.shape = std::move(polygons);
    return;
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
}

class TruthReader {
 public:
  TruthReader(TruthSet& set, Reporter& reporter) : set_(set), reporter_(reporter) {}

  void read_images(const Json& images) {
    for (const Json& image : images) {
      const auto read = [&] {
        const cv::Size size(image.at("width"), image.at("height"));
        if (size.empty())
          throw Error("its size is {}x{}; give its width and height in pixels", size.width, size.height);
        const std::string name = image.at("file_name");
        // Some tools write the path that the image had on their machine.
        const fs::path file = set_.files.images / name;
        const fs::path flat = set_.files.images / file.filename();
        return TruthImage{image.at("id"), name, !is_present(file) && is_present(flat) ? flat : file, size};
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
    for (const Json& category : categories) names_[category.at("id")] = plain_text(category.value("name", Json("")));
  }

  void read_annotations(const Json& annotations) {
    for (std::size_t i = 0; i < annotations.size(); ++i) {
      at_place(fmt::format("annotations[{}]", i), "each annotation needs image_id and segmentation, as COCO has them",
               [&] { read_annotation(annotations.at(i), i); });
    }
  }

  void read_detections(const Json& results) {
    for (TruthImage& image : set_.images) image.detections.emplace();
    std::size_t astray = 0;
    for (std::size_t i = 0; i < results.size(); ++i) {
      at_place(fmt::format("[{}]", i), "each detection needs image_id, category_id, bbox and score", [&] {
        const Json& result = results.at(i);
        const Detection found{box_from(result.at("bbox")), result.value("category_id", 0), result.at("score")};
        const auto image = by_id_.find(plain_text(result.at("image_id")));
        if (image == by_id_.end()) {
          ++astray;
        } else if (categories_.contains(found.category)) {
          image->second->detections->push_back(found);
        }
      });
    }
    if (std::ranges::all_of(set_.images, [](const TruthImage& image) { return image.detections->empty(); }))
      throw Error("no detection has an image_id and a category_id of {}; give them its ids", set_.files.truth.string());
    if (astray > 0) {
      reporter_.warn(fmt::format("{}: left out {} of images that {} does not list", set_.files.detections.string(),
                                 counted(astray, "detection"), set_.files.truth.string()));
    }
  }

 private:
  void read_annotation(const Json& record, std::size_t index) {
    const auto image = by_id_.find(plain_text(record.at("image_id")));
    if (image == by_id_.end())
      throw Error("it is of the image {}, which is not listed; add that, or remove this",
                  to_text(record.at("image_id")));
    const Json crowd = record.value("iscrowd", Json());
    Annotation annotation{.id = record.value("id", Json(index)),
                          .category = record.value("category_id", 0),
                          .is_crowd = crowd == 1 || crowd == true};
    if (const Json box = record.value("bbox", Json()); !box.empty()) annotation.box = box_from(box);
    if (const Json area = record.value("area", Json()); !area.is_null()) annotation.area = area;
    read_shape(record.at("segmentation"), image->second->size, annotation);
    annotation.category_name = names_[annotation.category];
    categories_.insert(annotation.category);
    image->second->annotations.push_back(std::move(annotation));
  }

  TruthSet& set_;
  Reporter& reporter_;
  std::map<std::string, TruthImage*> by_id_;
  std::map<std::int64_t, std::string> names_;
  std::set<std::int64_t> categories_;  ///< that have an annotation
};

/// For NAME.jpg: NAME.png, NAME_1.png and so on, or all in the folder NAME.
void find_boundaries(TruthSet& set) {
  const fs::path& folder = set.files.boundaries;
  if (!fs::is_directory(folder)) throw Error("{}: there is no such folder; check --boundaries", folder.string());
  std::map<std::string, TruthImage*> by_stem;
  for (TruthImage& image : set.images) {
    image.boundaries.emplace();
    if (const auto [other, is_new] = by_stem.emplace(composed(fs::path(image.name).stem()), &image); !is_new) {
      throw Error("{}: the boundaries of {} and {} would have the same name; rename one", folder.string(), image.name,
                  other->second->name);
    }
  }
  ImageFolder drawn(folder);
  std::string fault;
  for (const fs::path path : drawn.stems()) {
    const std::string stem = path.filename();
    const std::array<std::string, 3> names{path.parent_path().filename(), stem,
                                           stem.substr(0, stem.find_last_of("_-"))};
    const auto* name = std::ranges::find_if(names, [&](const std::string& one) { return by_stem.contains(one); });
    if (name != names.end()) by_stem.at(*name)->boundaries->push_back(folder / drawn.take(path, fault));
  }
  if (!fault.empty()) throw Error("{}", fault);
  if (std::ranges::all_of(set.images, [](const TruthImage& image) { return image.boundaries->empty(); })) {
    throw Error("{0}: it has boundaries for no image; name them as {1}.png, {1}_1.png or {1}/1.png", folder.string(),
                by_stem.begin()->first);
  }
}

}  // namespace

Mask Annotation::mask(cv::Size image) const {
  if (const auto* polygons = std::get_if<std::vector<Polygon>>(&shape)) return fill(*polygons, image);
  if (const auto* runs = std::get_if<Runs>(&shape)) return decode(image, *runs);
  return decode(std::get<EncodedMask>(shape));
}

bool Annotation::has_shape() const {
  const auto* polygons = std::get_if<std::vector<Polygon>>(&shape);
  return polygons == nullptr || !polygons->empty();
}

TruthSet read_truth(const TruthFiles& files, Reporter& reporter) {
  const std::string text = read_file(files.truth);
  TruthSet set{.sha256 = sha256(text), .files = files};
  TruthReader reader(set, reporter);
  at_place(files.truth.string(), "--truth takes a COCO file, with images and annotations", [&] {
    Json coco = parse(text);
    reader.read_images(coco.at("images"));
    reader.read_categories(coco["categories"]);
    reader.read_annotations(coco["annotations"]);
    if (set.images.empty()) throw Error("it lists no image; check --truth");
  });
  if (std::ranges::none_of(set.images, is_present, &TruthImage::file)) {
    throw Error("{}: it has none of the images of {}, such as {}; check --images", files.images.string(),
                files.truth.string(), set.images.front().name);
  }
  if (!files.detections.empty()) {
    const std::string results = read_file(files.detections);
    at_place(files.detections.string(), "--detections takes a list of COCO results", [&] {
      const Json found = parse(results);
      reader.read_detections(found.is_object() ? found.at("annotations") : found);
    });
  }
  if (!files.boundaries.empty()) find_boundaries(set);
  return set;
}

}  // namespace editgauge::grading
