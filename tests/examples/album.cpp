#include <editgauge/plugin.hpp>
#include <fstream>

using namespace editgauge;

/// An album is a CBOR list of records. Each has the bytes of a `source` and of an `edit`.
struct Album final : Reader {
  static Json records(const std::filesystem::path& file) {
    return Json::from_cbor(std::ifstream(file, std::ios::binary));
  }

  void read(const std::filesystem::path& file, const Options& /*options*/, const RowSink& sink) const override {
    const std::size_t count = records(file).size();
    for (std::size_t i = 0; i < count; ++i) {
      const std::string place = std::to_string(i);
      sink(
          {.line = i + 1, .fields = {{"ref", image_cell(place + ".source")}, {"edited", image_cell(place + ".edit")}}});
    }
  }

  [[nodiscard]] std::string image(const std::filesystem::path& file, const std::string& address) const override {
    const Json cell = records(file).at(std::stoul(address)).at(address.substr(address.find('.') + 1));
    return {cell.get_binary().begin(), cell.get_binary().end()};
  }
};

EDITGAUGE_PLUGIN(plugin) { plugin.add_reader({.key = "album", .suffixes = {".album"}}, std::make_unique<Album>()); }
