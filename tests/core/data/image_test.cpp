#include "helpers.hpp"
#include "image/decode.hpp"
#include "image/header.hpp"
#include "image/mask_image.hpp"
#include "property.hpp"
#include "support/hash.hpp"

namespace editgauge::test {
namespace {

cv::Size size_in(const Json& pair) { return {pair[0].get<int>(), pair[1].get<int>()}; }

Image read_upright(const fs::path& file) { return decode_image(ImageFile(file, file), {Rendering::upright}).image; }

void check_pixels(const Image& image, const Json& expected) {
  REQUIRE(image.size() == size_in(expected["size"]));
  if (expected.contains("every_97th_byte")) {
    for (std::size_t i = 0; const Json& byte : expected["every_97th_byte"])
      CHECK(std::abs(image.rgb().data[97 * i++] - byte.get<int>()) <= 1);
    return;
  }
  CHECK(sha256({image.rgb().ptr<char>(), image.rgb().total() * 3}) == expected["sha256"].get<std::string>());
}

TEST_CASE("pixels that outlive their image are not reused for another") {
  const cv::Mat3b kept = flat({9, 7}, cv::Scalar::all(1)).rgb();
  for (int i = 0; i < 8; ++i) CHECK(flat({9, 7}, cv::Scalar::all(2)).rgb()(0, 0)[0] == 2);
  CHECK(kept(0, 0)[0] == 1);
}

TEST_CASE("images decode to Pillow's pixels whatever their suffix says") {
  const Folder folder;
  const Json values = read_json(data_file("values.json"));
  REQUIRE(values["decodings"].size() == 26);
  for (const auto& decoding : values["decodings"].items()) {
    INFO(decoding.key());
    check_pixels(read_upright(folder.write("image.png", read_file(data_file("images/" + decoding.key())))),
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

TEST_CASE("a JPEG that was cut short and then closed is an error too") {
  const Folder folder;
  for (const char* name : {"images/small.jpg", "images/progressive.jpg"}) {
    const std::string bytes = read_file(data_file(name));
    CHECK(error_of([&] { read_image(folder.write("closed.jpg", bytes.substr(0, bytes.size() - 60) + "\xff\xd9")); }) ==
          Has("truncated"));
  }
}

TEST_CASE("stray bytes in a JPEG cost no pixel and hide no truncation") {
  const Folder folder;
  std::string bytes = read_file(data_file("images/small.jpg"));
  bytes.insert(bytes.find("\xff\xdb"), "stray");
  CHECK(read_image(folder.write("stray.jpg", bytes)).digest() == read_image(data_file("images/small.jpg")).digest());
  CHECK(error_of([&] { read_image(folder.write("stray.jpg", bytes.substr(0, bytes.size() - 60))); }) ==
        Has("truncated"));
}

TEST_CASE("an image with too many pixels is refused from its header in every format") {
  const Variable limit("EDITGAUGE_MAX_PIXELS", "1199");
  for (const fs::directory_entry& file : fs::directory_iterator(data_file("images"))) {
    CHECK(error_of([&] { read_header(ImageBytes(InputFile(file.path()))); }) == Has("EDITGAUGE_MAX_PIXELS"));
  }
}

TEST_CASE("a damaged header gives a size or an error") {
  const std::vector<fs::path> files(fs::directory_iterator(data_file("images")), {});
  check_property(
      [&] {
        const std::string bytes =
            mutated(read_file(*rc::gen::elementOf(files)).substr(0, any_of<std::size_t>(20, 2000)));
        cv::Size size;
        RC_ASSERT(error_of([&] { size = read_header(ImageBytes(bytes)).size; }) != "no error" || !size.empty());
      },
      1500);
}

TEST_CASE("every kind of mask image marks the same region") {
  const Mask expected(picture({40, 30}, {{8, 4, 16, 12}}).rgb().reshape(1, 30 * 40).col(0).clone().reshape(1, 30));
  const Image ref = read_image(data_file("images/small.bmp"));
  int count = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(data_file("masks"))) {
    INFO(file.path());
    CHECK(iou(decode_mask(ImageFile(file.path(), "mask"), ref).mask, expected) == 1);
    ++count;
  }
  CHECK(count == 14);
}

TEST_CASE("ordinary files of every kind decode to Pillow's picture and are noticed when cut short") {
  const auto data = test_data_or_skip();
  if (!data) return;
  const Folder folder;
  const Json expected = read_json(data_file("formats.json"));
  for (const auto& file : expected.items()) {
    INFO(file.key());
    const std::string bytes = read_file(*data / "data/formats" / file.key());
    const Image image = read_image(folder.write("whole", bytes));
    check_pixels(read_upright(folder / "whole"), file.value());
    CHECK(read_header(ImageBytes(bytes)).size == image.size());
    for (const std::size_t percent : {20U, 50U, 80U, 98U}) {
      // A cut may spare the first frame.
      std::string digest;
      const std::string error = error_of(
          [&] { digest = read_image(folder.write("cut", bytes.substr(0, bytes.size() * percent / 100))).digest(); });
      CHECK_MESSAGE((digest == image.digest() || error == Has("truncated")), percent);
    }
  }
}

TEST_CASE("what is no image file is an error that names it") {
  const Folder folder;
  CHECK(error_of([&] { read_image(folder / "gone.png"); }) == Has("gone.png", "No such file"));
  CHECK(error_of([&] { read_image(folder.path()); }) == Has("a folder"));
  CHECK(error_of([&] { read_image(folder.write("page.png", "<html>")); }) == Has("page.png", "not a PNG"));
}

TEST_CASE("resizing gives the bytes of Pillow's bicubic and bilinear") {
  const Image scene = read_image(data_file("images/scene.png"));
  const Json values = read_json(data_file("values.json"));
  for (const Json& expected : values["resizes"]) {
    INFO(expected.dump());
    const Image source = Image::from_rgb(scene.rgb().reshape(3, size_in(expected["from"]).height));
    const Filter filter = expected["filter"] == "bilinear" ? Filter::bilinear : Filter::bicubic;
    check_pixels(source.resized(size_in(expected["size"]), filter), expected);
  }
}

TEST_CASE("a flat picture stays flat at any size") {
  check_property([] {
    const cv::Scalar colour(any_of(0, 256), 0, 255);
    const cv::Size size(any_of(1, 70), any_of(1, 70));
    RC_ASSERT(flat({any_of(1, 70), any_of(1, 70)}, colour).resized(size).digest() == flat(size, colour).digest());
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
