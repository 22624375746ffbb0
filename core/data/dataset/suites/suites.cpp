#include "dataset/suites/suites.hpp"

#include <array>
#include <editgauge/error.hpp>

#include "dataset/suites/suite_file.hpp"
#include "support/files.hpp"

namespace editgauge {
namespace {

constexpr std::array suites{&geditbench, &pie_bench, &magicbrush, &imgedit};

bool may_be(const Suite& suite, PairsFormat format) {
  return format == PairsFormat::automatic || format == suite.format;
}

}  // namespace

std::optional<std::filesystem::path> suite_file_in(const std::filesystem::path& path, PairsFormat format) {
  for (const Suite* suite : suites) {
    if (suite->usual_name != nullptr && may_be(*suite, format) && is_present(path / suite->usual_name))
      return path / suite->usual_name;
  }
  return std::nullopt;
}

bool read_suite(const DatasetSettings& settings, TextReader& text, Dataset& dataset, Reporter& reporter) {
  const std::string name = dataset.file.string();
  const Json content = parse_lone_object(text);
  const Suite* found = nullptr;
  for (const Suite* suite : suites) {
    if (!may_be(*suite, settings.format)) continue;
    if (content.is_object() && suite->recognises(content)) found = found != nullptr ? found : suite;
    if (found == nullptr && settings.format == suite->format)
      throw Error(
          "{}: this is no file of {}, or it is cut short; check the path and the file, or set dataset.format to auto",
          name, name_of(suite->format));
  }
  if (settings.turns && found != &magicbrush)
    throw Error("{}: dataset.turns is set, but this is not MagicBrush; remove it", name);
  if (found == nullptr) return false;
  if (!found->names_results && settings.rows_need_edits())
    throw Error("{}: {} does not say where the results are; give --edited FOLDER, or set dataset.editors", name,
                name_of(found->format));
  SuiteFile file(content, text.window(), settings, dataset, reporter);
  found->read(file);
  for (const Pair& pair : file.pairs) dataset.pairs.push_back(pair);
  return true;
}

}  // namespace editgauge
