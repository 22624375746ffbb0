#include <editgauge/checkpoint.hpp>

#include "checkpoint/pickle.hpp"
#include "checkpoint/zip.hpp"
#include "helpers.hpp"
#include "property.hpp"
#include "weights/model_files.hpp"

namespace editgauge::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

fs::path checkpoint_file(const std::string& name) { return data_file("checkpoints/" + name); }

Bytes bytes_of(const Checkpoint& checkpoint, const StoredTensor& tensor) {
  Bytes bytes(tensor.bytes());
  checkpoint.read(tensor, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

std::string error_opening(const std::string& content) {
  const Folder folder;
  return error_of([&] { Checkpoint(folder.write("model.pt", content)); });
}

std::string safetensors_with(const std::string& record) {
  const std::string header = R"({"t": )" + record + "}";
  return static_cast<char>(header.size()) + std::string(7, '\0') + header + std::string(8, '\0');
}

TEST_CASE("an index joins the tensors of its shards, and may name only files beside it") {
  const Folder folder;
  fs::copy_file(checkpoint_file("plain.safetensors"), folder / "b.safetensors");
  folder.write("a.safetensors", safetensors_with(R"({"dtype": "F32", "shape": [2], "data_offsets": [0, 8]})"));
  const auto index_of = [&](const std::string& second) {
    return folder.write("model.safetensors.index.json",
                        Json{{"weight_map", {{"t", "a.safetensors"}, {"u", second}}}}.dump());
  };
  const Checkpoint whole(checkpoint_file("plain.safetensors"));
  const Checkpoint joined(index_of("b.safetensors"));
  REQUIRE(joined.tensors().size() == whole.tensors().size() + 1);
  for (const auto& [name, tensor] : whole.tensors())
    CHECK(bytes_of(joined, joined.tensors().at(name)) == bytes_of(whole, tensor));
  CHECK(joined.sha256_of_shards().at(1) == whole.sha256());
  CHECK(error_of([&] { Checkpoint(index_of("../b.safetensors")); }) == Has("index.json", "files beside it"));
  CHECK(error_of([&] { Checkpoint(index_of("c.safetensors")); }) == Has("c.safetensors", "No such file"));
}

TEST_CASE("every container gives the tensors that PyTorch saved and nothing in a pickle is run") {
  const Json expected = read_json(checkpoint_file("expected.json"));
  for (const std::string name :
       {"plain.safetensors", "plain.pt", "parallel.pt", "training.pt", "zip64.pt", "legacy.pt"}) {
    const Checkpoint checkpoint(checkpoint_file(name));
    REQUIRE(checkpoint.tensors().size() == expected.size());
    for (const auto& stored : checkpoint.tensors()) {
      INFO(name, " ", stored.first);
      CHECK(Json(stored.second.shape) == expected.at(stored.first)["shape"]);
      CHECK(Json(bytes_of(checkpoint, stored.second)) == expected.at(stored.first)["bytes"]);
    }
    CHECK(checkpoint.tensors().at("half").type == ElementType::float16);
    CHECK(checkpoint.tensors().at("brain").type == ElementType::bfloat16);
  }
  CHECK_FALSE(fs::exists("the-pickle-was-run"));
}

TEST_CASE("a checkpoint cut short anywhere is an error that names the file") {
  for (const char* name : {"plain.safetensors", "plain.pt", "legacy.pt"}) {
    const std::string whole = read_file(checkpoint_file(name));
    for (std::size_t length = whole.size() - 1; length > 40; length -= 31) {
      CHECK(error_opening(whole.substr(0, length)) == Has("model.pt", "truncated", "download it again"));
    }
  }
}

TEST_CASE("a flipped bit in a .pt file is an error that names the tensor") {
  std::string bytes = read_file(checkpoint_file("plain.pt"));
  bytes[Checkpoint(checkpoint_file("plain.pt")).tensors().at("half").offset] ^= 1;
  CHECK(error_opening(bytes) == Has("'half' fails its CRC"));
}

TEST_CASE("files that are taken for checkpoints say what they are") {
  CHECK(error_opening("") == Has("empty"));
  CHECK(error_opening("version https://git-lfs.github.com/spec/v1\n") == Has("git lfs pull"));
  CHECK(error_opening("<!DOCTYPE html><title>Sign in</title>") == Has("neither", "model_path"));
}

TEST_CASE("a safetensors header is not believed") {
  CHECK(error_opening(safetensors_with(R"({"dtype": "F32", "shape": [2], "data_offsets": [0, 8]})")) == "no error");
  CHECK(error_opening(safetensors_with(R"({"dtype": "F32", "shape": [3], "data_offsets": [0, 8]})")) ==
        Has("'t'", "its shape"));
  CHECK(error_opening(safetensors_with(R"({"dtype": "F32", "shape": [2], "data_offsets": [4, 12]})")) ==
        Has("before the end of the tensor 't'"));
  CHECK(error_opening(
            safetensors_with(R"({"dtype": "U8", "shape": [4294967296, 4294967296], "data_offsets": [0, 0]})")) ==
        Has("impossible shape"));
  CHECK(error_opening(safetensors_with(R"({"dtype": "F8_E4M3", "shape": [8], "data_offsets": [0, 8]})")) ==
        Has("'t'", "F8_E4M3"));
  CHECK(error_opening(safetensors_with(R"({"dtype": "F32"})")) == Has("'t' is incomplete"));
}

TEST_CASE("a damaged checkpoint either fails to open or can be read in full") {
  const Folder folder;
  // With its CRC zeroed, damage to the pickle reaches the parser.
  std::string unchecked = read_file(checkpoint_file("training.pt"));
  unchecked.replace(unchecked.find("PK\x01\x02") + 16, 4, 4, '\0');
  const ZipMember pickle = list_zip(InputFile(checkpoint_file("training.pt"))).at("training/data.pkl");

  check_property(
      [&] {
        std::string bytes = mutated(
            read_file(checkpoint_file(*rc::gen::element<std::string>("plain.safetensors", "zip64.pt", "legacy.pt"))));
        if (any_of(0, 2) == 0) {
          bytes = unchecked;
          bytes[pickle.offset + any_of<std::size_t>(0, pickle.size)] = static_cast<char>(any_of(0, 256));
        }
        std::optional<Checkpoint> checkpoint;
        const std::string error = error_of([&] { checkpoint.emplace(folder.write("model.pt", bytes)); });
        RC_SUCCEED_IF(error == Has("model.pt"));
        for (const auto& [name, tensor] : checkpoint.value().tensors())
          RC_ASSERT(bytes_of(*checkpoint, tensor).size() == tensor.bytes());
      },
      3000);
}

TEST_CASE("a pickle nested a million deep does not overflow the stack") {
  const std::string bytes = "N" + std::string(1'000'000, '\x85') + ".";
  CHECK(Pickle(bytes).root().items.size() == 1);
}

TEST_CASE("a folder stands for the one checkpoint in it") {
  const Folder folder;
  Log log;
  const auto locate = [&](const fs::path& path) { return locate_model(path, "main", log); };
  CHECK(error_of([&] { locate(folder / "gone"); }) == Has("gone", "no such file"));
  CHECK(error_of([&] { locate(folder.path()); }) == Has("holds no"));
  folder.write("config.json", "{}");
  folder.write("a.pt", "");
  CHECK(locate(folder.path()).weights == folder / "a.pt");
  CHECK_FALSE(locate(folder.path()).hub_config);
  folder.write("b.pth", "");
  CHECK(error_of([&] { locate(folder.path()); }) == Has("a.pt, b.pth"));
  folder.write("model.safetensors", "");
  CHECK(locate(folder.path()).weights == folder / "model.safetensors");
  CHECK(locate(folder.path()).hub_config == folder / "config.json");
}

}  // namespace
}  // namespace editgauge::test
