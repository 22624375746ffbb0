#include "runner/preparation_step.hpp"

#include <algorithm>
#include <editgauge/stage.hpp>
#include <opencv2/core.hpp>

#include "config/bind.hpp"
#include "config/secrets.hpp"
#include "registry/code_digest.hpp"
#include "results/pair_result.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

const RegisteredPreparer* find_preparer(const PreparerConfig& config, const Registry& registry) {
  const RegisteredPreparer* found = nullptr;
  with_context(config.origin.place, [&] { found = &registry.preparer(config.key, config.origin.folder); });
  return found;
}

bool lacks_mask(const Sample& sample) { return !sample.mask.content && sample.mask.failure.empty(); }

bool lacks_boxes(const Sample& sample) { return sample.boxes.empty() && lacks_mask(sample); }

/// Of the fields that it gives, those that the sample has no text for.
std::vector<std::string> missing_text(const PreparerDeclaration& preparer, const Sample& sample) {
  std::vector<std::string> names = preparer.gives_text;
  std::erase_if(names, [fields = sample.text.fields()](const std::string& name) { return fields.contains(name); });
  return names;
}

void require_as_declared(const Preparation& found, const PreparerDeclaration& declared) {
  if (!found.objects.empty() && !declared.gives_boxes) throw Error("it gave objects, and does not declare gives_boxes");
  if (found.mask && !declared.gives_mask) throw Error("it gave a mask, and does not declare gives_mask");
  if (found.matrix && !declared.gives_matrix) throw Error("it gave a matrix, and does not declare gives_matrix");
  if (found.text.fields().size() != found.text.only(declared.gives_text).fields().size())
    throw Error("it gave text that it does not declare in gives_text");
  const bool has_odd_score =
      std::ranges::any_of(found.objects, [](const FoundObject& object) { return !std::isfinite(object.score); });
  if (has_odd_score || (found.matrix && !cv::checkRange(*found.matrix))) throw Error("it gave NaN or infinity");
  limits::boxes.enforce(found.objects.size());
}

}  // namespace

PreparationStep::PreparationStep(const PreparerConfig& config, const Registry& registry)
    : registered(find_preparer(config, registry)),
      options(bind_options(declaration().options, config.options)),
      timeout(config.timeout),
      place_(config.origin.place),
      stored_options_(with_references(declaration().options, config.options)) {
  redact(stored_options_);
}

bool PreparationStep::applies_to(const Sample& sample) const {
  const PreparerDeclaration& preparer = declaration();
  const bool gives_only_facts = !preparer.gives_boxes && !preparer.gives_mask && preparer.gives_text.empty();
  return gives_only_facts || preparer.gives_matrix || (preparer.gives_boxes && lacks_boxes(sample)) ||
         (preparer.gives_mask && lacks_mask(sample)) || !missing_text(preparer, sample).empty();
}

bool PreparationStep::is_needed_by(const Entry& entry, const Sample& sample, NullKind setback) const {
  const PreparerDeclaration& preparer = declaration();
  const bool would_use_them = entry.metric->sees_regions && setback == NullKind::failed;
  const bool needs_boxes = (would_use_them || uses_boxes(entry.view, *entry.metric, false)) && lacks_boxes(sample);
  const std::vector<std::string> missing = missing_text(preparer, sample);
  return preparer.gives_matrix || (preparer.gives_boxes && needs_boxes) ||
         (preparer.gives_mask && (needs_boxes || (lacks_mask(sample) && uses_mask(entry.view)))) ||
         std::ranges::find_first_of(missing, entry.view.reads) != missing.end();
}

PreparerRequest PreparationStep::request_for(const Sample& sample) const {
  return {.ref = sample.ref,
          .edited = declaration().reads_edit ? std::optional(sample.edited) : std::nullopt,
          .boxes = sample.boxes,
          .roles = sample.roles,
          .edit_mask = sample.mask.content,
          .text = sample.text.only(declaration().reads),
          .edited_size = declaration().reads_edit ? sample.own_edit.size() : cv::Size()};
}

Preparation PreparationStep::prepare(const PreparerRequest& request) const try {
  const Stage stage("prepare " + declaration().key);
  Preparation found = instance->as<Preparer>().prepare(request);
  require_as_declared(found, declaration());
  return found.null ? Preparation{.null = found.null, .facts = found.facts} : found;
} catch (const FatalError& fault) {
  throw FatalError("{}: {}", declaration().key, without_secrets(fault.what()));
} catch (...) {
  return {.null = Null{NullKind::failed, describe_current_exception()}};
}

Json PreparationStep::fingerprint() const {
  Json flat = instance->options_by_content();
  conceal_references(flat, {{"init_config", stored_options_}}, {{"init_config", options.json()}});
  return {{"version", declaration().version},
          {"init_config", stored_options_},
          {"options", flat},
          {"models", instance->model_identities()}};
}

std::string PreparationStep::content_key() const { return core_digest() + instance->content_key(); }

std::string PreparationStep::content_key(const PreparerRequest& request) const {
  const auto& [ref, edited, boxes, roles, mask, text, edited_size] = request;
  Json key{"prepared",
           content_key(),
           ref.digest(),
           edited ? edited->digest() : "",
           roles,
           mask ? encode(*mask).counts : "",
           text.fields(),
           edited_size.width,
           edited_size.height};
  for (const Box& box : boxes) key.push_back(to_json(box));
  return to_text(key);
}

}  // namespace editgauge
