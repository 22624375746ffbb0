#include "sample/loader.hpp"

#include <editgauge/error.hpp>
#include <editgauge/stage.hpp>

#include "image/mask_image.hpp"
#include "sample/flags.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

bool is_given(const PairFiles::File& file) { return file.content || !file.failure.empty(); }

const ImageFile& required(const PairFiles::File& file) {
  if (!file.content) throw Error("{}", file.failure);
  return **file.content;
}

}  // namespace

PairFiles Loader::read(PairResult& result) {
  const Pair& pair = *result.pair;
  const Stage stage("read files");
  PairFiles files;
  if (!pair.malformed.empty()) return files;

  // Messages name an image as the pairs file does, so that results stay the same when the data is moved.
  const auto read_one = [&](const std::string& written, std::filesystem::path path, PairFiles::File& file,
                            FileRecord& record) {
    if (written.empty()) return;
    record.path = std::move(path);
    const auto from_disk = [&] { return std::make_shared<const ImageFile>(record.path, written); };
    try_to(file, [&] { file.content = &file == &files.ref ? reference_files_.get(written, from_disk) : from_disk(); });
    if (file.content) record.sha256 = (*file.content)->sha256;
  };
  read_one(pair.ref, dataset_.locate(pair.ref), files.ref, result.ref);
  read_one(pair.edited, dataset_.locate_edited(pair), files.edited, result.edited);
  read_one(pair.mask, dataset_.locate(pair.mask), files.mask, result.mask);
  read_one(pair.target, dataset_.locate(pair.target), files.target, result.target);
  if (pair.suite && pair.suite->mask) {
    result.mask = {.sha256 = sha256(pair.suite->mask->counts), .runs = pair.suite->mask};
  }
  return files;
}

std::optional<std::string> Loader::content_key(const Pair& pair, const PairFiles& files) const {
  if (!files.ref.content || !files.edited.content) return std::nullopt;
  Json key{pair.boxes,      pair.edited_boxes, pair.roles, dataset_.convention.format, dataset_.convention.units,
           pair.instruction, dataset_.decoding.rendering, dataset_.decoding.background, dataset_.decoding.mask_region};
  for (const PairFiles::File* file : {&files.ref, &files.edited, &files.mask, &files.target}) {
    key.push_back(file->content ? (*file->content)->sha256 : is_given(*file) ? "unreadable" : "none");
  }
  if (pair.suite) key.push_back({name_of(pair.framing()), pair.suite->mask ? pair.suite->mask->counts : ""});
  return to_text(key);
}

std::shared_ptr<const DecodedImage> Loader::reference(const ImageFile& file) {
  return references_.get(file.name + file.sha256, [&] { return std::make_shared<DecodedImage>(decode_image(file, dataset_.decoding)); });
}

Sample Loader::decode(const PairFiles& files, PairResult& result, const HeldImages& held) {
  const Pair& pair = *result.pair;
  if (!pair.malformed.empty()) throw Error("{}", pair.malformed);
  const Stage stage("decode images");
  PairFacts& facts = result.facts;
  const Decoding& decoding = dataset_.decoding;
  const auto image_of = [&](const std::optional<Raster>& raster, const PairFiles::File& file) {
    DecodedImage decoded = raster ? render(*raster, decoding) : &file == &files.ref ? *reference(required(file)) : decode_image(required(file), decoding);
    note_flags(decoded, facts);
    return decoded.image;
  };

  const Image ref = image_of(held.ref, files.ref);
  facts.ref_size = ref.size();
  facts.boxes = dataset_.convention.read(pair.boxes, facts.ref_size);
  facts.edited_boxes = dataset_.convention.read(pair.edited_boxes, facts.ref_size);

  Attachment<Image> target;
  if (held.target || is_given(files.target)) try_to(target, [&] { target.content = image_of(held.target, files.target); });
  if (pair.framing() == Framing::target && target.content) {
    for (auto* boxes : {&facts.boxes, &facts.edited_boxes}) {
      for (Box& box : *boxes) box = box.rescaled(facts.ref_size, target.content->size());
    }
    facts.ref_size = target.content->size();
  }

  const Image edited = image_of(held.edited, files.edited);
  const Image framed = framed_edit(edited, pair.framing(), facts.ref_size);
  facts.edited_size = framed.size();
  if (framed.size() != edited.size()) facts.flags.emplace_back("cropped");
  Sample sample(ref.resized(facts.ref_size), framed);
  sample.boxes = facts.boxes;
  sample.edited_boxes = facts.edited_boxes;
  sample.roles = pair.roles;
  sample.instruction = pair.instruction;
  sample.target = {target.content ? std::optional(target.content->resized(facts.ref_size)) : std::nullopt,
                   target.failure};
  if (held.mask || pair.has_mask()) {
    try_to(sample.mask, [&] {
      if (result.mask.runs && result.mask.runs->size != facts.ref_size) {
        throw Error("{}: the suite's mask is for {}x{} pixels; use its own source image", pair.ref,
                    result.mask.runs->size.width, result.mask.runs->size.height);
      }
      if (result.mask.runs) return sample.set_mask(editgauge::decode(*result.mask.runs));
      const auto [mask, region] = held.mask ? read_mask(*held.mask, sample.ref, decoding) : decode_mask(required(files.mask), sample.ref, decoding);
      facts.mask_region = region;
      sample.set_mask(mask);
    });
  }
  facts.boxes = sample.boxes;
  return sample;
}

}  // namespace editgauge
