#include <fmt/format.h>

#include <cmath>
#include <editgauge/plugin.hpp>
#include <opencv2/core.hpp>

#include "common/text.hpp"

namespace editgauge {
namespace {

class DriftPipe final : public Pipe {
 public:
  [[nodiscard]] Score score(const Request& request) const override {
    std::optional<cv::Matx33d> matrix;
    std::string reason = "no preparer aligns the edit; add align to the config's prepare";
    for (const auto& [key, found] : request.prepared.items()) {
      if (!found.contains("matrix")) continue;
      if (const Json& rows = found.at("matrix"); rows.is_null()) {
        reason = fmt::format("{}: {}", key, found.value("reason", "it found no transform"));
      } else {
        const cv::Matx33d step(rows[0][0], rows[0][1], rows[0][2], rows[1][0], rows[1][1], rows[1][2], 0, 0, 1);
        matrix = matrix.value_or(cv::Matx33d::eye()) * step;
      }
    }
    if (!matrix) return Score::not_applicable(reason);
    if (request.metric == "zoom") return std::sqrt(std::abs(cv::determinant(*matrix)));

    const cv::Size2d size = request.ref.size();
    const auto distance_moved = [&](double x, double y) {
      return cv::norm(*matrix * cv::Vec3d(x, y, 1) - cv::Vec3d(x, y, 1));
    };
    if (request.metric == "shift") return distance_moved(size.width / 2, size.height / 2);
    return std::max({distance_moved(0, 0), distance_moved(size.width, 0), distance_moved(0, size.height),
                     distance_moved(size.width, size.height)});
  }
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  plugin.add_pipe<DriftPipe>(reading_no_text({
      .key = "drift-pipe",
      .help = "Reports the transform that the preparer align undid.",
      .metrics = {{.name = "drift",
                   .help = "the farthest that a point of the reference moved, in its pixels",
                   .direction = Direction::lower,
                   .range = {.lowest = 0}},
                  {.name = "shift",
                   .help = "how far its centre moved, in its pixels",
                   .direction = Direction::lower,
                   .range = {.lowest = 0}},
                  {.name = "zoom",
                   .help = "how many times larger the edit shows it",
                   .direction = Direction::none,
                   .range = {.lowest = 0}}},
  }));
}

}  // namespace editgauge
