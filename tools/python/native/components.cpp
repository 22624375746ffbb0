#include "components.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/vector.h>

#include <editgauge/mask_processor.hpp>
#include <editgauge/sam_segmentation_mixin.hpp>

#include "api/names.hpp"
#include "arrays.hpp"
#include "results/pair_result.hpp"
#include "sample/preparation.hpp"
#include "support/text.hpp"

namespace nb = nanobind;

namespace editgauge::python {
namespace {

/// Python's view of a pipe's segmenter. Python may keep it for longer than the run lasts.
struct Sam {
  [[nodiscard]] nb::list best_masks(const Pixels& pixels, const std::vector<std::array<double, 4>>& corners,
                                    bool remember) const {
    const auto sam = mixin.lock();
    if (!sam) throw Error("this pipe's run is over, and its model is gone");
    std::vector<Box> boxes;
    for (const auto& [x1, y1, x2, y2] : corners) boxes.push_back({x1, y1, x2, y2});
    std::vector<std::optional<Mask>> masks;
    {
      const nb::gil_scoped_release released;
      const Image image = Image::from_rgb(view_of(pixels));
      for (const BestMask& best : remember ? sam->remembered_best_masks(image, boxes) : sam->best_masks(image, boxes))
        masks.push_back(best.found ? std::optional(decode(best.found->mask)) : std::nullopt);
    }
    nb::list arrays;
    for (const std::optional<Mask>& mask : masks) arrays.append(array_of(mask));
    return arrays;
  }

  std::weak_ptr<const SamSegmentationMixin> mixin;
};

Json corners_of(const std::vector<Box>& boxes) {
  Json list = Json::array();
  for (const Box& box : boxes) list.push_back(to_json(box));
  return list;
}

/// What a Request and a PreparerRequest have in common.
template <class Asked>
Json fields_of(const Asked& request) {
  Json roles = Json::array();
  for (const Role role : request.roles) roles.push_back(name_of(role));
  return {{"boxes", corners_of(request.boxes)}, {"roles", roles}, {"text", request.text.fields()}};
}

template <class Kind>
class InPython : public Kind {
 public:
  InPython(Handle plugin, bool has_sam, Options options, Context& context)
      : plugin_(std::move(plugin)),
        options_(std::move(options)),
        sam_(has_sam ? std::make_shared<SamSegmentationMixin>(options_, context) : nullptr) {}

  void check_models() const override {
    with_python([&](nb::handle /*host*/) { made_ = hold(plugin_->attr("make")(to_text(options_.json()), Sam{sam_})); });
  }

 protected:
  /// Gives the record that Python answers with.
  template <class Asked, class AddArrays>
  [[nodiscard]] Json ask(const Asked& request, const Json& fields, AddArrays add_arrays) const {
    return Json::parse(with_python([&](nb::handle /*host*/) {
      nb::dict arrays;
      arrays["ref"] = array_of(request.ref);
      arrays["edited"] = array_of(request.edited);
      arrays["edit_mask"] = array_of(request.edit_mask);
      add_arrays(arrays);
      return nb::cast<std::string>((*made_)(to_text(fields), arrays));
    }));
  }

 private:
  Handle plugin_;
  Options options_;
  std::shared_ptr<const SamSegmentationMixin> sam_;
  mutable Handle made_;
};

class PythonPipe final : public InPython<Pipe> {
 public:
  using InPython::InPython;

  [[nodiscard]] Score score(const Request& request) const override {
    Json fields = fields_of(request);
    fields.update({{"edited_boxes", corners_of(request.edited_boxes)},
                   {"scope", name_of(request.scope)},
                   {"prepared", request.prepared.is_null() ? Json::object() : request.prepared},
                   {"metric", request.metric},
                   {"options", request.options.json()}});
    const Mask scope = MaskProcessor::scope_mask(request);
    return score_from(ask(request, fields, [&](const nb::dict& arrays) {
      arrays["scope_mask"] = array_of(scope);
      arrays["own_edit"] = array_of(request.own_edit);
      arrays["target"] = array_of(request.target);
    }));
  }
};

class PythonPreparer final : public InPython<Preparer> {
 public:
  using InPython::InPython;

  [[nodiscard]] Preparation prepare(const PreparerRequest& request) const override {
    const Json record = ask(request, fields_of(request), [](const nb::dict& /*arrays*/) {});
    Preparation found = preparation_from(record);
    found.facts = record.value("facts", Json());
    return found;
  }
};

template <class Made>
ComponentFactory factory_of(const Handle& plugin, bool has_sam) {
  return [plugin, has_sam](const Options& options, Context& context) {
    return std::make_unique<Made>(plugin, has_sam, options, context);
  };
}

}  // namespace

ComponentFactory pipe_factory(const Handle& plugin, bool has_sam) { return factory_of<PythonPipe>(plugin, has_sam); }

ComponentFactory preparer_factory(const Handle& plugin, bool has_sam) {
  return factory_of<PythonPreparer>(plugin, has_sam);
}

void bind_sam(nb::module_& module) { nb::class_<Sam>(module, "Sam").def("best_masks", &Sam::best_masks); }

}  // namespace editgauge::python
