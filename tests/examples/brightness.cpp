#include <editgauge/plugin.hpp>
#include <opencv2/core.hpp>

using namespace editgauge;

struct Brightness final : Pipe {
  [[nodiscard]] Score score(const Request& request) const override {
    return cv::mean(request.edited.rgb())[1] - cv::mean(request.ref.rgb())[1];
  }
};

EDITGAUGE_PLUGIN(plugin) {
  plugin.add_pipe<Brightness>({.key = "brightness-pipe", .metrics = {{.name = "gain", .range = {-255, 255}}}});
}
