#include "results/run_writer.hpp"

#include <unistd.h>

#include <deque>
#include <editgauge/error.hpp>

#include "support/text.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

constexpr const char* summary_file = "summary.json";

fs::path created(const fs::path& folder) {
  create_folder(folder);
  return folder;
}

/// A file that gets its real name when it is whole, and is removed if it never does.
class Draft : public OutputFile {
 public:
  explicit Draft(const fs::path& destination)
      : OutputFile(destination.string() + ".partial"), destination_(destination) {
    clear();
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { ::unlink(path().c_str()); }

  void publish() { publish_as(destination_); }

 private:
  fs::path destination_;
};

}  // namespace

RunWriter::RunWriter(const fs::path& folder, const Dataset& dataset, std::span<const Column> columns)
    : folder_(folder),
      columns_(columns),
      lock_(created(folder)),
      spool_(folder / fmt::format(".spool-{}", ::getpid())),
      extents_(dataset.pairs.size()) {
  fs::remove(spool_.path());
  spool_.clear();
  if (!lock_.try_lock())
    throw Error("{}: another run is writing this folder; wait for it, or choose another --out", folder.string());
  for (const char* name : line_files) {
    std::error_code absent;
    if (fs::equivalent(folder / name, dataset.file, absent)) {
      throw Error("{}: the run would overwrite its own pairs file; choose another --out", dataset.file.string());
    }
  }
}

void RunWriter::add(const PairResult& result) {
  std::array<std::string, line_files.size()> lines{to_text(result_record(result, columns_)) + '\n',
                                                   to_text(input_record(result)) + '\n'};
  for (const Json& record : evidence_records(result, columns_)) lines.back() += to_text(record) + '\n';

  const std::scoped_lock lock(mutex_);
  for (std::size_t file = 0; file < lines.size(); ++file) {
    spool_.append(lines.at(file));
    extents_.at(result.index).at(file) = {spooled_, lines.at(file).size()};
    spooled_ += lines.at(file).size();
  }
}

void RunWriter::copy_in_order(std::size_t file, OutputFile& destination) const {
  constexpr std::size_t buffer_size = 1 << 20;
  std::string buffer;
  for (const auto& extents : extents_) {
    buffer += spool_.read(extents.at(file).offset, extents.at(file).length);
    if (buffer.size() >= buffer_size) destination.append(std::exchange(buffer, {}));
  }
  destination.append(buffer);
}

void RunWriter::finish(const Summary& summary) {
  std::deque<Draft> drafts;
  for (std::size_t file = 0; file < line_files.size(); ++file)
    copy_in_order(file, drafts.emplace_back(folder_ / line_files.at(file)));
  drafts.emplace_back(folder_ / summary_file).append(to_text(to_json(summary), 2) + '\n');

  // A full disk may show only now, while the earlier run is still whole.
  for (Draft& draft : drafts) draft.flush();
  fs::remove(folder_ / summary_file);
  for (Draft& draft : drafts) draft.publish();
}

}  // namespace editgauge
