#include "dataset/dataset.hpp"
#include "helpers.hpp"

namespace editgauge::test {
namespace {

struct Results {
  void touch(std::initializer_list<const char*> files) const {
    for (const char* file : files) folder.write(file, "");
  }

  /// "KEY EDITOR EDITED" for each pair.
  std::string listing(const DatasetSettings& settings) {
    std::string text;
    for (const Pair& pair : read_dataset(settings, log).pairs) {
      text += fmt::format("{} {} {}\n", pair.key, pair.editor.value_or("-"),
                          pair.malformed.empty() ? pair.edited : pair.malformed);
    }
    return text;
  }

  Folder folder;
  Log log;
};

TEST_CASE_FIXTURE(Results, "a folder of pairs is matched by stem and never by position") {
  touch({"ref/a.jpg", "ref/b.png", "ref/sub/c.png", "ref/notes.txt", "ref/._a.jpg", "edited/b.WEBP", "edited/sub/c.jpg",
         "edited/z.png", "mask/b.png"});
  CHECK(listing({folder.path()}) == "a - edited/a.png\nb - edited/b.WEBP\nsub/c - edited/sub/c.jpg\n");
  CHECK(log.warnings == Has("edited: no pair is named like 1 image", "z.png"));
  CHECK(read_dataset({folder.path()}, log).pairs[1].mask == "mask/b.png");
}

TEST_CASE_FIXTURE(Results, "without edited/ each subfolder of images is an editor") {
  touch({"ref/a.png", "qwen/a.png", "flux/a.png", "flux/a.jpg", "target/a.png", "run/summary.json"});
  CHECK(listing({folder.path()}) == "a flux flux holds both a.jpg and a.png; remove one\na qwen qwen/a.png\n");
  CHECK(error_of([&] { listing({folder / "qwen"}); }) == Has("no ref/"));
}

TEST_CASE_FIXTURE(Results, "editors point a fixed pairs file at folders and templates") {
  touch({"out/k.jpg", "out/dog.png"});
  const fs::path pairs = folder.write("data/p.csv", "key,ref,task\nk,r.png,color\n,refs/dog.jpg,\n");
  const DatasetSettings settings{
      .path = pairs, .editors = {{"one", "out", folder.path()}, {"two", "{editor}/{task}/{key}.png", "/x"}}};
  CHECK(listing(settings) ==
        Has("k one out/k.jpg\nk two two/color/k.png\ndog one out/dog.png\ndog two ", "needs the field 'task'"));

  const Dataset dataset = read_dataset(settings, log);
  CHECK(dataset.locate_edited(dataset.pairs[0]) == folder / "out/k.jpg");
  CHECK(dataset.locate(dataset.pairs[0].ref) == folder / "data/r.png");
  CHECK(error_of([&] { listing({.path = pairs}); }) == Has("--edited"));
  CHECK(error_of([&] { listing({.path = pairs, .editors = {{"", "gone", folder.path()}}}); }) ==
        Has("gone", "cannot read"));
  CHECK(error_of([&] { listing({.path = pairs, .editors = {{"", "{kye}.png"}}}); }) == Has("Did you mean 'key'?"));
}

TEST_CASE_FIXTURE(Results, "a pair that names one of the editors is only that one's") {
  const fs::path pairs = folder.write("p.csv", "key,ref,editor\nk,r,one\nk,r,two\n");
  CHECK(listing({.path = pairs, .editors = {{"one", "1/{key}"}, {"two", "2/{key}"}}}) == "k one 1/k\nk two 2/k\n");
  CHECK(listing({.path = pairs, .editors = {{"", "{editor}/{key}"}}}) == "k one one/k\nk two two/k\n");
}

TEST_CASE("--edited takes a name before an equals sign that is not part of the path") {
  const std::vector<Editor> editors = parse_editors(std::vector<std::string>{"base=out/a=1", "out/step=900/"});
  CHECK(editors[0].name == "base");
  CHECK(editors[0].where == "out/a=1");
  CHECK(editors[1].name == "step=900");
  CHECK(parse_editors(std::vector<std::string>{"out/tonight"})[0].name.empty());
  CHECK(error_of([] { parse_editors(std::vector<std::string>{"a/out", "b/out"}); }) ==
        Has("two editors are called 'out'"));
  CHECK(error_of([] { parse_editors(std::vector<std::string>{"name="}); }) == Has("missing"));
}

}  // namespace
}  // namespace editgauge::test
