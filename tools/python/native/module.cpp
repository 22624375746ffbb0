// editgauge._native, as editgauge/_native.pyi describes it.
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include "arrays.hpp"
#include "batches.hpp"
#include "commands/program.hpp"
#include "components.hpp"
#include "config/keys.hpp"
#include "dataset/fields.hpp"
#include "host.hpp"
#include "image/header.hpp"
#include "job.hpp"
#include "net/http.hpp"
#include "process/installation.hpp"
#include "scorer.hpp"
#include "support/text.hpp"

namespace nb = nanobind;
namespace fs = std::filesystem;

namespace editgauge::python {
namespace {

/// Python's share of an object that jobs use too.
template <class Object>
struct Shared {
  Shared() = default;
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;

  /// A forked process must leak it: it would wait for threads that only its parent has.
  ~Shared() {
    if (::getpid() != process) std::ignore = object.release();
  }

  template <class Work>
  [[nodiscard]] Job start(Work work) const {
    return Job([target = *object, work = std::move(work)] { return Json(work(*target)); });
  }

  pid_t process = ::getpid();
  std::unique_ptr<std::shared_ptr<Object>> object = std::make_unique<std::shared_ptr<Object>>(new Object());
};

/// Copies the pixels, since a job may outlive the call.
Raster raster_of(const Pixels& pixels, bool has_inks, const nb::bytes& exif, const nb::bytes& profile, bool lossy,
                 const std::optional<Pixels>& indices) {
  Raster raster{.pixels = view_of(pixels),
                .order = has_inks ? Raster::Order::cmyk : Raster::Order::rgb,
                .lossy = lossy,
                .orientation = exif_orientation({exif.c_str(), exif.size()}),
                .profile = {profile.c_str(), profile.size()},
                .indices = indices ? view_of(*indices).clone() : cv::Mat()};
  const nb::gil_scoped_release released;
  if (raster.pixels.type() == CV_8UC3) {
    // Only a view, so that the image can hand its memory on to the next.
    const cv::Mat& rgb = raster.owner.emplace(Image::from_rgb(raster.pixels)).rgb();
    raster.pixels = cv::Mat(rgb.size(), rgb.type(), rgb.data);
  } else {
    raster.pixels = raster.pixels.clone();
  }
  return raster;
}

void bind_scorer(nb::module_& module) {
  using Held = std::optional<Raster>;
  nb::class_<Raster>(module, "Raster")
      .def(nb::new_(&raster_of), nb::arg("pixels"), nb::arg("has_inks") = false, nb::arg("exif") = nb::bytes(""),
           nb::arg("profile") = nb::bytes(""), nb::arg("lossy") = false, nb::arg("indices") = nb::none());
  const auto hold = [](const Held& ref, const Held& edited, const Held& target, const Held& mask) {
    return PairImages{{ref}, {edited}, {mask}, {target}};
  };
  nb::class_<PairImages>(module, "Images")
      .def(nb::new_(+hold), nb::arg("ref") = nb::none(), nb::arg("edited") = nb::none(), nb::arg("target") = nb::none(),
           nb::arg("mask") = nb::none());
  nb::class_<Row>(module, "Row").def(nb::new_([](std::size_t number, std::string_view fields, std::string fault) {
    return Row{number, Json::parse(fields), std::move(fault)};
  }));
  nb::class_<PipelineSettings>(module, "Settings")
      .def(nb::new_([](std::vector<fs::path> plugin_folders, int threads, int gpu, bool has_cache,
                       const std::string& cache) {
        return PipelineSettings{std::move(plugin_folders), threads > 0 ? threads : available_cores(),
                                has_cache ? std::optional(CacheSettings::from_environment(cache)) : std::nullopt, gpu};
      }));

  using Self = const Shared<Scorer>&;
  nb::class_<Shared<Scorer>>(module, "Scorer")
      .def(nb::init<>())
      .def("load",
           [](Self self, const Source& source, const PipelineSettings& settings, bool with_flags) {
             return self.start([=](Scorer& scorer) { return scorer.load(source, settings, with_flags); });
           })
      .def("load_pipe",
           [](Self self, const Source& source, const PipelineSettings& settings) {
             return self.start([=](Scorer& scorer) { return scorer.load_pipe(source, settings); });
           })
      .def(
          "score",
          [](Self self, const Row& row, const PairImages& images, const std::optional<Source>& call) {
            return self.start([=](Scorer& scorer) { return scorer.score(row, images, call); });
          },
          nb::arg("row"), nb::arg("images"), nb::arg("call") = nb::none());
}

void bind_batches(nb::module_& module) {
  using Self = const Shared<Batches>&;
  nb::class_<Shared<Batches>>(module, "Batches")
      .def(nb::init<>())
      .def("open",
           [](Self self, const Source& source, const std::string& pairs, const std::vector<std::string>& edited,
              const std::string& boxes, std::size_t limit, const fs::path& out, const std::vector<fs::path>& plugins) {
             return self.start([=](Batches& all) {
               return all.open(source, {pairs, edited, boxes, readers_in(plugins)}, limit, out);
             });
           })
      .def("cut", [](Self self, std::size_t count) { return self.start([=](Batches& all) { return all.cut(count); }); })
      .def("packed",
           [](Self self, std::size_t batch) {
             const std::string bytes = (*self.object)->packed(batch);
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("add", [](Self self, const fs::path& run) { return self.start([=](Batches& all) { return all.add(run); }); })
      .def("publish", [](Self self, double seconds, double min_coverage) {
        return self.start([=](const Batches& all) { return all.publish(seconds, min_coverage); });
      });
}

nb::bytearray decode_mask(std::string_view record) {
  const Mask mask = decode(mask_from(Json::parse(record)));
  return nb::bytearray(mask.pixels().data, mask.pixels().total());
}

int run_program(const std::vector<nb::bytes>& encoded) {
  std::vector<std::string> words;
  for (const nb::bytes& word : encoded) words.emplace_back(word.c_str(), word.size());
  const nb::gil_scoped_release released;
  return cli::run_program(words);
}

void bind(nb::module_& module) {
  nb::set_leak_warnings(false);  // A program may well keep a pipe to its end.
  const nb::exception<Error> error(module, "Error", PyExc_ValueError);
  error.attr("__module__") = "editgauge";
  error.attr("__doc__") = "A fault that the user can mend. Its message names the file, the cause and the cure.";

  module.attr("VERSION") = EDITGAUGE_VERSION;
  module.attr("LIBTORCH_RELEASE") = EDITGAUGE_BUILT_FOR_LIBTORCH;
  module.attr("LIBTORCH_FOLDER") = EDITGAUGE_LIBTORCH_FOLDER;
  module.attr("LIBTORCH_HAS_CUDA") = EDITGAUGE_LIBTORCH_HAS_CUDA != 0;
  module.def("installation_folder", &installation_folder);
  module.attr("MODEL_OPTIONS") = names_of(model_options());
  module.def("run_program", &run_program);
  module.def("use_certificates", [](std::string file) { default_certificates() = std::move(file); });
  module.def("encode_mask", [](const Pixels& pixels) { return to_text(to_json(encode(Mask(view_of(pixels))))); });
  module.def("own_field", &own_field);
  module.def("decode_mask", &decode_mask);
  nb::class_<Source>(module, "Source")
      .def(nb::init<fs::path, std::optional<std::string>, std::vector<std::string>, fs::path>(), nb::arg("name"),
           nb::arg("text").none(), nb::arg("overrides"), nb::arg("folder"));
  bind_job(module);
  bind_scorer(module);
  bind_batches(module);
  bind_sam(module);
  become_host();
}

}  // namespace
}  // namespace editgauge::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): the macro declares it
  editgauge::python::bind(module);
}
