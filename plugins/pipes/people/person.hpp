#pragma once

#include <editgauge/plugin.hpp>

#include "common/network.hpp"

// GEditBench v2's metrics of people look at one crop of both images: the box about all boxes.
namespace editgauge::people {

Box about_all_boxes(const Request& request);

inline Image part_of(const Image& image, const Box& box) {
  return Image::from_rgb(image.rgb()(box.pixels(image.size())));
}

/// `score(ref, edited)` on that crop. Null if it is empty, or a preparer says that the edit should change the
/// attribute.
Score on_person(const Request& request, const std::string& attribute,
                const std::function<Score(const Image&, const Image&)>& score);

/// The pixels that a network marks. With one channel that is a probability, and with more, any class but the first.
cv::Mat1b segmented(const Network& network, const Image& image, double threshold);

void add_face_pipe(Plugin& plugin);
void add_hair_pipe(Plugin& plugin);
void add_body_pipe(Plugin& plugin);

}  // namespace editgauge::people
