#include <algorithm>
#include <set>

#include "weights/byte_reader.hpp"
#include "weights/formats.hpp"
#include "weights/pickle.hpp"
#include "weights/zip.hpp"

namespace editgauge {
namespace {

using Kind = PickleObject::Kind;
using NamedObjects = std::map<std::string_view, const PickleObject*>;

/// The members with text keys, if the object is a dict or an OrderedDict.
NamedObjects members_of(const PickleObject& object) {
  NamedObjects members;
  if (object.kind != Kind::dict && !object.is_call_of("collections", "OrderedDict")) return members;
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
                            object.is_call_of("torch._utils", "_rebuild_parameter_with_state");
  const PickleObject& data = is_parameter ? item(*object.arguments, 0, Kind::call, name) : object;
  return data.is_call_of("torch._utils", "_rebuild_tensor_v2") ? data.arguments : nullptr;
}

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

  StoredTensor locate(const PickleObject& arguments, std::string_view name) {
    // ("storage", type, key, device, length). The device says where it lived, and does not matter here.
    const PickleObject& storage = *item(arguments, 0, Kind::persistent, name).arguments;
    StoredTensor tensor{.type = element_type(item(storage, 1, Kind::global, name).name, name),
                        .shape = integers(item(arguments, 2, Kind::sequence, name), name),
                        .strides = integers(item(arguments, 3, Kind::sequence, name), name)};
    const ZipMember& data = member(fmt::format("data/{}", item(storage, 2, Kind::text, name).text), name);
    const auto first = static_cast<std::uint64_t>(item(arguments, 1, Kind::integer, name).integer);
    if (first > data.size / size_of(tensor.type) ||
        extent_of(tensor, name) > data.size - first * size_of(tensor.type)) {
      throw Damaged("the tensor '{}' reaches past its storage", name);
    }
    tensor.offset = data.offset + first * size_of(tensor.type);
    return tensor;
  }

 private:
  const ZipMember& member(const std::string& name, std::string_view purpose) {
    const auto found = members_.find(folder_ + name);
    if (found == members_.end()) throw Damaged("the data of '{}' is missing", purpose);
    if (verified_.insert(name).second) verify_crc(file_, std::string(purpose), found->second);
    return found->second;
  }

  [[nodiscard]] ElementType element_type(std::string_view storage, std::string_view name) const {
    using enum ElementType;
    const std::map<std::string_view, ElementType> types{
        {"DoubleStorage", float64}, {"FloatStorage", float32}, {"HalfStorage", float16}, {"BFloat16Storage", bfloat16},
        {"LongStorage", int64},     {"IntStorage", int32},     {"ShortStorage", int16},  {"CharStorage", int8},
        {"ByteStorage", uint8},     {"BoolStorage", boolean}};
    if (!types.contains(storage)) {
      throw Error("{}: the tensor '{}' has the unsupported type {}; save it as float32, float16 or bfloat16",
                  file_.path().string(), name, storage);
    }
    return types.at(storage);
  }

  const File& file_;
  std::map<std::string, ZipMember> members_;
  std::string folder_;
  std::set<std::string> verified_;
};

}  // namespace

TensorIndex index_torch_checkpoint(const File& file) {
  Archive archive(file);
  const std::string bytes = archive.read("data.pkl");
  const Pickle pickle(bytes);
  const NamedObjects state = find_state_dict(pickle.root());

  // DistributedDataParallel puts this before every name.
  constexpr std::string_view wrapper = "module.";
  const bool wrapped =
      std::ranges::all_of(state, [&](const auto& member) { return member.first.starts_with(wrapper); });

  TensorIndex tensors;
  for (const auto& [name, object] : state) {
    if (const PickleObject* arguments = tensor_arguments(*object, name)) {
      tensors.emplace(name.substr(wrapped ? wrapper.size() : 0), archive.locate(*arguments, name));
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
