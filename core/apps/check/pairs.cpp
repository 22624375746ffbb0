#include <algorithm>
#include <map>
#include <set>

#include "check/check.hpp"
#include "image/change.hpp"
#include "image/decode.hpp"
#include "image/header.hpp"
#include "image/mask_image.hpp"
#include "sample/request.hpp"
#include "support/stages.hpp"
#include "support/system.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;
using enum Severity;

/// Up to this many, decoding them all takes only seconds.
constexpr std::size_t most_decoded_by_default = 200;

constexpr FindingKind malformed_row{error, "malformed_row", "the pair would fail"};
constexpr FindingKind missing_image{error, "missing_image", "the pairs that use it would fail"};
constexpr FindingKind unreadable_image{error, "unreadable_image", "the pairs that use it would fail"};
constexpr FindingKind no_usable_box{error, "no_usable_box", "the pair would fail"};
constexpr FindingKind refused_size{error, "refused_size", "the pair would fail"};
constexpr FindingKind unequal_boxes{error, "unequal_boxes",
                                    "metrics that follow an object to its edited_coords would fail"};
constexpr FindingKind unclear_boxes{error, "box_convention", "the run would not start"};
constexpr FindingKind unpaired_boxes{warning, "unequal_boxes", "the lists still make a scope, but pair no objects"};
constexpr FindingKind unusable_box{warning, "unusable_box", "the box would be skipped"};
constexpr FindingKind box_outside{warning, "box_outside", "the box reaches past the reference's edge"};
constexpr FindingKind box_convention{warning, "box_convention", "the boxes look like another convention"};
constexpr FindingKind lacks_boxes{warning, "no_boxes", "entries that need boxes would be not applicable"};
constexpr FindingKind lacks_target{warning, "no_target", "entries against the target would be not applicable"};
constexpr FindingKind lacks_roles{warning, "no_roles", "entries with a role would be not applicable"};
constexpr FindingKind empty_mask{warning, "empty_mask", "the mask marks nothing, so there is no edit area"};
constexpr FindingKind resized{warning, "resized", "the edit would be resized to the reference's size"};
constexpr FindingKind aspect_changed{warning, "aspect_changed",
                                     "the image would be stretched to the reference's shape"};
constexpr FindingKind exif_rotated{warning, "exif_rotated", "boxes must be those of the picture as it is displayed"};
constexpr FindingKind same_file{warning, "same_file", "the edit is the reference's own file"};

struct Inspection {
  std::optional<ImageHeader> header;  ///< none if the image is unusable
  std::string fault;
  fs::path mask_of;  ///< the reference, if this is a mask
  bool marks_nothing = false;
  bool was_decoded = false;
  bool is_reported = false;
};

/// A reference that cannot be read has its own finding.
Image reference_or_blank(const fs::path& path, cv::Size size, const Dataset& dataset) try {
  return decode_image(dataset.readers.open(path, path), dataset.decoding).image;
} catch (const Error&) {
  return Image::from_rgb(cv::Mat3b(size, cv::Vec3b()));
}

void inspect(const fs::path& path, bool decode, const Dataset& dataset, Inspection& found) {
  try {
    const ImageHeader header = dataset.readers.header(path, dataset.decoding.rendering);
    found.was_decoded = decode || !header.ends_properly;
    if (found.was_decoded && !found.mask_of.empty()) {
      const Image ref = reference_or_blank(found.mask_of, header.size, dataset);
      found.marks_nothing = decode_mask(dataset.readers.open(path, path), ref, dataset.decoding).mask.area() == 0;
    }
    if (found.was_decoded && found.mask_of.empty()) read_raster(dataset.readers.open(path, path));
    found.header = header;
  } catch (...) {
    found.fault = describe_current_exception();
    if (!found.fault.starts_with(path.native())) found.fault = fmt::format("{}: {}", path.string(), found.fault);
  }
}

/// Why an entry would give the pair no score, as far as its fields tell. Null if it would give one.
const FindingKind* lack_of(const Demand& demand, const Pair& pair, const BoxConvention& convention, cv::Size size) {
  const auto& [view, metric, init_config, runtime_params, finds_boxes] = demand;
  if ((view.against == Against::target || metric.sees_target) && pair.target.empty()) return &lacks_target;
  if (!uses_boxes(view, metric, pair.has_mask())) return nullptr;
  if (pair.boxes.empty() && pair.has_mask()) return view.role == Role::keep ? &lacks_roles : nullptr;

  std::vector<WrittenBox> written = pair.boxes;
  std::vector<Role> roles = pair.roles;
  if (!metric.needs_boxes) {
    written.insert(written.end(), pair.edited_boxes.begin(), pair.edited_boxes.end());
    roles.insert(roles.end(), pair.roles.begin(), pair.roles.end());
  }
  if (written.empty()) return finds_boxes ? nullptr : &lacks_boxes;
  const std::vector<Box> boxes = boxes_in_view(view, convention.read(written, size), roles);
  if (boxes.empty()) return &lacks_roles;
  return std::ranges::all_of(boxes, [&](const Box& box) { return box.defect(size).has_value(); }) ? &no_usable_box
                                                                                                  : nullptr;
}

class PairChecker {
 public:
  PairChecker(const Dataset& dataset, const std::vector<Demand>& demands, Findings& findings)
      : dataset_(dataset), demands_(demands), findings_(findings), survey_(dataset.convention) {}

  void inspect_images(const CheckSettings& settings) {
    for (const Pair& pair : dataset_.pairs) {
      if (!pair.malformed.empty()) continue;
      for (const fs::path& path : {dataset_.locate(pair.ref), dataset_.locate_edited(pair), dataset_.locate(pair.mask),
                                   dataset_.locate(pair.target)}) {
        if (!path.empty()) images_.try_emplace(path);
      }
      if (!pair.mask.empty()) images_.at(dataset_.locate(pair.mask)).mask_of = dataset_.locate(pair.ref);
    }
    std::vector<decltype(images_)::value_type*> all;
    for (auto& image : images_) all.push_back(&image);
    const bool decode = settings.deep || all.size() <= most_decoded_by_default;
    run_stages(
        all.size(), {.producers = settings.pipeline.threads},
        [&](std::size_t index) {
          auto& [path, found] = *all[index];
          inspect(path, decode, dataset_, found);
          return found.was_decoded;
        },
        [&](bool was_decoded) { findings_.images_decoded += was_decoded || decode ? 1 : 0; });
    findings_.images = all.size();
  }

  void check(const Pair& pair) {
    if (!pair.malformed.empty()) {
      findings_.add(malformed_row, pair.malformed);
      return;
    }
    const std::string name = pair.editor ? fmt::format("{} ({})", pair.key, *pair.editor) : pair.key;
    const ImageHeader* ref = header_of(dataset_.locate(pair.ref));
    const ImageHeader* edited = header_of(dataset_.locate_edited(pair));
    const ImageHeader* mask = header_of(dataset_.locate(pair.mask));
    const ImageHeader* target = header_of(dataset_.locate(pair.target));
    if (ref == nullptr) return;
    check_demands(pair, name, ref->size);
    if (ref == edited) findings_.add(same_file, name);
    check_boxes(pair, name, ref->size);
    if (pair.framing() != Framing::reference) return;  // The suite expects other sizes.
    for (const auto& [what, image] :
         {std::pair{"edit", edited}, std::pair{"mask", mask}, std::pair{"target", target}}) {
      if (image == nullptr || image->size == ref->size) continue;
      const std::string sizes = fmt::format("{}: the reference is {}x{}, and the {} {}x{}", name, ref->size.width,
                                            ref->size.height, what, image->size.width, image->size.height);
      if (image == edited) findings_.add(resized, sizes);
      if (aspect_differs(ref->size, image->size)) findings_.add(aspect_changed, sizes);
    }
  }

  void conclude() {
    if (const auto refusal = survey_.refusal()) {
      findings_.add(unclear_boxes, *refusal);
    } else if (const auto advice = survey_.advice()) {
      findings_.add(box_convention, *advice);
    }
  }

 private:
  /// What is wrong with a file is reported once, however many pairs use it.
  const ImageHeader* header_of(const fs::path& path) {
    if (path.empty()) return nullptr;
    Inspection& image = images_.at(path);
    if (!std::exchange(image.is_reported, true)) {
      const bool is_there = is_present(path) || is_cell(path);
      if (!image.header)
        findings_.add(is_there ? unreadable_image : missing_image, is_there ? image.fault : path.string());
      if (image.header && image.header->orientation != 1) findings_.add(exif_rotated, path);
      if (image.marks_nothing) findings_.add(empty_mask, path);
    }
    return image.header ? &*image.header : nullptr;
  }

  void check_demands(const Pair& pair, const std::string& name, cv::Size size) {
    std::set<const FindingKind*> said{nullptr};
    for (const Demand& demand : demands_) {
      const FindingKind* lack = lack_of(demand, pair, dataset_.convention, size);
      if (said.insert(lack).second) findings_.add(*lack, name);
      if (lack != nullptr) continue;
      const auto refusal = size_refusal(demand.metric, demand.init_config, demand.runtime_params, size);
      if (refusal && said.insert(&refused_size).second)
        findings_.add(refused_size, fmt::format("{} ({}x{}): {}", name, size.width, size.height, *refusal));
    }
  }

  void check_boxes(const Pair& pair, const std::string& name, cv::Size size) {
    survey_.add(pair.boxes, size, pair.may_be_xywh);
    const bool has_own_boxes = !pair.boxes.empty() || !pair.has_mask();
    if (has_own_boxes && !pair.edited_boxes.empty() && pair.edited_boxes.size() != pair.boxes.size()) {
      const bool would_fail = !pair.boxes.empty() && std::ranges::any_of(demands_, [](const Demand& demand) {
        return demand.metric.follows_objects;
      });
      findings_.add(would_fail ? unequal_boxes : unpaired_boxes,
                    fmt::format("{}: it has {} coords and {} edited_coords; give one for each box, or none", name,
                                pair.boxes.size(), pair.edited_boxes.size()));
    }
    const std::vector<Box> boxes = dataset_.convention.read(pair.boxes, size);
    const auto describe = [&](const Box& box) {
      return fmt::format("{}: [{}, {}, {}, {}]", name, box.x1, box.y1, box.x2, box.y2);
    };
    for (const auto& list : {boxes, dataset_.convention.read(pair.edited_boxes, size)}) {
      for (const Box& box : list) {
        if (const auto defect = box.defect(size)) {
          findings_.add(unusable_box, fmt::format("{}: {}", describe(box), *defect));
        } else if (reaches_outside(box, size)) {
          findings_.add(box_outside, fmt::format("{} in {}x{}", describe(box), size.width, size.height));
        }
      }
    }
  }

  const Dataset& dataset_;
  const std::vector<Demand>& demands_;
  Findings& findings_;
  ConventionSurvey survey_;
  std::map<std::string, Inspection> images_;
};

}  // namespace

void check_pairs(const Dataset& dataset, const std::vector<Demand>& demands, const CheckSettings& settings,
                 Findings& findings) {
  findings.pairs = dataset.pairs.size();
  PairChecker checker(dataset, demands, findings);
  checker.inspect_images(settings);
  for (const Pair& pair : dataset.pairs) checker.check(pair);
  checker.conclude();
}

}  // namespace editgauge
