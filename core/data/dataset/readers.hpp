#pragma once

#include <editgauge/reader.hpp>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "config/setting.hpp"
#include "image/header.hpp"
#include "image/raster.hpp"

namespace editgauge {

struct RegisteredReader {
  ReaderDeclaration declaration;
  std::shared_ptr<const Reader> reader;
  std::filesystem::path library;
};

/// The plugins' readers, and the images that they reach. An image in a cell has the path DATASET#READER:ADDRESS.
class Readers {
 public:
  /// `load` is called each time that a dataset or an image needs a plugin, and not before.
  using Load = std::function<const std::vector<RegisteredReader>&()>;

  Readers() = default;
  explicit Readers(Load load) : load_(std::move(load)) {}

  /// The reader of this key; or with no key, the one that claims the file's suffix. Null if the file is ours to read.
  [[nodiscard]] const RegisteredReader* find(const std::filesystem::path& dataset, const std::string& key) const;

  /// The reader whose files a folder holds, and those files. Null if there is none.
  [[nodiscard]] std::pair<const RegisteredReader*, std::vector<std::string>> find_in(
      const std::filesystem::path& folder, const std::string& key) const;

  // For a file or a cell. These throw if it cannot be read.
  [[nodiscard]] ImageFile open(const std::filesystem::path& image, const std::string& called) const;
  [[nodiscard]] ImageHeader header(const std::filesystem::path& image, Rendering rendering) const;

 private:
  Load load_;
};

/// Whether its suffix is one that no plugin is asked about.
bool is_text_format(const std::filesystem::path& dataset);

bool is_cell(const std::filesystem::path& image);

/// The image's own file, or for a cell its dataset.
std::filesystem::path file_holding(const std::filesystem::path& image);

/// The plugin's rows, with a path for each cell that starts with `dataset_as_written`.
void read_plugin_rows(const RegisteredReader& plugin, const std::filesystem::path& dataset,
                      const std::string& dataset_as_written, const Setting& options, const RowSink& sink);

}  // namespace editgauge
