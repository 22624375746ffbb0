#pragma once

#include <editgauge/evaluator.hpp>
#include <source_location>

/// For the tests of a plugin, under any test framework or none. Nothing here needs weights.
namespace editgauge::testing {

/// White rectangles on black.
Image picture(cv::Size size, const std::vector<cv::Rect>& white = {});

/// The folder of the segmenter `backend: fake`, whose masks can be worked out by hand. The object is the pixels with a
/// red of 128 or more, inside the box if the prompt has one. That is the second of three candidates and scores best;
/// the first is the whole image and the third is empty. With `one_mask` there is only the object. Where the box holds
/// pure blue, its output is NaN. Its features are the image's RGB from 0 to 1, shrunk to 64x64.
///
/// The folder also has an embedder `fake`. Its input is 32x32 in patches of 8, a patch's token is its mean RGB from 0
/// to 1 followed by a 1, and the class token is the mean of those.
std::filesystem::path fake_segmenter_folder();

/// One entry of a config.
struct Subject {
  std::vector<std::filesystem::path> plugin_folders{};  ///< may be left out for a built-in pipe
  std::string pipe{};
  std::string metric{};
  Json init_config{};  ///< if it names no model, a pipe that takes one gets the fake segmenter
  Json runtime_params{};
  Scope scope = Scope::all;
};

/// Loads the plugin and scores the pair, by the same road as a run. Throws for a fault in the subject.
Score score(const Subject& subject, const ImagePair& pair);

// These throw an Error that names the calling line.
void expect(const Score& score, double value, double tolerance = 1e-9,
            std::source_location place = std::source_location::current());
void expect(const Score& score, NullKind kind, std::source_location place = std::source_location::current());

}  // namespace editgauge::testing
