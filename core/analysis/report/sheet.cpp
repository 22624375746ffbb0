#include "report/sheet.hpp"

#include <algorithm>
#include <editgauge/error.hpp>

#include "report/overlay.hpp"
#include "results/table.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge {

void require_picture_path(const std::filesystem::path& file, std::span<const std::string> inputs) {
  const std::string suffix = lower_case(file.extension().string());
  if (suffix != ".png" && suffix != ".jpg" && suffix != ".jpeg" && suffix != ".webp")
    throw Error("{}: the picture's name must end in .png, .jpg or .webp", file.string());
  for (const std::string& input : inputs) {
    if (std::error_code absent; std::filesystem::equivalent(file, input, absent))
      throw Error("{}: the picture would overwrite an image that it is drawn from; choose another name", file.string());
  }
}

void write_sheet(const std::filesystem::path& file, const ImagePair& pair, std::span<const Json> evidence,
                 const Json& fingerprints) {
  Sample sample(pair.ref, pair.edited);
  sample.boxes = pair.boxes;
  const int side = std::clamp(std::max(pair.ref.size().width, pair.ref.size().height), 512, 1024);
  cv::Mat sheet;
  for (const Scene& scene : scenes_of(evidence, sample, fingerprints)) {
    std::string title;
    for (const std::size_t entry : scene.entries) {
      const Json& value = evidence[entry].at("value");
      title += fmt::format("{} {}    ", plain_text(evidence[entry].at("entry")),
                           value.is_null() ? "null" : format_score(value));
    }
    sheet.push_back(cv::Mat(draw_strip(scene, draw_panels(scene, sample, side), title)));
  }
  write_file(file, encode_picture(sheet, lower_case(file.extension().string())));
}

}  // namespace editgauge
