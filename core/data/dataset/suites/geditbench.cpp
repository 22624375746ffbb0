#include <editgauge/error.hpp>
#include <map>

#include "dataset/suites/suite_file.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"

namespace editgauge {
namespace {

bool is_geditbench(const Json& content) {
  return content.value("meta_info", Json()).is_string() && content.value("models", Json()).is_object();
}

/// Each has a key of its own.
std::vector<Row> rows_of(const SuiteFile& file, const Json& written) {
  const std::filesystem::path path = file.dataset.locate(plain_text(written));
  if (!is_present(path)) {
    throw Error("{}: it names {}, which is not there; set dataset.root to the folder that its paths start at",
                file.dataset.file.string(), path.string());
  }
  std::vector<Row> rows;
  std::map<std::string, std::size_t> lines;
  TextReader text(path);
  read_json_rows(text, [&](Row row) {
    if (!row.fault.empty() || !row.fields.contains("key"))
      throw Error("{}:{}: {}; mend or remove the row", path.string(), row.line,
                  row.fault.empty() ? "it has no key" : row.fault);
    const auto [earlier, is_new] = lines.try_emplace(plain_text(row.fields.at("key")), row.line);
    if (!is_new)
      throw Error("{}:{}: the key '{}' is already on line {}; remove one", path.string(), row.line, earlier->first,
                  earlier->second);
    rows.push_back(std::move(row));
  });
  return rows;
}

void read_geditbench(SuiteFile& file) {
  const Json& sources = file.content.at("meta_info");
  file.find_root({".", "..", "../..", "../../.."}, {plain_text(sources)});  // Pools lie three folders below the root.
  std::vector<std::pair<std::string, std::map<std::string, Json>>> editors;
  for (const auto& [name, results] : file.content.at("models").items()) {
    if (!file.settings.editors.empty()) break;  // They take the place of the pool's.
    std::map<std::string, Json>& edits = editors.emplace_back(name, std::map<std::string, Json>()).second;
    for (const Row& row : rows_of(file, results))
      edits[plain_text(row.fields.at("key"))] = row.fields.value("image_path", Json());
  }

  for (const Row& row : rows_of(file, sources)) {
    const std::string key = plain_text(row.fields.at("key"));
    const Json fields{{"key", key},
                      {"ref", row.fields.value("image_path", Json())},
                      {"instruction", row.fields.value("instruction", Json())},
                      {"task", file.dataset.file.stem()}};
    if (!file.settings.editors.empty()) {
      file.add(fields, {}).line = row.line;
      continue;
    }
    for (const auto& [name, edits] : editors) {
      Pair& pair = file.add(fields, {});
      pair.line = row.line;
      pair.editor = name;
      if (edits.contains(key) && edits.at(key).is_string()) {
        pair.edited = edits.at(key);
      } else {
        pair.malformed =
            fmt::format("{}: it lists no result for this key", plain_text(file.content.at("models").at(name)));
      }
    }
  }
}

}  // namespace

const Suite geditbench{PairsFormat::geditbench, nullptr, true, is_geditbench, read_geditbench};

}  // namespace editgauge
