#include <editgauge/evaluator.hpp>
#include <iostream>

int main(int count, char** words) {
  using namespace editgauge;
  const Evaluator evaluator(count > 1 ? words[1] : "sam-iou-tiny");
  const PairScores found = evaluator.score(
      {.ref = read_image("ref/dog.jpg"), .edited = read_image("edited/dog_red.jpg"), .boxes = {{47, 143, 512, 512}}});
  for (const std::string& name : found.names) {
    if (const auto value = found[name].value()) {
      std::cout << name << ' ' << *value << '\n';
    } else {
      std::cout << name << " is null: " << found[name].null()->reason << '\n';
    }
  }
}
