#include "sample/loader.hpp"

#include <editgauge/error.hpp>
#include <editgauge/stage.hpp>

#include "image/mask_image.hpp"
#include "sample/flags.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

bool is_given(const Attachment<ImageSource>& image) { return image.content || !image.failure.empty(); }

/// Null for pixels that a program holds. Throws if the image could not be read.
const ImageFile* file_of(const Attachment<ImageSource>& image) {
  if (!image.content) throw Error("{}", image.failure);
  const auto* file = std::get_if<std::shared_ptr<const ImageFile>>(&*image.content);
  return file != nullptr ? file->get() : nullptr;
}

std::string digest_of(const Attachment<ImageSource>& image) {
  if (!image.content) return is_given(image) ? "unreadable" : "none";
  return file_of(image) != nullptr ? file_of(image)->sha256 : std::get<Raster>(*image.content).digest();
}

}  // namespace

PairImages Loader::read(PairResult& result, PairImages held) {
  const Pair& pair = *result.pair;
  const Stage stage("read files");
  if (!pair.malformed.empty()) return held;

  // Messages name an image as the pairs file does, so that results stay the same when the data is moved.
  const auto read_one = [&](const std::string& written, std::filesystem::path path, Attachment<ImageSource>& image,
                            FileRecord& record) {
    if (written.empty() || is_given(image)) return;
    record.path = std::move(path);
    const auto from_disk = [&] {
      return std::make_shared<const ImageFile>(dataset_.readers.open(record.path, written));
    };
    try_to(image, [&] {
      image.content =
          &image == &held.ref ? reference_files_.get(written + change_stamp(record.path), from_disk) : from_disk();
      record.sha256 = digest_of(image);
    });
  };
  read_one(pair.ref, dataset_.locate(pair.ref), held.ref, result.ref);
  read_one(pair.edited, dataset_.locate_edited(pair), held.edited, result.edited);
  read_one(pair.mask, dataset_.locate(pair.mask), held.mask, result.mask);
  read_one(pair.target, dataset_.locate(pair.target), held.target, result.target);
  if (pair.suite && pair.suite->mask)
    result.mask = {.sha256 = sha256(pair.suite->mask->counts), .runs = pair.suite->mask};
  return held;
}

std::optional<std::string> Loader::content_key(const Pair& pair, const PairImages& images) const {
  if (!pair.malformed.empty() || !images.ref.content || !images.edited.content) return std::nullopt;
  const auto& [rendering, background, mask_region] = dataset_.decoding;
  Json key{pair.boxes, pair.edited_boxes, pair.roles, dataset_.convention.format, dataset_.convention.units,
           rendering,  background,        mask_region};
  for (const auto* image : {&images.ref, &images.edited, &images.mask, &images.target})
    key.push_back(digest_of(*image));
  if (pair.suite) key.push_back({name_of(pair.framing()), pair.suite->mask ? pair.suite->mask->counts : ""});
  return to_text(key);
}

Image Loader::image_of(const Attachment<ImageSource>& image, bool is_a_reference, PairFacts& facts) {
  const ImageFile* file = file_of(image);
  const auto make = [&] {
    return std::make_shared<const DecodedImage>(
        render(file != nullptr ? read_raster(*file) : std::get<Raster>(*image.content), dataset_.decoding));
  };
  const auto decoded = is_a_reference && file != nullptr ? references_.get(file->name + file->sha256, make) : make();
  note_flags(*decoded, facts);
  return decoded->image;
}

Mask Loader::mask_of(const Attachment<ImageSource>& image, const Image& ref, PairResult& result) const {
  if (const auto& runs = result.mask.runs) {
    if (runs->size == ref.size()) return editgauge::decode(*runs);
    throw Error("{}: the suite's mask is for {}x{} pixels; use its own source image", result.pair->ref,
                runs->size.width, runs->size.height);
  }
  const ImageFile* file = file_of(image);
  const auto [mask, region] = file != nullptr ? decode_mask(*file, ref, dataset_.decoding)
                                              : read_mask(std::get<Raster>(*image.content), ref, dataset_.decoding);
  result.facts.mask_region = region;
  return mask;
}

Sample Loader::decode(const PairImages& images, PairResult& result) {
  const Pair& pair = *result.pair;
  if (!pair.malformed.empty()) throw Error("{}", pair.malformed);
  const Stage stage("decode images");
  PairFacts& facts = result.facts;

  const Image ref = image_of(images.ref, true, facts);
  facts.ref_size = ref.size();
  facts.boxes = dataset_.convention.read(pair.boxes, facts.ref_size);
  facts.edited_boxes = dataset_.convention.read(pair.edited_boxes, facts.ref_size);

  Attachment<Image> target;
  if (is_given(images.target)) try_to(target, [&] { target.content = image_of(images.target, false, facts); });
  if (pair.framing() == Framing::target && target.content) {
    for (auto* boxes : {&facts.boxes, &facts.edited_boxes}) {
      for (Box& box : *boxes) box = box.rescaled(facts.ref_size, target.content->size());
    }
    facts.ref_size = target.content->size();
  }

  const Image edited = image_of(images.edited, false, facts);
  const Image framed = framed_edit(edited, pair.framing(), facts.ref_size);
  facts.edited_size = framed.size();
  if (framed.size() != edited.size()) facts.flags.emplace_back("cropped");
  Sample sample(ref.resized(facts.ref_size), framed);
  sample.boxes = facts.boxes;
  sample.edited_boxes = facts.edited_boxes;
  sample.roles = pair.roles;
  sample.text = pair.text();
  sample.own_target = target.content;
  sample.target = {target.content ? std::optional(target.content->resized(facts.ref_size)) : std::nullopt,
                   target.failure};
  if (is_given(images.mask) || result.mask.runs)
    try_to(sample.mask, [&] { sample.set_mask(mask_of(images.mask, sample.ref, result)); });
  facts.boxes = sample.boxes;
  return sample;
}

}  // namespace editgauge
