#include "dataset/readers.hpp"

#include <algorithm>

#include "config/bind.hpp"
#include "dataset/table_files.hpp"
#include "support/files.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

struct Cell {
  fs::path dataset;
  std::string reader;
  std::string address;
};

/// A file's own name may look like a cell's.
std::optional<Cell> cell_at(const fs::path& image) {
  const std::string name = image.filename();
  for (auto mark = name.find('#'); mark != std::string::npos; mark = name.find('#', mark + 1)) {
    const std::size_t colon = name.find(':', mark);
    const fs::path dataset = image.parent_path() / name.substr(0, mark);
    if (mark > 0 && colon != std::string::npos && is_present(dataset) && !is_present(image))
      return Cell{dataset, name.substr(mark + 1, colon - mark - 1), name.substr(colon + 1)};
  }
  return std::nullopt;
}

}  // namespace

bool is_text_format(const fs::path& dataset) {
  constexpr std::array suffixes{"", ".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".txt"};
  return std::ranges::count(suffixes, lower_case(dataset.extension().string())) > 0;
}

const RegisteredReader* Readers::find(const fs::path& dataset, const std::string& key) const {
  const std::string name = lower_case(dataset.filename().string());
  if (key.empty() && is_text_format(dataset)) return nullptr;

  std::vector<std::string> keys;
  const RegisteredReader* found = nullptr;
  for (const RegisteredReader& plugin : load_ ? std::span(load_()) : std::span<const RegisteredReader>()) {
    keys.push_back(plugin.declaration.key);
    const auto ends_name = [&](const std::string& suffix) { return name.ends_with(suffix); };
    if (key.empty() ? std::ranges::none_of(plugin.declaration.suffixes, ends_name) : keys.back() != key) continue;
    if (found != nullptr) {
      throw Error("{}: both {} and {} would read it; set dataset.reader, or remove one", dataset.string(),
                  found->library.string(), plugin.library.string());
    }
    found = &plugin;
  }
  if (found != nullptr || key.empty()) return found;
  throw Error("{}: unknown reader '{}'. {} Other plugins are found through --plugin-dir.", dataset.filename().string(),
              key, keys.empty() ? "None is installed." : suggest(key, keys));
}

std::pair<const RegisteredReader*, std::vector<std::string>> Readers::find_in(const fs::path& folder,
                                                                              const std::string& key) const {
  for (const RegisteredReader& plugin : load_ ? std::span(load_()) : std::span<const RegisteredReader>()) {
    if (!key.empty() && plugin.declaration.key != key) continue;
    if (auto files = files_ending_in(folder, plugin.declaration.suffixes); !files.empty()) return {&plugin, files};
  }
  return {};
}

ImageFile Readers::open(const fs::path& image, const std::string& called) const {
  const std::optional<Cell> cell = cell_at(image);
  if (!cell || cell->reader.empty()) return {image, called};
  try {
    return ImageFile::of_bytes(find(cell->dataset, cell->reader)->reader->image(cell->dataset, cell->address), called);
  } catch (...) {
    throw Error("{}: {}", called, describe_current_exception());
  }
}

ImageHeader Readers::header(const fs::path& image, Rendering rendering) const {
  if (is_cell(image)) return read_header(ImageBytes(open(image, image).content), rendering);
  return read_header(ImageBytes(InputFile(image)), rendering);
}

bool is_cell(const fs::path& image) { return cell_at(image).has_value(); }

fs::path file_holding(const fs::path& image) { return cell_at(image).value_or(Cell{image}).dataset; }

void read_plugin_rows(const RegisteredReader& plugin, const fs::path& dataset, const std::string& dataset_as_written,
                      const Setting& options, const RowSink& sink) {
  const auto name_cells = [&](Row row) {
    for (Json& value : row.fields) {
      if (!value.is_object() || value.size() != 1 || !value.contains("cell")) continue;
      const std::string address = plain_text(value.at("cell"));
      if (address.find_first_of("/\\") != std::string::npos) throw Error("the address '{}' has a slash", address);
      value = fmt::format("{}#{}:{}", dataset_as_written, plugin.declaration.key, address);
    }
    sink(std::move(row));
  };
  const Options bound = bind_options(plugin.declaration.options, {&options, 1});
  try {
    plugin.reader->read(dataset, bound, name_cells);
  } catch (...) {
    throw Error("{}: the reader {}: {}", dataset.string(), plugin.declaration.key, describe_current_exception());
  }
}

}  // namespace editgauge
