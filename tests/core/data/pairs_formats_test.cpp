// One set of pairs, saved in each way that people save them.
#include <fmt/ranges.h>

#include "dataset/dataset.hpp"
#include "dataset/fields.hpp"
#include "helpers.hpp"
#include "property.hpp"
#include "support/text.hpp"

namespace editgauge::test {
namespace {

constexpr const char* first =
    R"({"key": "007", "ref": "my refs/é.png", "edited": "a.png", "coords": [[1.5, 2, 30, 40], [5, 6, 7, 8]], "task": "t"})";
constexpr const char* second = R"({"key": "b", "ref": "r.png", "edited": "b.png"})";
constexpr const char* clean_csv =
    "key,ref,edited,coords,task\n"
    "007,my refs/é.png,a.png,\"[[1.5, 2, 30, 40], [5, 6, 7, 8]]\",t\n"
    "b,r.png,b.png,,\n";
constexpr const char* expected =
    "007|my refs/é.png|a.png|[[1.5, 2, 30, 40], [5, 6, 7, 8]]|{\"task\":\"t\"}|\n"
    "b|r.png|b.png|[]|{}|\n";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t place = 0; (place = text.find(from, place)) != std::string::npos; place += to.size())
    text.replace(place, from.size(), to);
  return text;
}

/// For text whose only letter beyond ASCII is é.
std::string as_utf16(const std::string& text, bool big_endian) {
  std::string wide;
  for (const char letter : replaced(text, "é", "\xe9"))
    wide += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  return wide;
}

struct Saved {
  /// A line for each pair, or the error.
  std::string read(const std::string& content, const std::string& name = "pairs.txt") {
    std::string text;
    const std::string error = error_of([&] {
      for (const Pair& pair : read_dataset({folder.write(name, content)}, log).pairs) {
        text +=
            fmt::format("{}|{}|{}|{}|{}|{}\n", pair.key, pair.ref, pair.edited, pair.boxes, pair.meta, pair.malformed);
      }
    });
    return error == "no error" ? text : error;
  }

  Folder folder;
  Log log;
};

TEST_CASE_FIXTURE(Saved, "JSON in any layout gives the same pairs") {
  CHECK(read(fmt::format("{}\n{}", first, second)) == expected);
  CHECK(read(fmt::format("# made tonight\n{},\n{},\n", first, second)) == expected);
  CHECK(read(fmt::format("[{}, {}]", first, second)) == expected);
  CHECK(read(fmt::format("[\n{},\n// a note\n{},\n]\n", first, second)) == expected);
  CHECK(read(Json::parse(first).dump(2) + "\n" + Json::parse(second).dump(2)) == expected);
  CHECK(read(fmt::format(R"({{"version": 2, "pairs": [{}, {}]}})", first, second)) == expected);
  CHECK(read(fmt::format("{}\n{}", first,
                         R"({"Key": "b", "REF": "r.png", "Edited Image": "b.png", "coords": NaN, "task": NaN})")) ==
        expected);
  CHECK(
      read(
          R"({"key": {"0": "007", "1": "b"}, "ref": {"0": "my refs\/\u00e9.png", "1": "r.png"}, "edited": {"0": "a.png", "1": "b.png"},)"
          R"( "coords": {"0": "[(1.5, 2, 30, 40), (5, 6, 7, 8)]", "1": null}, "task": {"0": "t", "1": null}})") ==
      expected);
  CHECK(log.warnings.empty());
}

TEST_CASE_FIXTURE(Saved, "any encoding and line end gives the same pairs") {
  for (const std::string& clean : {std::string(clean_csv), fmt::format("{}\n{}\n", first, second)}) {
    const std::string windows = replaced(clean, "\n", "\r\n");
    CHECK(read("\xef\xbb\xbf" + windows) == expected);
    CHECK(read(replaced(clean, "\n", "\r")) == expected);
    CHECK(read(replaced(clean, "\n", "\r\r\n")) == expected);
    CHECK(read("\xff\xfe" + as_utf16(windows, false)) == expected);
    CHECK(read("\xfe\xff" + as_utf16(clean, true)) == expected);
    CHECK(read(as_utf16(clean, false)) == Has("pairs.txt:1:", "save it as UTF-8"));
  }
  CHECK(log.warnings.empty());
  CHECK(read(replaced(clean_csv, "é", "\xe9")) == Has("pairs.txt:2:", "CSV UTF-8"));
}

TEST_CASE_FIXTURE(Saved, "tables as spreadsheets and pandas save them give the same pairs") {
  CHECK(read(clean_csv) == expected);
  CHECK(read(std::string("[Run 12] \"final\n,,,,\n\n") + clean_csv + ",,,,\n\n", "pairs.csv") == expected);
  CHECK(read("sep=;\n Key ;REF;Edited;Coords;Task\n=\"007\";my refs/é.png ;a.png;[(1.5, 2, 30, 40), (5, 6, 7, "
             "8)];t\nb;r.png;b.png;NaN;#N/A") == expected);
  CHECK(read("\tkey\tref\tedited\tcoords\ttask\n0\t007\tmy refs/é.png\ta.png\t1.5,2,30,40; "
             "5,6,7,8\tt\n1\tb\tr.png\tb.png\n") == expected);
  CHECK(read("key;ref;edited;x1;y1;x2;y2;task\n007;my refs/é.png;a.png;1,500;2;30,0;40;t\nb;r.png;b.png;;;;;\n007;my "
             "refs/é.png;a.png;5;6;7;8;t") == expected);
  CHECK(log.warnings.empty());
}

TEST_CASE_FIXTURE(Saved, "quotes keep a cell whole and line numbers right") {
  const std::string text = read("ref,edited,note\nr,a,\"one, \"\"two\"\"\nthree\"\nr,b,\"Open\" to 5\" high\nr\n");
  CHECK(text == Has(R"({"note":"one, \"two\"\nthree"})", R"({"note":"\"Open\" to 5\" high"})",
                    "pairs.txt:5: it has no 'edited'"));
}

TEST_CASE_FIXTURE(Saved, "what is ambiguous or cut short gets a message that names the cause") {
  CHECK(read("ref,edited,x1,y1,x2,y2\nr,e,0,0,\"1,234\",9") == Has("pairs.txt:2:", "'1,234'", "thousands"));
  CHECK(read("ref;edited;x1;y1;x2;y2\nr;e;0,5;0;1.234;9") == Has("'1.234'", "thousands"));
  CHECK(read("ref,edited,x1,y1,x2,y2\nr,e,0,0,5,") == Has("four numbers"));
  CHECK(read("ref,edited,coords\nr,e,[[1, 2, 3, 4]]") == Has("more cells than the header"));
  CHECK(read("ref,edited,note\nr,a,\"open\nr,b,x\nr,c,\"quoted\"") == Has("pairs.txt:2:", "never closes"));
  CHECK(read("ref,edited,edited\nr,a,b") == Has("two columns"));
  CHECK(read("key,ref,edited,x1,y1,x2,y2\nk,r,a,0,0,1,1\nk,r,b,0,0,2,2") == Has("pairs.txt:3:", "already on line 2"));
  CHECK(read("source,result\nr,e") == Has("no header with a 'ref' column"));
  CHECK(read(fmt::format("[{},\n{},", first, second)) == Has("truncated"));
  CHECK(read("{'ref': 'r', 'edited': 'e'}") == Has("json.dumps"));
  CHECK(read("PK\x03\x04 and so on") == Has("workbook", "CSV"));
}

TEST_CASE_FIXTURE(Saved, "corner columns cannot be declared to be something else") {
  const DatasetSettings settings{.path = folder.write("p.csv", "ref,edited,x1,y1,x2,y2\nr,e,0,0,1,1"),
                                 .box_format = BoxFormat::xywh};
  CHECK(error_of([&] { read_dataset(settings, log); }) == Has("p.csv:2:", "box_format is xywh"));
}

TEST_CASE_FIXTURE(Saved, "a path from Windows finds its file") {
  const Dataset dataset = read_dataset({folder.write("p.csv", "ref,edited\nrefs\\a.png,out\\b.png")}, log);
  CHECK(dataset.pairs[0].key == "b");
  CHECK(dataset.locate(dataset.pairs[0].ref) == folder / "refs/a.png");
}

TEST_CASE("boxes are read as Python and NumPy print them and never regrouped") {
  const std::vector<WrittenBox> two{{1, 2, 3, 4}, {5, 6, 7, 8}};
  for (const char* text : {"((1, 2, 3, 4), (5, 6, 7, 8),)", "[[1. 2. 3. 4.]\n [5. 6. 7. 8.]]",
                           "array([[1, 2, 3, 4], [5, 6, 7, 8]], dtype=int32)",
                           "[(np.int64(1), np.float32(2.0), 3, 4), ['5', '6', '7', '8e0']]"}) {
    CHECK_MESSAGE(parse_boxes(text) == two, text);
  }
  for (const char* text : {"1,2,3,4,5,6,7,8", "[[1, 2], [3, 4]]", "[1,5; 2,5; 3; 4]", "[[1, 2, 3, nan]]",
                           "[[1, 2, 3, 4]", "[[1, 2, 3, 4], ...]"}) {
    CHECK_MESSAGE(!parse_boxes(text), text);
  }
}

TEST_CASE_FIXTURE(Saved, "any text comes back from a quoted cell") {
  check_property([&] {
    const auto note = "x" + *rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab ,;\t\n\"'=\\")));
    const char separator = *rc::gen::elementOf(std::string(",;\t"));
    const std::string table =
        fmt::format("ref{0}note{0}edited\nr{0}\"{1}\"{0}e\n", separator, replaced(note, "\"", "\"\""));
    RC_ASSERT(read(table) == fmt::format("e|r|e|[]|{}|\n", Json{{"note", note}}.dump()));
  });
}

}  // namespace
}  // namespace editgauge::test
