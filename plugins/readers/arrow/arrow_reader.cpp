#include <editgauge/plugin.hpp>
#include <fstream>

#include "ipc_file.hpp"
#include "parquet_file.hpp"

namespace editgauge::tables {
namespace {

/// Tells a fault of the file from one of whoever takes its rows.
struct FromSink {
  std::exception_ptr fault;
};

template <class Work>
auto with_cure(Work work) try {
  return work();
} catch (const FromSink& passed) {
  std::rethrow_exception(passed.fault);
} catch (const std::system_error&) {
  throw;
} catch (const std::exception& fault) {
  const std::string_view cause = fault.what();
  throw Error("it cannot be read ({}); if it is damaged or cut short, download it again",
              cause.substr(0, cause.find('\n')));
}

bool is_parquet(const std::filesystem::path& file) {
  std::string start(4, '\0');
  if (!std::ifstream(file, std::ios::binary).read(start.data(), 4) && !std::filesystem::exists(file))
    throw Error("there is no such file; check the path");
  return start == "PAR1" || file.extension() == ".parquet";
}

class ArrowReader final : public Reader {
 public:
  void read(const std::filesystem::path& file, const Options& /*options*/, const RowSink& sink) const override {
    const auto read_rows = is_parquet(file) ? read_parquet_rows : read_ipc_rows;
    with_cure([&] {
      read_rows(file, [&](Row row) {
        try {
          sink(std::move(row));
        } catch (...) {
          throw FromSink{std::current_exception()};
        }
      });
    });
  }

  [[nodiscard]] std::string image(const std::filesystem::path& file, const std::string& address) const override {
    const auto read_image = is_parquet(file) ? read_parquet_image : read_ipc_image;
    return with_cure([&] { return read_image(file, address); });
  }

  [[nodiscard]] std::string write(const Json& columns) const override { return write_parquet(columns); }
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) { plugin.add_reader({.key = "arrow"}, std::make_unique<ArrowReader>()); }

}  // namespace editgauge::tables
