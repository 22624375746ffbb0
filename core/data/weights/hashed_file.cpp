#include "weights/hashed_file.hpp"

#include <editgauge/error.hpp>
#include <editgauge/stage.hpp>

#include "support/hash.hpp"
#include "weights/model_files.hpp"

namespace editgauge {

HashedFile::HashedFile(const std::filesystem::path& path, bool is_checkpoint)
    : parts_(is_checkpoint ? Checkpoint::shards_of(path) : std::vector{path}), stamp_(current_stamp()) {
  const Stage stage("hash weights");
  if (is_checkpoint) checkpoint_.emplace(path);
  const std::vector<std::string> hashes = current_hashes();
  for (std::size_t part = 0; part < parts_.size(); ++part) verify_cached_blob(parts_[part], hashes.at(part));
  sha256_ = joined_sha256(hashes);
}

std::string HashedFile::current_stamp() const {
  std::string stamp;
  for (const std::filesystem::path& part : parts_) stamp += change_stamp(part) + ' ';
  return stamp;
}

std::vector<std::string> HashedFile::current_hashes() const {
  return checkpoint_ ? checkpoint_->sha256_of_shards() : std::vector{editgauge::sha256(InputFile(parts_.front()))};
}

void HashedFile::confirm() const {
  if (current_stamp() == stamp_ || joined_sha256(current_hashes()) == sha256_) return;
  throw Error("{}: the {} was overwritten during the run; run the command again, on a copy if it may change again",
              (checkpoint_ ? checkpoint_->path() : parts_.front()).string(), checkpoint_ ? "checkpoint" : "file");
}

}  // namespace editgauge
