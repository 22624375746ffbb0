#include "checkpoint/state_dict.hpp"

#include <algorithm>

#include "checkpoint/byte_reader.hpp"
#include "checkpoint/formats.hpp"

namespace editgauge {
namespace {

using Kind = PickleObject::Kind;
using NamedObjects = std::map<std::string_view, const PickleObject*>;

/// The members with text keys, if the object is a dict or an OrderedDict.
NamedObjects members_of(const PickleObject& object) {
  NamedObjects members;
  if (object.kind != Kind::dict && !object.is_call_of("collections", "OrderedDict")) return members;
  // Python 2 wrote an OrderedDict's members as its argument, a list of pairs.
  if (object.kind == Kind::call && !object.arguments->items.empty()) {
    for (const PickleObject* pair : object.arguments->items.front()->items) {
      if (pair->items.size() == 2 && pair->items[0]->kind == Kind::text) members[pair->items[0]->text] = pair->items[1];
    }
  }
  for (std::size_t i = 0; i + 1 < object.items.size(); i += 2) {
    if (object.items[i]->kind == Kind::text) members[object.items[i]->text] = object.items[i + 1];
  }
  return members;
}

/// Training checkpoints keep the weights beside an optimiser's state, under one of two usual keys.
NamedObjects find_state_dict(const PickleObject& root) {
  NamedObjects members = members_of(root);
  for (const std::string_view key : {"model", "state_dict"}) {
    if (members.contains(key)) return members_of(*members.at(key));
  }
  return members;
}

const PickleObject& item(const PickleObject& sequence, std::size_t index, Kind kind, std::string_view name) {
  if (index >= sequence.items.size() || sequence.items[index]->kind != kind) {
    throw Damaged("the record of the tensor '{}' is incomplete", name);
  }
  return *sequence.items[index];
}

std::vector<std::int64_t> integers(const PickleObject& sequence, std::string_view name) {
  std::vector<std::int64_t> values(sequence.items.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = item(sequence, i, Kind::integer, name).integer;
  return values;
}

/// The arguments of `_rebuild_tensor_v2`: storage, offset, shape, strides. Null if the object is no tensor.
const PickleObject* tensor_arguments(const PickleObject& object, std::string_view name) {
  const bool is_parameter = object.is_call_of("torch._utils", "_rebuild_parameter") ||
                            object.is_call_of("torch._utils", "_rebuild_parameter_with_state") ||
                            object.is_call_of("torch.nn.parameter", "Parameter");
  const PickleObject& data = is_parameter ? item(*object.arguments, 0, Kind::call, name) : object;
  const bool is_tensor =
      data.is_call_of("torch._utils", "_rebuild_tensor_v2") || data.is_call_of("torch._utils", "_rebuild_tensor");
  return is_tensor ? data.arguments : nullptr;
}

StoredTensor tensor_from(const PickleObject& arguments, std::string_view name, const File& file,
                         const std::function<ByteRange(std::string_view, std::string_view)>& locate) {
  const Storage storage = storage_of(item(arguments, 0, Kind::persistent, name), name, file);
  StoredTensor tensor{.type = storage.type,
                      .shape = integers(item(arguments, 2, Kind::sequence, name), name),
                      .strides = integers(item(arguments, 3, Kind::sequence, name), name)};
  const ByteRange data = locate(storage.key, name);
  const auto first = static_cast<std::uint64_t>(item(arguments, 1, Kind::integer, name).integer);
  if (first > data.size / size_of(tensor.type) || extent_of(tensor, name) > data.size - first * size_of(tensor.type))
    throw Damaged("the tensor '{}' reaches past its storage", name);
  tensor.offset = data.offset + first * size_of(tensor.type);
  return tensor;
}

}  // namespace

Storage storage_of(const PickleObject& persistent, std::string_view name, const File& file) {
  // ("storage", type, key, device, length), and in the older format a view. The device does not matter here.
  const PickleObject& fields = *persistent.arguments;
  if (fields.items.size() > 5 && fields.items[5]->kind != Kind::other) {
    throw Error("{}: the tensor '{}' is in a view of a storage, as before PyTorch 0.4; load it and save it again",
                file.path().string(), name);
  }
  const std::string_view storage = item(fields, 1, Kind::global, name).name;
  using enum ElementType;
  const std::map<std::string_view, ElementType> types{
      {"DoubleStorage", float64}, {"FloatStorage", float32}, {"HalfStorage", float16}, {"BFloat16Storage", bfloat16},
      {"LongStorage", int64},     {"IntStorage", int32},     {"ShortStorage", int16},  {"CharStorage", int8},
      {"ByteStorage", uint8},     {"BoolStorage", boolean}};
  if (!types.contains(storage)) {
    throw Error("{}: the tensor '{}' has the unsupported type {}; save it as float32, float16 or bfloat16",
                file.path().string(), name, storage);
  }
  return {item(fields, 2, Kind::text, name).text, types.at(storage)};
}

TensorIndex index_state_dict(const PickleObject& root, const File& file,
                             const std::function<ByteRange(std::string_view, std::string_view)>& locate) {
  const NamedObjects state = find_state_dict(root);

  // DistributedDataParallel puts this before every name.
  constexpr std::string_view wrapper = "module.";
  const bool wrapped =
      std::ranges::all_of(state, [&](const auto& member) { return member.first.starts_with(wrapper); });

  TensorIndex tensors;
  for (const auto& [name, object] : state) {
    if (const PickleObject* arguments = tensor_arguments(*object, name)) {
      tensors.emplace(name.substr(wrapped ? wrapper.size() : 0), tensor_from(*arguments, name, file, locate));
    }
  }
  if (tensors.empty()) {
    throw Error(
        "{}: it holds no state dict, at its top or under 'model' or 'state_dict'; "
        "save one with torch.save({{'model': model.state_dict()}}, path)",
        file.path().string());
  }
  return tensors;
}

}  // namespace editgauge
