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

void write_sheet(const std::filesystem::path& file, const Sample& sample, std::span<const Score> scores,
                 std::span<const Column> columns, const Json& fingerprints) {
  const int side = std::clamp(std::max(sample.ref.size().width, sample.ref.size().height), 512, 1024);
  cv::Mat sheet;
  for (const Scene& scene : scenes_of(scores, columns, sample, fingerprints)) {
    std::string title;
    for (const std::size_t entry : scene.entries) {
      const std::optional<double> value = scores[entry].value();
      title += fmt::format("{} {}    ", columns[entry].name, value ? format_score(*value) : "null");
    }
    sheet.push_back(cv::Mat(draw_strip(scene, draw_panels(scene, sample, side), title)));
  }
  write_file(file, encode_picture(sheet, lower_case(file.extension().string())));
}

}  // namespace editgauge
