#include <editgauge/testing.hpp>

int main() {
  using namespace editgauge;
  using namespace editgauge::testing;
  const Evaluator evaluator = Evaluator::from_yaml(R"(
    prepare: {example-preparer: {}}
    metric_configs: {l1: {pipe_name: pixel-pipe, scope: edit_area}})",
                                                   {.plugin_folders = {EDITGAUGE_PLUGIN_FOLDER}});

  // The edit keeps a quarter of the white square.
  const Image square = picture({64, 48}, {{10, 10, 20, 20}});
  expect(evaluator.score({.ref = square, .edited = picture({64, 48}, {{10, 10, 10, 10}})})["l1"], 0.75);
  expect(evaluator.score({.ref = picture({64, 48}), .edited = square})["l1"], NullKind::not_applicable);
}
