#include <algorithm>
#include <set>

#include "checkpoint/byte_reader.hpp"
#include "checkpoint/formats.hpp"
#include "checkpoint/state_dict.hpp"
#include "checkpoint/zip.hpp"

namespace editgauge {
namespace {

class Archive {
 public:
  explicit Archive(const File& file) : file_(file), members_(list_zip(file)) {
    // Everything lies in one folder, named after the file when it was saved.
    const auto pickle =
        std::ranges::find_if(members_, [](const auto& member) { return member.first.ends_with("/data.pkl"); });
    if (pickle == members_.end()) {
      throw Error("{}: this zip archive is not a PyTorch checkpoint, as it has no data.pkl; check model_path",
                  file.path().string());
    }
    folder_ = pickle->first.substr(0, pickle->first.rfind('/') + 1);
    if (members_.contains(folder_ + "byteorder") && read("byteorder") != "little") {
      throw Error("{}: it was saved on a big-endian machine; load it and save it again", file.path().string());
    }
  }

  std::string read(const std::string& name) {
    const ZipMember& found = member(name, name);
    return file_.read(found.offset, found.size);
  }

  const ZipMember& member(const std::string& name, std::string_view purpose) {
    const auto found = members_.find(folder_ + name);
    if (found == members_.end()) throw Damaged("the data of '{}' is missing", purpose);
    if (verified_.insert(name).second) verify_crc(file_, std::string(purpose), found->second);
    return found->second;
  }

 private:
  const File& file_;
  std::map<std::string, ZipMember> members_;
  std::string folder_;
  std::set<std::string> verified_;
};

}  // namespace

TensorIndex index_torch_checkpoint(const File& file) {
  Archive archive(file);
  const std::string bytes = archive.read("data.pkl");
  return index_state_dict(Pickle(bytes).root(), file, [&](std::string_view key, std::string_view name) {
    const ZipMember& data = archive.member(fmt::format("data/{}", key), name);
    return ByteRange{data.offset, data.size};
  });
}

}  // namespace editgauge
