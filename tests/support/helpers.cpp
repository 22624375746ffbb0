#include "helpers.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "api/names.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge::test {

fs::path data_file(const std::string& name) { return fs::path(EDITGAUGE_SOURCE_FOLDER) / "tests" / "data" / name; }

fs::path fixture(const std::string& name) { return fs::path(EDITGAUGE_FIXTURE_FOLDER) / name; }

std::optional<fs::path> test_data_or_skip() {
  if (const auto folder = environment_variable("EDITGAUGE_TEST_DATA")) return *folder;
  fmt::print("Skipped: set EDITGAUGE_TEST_DATA to the folder that holds data/ and expected/\n");
  return std::nullopt;
}

Json read_json(const fs::path& file) { return Json::parse(read_file(file)); }

std::vector<Json> read_json_lines(const fs::path& file) {
  std::vector<Json> records;
  for (const std::string& line : split(trim(read_file(file)), '\n')) records.push_back(Json::parse(line));
  return records;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

bool operator==(const std::string& text, const Has& has) {
  return std::ranges::all_of(has.parts, [&](const std::string& part) { return text.find(part) != std::string::npos; });
}

std::ostream& operator<<(std::ostream& stream, const Has& has) { return stream << "text with " << Json(has.parts); }

Folder::Folder() {
  std::string name = fs::canonical(fs::temp_directory_path()) / "editgauge-test-XXXXXX";
  REQUIRE(::mkdtemp(name.data()) != nullptr);
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Folder::write(const fs::path& name, std::string_view content) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

fs::path Folder::write(const fs::path& name, const Image& image) const {
  cv::Mat bgr;
  cv::cvtColor(image.rgb(), bgr, cv::COLOR_RGB2BGR);
  std::vector<uchar> png;
  cv::imencode(".png", bgr, png);
  return write(name, std::string(png.begin(), png.end()));
}

Variable::Variable(std::string name, const std::string& value)
    : name_(std::move(name)), before_(environment_variable(name_)) {
  ::setenv(name_.c_str(), value.c_str(), 1);
}

Variable::~Variable() {
  if (before_) {
    ::setenv(name_.c_str(), before_->c_str(), 1);
  } else {
    ::unsetenv(name_.c_str());
  }
}

void Log::note(std::string_view message) {
  const std::scoped_lock lock(mutex);
  notes += fmt::format("{}\n", message);
}

void Log::warn(std::string_view message) {
  const std::scoped_lock lock(mutex);
  warnings += fmt::format("{}\n", message);
}

void Log::progress(const Progress& progress) {
  const std::scoped_lock lock(mutex);
  done = progress.done;
}

Image flat(cv::Size size, const cv::Scalar& rgb) { return Image::from_rgb(cv::Mat(size, CV_8UC3, rgb)); }

Sample sample_of(const Image& ref, const Image& edited, std::vector<Box> boxes, std::string instruction) {
  Sample sample(ref, edited);
  sample.boxes = std::move(boxes);
  sample.text.instruction = std::move(instruction);
  return sample;
}

Scorer::Scorer(const std::string& entries, int threads)
    : pipeline(parse_config("metric_configs: {" + entries + "}", "test.yaml"),
               {.plugin_folders = {fixture("scripted_pipe"), testing::fake_segmenter_folder()}, .threads = threads},
               log) {
  pipeline.prepare_models();
  for (const Entry& entry : pipeline.entries()) entry.load_models();
  scorer_ = std::make_unique<PairScorer>(pipeline, no_files_);
}

std::vector<Score> Scorer::all(const Sample& sample) const {
  const Pair pair;
  LoadedPair loaded{.result = {.pair = &pair}, .sample = sample};
  scorer_->score(loaded);
  return std::move(loaded.result.scores);
}

double value_of(const Score& score) {
  REQUIRE(null_of(score) == "scored");
  return *score.value();
}

std::string null_of(const Score& score) {
  const Null* null = score.null();
  return null != nullptr ? fmt::format("{}: {}", name_of(null->kind), null->reason) : "scored";
}

}  // namespace editgauge::test
