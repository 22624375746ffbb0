#include "results/run_folder.hpp"

#include <editgauge/error.hpp>
#include <thread>

#include "results/csv_layout.hpp"
#include "results/file_set.hpp"
#include "results/tally.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

std::vector<std::string> file_names() {
  return {"results.jsonl", "inputs.jsonl", "evidence.jsonl", "results.csv", "summary.json"};
}

fs::path created(const fs::path& folder) {
  create_folder(folder);
  return folder;
}

/// Writes `start`, and then `text_of(item)` for each item.
template <class Items, class TextOf>
void write_items(const fs::path& path, std::string start, const Items& items, TextOf text_of) {
  constexpr std::size_t buffer_size = 1 << 20;
  OutputFile file(path);
  std::string buffer = std::move(start);
  for (const auto& item : items) {
    buffer += text_of(item);
    if (buffer.size() >= buffer_size) file.append(std::exchange(buffer, {}));
  }
  file.append(buffer);
  file.flush();  // A full disk may show only now.
}

void add_served_models(const std::string& evidence, std::map<std::string, std::set<std::string>>& by_entry) {
  if (evidence.find("served_model") == std::string::npos) return;
  for (const std::string& line : split(trim(evidence), '\n')) {
    const Json record = Json::parse(line);
    if (const Json name = member_or_null(member_or_null(record, "facts"), "served_model"); name.is_string())
      by_entry[plain_text(record.at("entry"))].insert(plain_text(name));
  }
}

}  // namespace

RunFolder::RunFolder(const fs::path& folder, const fs::path& input, std::size_t pairs)
    : folder_(fs::absolute(folder)), lock_(created(folder)), spool_(folder), pairs_(pairs) {
  // The worker of a run that was killed a moment ago may still be on its way out.
  for (int tries = 0; !lock_.try_lock(); ++tries) {
    if (tries == 40)
      throw Error("{}: another run is writing this folder; wait for it, or choose another --out", folder.string());
    std::this_thread::sleep_for(50ms);
  }
  for (const std::string& name : file_names()) {
    std::error_code absent;
    if (fs::equivalent(folder / name, input, absent)) {
      throw Error("{}: the run would overwrite its own pairs file; choose another --out", input.string());
    }
    if (fs::is_directory(folder / name, absent))
      throw Error("{}: a folder is in the way of this file; move it, or choose another --out",
                  (folder / name).string());
  }
}

void RunFolder::add(std::size_t index, const PairResult& result, std::span<const Column> columns) {
  PairLines text{to_text(result_record(result, columns)) + '\n', to_text(input_record(result)) + '\n'};
  for (const Json& record : evidence_records(result, columns)) text.evidence += to_text(record) + '\n';
  add(index, text, result.is_cached);
}

void RunFolder::add(std::size_t index, const PairLines& text, bool is_cached) {
  const std::string joined = text.result + text.input + text.evidence;
  const std::uint64_t start = shared_->spool_size.fetch_add(joined.size());
  spool_.write(start, joined);
  Spooled& pair = pairs_.items()[index];
  const std::uint64_t end = start + joined.size();
  pair.bounds = {start, start + text.result.size(), end - text.evidence.size(), end};
  pair.is_cached = is_cached;
  pair.is_finished = true;
  ++shared_->finished;
}

std::string RunFolder::lines(const Spooled& pair, LineFile file) const {
  return spool_.read(pair.bounds.at(file), pair.bounds.at(file + 1U) - pair.bounds.at(file));
}

Summary RunFolder::summarise(std::span<const Column> columns) const {
  Tally tally(columns);
  Work work{.images_encoded = shared_->images_encoded, .images_embedded = shared_->images_embedded};
  std::map<std::string, std::set<std::string>> served_models;
  for (const Spooled& pair : pairs_.items()) {
    add_served_models(lines(pair, evidence), served_models);
    tally.add(Json::parse(lines(pair, results)), Json::parse(lines(pair, inputs)));
    ++(pair.is_cached ? work.pairs_cached : work.pairs_computed);
  }
  Summary summary = tally.summarise();
  summary.work = work;
  summary.served_models = std::move(served_models);
  return summary;
}

void RunFolder::publish(const Summary& summary) const {
  const std::vector<std::string> names = file_names();
  const FileSet files(folder_, names);
  try {
    for (const LineFile file : {results, inputs, evidence}) {
      write_items(files.draft(names[file]), "", pairs_.items(), [&](const Spooled& pair) { return lines(pair, file); });
    }
    CsvLayout csv;
    for (const Spooled& pair : pairs_.items()) csv.survey(Json::parse(lines(pair, results)));
    write_items(files.draft("results.csv"), csv.header(), pairs_.items(),
                [&](const Spooled& pair) { return csv.row(Json::parse(lines(pair, results))); });
    write_items(files.draft("summary.json"), "", std::array{to_text(to_json(summary), 2) + '\n'}, std::identity());
    files.publish();
  } catch (...) {
    files.settle();
    throw;
  }
}

void require_apart_from_runs(const fs::path& output, std::span<const fs::path> folders) {
  for (const fs::path& folder : folders) {
    for (const std::string& name : file_names()) {
      if (std::error_code absent; fs::equivalent(folder / name, output, absent))
        throw Error("{}: this would overwrite a file of the run; choose another name", output.string());
    }
  }
}

}  // namespace editgauge
