#include "support/text_file.hpp"

#include "helpers.hpp"
#include "property.hpp"

namespace editgauge::test {
namespace {

TEST_CASE("a text file reads the same wherever its pieces end") {
  const Folder folder;
  check_property([&] {
    // The first piece ends within the lines after the padding.
    std::string bytes(any_of<std::size_t>(65'500, 65'540), 'x');
    std::string expected = bytes;
    for (int line = 0; line < 8; ++line) {
      const std::string words = std::array{"a", "é", "猫猫", "😀"}.at(any_of<std::size_t>(0, 4));
      bytes += words + std::array{"\n", "\r\n", "\r\r\n", "\r"}.at(any_of<std::size_t>(0, 4));
      expected += words + '\n';
    }
    RC_ASSERT(read_text(folder.write("text", bytes)) == expected);
    RC_ASSERT(error_of([&] {
                read_text(folder.write("text", bytes + "\nok\n\xff"));
              }).find(bytes.ends_with('\r') ? "text:10:" : "text:11:") != std::string::npos);
  });
}

}  // namespace
}  // namespace editgauge::test
