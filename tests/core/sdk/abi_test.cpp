#include <editgauge/abi.hpp>
#include <set>

#include "helpers.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace editgauge::test {
namespace {

TEST_CASE("the ABI number is that of the public headers") {
  const fs::directory_iterator headers(fs::path(EDITGAUGE_SOURCE_FOLDER) / "core/sdk/include/editgauge");
  std::string code;
  for (const fs::path& header : std::set<fs::path>(begin(headers), end(headers))) {
    for (const std::string& line : split(read_file(header), '\n')) code += line.substr(0, line.find("//"));
  }
  std::erase(code, ' ');
  CHECK_MESSAGE(EDITGAUGE_SDK_ABI " " + sha256(code).substr(0, 16) == "2 b730ef7490df2108",
                "A public header changed. Raise EDITGAUGE_SDK_ABI, unless a plugin built before still works. Then put "
                "the new text here.");
}

}  // namespace
}  // namespace editgauge::test
