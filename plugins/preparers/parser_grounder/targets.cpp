#include "targets.hpp"

#include <algorithm>

#include "common/text.hpp"

namespace editgauge::parser_grounder {
namespace {

enum class Where : std::uint8_t { nowhere, source, edit, both, old_and_new };

struct Rule {
  std::string_view task;  ///< empty for the rule of a kind
  std::string_view kind;
  Where where;
};

constexpr auto rules = std::to_array<Rule>({
    {"", "add", Where::edit},
    {"", "remove", Where::source},
    {"", "replace", Where::old_and_new},
    {"", "color", Where::source},
    {"", "attribute", Where::both},
    {"", "text", Where::both},
    {"", "move", Where::both},
    {"", "background", Where::nowhere},
    {"", "style", Where::nowhere},
    {"", "weather", Where::nowhere},
    {"", "tone", Where::nowhere},
    {"", "view", Where::nowhere},
    {"subject_add", "add", Where::edit},
    {"subject_remove", "remove", Where::source},
    {"subject_replace", "replace", Where::old_and_new},
    {"color_alter", "color", Where::source},
    {"material_alter", "attribute", Where::source},
    {"size_adjustment", "move", Where::both},
    {"oref", "attribute", Where::both},
    {"object_reference", "attribute", Where::both},
    {"object_extraction", "attribute", Where::both},
    {"cref", "attribute", Where::source},
    {"ps_human", "attribute", Where::both},
    {"motion_change", "attribute", Where::both},
    {"text_editing", "text", Where::both},
});

/// The suite's prompts ask for a list, or for one text.
std::vector<std::string> texts_in(const Json& reply, const char* field) {
  const Json value = reply.value(field, Json());
  std::vector<std::string> texts;
  for (const Json& item : value) {
    if (item.is_string() && !item.get_ref<const std::string&>().empty()) texts.push_back(item);
  }
  return texts;
}

}  // namespace

std::vector<std::string> task_names() {
  std::vector<std::string> names;
  for (const Rule& rule : rules) {
    if (!rule.task.empty()) names.emplace_back(rule.task);
  }
  return names;
}

std::string known_task(std::string task) {
  task = in_lower_case(std::move(task));
  std::ranges::replace(task, '-', '_');
  return std::ranges::count(rules, task, &Rule::task) > 0 ? task : "";
}

Json reply_schema() {
  Json kind{{"type", "string"}};
  for (const Rule& rule : rules) {
    if (rule.task.empty()) kind["enum"].push_back(rule.kind);
  }
  const Json texts{{"type", "array"}, {"items", {{"type", "string"}}}};
  return {{"type", "object"},
          {"properties", {{"kind", kind}, {"edited_objects", texts}, {"generated_objects", texts}}},
          {"required", {"kind", "edited_objects", "generated_objects"}},
          {"additionalProperties", false}};
}

std::optional<Targets> targets_in(const Json& reply, const std::string& task) {
  if (!reply.is_object()) return std::nullopt;
  const auto* rule = std::ranges::find_if(rules, [&](const Rule& one) {
    return one.task == task && (!task.empty() || reply.value("kind", Json()) == one.kind);
  });
  if (rule == rules.end()) return std::nullopt;
  Targets targets{.kind = std::string(rule->kind)};
  if (rule->where == Where::nowhere) return targets;

  const std::vector<std::string> named =
      texts_in(reply, reply.contains("edited_objects") ? "edited_objects" : "edited_subjects");
  if (rule->where != Where::edit) targets.in_source = named;
  if (rule->where != Where::source)
    targets.in_edit = rule->where == Where::old_and_new ? texts_in(reply, "generated_objects") : named;
  const bool is_whole = !named.empty() && (rule->where != Where::old_and_new || !targets.in_edit.empty());
  return is_whole ? std::optional(targets) : std::nullopt;
}

}  // namespace editgauge::parser_grounder
