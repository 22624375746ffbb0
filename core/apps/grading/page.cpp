#include "grading/page.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "grading/tables.hpp"
#include "report/overlay.hpp"
#include "report/page.hpp"
#include "support/text.hpp"

namespace editgauge::grading {
namespace {

constexpr const char* script =
#include "grading.js.inc"
    ;

constexpr std::size_t worst_objects = 8;
constexpr int panel_side = 320;
constexpr int least_crop = 64;

struct Miss {
  double iou;
  const TruthImage* image;
  const ObjectGrades* object;
};

/// The object, with as much again around it. It has the panels' proportions, as far as the image allows.
cv::Rect surroundings(const cv::Rect& object, cv::Size image) {
  const int width = std::max({2 * object.width, 2 * object.height * 4 / 3, least_crop});
  const cv::Size size(std::min(width, image.width), std::min(width * 3 / 4, image.height));
  const cv::Point corner = (object.tl() + object.br() - cv::Point(size)) / 2;
  return {{std::clamp(corner.x, 0, image.width - size.width), std::clamp(corner.y, 0, image.height - size.height)},
          size};
}

Json pictures_of(const Miss& miss, bool by_box) {
  const ObjectGrades& object = *miss.object;
  const Mask truth = object.annotation->mask(miss.image->size);
  const Mask found = decode((by_box ? object.box_mask : object.point_mask).value());
  const cv::Rect crop = surroundings(Patch(truth).bounds(), miss.image->size);
  const Image photograph = Image::from_rgb(read_image_of(*miss.image).rgb()(crop));
  const auto [x1, y1, x2, y2] = object.true_box;
  const Box box = by_box ? Box{x1 - crop.x, y1 - crop.y, x2 - crop.x, y2 - crop.y} : Box();
  const Scene scene{.objects = {{box, encode(Mask(truth.pixels()(crop))), encode(Mask(found.pixels()(crop)))}}};

  const auto [first, second, third] = draw_panels(scene, Sample(photograph, photograph), panel_side);
  Json pictures = Json::array();
  for (const cv::Mat3b& panel : {first, second, third}) {
    if (!by_box) {
      const cv::Point click = (cv::Point2d(object.click - crop.tl()) + cv::Point2d(0.5, 0.5)) * panel.cols / crop.width;
      cv::circle(panel, click, 6, cv::Scalar::all(255), cv::FILLED, cv::LINE_AA);
      cv::circle(panel, click, 4, cv::Scalar::all(0), cv::FILLED, cv::LINE_AA);
    }
    pictures.push_back(data_url(panel));
  }
  return pictures;
}

Json worst_of(const GradedModel& graded_model, bool by_box) {
  std::vector<Miss> misses;
  for (const auto& set : graded_model.grades) {
    for (const ImageGrades& image : set) {
      for (const ObjectGrades& object : image.objects) {
        if (const auto iou = by_box ? object.box : object.point) misses.push_back({*iou, image.truth, &object});
      }
    }
  }
  std::ranges::stable_sort(misses, {}, &Miss::iou);
  misses.resize(std::min(misses.size(), worst_objects));

  Json cards = Json::array();
  for (const Miss& miss : misses) {
    Json& card = cards.emplace_back(Json{{"image", miss.image->name},
                                         {"id", miss.object->annotation->id},
                                         {"category", miss.object->annotation->category_name},
                                         {"area", miss.object->area},
                                         {"iou", miss.iou},
                                         {"failure", miss.object->failure}});
    try {
      card["pictures"] = pictures_of(miss, by_box);
    } catch (...) {
      card["caveat"] = describe_current_exception();  // The grades must not be lost for an image that has gone since.
    }
  }
  return cards;
}

}  // namespace

std::string make_page(const Json& summary, std::span<const GradedModel> models) {
  Json data{{"summary", summary}, {"tables", Json::array()}, {"worst", Json::array()}};
  for (const auto& [title, rows, sides] : tables_of(summary))
    data["tables"].push_back({{"title", title}, {"rows", rows}, {"sides", sides}});
  for (const GradedModel& graded_model : models) {
    for (const bool by_box : {true, false}) {
      if (const Json cards = worst_of(graded_model, by_box); !cards.empty())
        data["worst"].push_back(
            {{"entry", graded_model.name()}, {"prompt", by_box ? "box" : "point"}, {"cards", cards}});
    }
  }
  return fill_page(script, data);
}

}  // namespace editgauge::grading
