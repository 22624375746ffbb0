#include <fmt/ranges.h>

#include <algorithm>
#include <editgauge/plugin.hpp>

#include "boxes.hpp"
#include "common/grounding.hpp"
#include "common/prompt_file.hpp"
#include "common/text.hpp"
#include "targets.hpp"

namespace editgauge::parser_grounder {
namespace {

constexpr int attempts = 3;

constexpr const char* own_parser_prompt =
#include "parse.yaml.inc"
    ;
constexpr const char* own_grounder_prompt =
#include "ground.yaml.inc"
    ;

std::vector<std::string> kinds_of_object() {
  return {"person", "animal", "vehicle", "furniture", "food", "plant", "sign", "device", "container", "toy"};
}

/// As Python prints it, which is what the suite's prompt expects.
std::string python_list(std::span<const std::string> texts) {
  std::vector<std::string> quoted;
  for (const std::string& text : texts) {
    const char quote = text.find('\'') != std::string::npos && text.find('"') == std::string::npos ? '"' : '\'';
    std::string& item = quoted.emplace_back(1, quote);
    for (const char letter : text)
      item += letter == '\n' ? "\\n" : (letter == quote || letter == '\\' ? "\\" : "") + std::string(1, letter);
    item += quote;
  }
  return fmt::format("[{}]", fmt::join(quoted, ", "));
}

const Convention& convention_for(const Options& options) {
  const std::string name = in_lower_case(options.get_or("box_convention", options.get<std::string>("model")));
  const auto* found = std::ranges::find_if(
      conventions, [&](const Convention& one) { return name.find(one.name) != std::string::npos; });
  if (found != conventions.end()) return *found;
  throw Error(
      "the model's name does not tell how it writes boxes; set box_convention to qwen3-vl, qwen2.5-vl or gemini");
}

Options parser_options(const Options& options) {
  Json values = options.json();
  const Options own = options.group("parser");
  if (own.has("base_url")) values["api_key"] = nullptr;  // That key is for the other server.
  for (const auto& [name, value] : own.json().items()) {
    if (!value.is_null()) values[name] = value;
  }
  return Options(values);
}

PromptFile prompt_for(const Options& options, const char* name, const char* own) {
  return options.has(name) ? PromptFile::read(options.get<std::string>(name)) : PromptFile(own, name);
}

class ParserGrounder final : public Preparer {
 public:
  ParserGrounder(const Options& options, Context& context)
      : options_(options),
        convention_(convention_for(options)),
        parser_(context.chat(parser_options(options))),
        grounder_(context.chat(options)),
        parser_prompt_(prompt_for(options, "parser_prompt", own_parser_prompt)),
        grounder_prompt_(prompt_for(options, "grounder_prompt", own_grounder_prompt)) {
    // Now, so that a faulty prompt stops the run.
    std::ignore = parser_request("", "");
    std::ignore = grounder_request(Image::from_rgb(cv::Mat3b(1, 1, cv::Vec3b())), {});
  }

  [[nodiscard]] Preparation prepare(const PreparerRequest& request) const override {
    if (request.text.instruction.empty()) return grounding::without_region("unknown", "the pair has no instruction");
    const std::string task = known_task(options_.get_or("task", request.text.task));
    Null setback;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      ChatRequest question = parser_request(request.text.instruction, task);
      question.attempt = attempt;
      const ChatReply reply = parser_->ask(question);
      const std::optional<Targets> targets = targets_in(reply.json, task);
      if (!targets) {
        setback = unreadable("parser", reply, "it lacks a known kind, or the objects for that kind");
      } else if (grounding::is_global(targets->kind)) {
        return grounding::without_region(targets->kind);
      } else if (Preparation found = in_source(request.ref, *targets, attempt); found.null) {
        setback = *found.null;
      } else {
        if (reply.json.contains("edit_attributes")) found.facts["edit_attributes"] = reply.json.at("edit_attributes");
        return with_edit(std::move(found), request.edited.value(), *targets);
      }
    }
    return {.null = setback};
  }

 private:
  [[nodiscard]] ChatRequest parser_request(const std::string& instruction, std::string task) const {
    for (char& letter : task) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    return {.messages = parser_prompt_.messages({.texts = {{"instruction", instruction}, {"edit_task", task}}}),
            .schema = options_.has("parser_prompt") ? Json() : reply_schema()};
  }

  [[nodiscard]] ChatRequest grounder_request(const Image& image, std::span<const std::string> labels) const {
    return {.messages = grounder_prompt_.messages(
                {.texts = {{"instruction", python_list(labels)}, {"box_field", convention_.example}},
                 .images = {{"grounding_image", image}}}),
            .schema = options_.has("grounder_prompt") ? Json() : convention_.schema(labels)};
  }

  static Null unreadable(std::string_view model, const ChatReply& reply, std::string_view cause) {
    if (const std::string fault = reply.fault(); !fault.empty())
      return {NullKind::failed, fmt::format("the {}: {}", model, fault)};
    return {NullKind::failed, fmt::format("the {}'s reply cannot be read: {}. Another seed asks anew. It was: {:.200}",
                                          model, cause, reply.text)};
  }

  /// Its null says why it has no object.
  [[nodiscard]] Preparation look_for(std::span<const std::string> labels, const Image& image, std::string_view called,
                                     int attempt) const {
    const Image sent = image.resized(convention_.size_to_send(image.size(), options_.get<int>("max_side")));
    ChatRequest question = grounder_request(sent, labels);
    question.attempt = attempt;
    const ChatReply reply = grounder_->ask(question);
    Preparation found;
    try {
      found.objects = convention_.objects_in(reply.json, labels, sent.size(), image.size());
    } catch (const Error& fault) {
      return {.null = unreadable("grounder", reply, fault.what())};
    }
    if (found.objects.empty())
      found.null = Null{NullKind::not_applicable, fmt::format("found no '{}' in the {}", labels.front(), called)};
    return found;
  }

  [[nodiscard]] Preparation in_source(const Image& source, const Targets& targets, int attempt) const {
    Preparation found =
        targets.in_source.empty() ? Preparation() : look_for(targets.in_source, source, "source", attempt);
    found.facts["kind"] = targets.kind;
    if (const auto most = options_.get<std::size_t>("keep"); most > 0 && !found.null)
      grounding::add_objects_to_keep(look_for(kinds_of_object(), source, "source", 0).objects,
                                     targets.kind == "background" ? 1 : most, source.size(), found.objects);
    if (targets.kind == "background")
      found.objects.insert(found.objects.begin(), grounding::whole_background(source.size()));
    return found;
  }

  /// Only this step is tried again, or an editor that failed could change what is found in the source.
  [[nodiscard]] Preparation with_edit(Preparation found, const Image& edit, const Targets& targets) const {
    if (targets.in_edit.empty()) return found;
    Preparation in_edit = look_for(targets.in_edit, edit, "edit", 0);
    for (int attempt = 1; attempt < attempts && in_edit.null; ++attempt)
      in_edit = look_for(targets.in_edit, edit, "edit", attempt);
    if (in_edit.null && (in_edit.null->kind == NullKind::failed || options_.has("task")))
      return {.null = in_edit.null, .facts = found.facts};
    if (in_edit.null) found.facts["not_found"] = targets.in_edit;
    for (FoundObject& object : in_edit.objects) object.is_in_edit = true;
    found.objects.insert(std::ranges::find(found.objects, Role::keep, &FoundObject::role), in_edit.objects.begin(),
                         in_edit.objects.end());
    return found;
  }

  Options options_;
  const Convention& convention_;
  std::shared_ptr<const Chat> parser_;
  std::shared_ptr<const Chat> grounder_;
  PromptFile parser_prompt_;
  PromptFile grounder_prompt_;
};

std::vector<Option> declared_options() {
  std::vector<Option> options = chat_options();
  Option parser{.name = "parser",
                .type = OptionType::group,
                .help = "another model to read the instruction, which needs no eyes"};
  for (const Option& option : options) {
    if (option.name == "base_url" || option.name == "model" || option.name == "api_key")
      parser.members.emplace_back(option).required = false;
  }
  Option convention{.name = "box_convention",
                    .help = "how the model writes boxes; needed unless its name holds one of these"};
  for (const Convention& known : conventions) convention.choices.emplace_back(known.name);
  options.insert(
      options.end(),
      {parser,
       convention,
       grounding::keep_option(),
       {.name = "task",
        .help =
            "take this task's rule for all pairs, and as GEditBench v2 does, give a null if the edit lacks the object",
        .choices = task_names()},
       {"max_side", OptionType::integer, "a larger image is shrunk to this before it is sent", 1024, false, {56, 3584}},
       {"parser_prompt", OptionType::path, "a prompt in GEditBench v2's format, in place of ours"},
       {"grounder_prompt", OptionType::path, "likewise"}});
  return options;
}

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  plugin.add_preparer<ParserGrounder>(
      {.key = "parser-grounder",
       .help = "Asks a chat server what the instruction should change, and where that is.",
       .options = declared_options(),
       .reads = {"instruction", "task"},
       .reads_edit = true,
       .gives_boxes = true});
}

}  // namespace editgauge::parser_grounder
