#include "grading/boundaries.hpp"

#include <algorithm>
#include <array>
#include <editgauge/error.hpp>
#include <map>
#include <opencv2/imgproc.hpp>

#include "dataset/image_folder.hpp"
#include "image/decode.hpp"
#include "image/mask_image.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace editgauge::grading {
namespace {

namespace fs = std::filesystem;

std::string without_number(const std::string& stem) {
  const std::size_t gap = stem.find_last_of("_-");
  return gap != std::string::npos && parse_number<unsigned>(stem.substr(gap + 1)) ? stem.substr(0, gap) : stem;
}

}  // namespace

void find_boundaries(TruthSet& set, Reporter& reporter) {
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
    const std::array<std::string, 3> names{path.parent_path().filename(), stem, without_number(stem)};
    const auto* name = std::ranges::find_if(names, [&](const std::string& one) { return by_stem.contains(one); });
    if (name != names.end()) by_stem.at(*name)->boundaries->push_back(folder / drawn.take(path, fault));
  }
  if (!fault.empty()) throw Error("{}", fault);
  const auto is_bare = [](const TruthImage& image) { return image.boundaries->empty(); };
  const auto bare = static_cast<std::size_t>(std::ranges::count_if(set.images, is_bare));
  if (bare == set.images.size()) {
    throw Error("{0}: it has boundaries for no image; name them as {1}.png, {1}_1.png or {1}/1.png", folder.string(),
                by_stem.begin()->first);
  }
  if (bare > 0) {
    reporter.warn(fmt::format("{}: edges leaves out {} without boundaries, such as {}", folder.string(),
                              counted(bare, "image"), std::ranges::find_if(set.images, is_bare)->name));
  }
}

cv::Mat1b read_boundaries(const fs::path& path, cv::Size size) {
  const ImageFile file(path, path.string());
  const Raster raster = read_raster(file, true);
  const Image drawing = render(raster, {Rendering::upright}).image;
  if (drawing.size() != size) {
    throw Error("{}: it has {}x{} pixels, and its image {}x{}; give it that size", file.name, drawing.size().width,
                drawing.size().height, size.width, size.height);
  }
  const cv::Mat1f alpha = raster.alpha();
  const bool has_holes = !alpha.empty() && cv::countNonZero(alpha < 0.5) > 0;
  const Mask marked =
      read_mask(raster, drawing, {.mask_region = has_holes ? MaskRegion::transparent : MaskRegion::nonzero}).mask;
  if (2 * marked.area() <= size.area()) return marked.pixels();

  // What is marked is the paper. The lines are what it leaves, or else what is nearer the darkest than the lightest.
  cv::Mat grey;
  cv::cvtColor(drawing.rgb(), grey, cv::COLOR_RGB2GRAY);
  double darkest = 0;
  double lightest = 0;
  cv::minMaxLoc(grey, &darkest, &lightest);
  const cv::Mat dark = grey < (darkest + lightest) / 2;
  return 2 * cv::countNonZero(dark) > size.area() ? cv::Mat(~marked.pixels()) : cv::Mat(dark | ~marked.pixels());
}

}  // namespace editgauge::grading
