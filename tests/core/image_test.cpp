#include "helpers.hpp"
#include "image/decode.hpp"
#include "image/resize.hpp"
#include "property.hpp"
#include "support/hash.hpp"

namespace editgauge::test {
namespace {

cv::Size size_in(const Json& pair) { return {pair[0].get<int>(), pair[1].get<int>()}; }

void check_pixels(const Image& image, const Json& expected) {
  CHECK(image.size() == size_in(expected["size"]));
  CHECK(sha256({image.rgb().ptr<char>(), image.rgb().total() * 3}) == expected["sha256"].get<std::string>());
}

TEST_CASE("images decode to Pillow's pixels whatever their suffix says") {
  const Folder folder;
  const Json values = read_json(data_file("values.json"));
  for (const auto& decoding : values["decodings"].items()) {
    INFO(decoding.key());
    check_pixels(read_image(folder.write("image.png", read_file(data_file("images/" + decoding.key())))).image,
                 decoding.value());
  }
}

TEST_CASE("a truncated image is an error and not a grey picture") {
  const Folder folder;
  for (const fs::directory_entry& file : fs::directory_iterator(data_file("images"))) {
    const std::string bytes = read_file(file.path());
    for (const double share : {0.0, 0.3, 0.6, 0.9, 0.97}) {
      INFO(file.path(), " cut to ", share);
      const fs::path cut =
          folder.write("cut", bytes.substr(0, static_cast<std::size_t>(share * static_cast<double>(bytes.size()))));
      CHECK(error_of([&] { read_image(cut); }) == Has(cut.string(), share == 0 ? "empty" : "truncated"));
    }
  }
}

TEST_CASE("what is no image file is an error that names it") {
  const Folder folder;
  CHECK(error_of([&] { read_image(folder / "gone.png"); }) == Has("gone.png", "No such file"));
  CHECK(error_of([&] { read_image(folder.path()); }) == Has("a folder"));
  CHECK(error_of([&] { read_image(folder.write("page.png", "<html>")); }) == Has("page.png", "not a PNG"));
}

TEST_CASE("resizing gives the bytes of Pillow's bicubic") {
  const Image scene = read_image(data_file("images/scene.png")).image;
  const Json values = read_json(data_file("values.json"));
  for (const Json& expected : values["resizes"]) {
    INFO(expected.dump());
    const Image source = Image::from_rgb(scene.rgb().reshape(3, size_in(expected["from"]).height));
    check_pixels(resize_like_pillow(source, size_in(expected["size"])), expected);
  }
}

TEST_CASE("a flat picture stays flat at any size") {
  check_property([] {
    const cv::Scalar colour(any_of(0, 256), 0, 255);
    const cv::Size size(any_of(1, 70), any_of(1, 70));
    RC_ASSERT(resize_like_pillow(flat({any_of(1, 70), any_of(1, 70)}, colour), size).digest() ==
              flat(size, colour).digest());
  });
}

TEST_CASE("an image's digest follows its pixels and its shape") {
  const Image spotted = picture({6, 4}, {{5, 3, 1, 1}});
  CHECK(spotted.digest() != picture({6, 4}).digest());
  CHECK(picture({6, 4}).digest() != picture({4, 6}).digest());
  CHECK(Image::from_rgb(spotted.rgb()(cv::Rect(0, 0, 5, 4))).digest() == picture({5, 4}).digest());
  CHECK(error_of([] { Image::from_rgb(cv::Mat1b(2, 2)); }) == Has("CV_8UC3"));
}

}  // namespace
}  // namespace editgauge::test
