#include "sample/flags.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "helpers.hpp"
#include "sample/loader.hpp"

namespace editgauge::test {
namespace {

fs::path demo(const std::string& name) { return fs::path(EDITGAUGE_SOURCE_FOLDER) / "configs/demo" / name; }

std::string flags_of(const fs::path& ref, const fs::path& edited, std::vector<WrittenBox> boxes = {}) {
  const Dataset dataset;
  const Pair pair{.ref = ref, .edited = edited, .boxes = std::move(boxes)};
  PairResult result{.pair = &pair};
  Loader loader(dataset);
  note_flags(loader.decode(loader.read(result), result), result.facts);
  std::ranges::sort(result.facts.flags);  // as a run's results list them
  const auto& shift = result.facts.shift;
  return fmt::format("{}{}", fmt::join(result.facts.flags, " "),
                     shift ? fmt::format(" {},{}", shift->x, shift->y) : "");
}

cv::Mat moved(const cv::Mat& pixels, double right, double down) {
  cv::Mat result;
  cv::warpAffine(pixels, result, cv::Matx23d(1, 0, right, 0, 1, down), pixels.size(), cv::INTER_LINEAR,
                 cv::BORDER_REFLECT);
  return result;
}

/// Plants changes in a real picture.
struct Planted {
  [[nodiscard]] std::string flags(const cv::Mat& edited) const {
    return flags_of(ref, folder.write("edited.png", Image::from_rgb(edited)));
  }

  Folder folder;
  fs::path ref = demo("ref/catsign.png");
  Image image = read_image(ref);
  cv::Mat pixels = image.rgb().clone();
};

TEST_CASE("real edits have no flags") {
  CHECK(flags_of(demo("ref/dog.jpg"), demo("edited/dog_red.jpg"), {{0, 0, 512, 512}}).empty());
  CHECK(flags_of(demo("ref/catsign.png"), demo("edited/catsign_text_qwen2511.png")).empty());
  CHECK(flags_of(demo("ref/catsign.png"), demo("edited/dog_red.jpg")).empty());
}

TEST_CASE_FIXTURE(Planted, "an editor that only saves the picture again is unchanged") {
  CHECK(flags(pixels) == "identical unchanged");
  cv::Mat bgr;
  cv::cvtColor(pixels, bgr, cv::COLOR_RGB2BGR);
  for (const int quality : {75, 90}) {
    cv::imwrite(folder / "again.jpg", bgr, {cv::IMWRITE_JPEG_QUALITY, quality});
    CHECK(flags_of(ref, folder / "again.jpg") == "unchanged");
  }
  CHECK(flags(image.resized({1024, 1024}).rgb()) == "resized unchanged");
}

TEST_CASE_FIXTURE(Planted, "an autoencoder's copy is unchanged and a small edit of that copy is not") {
  ref = folder.write("part.png", Image::from_rgb(read_image(demo("ref/dog.jpg")).rgb()(cv::Rect(128, 128, 192, 192))));
  const cv::Mat copy = read_image(data_file("display/autoencoded.png")).rgb().clone();
  CHECK(flags(copy) == "unchanged");
  CHECK(flags(Image::from_rgb(copy).resized({128, 128}).rgb()) == "resized unchanged");
  cv::circle(copy, {60, 100}, 5, {0, 60, 200}, cv::FILLED);
  CHECK(flags(copy).empty());
}

TEST_CASE_FIXTURE(Planted, "one changed digit or a little more contrast is not unchanged") {
  const auto priced = [&](const char* text) {
    const cv::Mat sign = pixels.clone();
    cv::rectangle(sign, {40, 90, 160, 35}, cv::Scalar::all(255), cv::FILLED);
    cv::putText(sign, text, {45, 118}, cv::FONT_HERSHEY_SIMPLEX, 0.4, {}, 1, cv::LINE_AA);
    return sign;
  };
  CHECK(flags(cv::Mat(pixels * 1.06 - cv::Scalar::all(0.06 * cv::mean(pixels)[1]))).empty());
  ref = folder.write("sign.png", Image::from_rgb(priced("SALE 25")));
  CHECK(flags(priced("SALE 75")).empty());
}

TEST_CASE_FIXTURE(Planted, "a small or faint edit is not unchanged") {
  CHECK(flags(pixels + cv::Scalar::all(4)).empty());
  cv::Mat blurred;
  cv::GaussianBlur(pixels, blurred, {}, 1.2);
  CHECK(flags(blurred).empty());
  cv::circle(pixels, {250, 320}, 5, {200, 0, 0}, cv::FILLED);
  CHECK(flags(pixels).empty());
}

TEST_CASE_FIXTURE(Planted, "a shift of the whole picture is found and recorded from two pixels up") {
  CHECK(flags(moved(pixels, 1, -1)) == "unchanged");
  CHECK(flags(moved(pixels, 2, 0)) == "shifted 2,0");
  CHECK(flags(moved(pixels, -3, 16)) == "shifted -3,16");
  CHECK(flags(moved(pixels, 70, -45)) == "shifted 70,-45");
  CHECK(flags(moved(read_image(demo("edited/catsign_text_qwen2511.png")).rgb(), 0, -5)) == "shifted 0,-5");

  const cv::Rect object(150, 150, 200, 200);
  moved(pixels, 9, 9)(object).copyTo(pixels(object));
  CHECK(flags(pixels).empty());
}

TEST_CASE_FIXTURE(Planted, "the other flags say what they are named after") {
  CHECK(flags(flat({512, 512}, {0, 0, 0}).rgb()) == "blank");
  CHECK(flags(read_image(demo("ref/dog.jpg")).resized({512, 510}).rgb()) == "resized");
  CHECK(flags(read_image(demo("ref/dog.jpg")).resized({512, 384}).rgb()) == "aspect_changed resized");
  CHECK(flags_of(ref, ref, {{0, 0, 513, 100}}) == Has("box_outside"));
  CHECK(flags_of(data_file("images/small.bmp"), data_file("images/alpha.png")) == "transparent");
  CHECK(flags_of(data_file("images/small.bmp"), data_file("images/rotated_3.png")) == "exif_rotated");
}

}  // namespace
}  // namespace editgauge::test
