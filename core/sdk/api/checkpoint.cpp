#include <algorithm>
#include <cstring>
#include <editgauge/checkpoint.hpp>
#include <functional>
#include <numeric>
#include <set>

#include "checkpoint/byte_reader.hpp"
#include "checkpoint/formats.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// `sum + first * second`, for counts that a file claims. The limit leaves room to multiply by an element's size.
std::int64_t add_product(std::int64_t sum, std::int64_t first, std::int64_t second, std::string_view name) {
  constexpr std::int64_t limit = std::int64_t{1} << 48;
  if (first < 0 || second < 0 || (second > 0 && first > (limit - sum) / second)) {
    throw Damaged("the tensor '{}' has an impossible shape", name);
  }
  return sum + first * second;
}

TensorIndex index_by_content(const File& file) {
  const std::string start = file.read(0, std::min<std::uint64_t>(file.size(), 64));
  const auto refuse = [&](std::string_view what) { return Error("{}: {}", file.path().string(), what); };
  if (start.starts_with("PK\x03\x04")) return index_torch_checkpoint(file);
  if (start.size() > 8 && start[8] == '{') return index_safetensors(file);
  if (start.empty()) throw Damaged("it is empty");
  if (start.starts_with("version https://git-lfs")) {
    throw refuse("this is a Git LFS pointer, not the weights; run `git lfs pull` in its repository");
  }
  if (start.starts_with("\x80\x02\x8a\x0a")) return index_old_torch_checkpoint(file);
  throw refuse("this is neither a .safetensors file nor a PyTorch checkpoint; check model_path, or download it again");
}

/// Copies the elements of a strided tensor in row-major order.
void gather(const StoredTensor& tensor, const std::string& stored, std::span<std::byte> destination) {
  const std::size_t element = size_of(tensor.type);
  std::vector<std::int64_t> index(tensor.shape.size());
  for (std::size_t done = 0; done < destination.size(); done += element) {
    const auto position = std::inner_product(index.begin(), index.end(), tensor.strides.begin(), std::int64_t{0});
    std::memcpy(&destination[done], &stored[static_cast<std::size_t>(position) * element], element);
    for (std::size_t axis = index.size(); axis-- > 0;) {
      if (++index[axis] < tensor.shape[axis]) break;
      index[axis] = 0;
    }
  }
}

}  // namespace

std::size_t size_of(ElementType type) {
  using enum ElementType;
  if (type == float64 || type == int64) return 8;
  if (type == float32 || type == int32) return 4;
  return type == float16 || type == bfloat16 || type == int16 ? 2 : 1;
}

std::size_t StoredTensor::bytes() const {
  return std::accumulate(shape.begin(), shape.end(), size_of(type), [](std::size_t product, std::int64_t length) {
    return product * static_cast<std::size_t>(length);
  });
}

std::vector<std::int64_t> row_major_strides(const std::vector<std::int64_t>& shape, std::string_view name) {
  std::vector<std::int64_t> strides(shape.size());
  std::int64_t stride = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride = add_product(0, stride, shape[axis], name);
  }
  return strides;
}

std::uint64_t extent_of(const StoredTensor& tensor, std::string_view name) {
  if (tensor.strides.size() != row_major_strides(tensor.shape, name).size()) {
    throw Damaged("the tensor '{}' has not one stride for each axis", name);
  }
  if (tensor.bytes() == 0) return 0;
  std::int64_t elements = 1;
  for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    elements = add_product(elements, tensor.shape[axis] - 1, tensor.strides[axis], name);
  }
  return static_cast<std::uint64_t>(elements) * size_of(tensor.type);
}

std::vector<std::filesystem::path> Checkpoint::shards_of(const std::filesystem::path& path) {
  if (!path.native().ends_with(".index.json")) return {path};
  const Json by_tensor = member_or_null(Json::parse(read_file(path), nullptr, false), "weight_map");
  std::set<std::filesystem::path> shards;
  for (const Json& name : by_tensor) shards.insert(path.parent_path() / plain_text(name));
  if (shards.empty() || !std::ranges::all_of(by_tensor, is_plain_name, plain_text))
    throw Error("{}: its weight_map must name files beside it; copy or download it again", path.string());
  return {shards.begin(), shards.end()};
}

// The file is read rather than mapped: mapped pages would count twice towards peak memory, and a file that is
// overwritten meanwhile would end the process with SIGBUS.
Checkpoint::Checkpoint(const std::filesystem::path& path) : path_(path) {
  for (const std::filesystem::path& shard : shards_of(path)) {
    try {
      for (auto& [name, tensor] : index_by_content(*shards_.emplace_back(std::make_shared<InputFile>(shard)))) {
        tensor.shard = shards_.size() - 1;
        if (!tensors_.emplace(name, std::move(tensor)).second) throw Damaged("the tensor '{}' is in two shards", name);
      }
    } catch (const Damaged& damage) {
      throw Error("{}: the checkpoint is truncated or damaged: {}; copy or download it again", shard.string(),
                  damage.what());
    }
  }
}

void Checkpoint::read(const StoredTensor& tensor, std::span<std::byte> destination) const {
  if (destination.size() != tensor.bytes()) {
    throw Error("a tensor of {} bytes cannot be read into {}", tensor.bytes(), destination.size());
  }
  if (tensor.strides == row_major_strides(tensor.shape, "")) {
    shards_.at(tensor.shard)->read(tensor.offset, destination);
  } else {
    gather(tensor, shards_.at(tensor.shard)->read(tensor.offset, extent_of(tensor, "")), destination);
  }
}

std::vector<std::string> Checkpoint::sha256_of_shards() const {
  std::vector<std::string> hashes;
  for (const auto& shard : shards_) hashes.push_back(editgauge::sha256(*shard));
  return hashes;
}

std::string Checkpoint::sha256() const { return joined_sha256(sha256_of_shards()); }

}  // namespace editgauge
