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
  CHECK(log.warnings == Has("edited: no pair uses 1 image", "z.png"));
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

TEST_CASE_FIXTURE(Results, "rows of other editors are left out with a warning and a new editor has each key once") {
  const fs::path pairs = folder.write("p.csv", "key,ref,editor\nk,r,one\nk,r,two\nm,r,two\n");
  CHECK(listing({.path = pairs, .editors = {{"one", "1/{key}"}}}) == "k one 1/k\n");
  CHECK(log.warnings == Has("leaves out 2 pairs, such as line 3 of 'two'"));
  CHECK(listing({.path = pairs, .editors = {{"new", "n/{key}"}}}) == "k new n/k\nm new n/m\n");
}

TEST_CASE_FIXTURE(Results, "a pair whose file is missing never takes another pair's") {
  touch({"by_key/1.png", "by_key/3.png", "by_name/x.png"});
  const fs::path pairs = folder.write("p.csv", "key,ref,edited\n1,a,x.png\n2,b,1.png\n3,c,z.png\n");
  CHECK(listing({.path = pairs, .editors = {{"", "by_key", folder.path()}}}) ==
        "1 - by_key/1.png\n2 - by_key/2.png\n3 - by_key/3.png\n");
  CHECK(listing({.path = pairs, .editors = {{"", "by_name", folder.path()}}}) ==
        "1 - by_name/x.png\n2 - by_name/1.png\n3 - by_name/z.png\n");
}

TEST_CASE_FIXTURE(Results, "two pairs share a file only if they are about one edit") {
  touch({"out/result.png"});
  const auto with = [&](const char* table, const char* where) {
    return error_of([&] { listing({.path = folder.write("p.csv", table), .editors = {{"", where, folder.path()}}}); });
  };
  CHECK(with("key,ref,edited\na,r,a/result.png\nb,s,b/result.png\n", "out") ==
        Has("lines 2 and 3 would both take out/result.png"));
  CHECK(with("key,ref,editor\nk,r,one\nk,r,two\n", "out") == Has("would both take out/k.png"));
  CHECK(with("key,ref,task\na,r,color\nb,s,color\n", "{task}.png") == Has("would both take color.png"));
  CHECK(with("key,ref,edited\nhead,r,result.png\ntail,r,result.png\n", "out") == "no error");
  CHECK(with("key,ref\nhead,r\ntail,r\n", "{ref_stem}.png") == "no error");
}

TEST_CASE_FIXTURE(Results, "whatever a folder of pairs lacks or leaves unused is a warning") {
  touch({"ref/a.png", "ref/b.png", "masks/a.png", "masks/c.png", "qwen/a.png", "crashed/log.txt", "run/summary.json"});
  CHECK(listing({folder.path()}) == "a qwen qwen/a.png\nb qwen qwen/b.png\n");
  CHECK(log.warnings == Has("masks: it has no image for 1 reference, such as b", "masks: no pair uses 1 image",
                            "crashed: it holds no image"));
  CHECK(log.warnings != Has("run:"));
  CHECK(read_dataset({folder.path()}, log).pairs[0].mask == "masks/a.png");
  touch({"edited/a.png"});
  CHECK(listing({folder.path()}) == "a - edited/a.png\nb - edited/b.png\n");
  CHECK(log.warnings == Has("qwen: it is left out"));
  touch({"mask/a.png"});
  CHECK(error_of([&] { listing({folder.path()}); }) == Has("keep one of the two folders"));
}

TEST_CASE_FIXTURE(Results, "an accent finds its file whether it is written as one character or two") {
  touch({"ref/caf\u00e9.png", "edited/cafe\u0301.png"});
  CHECK(listing({folder.path()}) == "caf\u00e9 - edited/cafe\u0301.png\n");
  const Dataset dataset{.folder = folder.path()};
  CHECK(is_present(dataset.locate("ref/cafe\u0301.png")));
  CHECK(is_present(dataset.locate("edited\\caf\u00e9.png")));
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
