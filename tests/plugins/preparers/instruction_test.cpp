#include "common/english/instruction.hpp"

#include "helpers.hpp"
#include "property.hpp"

namespace editgauge::test {
namespace {

/// Such as "replace: cat > dog". An owner follows its part in brackets.
std::string reading_of(const std::string& instruction) {
  const english::Intent intent = english::read_instruction(instruction);
  const auto listed = [](const std::vector<english::Phrase>& phrases) {
    std::string text;
    for (const auto& [words, head, owner, side, is_plural] : phrases)
      text += (text.empty() ? " " : ", ") + words + (owner.empty() ? "" : " (" + owner + ")") +
              (side.empty() ? "" : " at " + side);
    return text;
  };
  return intent.kind + (intent.changing.empty() ? "" : ":" + listed(intent.changing)) +
         (intent.appearing.empty() ? "" : " >" + listed(intent.appearing));
}

TEST_CASE("an instruction says what kind of edit it is, what changes and what appears") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"Add a red umbrella next to the bench.", "add > red umbrella"},
      {"Could you please put a hat and a scarf on the snowman?", "add > hat, scarf"},
      {"Let the goat wear a bow tie", "add > bow tie"},
      {"There should be a kite in the sky", "add > kite"},
      {"give her a backpack", "add > backpack"},
      {"Remove the lamp on the left", "remove: lamp at left"},
      {"Take the ladder out of the picture.", "remove: ladder"},
      {"ERASE ALL OF THE PIGEONS, keeping the rest as it is", "remove: pigeons"},
      {"make the van disappear", "remove: van"},
      {"Remove the man standing in the background", "remove: man"},
      {"Replace the glass of milk with a green teapot", "replace: glass of milk > green teapot"},
      {"Turn the kettle into a teapot.", "replace: kettle > teapot"},
      {"Make the tent a cabin", "replace: tent > cabin"},
      {"delete the fork and add a spoon", "replace: fork > spoon"},
      {"Put a piano instead of the sofa", "replace: sofa > piano"},
      {"Make the dog’s collar red", "color: collar (dog)"},
      {"Change the color of the kayak to bright yellow", "color: kayak"},
      {"Make the white mug dark blue", "color: white mug"},
      {"paint the door black and white", "color: door"},
      {"The fence should be green.", "color: fence"},
      {"Make the boy smile", "attribute: boy > boy"},
      {"Change the bench's material to marble", "attribute: bench > bench"},
      {"Make the banner say \"Remove the snow. Now\"", "text: banner"},
      {"Replace the text 'OPEN' with 'CLOSED'", "text: text"},
      {"Move the vase to the right", "move: vase > vase"},
      {"Change the background to a snowy forest", "background"},
      {"Put the dog on a beach", "background"},
      {"Turn this photo into a watercolor painting", "style"},
      {"Van Gogh style", "style"},
      {"Convert to anime style", "style"},
      {"Make it snow", "weather"},
      {"Change the weather to foggy", "weather"},
      {"Change the time of day to night", "weather"},
      {"add rain", "weather"},
      {"Make the image black and white", "tone"},
      {"Increase the contrast", "tone"},
      {"Apply a vintage filter", "tone"},
      {"Zoom out", "view"},
      {"Flip the image horizontally", "view"},
      {"Show the tram from above", "view"},
      {"Make it warmer and zoom in", "view"},
      {"Remove the rear view mirror without changing the perspective", "remove: rear view mirror"},
      {"Make the kettle bigger", "move: kettle > kettle"},
      {"Increase the size of the kettle by 25%", "move: kettle > kettle"},
      {"Add snow on the roof", "add > snow"},
      {"Remove the haze from the photo", "tone"},
      {"Turn the landscape into an oil painting", "style"},
      {"Replace the street with a river", "replace: street > river"},
      {"Remove everything except the tram", "background"},
      {"Replace the word SALE with OPEN", "text: text"},
      {"The goat lowers its head", "attribute: goat > goat"},
      {"Hang a painting on the wall", "add > painting"},
      {"Remove the cup. Then make the whole picture warmer.", "tone"},
      {"把狗换成猫", "unknown"},
      {"?", "unknown"}};
  for (const auto& [instruction, reading] : cases) CHECK_MESSAGE(reading_of(instruction) == reading, instruction);
}

TEST_CASE("any run of words gives phrases that are not empty") {
  const auto words = english::words_of(
      "make the a of dog's dogs' and , . 'x' \" red into with give it her on left have no add remove change to color "
      "there be instead put far all");
  check_property(
      [&] {
        std::string instruction;
        for (int count = any_of(0, 9); count > 0; --count)
          instruction += words.at(any_of<std::size_t>(0, words.size())) + " ";
        const english::Intent intent = english::read_instruction(instruction);
        for (const auto& phrases : {intent.changing, intent.appearing})
          RC_ASSERT(std::ranges::none_of(
              phrases, [](const english::Phrase& phrase) { return phrase.text.empty() || phrase.head.empty(); }));
      },
      5000);
  CHECK(reading_of("add a " + std::string(3900, 'x')).starts_with("add"));
}

}  // namespace
}  // namespace editgauge::test
