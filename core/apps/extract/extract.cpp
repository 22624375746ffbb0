#include "extract/extract.hpp"

#include <opencv2/imgproc.hpp>
#include <set>

#include "report/overlay.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

/// The same bytes, with the suffix of their format. Gives the name.
std::string copy_image(const Dataset& dataset, const std::string& written, const fs::path& folder, std::string stem) {
  constexpr std::array suffixes{".png", ".jpg", ".webp", ".tif", ".bmp", ".gif", ".heic"};
  const ImageFile file = dataset.readers.open(dataset.locate(written), written);
  stem += suffixes.at(static_cast<std::size_t>(read_header(ImageBytes(file.content)).format));
  write_file(folder / stem, file.content);
  return stem;
}

Json extract_pair(const Dataset& dataset, const Pair& pair, const fs::path& folder) {
  if (!pair.malformed.empty()) throw Error(pair.malformed);
  const std::string stem = pair.suite && !pair.suite->results.empty() ? pair.suite->results.front() : pair.key;
  if (!stays_inside(stem)) throw Error("'{}' is no name for a file; choose another dataset.columns.key", stem);
  Json row{
      {"key", pair.key}, {"ref", copy_image(dataset, pair.ref, folder, "sources/" + stem)}, {"save_as", stem + ".png"}};
  if (!pair.mask.empty()) row["mask"] = copy_image(dataset, pair.mask, folder, "masks/" + stem);
  if (pair.suite && pair.suite->mask) {
    cv::Mat pixels;
    cv::cvtColor(decode(*pair.suite->mask).pixels(), pixels, cv::COLOR_GRAY2RGB);
    row["mask"] = "masks/" + stem + ".png";
    write_file(folder / plain_text(row["mask"]), encode_picture(pixels, ".png"));
  }
  for (const Json text = pair.text().fields(); const auto& [name, value] : text.items()) row.emplace(name, Json(value));
  return row;
}

}  // namespace

bool extract(const Dataset& dataset, const fs::path& folder, Reporter& reporter) {
  if (is_present(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw Error("{}: it is there already; choose a new folder for --out", folder.string());
  create_folder(folder);
  std::set<std::string> keys;
  std::vector<std::string> faults;
  std::string lines;
  for (const Pair& pair : dataset.pairs) {
    reporter.progress({.task = "Extracting", .done = pair.index, .total = dataset.pairs.size()});
    if (!keys.insert(pair.key).second) continue;
    try {
      lines += to_text(extract_pair(dataset, pair, folder)) + '\n';
    } catch (const Error& fault) {
      faults.push_back(fmt::format("'{}': {}", pair.key, fault.what()));
    }
  }
  write_file(folder / "pairs.jsonl", lines);
  if (!faults.empty())
    reporter.warn(fmt::format("left out {}. The first is {}", counted(faults.size(), "pair"), faults.front()));
  reporter.note(fmt::format("Wrote {} and their list, {}", counted(keys.size() - faults.size(), "source"),
                            (folder / "pairs.jsonl").string()));
  return faults.empty();
}

}  // namespace editgauge
