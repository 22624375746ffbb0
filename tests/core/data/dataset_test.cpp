#include "dataset/dataset.hpp"

#include "helpers.hpp"
#include "property.hpp"
#include "support/text.hpp"

namespace editgauge::test {
namespace {

constexpr const char* sound_row = R"({"key": "sound", "ref": "r.png", "edited": "e.png"})";

struct Pairs {
  std::vector<Pair> read(const std::string& content) {
    std::vector<Pair> pairs;
    for (const Pair& pair : read_dataset({folder.write("pairs.jsonl", content)}, log).pairs) pairs.push_back(pair);
    return pairs;
  }

  /// The pair of a row that follows a sound one.
  Pair second(const std::string& row) { return read(std::string(sound_row) + "\n" + row).at(1); }

  Folder folder;
  Log log;
};

TEST_CASE_FIXTURE(Pairs, "a row gives its fields and passes the others through in order") {
  const Pair pair =
      second(R"({"seed": 3, "key": 17, "editor": "m", "ref": "a b.png", "edited": "é.png", "task": "color",)"
             R"( "coords": [[1, 2.5, 3, 4]], "edited_coords": [[5, 6, 7, 8]], "instruction": "Redder."})");
  CHECK(pair.malformed.empty());
  CHECK(pair.key == "17");
  CHECK(pair.editor == "m");
  CHECK(pair.ref == "a b.png");
  CHECK(pair.edited == "é.png");
  CHECK(pair.boxes == std::vector<WrittenBox>{{1, 2.5, 3, 4}});
  CHECK(pair.edited_boxes == std::vector<WrittenBox>{{5, 6, 7, 8}});
  CHECK(pair.text().instruction == "Redder.");
  CHECK(pair.meta == R"({"seed":3,"task":"color","instruction":"Redder."})");
  CHECK(log.warnings.empty());
}

TEST_CASE_FIXTURE(Pairs, "synonyms and one bare box work and the edited file's stem is the default key") {
  const Pair pair =
      second(R"({"source_image_path": "r.png", "edited_image": "out/dog.v2.png", "boxes": [1, 2, 3, 4]})");
  CHECK(pair.key == "dog.v2");
  CHECK(pair.ref == "r.png");
  CHECK(pair.boxes == std::vector<WrittenBox>{{1, 2, 3, 4}});
  CHECK(pair.meta == "{}");
}

TEST_CASE_FIXTURE(Pairs, "blank lines and a byte order mark and CRLF change nothing but line numbers") {
  const std::vector<Pair> pairs =
      read(fmt::format("\xef\xbb\xbf{}\r\n \r\n{}\r\n\r\n", sound_row, R"({"ref": "r", "edited": "x"})"));
  REQUIRE(pairs.size() == 2);
  CHECK(pairs[0].malformed.empty());
  CHECK(pairs[1].line == 3);
}

TEST_CASE_FIXTURE(Pairs, "a malformed row is kept with its reason and as much of its identity as it has") {
  CHECK(second(R"({"key": "k", "ref": "r")").malformed == Has("pairs.jsonl:2:", "not JSON"));
  CHECK(second("[1, 2]").key == "line 2");
  CHECK(second(R"({"ref": "r", "edited": "e", "coords": [[1e999, 0, 1, 1]]})").malformed == Has("too large"));
  CHECK(second(std::string(100'000, '[')).malformed == Has("nesting"));
  CHECK(second(R"({"ref": "r\u0000.png", "edited": "e"})").malformed == Has("NUL"));
  CHECK(second(R"({"ref": ["r"], "edited": "e"})").malformed == Has("'ref' must be text"));
  CHECK(second(R"({"key": "k", "ref": "r"})").malformed == Has("no 'edited'"));

  const Pair short_box = second(R"({"key": "k", "editor": "m", "ref": "r", "edited": "e", "coords": [[1, 2, 3]]})");
  CHECK(short_box.malformed == Has("pairs.jsonl:2:", "four numbers"));
  CHECK(short_box.key == "k");
  CHECK(short_box.editor == "m");
}

TEST_CASE_FIXTURE(Pairs, "a repeated pair is an error with both lines but another editor is no repeat") {
  CHECK(error_of([&] { read(fmt::format("{0}\n\n{0}", sound_row)); }) == Has("pairs.jsonl:3:", "'sound'", "line 1"));
  CHECK(second(R"({"key": "sound", "editor": "m", "ref": "r", "edited": "e"})").malformed.empty());
}

TEST_CASE_FIXTURE(Pairs, "a file without one sound row stops the run") {
  CHECK(error_of([&] { read("\n"); }) == Has("pairs.jsonl", "no usable pair"));
  CHECK(error_of([&] { read(R"({"reference": "r", "edited": "e"})"); }) == Has("no usable pair", "no 'ref'"));
  CHECK(error_of([&] { read_dataset({folder / "missing.jsonl"}, log); }) == Has("missing.jsonl", "No such file"));
}

TEST_CASE_FIXTURE(Pairs, "a field that nearly spells one of ours gets one warning") {
  read(R"({"ref": "r", "edited": "a", "cords": [], "seed": 1})"
       "\n"
       R"({"ref": "r", "edited": "b", "cords": []})");
  CHECK(log.warnings == "pairs.jsonl:1: the field 'cords' only passes through to meta. Did you mean 'coords'?\n");
}

TEST_CASE_FIXTURE(Pairs, "boxes are never lost without a word") {
  CHECK(second(R"({"ref": "r", "edited": "a", "coords": [], "boxes": [1, 2, 3, 4]})").malformed ==
        Has("'boxes' gives 'coords' a second value"));
  CHECK(second(R"({"ref": "r", "edited": "a", "coords": [1, 2, 3, 4], "coords": []})").malformed ==
        Has("'coords' twice"));
  CHECK(log.warnings.empty());
  second(R"({"ref": "r", "edited": "a", "box": [1, 2, 3, 4], "bboxes": [], "bbox": [1, 2, 3, 4]})");
  CHECK(log.warnings == Has("'box' only", "'bboxes' only"));
}

TEST_CASE_FIXTURE(Pairs, "a task or an instruction of any type costs no score") {
  CHECK(second(R"({"ref": "r", "edited": "a", "task": ["a", "b"], "instruction": {"en": "x"}})").malformed.empty());
}

TEST_CASE_FIXTURE(Pairs, "roles are one for each box") {
  const std::string start = R"({"ref": "r", "edited": "a", "coords": [[0, 0, 1, 1], [0, 0, 2, 2]], "roles": )";
  CHECK(second(start + R"(["Edit", "keep"]})").roles == std::vector{Role::edit, Role::keep});
  CHECK(second(start + R"(["edit"]})").malformed == Has("1 role for 2 boxes"));
  CHECK(second(start + R"(["edit", "kept"]})").malformed == Has("not 'kept'"));
}

TEST_CASE_FIXTURE(Pairs, "pairs past a limit are refused with the variable that raises it") {
  const Variable boxes("EDITGAUGE_MAX_BOXES", "1");
  CHECK(second(R"({"ref": "r", "edited": "a", "coords": [[0, 0, 1, 1], [0, 0, 2, 2]]})").malformed ==
        Has("EDITGAUGE_MAX_BOXES"));
  const Variable line("EDITGAUGE_MAX_LINE_BYTES", "100");
  CHECK(error_of([&] { second(std::string(101, ' ')); }) == Has("pairs.jsonl:2:", "EDITGAUGE_MAX_LINE_BYTES"));
  CHECK(error_of([&] { read_dataset({"/dev/zero"}, log); }) == Has("/dev/zero:1:", "100 bytes in a line"));
}

TEST_CASE_FIXTURE(Pairs, "any boxes come back exactly as they were written") {
  check_property(
      [&](const std::vector<std::array<double, 4>>& corners) {
        const Pair pair = second(Json{{"ref", "r"}, {"edited", "e2"}, {"coords", corners}}.dump());
        RC_ASSERT(pair.malformed.empty());
        RC_ASSERT(pair.boxes == corners);
      },
      50);
}

TEST_CASE_FIXTURE(Pairs, "a damaged row costs no other row") {
  check_property([&] {
    std::string row =
        mutated(R"({"key": "k", "ref": "r.png", "edited": "e.png", "coords": [[1, 2, 30, 40]], "x": {"y": [null]}})");
    std::erase_if(row, [](unsigned char byte) { return byte < ' ' || byte > '~'; });
    row.front() = '{';
    const std::vector<Pair> pairs = read(fmt::format("{}\n{}", row, sound_row));
    RC_ASSERT(pairs.size() == 2U);
    RC_ASSERT(!pairs[0].key.empty());
    RC_ASSERT(Json::accept(pairs[0].meta));
    RC_ASSERT(pairs[1].key == "sound" && pairs[1].malformed.empty());
  });
}

}  // namespace
}  // namespace editgauge::test
