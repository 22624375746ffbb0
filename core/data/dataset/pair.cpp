#include "dataset/pair.hpp"

#include "support/text.hpp"

namespace editgauge {

PairText text_of_row(const Json& fields) {
  PairText text = PairText::of(fields);
  for (const char* name : {"edit_instruction", "edit_prompt", "prompt"}) {
    if (text.instruction.empty() && text.meta.contains(name)) text.instruction = plain_text(text.meta.at(name));
  }
  return text;
}

}  // namespace editgauge
