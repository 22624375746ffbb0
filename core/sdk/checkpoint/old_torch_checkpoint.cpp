#include <algorithm>
#include <map>

#include "checkpoint/byte_reader.hpp"
#include "checkpoint/formats.hpp"
#include "checkpoint/state_dict.hpp"

// Five pickles in a row: a magic number, a version, facts about the machine, the object, and its storages' keys.
// Then each of those storages, as the number of its elements and the elements. There is no checksum.
namespace editgauge {
namespace {

/// The pickles' length is not written anywhere. A model of a hundred thousand tensors would fit in this.
constexpr std::uint64_t most_pickled_bytes = 32 << 20;

}  // namespace

TensorIndex index_old_torch_checkpoint(const File& file) {
  const std::string start = file.read(0, std::min(file.size(), most_pickled_bytes));
  std::deque<Pickle> pickles;
  std::uint64_t offset = 0;
  while (pickles.size() < 5) offset += pickles.emplace_back(std::string_view(start).substr(offset)).size();

  // Every storage counts, also one that is no part of the weights, since those after it must be found.
  std::map<std::string_view, ElementType> types;
  for (const PickleObject& object : pickles[3].objects()) {
    const bool is_storage = object.kind == PickleObject::Kind::persistent && !object.arguments->items.empty() &&
                            object.arguments->items.front()->text == "storage";
    if (!is_storage) continue;
    const auto [key, type] = storage_of(object, "of a storage", file);
    types.emplace(key, type);
  }

  std::map<std::string_view, ByteRange> places;
  for (const PickleObject* key : pickles[4].root().items) {
    if (!types.contains(key->text)) throw Damaged("it lists a storage that nothing uses");
    if (file.size() - offset < 8) throw Damaged("it is cut short");
    const auto elements = ByteReader(file.read(offset, 8)).take<std::uint64_t>();
    offset += 8;
    if (elements > (file.size() - offset) / size_of(types.at(key->text))) throw Damaged("it is cut short");
    offset += (places[key->text] = {offset, elements * size_of(types.at(key->text))}).size;
  }
  return index_state_dict(pickles[3].root(), file, [&](std::string_view key, std::string_view name) {
    if (!places.contains(key)) throw Damaged("the data of '{}' is missing", name);
    return places.at(key);
  });
}

}  // namespace editgauge
