#include <editgauge/testing.hpp>

// The fake segmenter finds what is white, so the answers can be worked out by hand.
int main() {
  using namespace editgauge;
  using namespace editgauge::testing;
  Subject kept{.plugin_folders = {EDITGAUGE_PLUGIN_FOLDER}, .pipe = "example-pipe", .metric = "kept"};

  // A square of 20 pixels moves 5 to the right.
  ImagePair pair{.ref = picture({64, 48}, {{10, 10, 20, 20}}),
                 .edited = picture({64, 48}, {{15, 10, 20, 20}}),
                 .boxes = {{5, 5, 40, 40}}};
  expect(score(kept, pair), 15.0 / 20);

  kept.runtime_params = {{"margin", 3}};
  expect(score(kept, pair), 18.0 / 20);

  pair.boxes.clear();
  expect(score(kept, pair), NullKind::not_applicable);
}
