#include <atomic>

#include "local_server.hpp"
#include "net/reply_json.hpp"
#include "property.hpp"
#include "shell.hpp"
#include "support/text.hpp"

namespace editgauge::test {
namespace {

using namespace std::literals;

constexpr const char* api_key = "sk-0123456789abcdef";

struct Served : Shell {
  Served() {
    folder.write("s.yaml", fmt::format(R"(
prepare:
  parser-grounder: {{base_url: "{}/v1", model: Qwen3-VL-8B, api_key: {}, keep: 0, retries: 1}}
metric_configs:
  inside: {{pipe_name: pixel-pipe, metric: l1, scope: edit_area}}
)",
                                       server.url(), api_key));
    write_pairs(1);
  }

  void write_pairs(int count) const {
    std::string rows;
    for (int key = 0; key < count; ++key)
      rows += to_text({{"key", key},
                       {"ref", "ref.png"},
                       {"edited", "half.png"},
                       {"instruction", fmt::format("Swap {{{{ edit_task }}}} {}", key)}}) +
              '\n';
    folder.write("p.jsonl", rows);
  }

  void serve(const httplib::Request& request, httplib::Response& response) {
    const Json body = Json::parse(request.body);
    const bool has_image = request.body.find("data:image/png;base64,iVBOR") != std::string::npos;
    std::this_thread::sleep_for(++waiting > 0 ? delay : 0ms);
    const std::scoped_lock lock(mutex);
    most_waiting = std::max(most_waiting, waiting--);
    requests.push_back({{"path", request.path}, {"key", request.get_header_value("Authorization")}, {"body", body}});
    if (failures-- > 0) {
      response.status = status;
      response.set_header("Retry-After", retry_after);
      response.set_header("Location", "/elsewhere");
      return response.set_content(
          to_text({{"error", {{"message", "no, " + request.get_header_value("Authorization")}}}}), "application/json");
    }
    const Json choice{{"message", {{"content", has_image ? boxes : parsed}}}, {"finish_reason", "stop"}};
    response.set_content(to_text({{"choices", {choice}}}), "application/json");
  }

  [[nodiscard]] Outcome run(const std::string& option = "keep=0", const std::string& more = "") const {
    return editgauge("run s.yaml --pairs p.jsonl --out run --set prepare.parser-grounder." + option + " " + more,
                     "http_proxy=http://127.0.0.1:9");
  }

  [[nodiscard]] Json found() const {
    return read_json_lines(folder / "run/inputs.jsonl").at(0)["prepared"]["parser-grounder"];
  }

  std::string parsed = R"({"kind": "replace", "edited_objects": ["cat"], "generated_objects": ["cat"]})";
  std::string boxes =
      "Here: [sic]\n```json\n[{\"bbox_2d\": [500, 999, 0, 0], \"label\": 'cat'}, {\"bbox_2d\": None, \"label\": "
      "'cat'},]\n```";
  std::mutex mutex;
  std::vector<Json> requests;
  int failures = 0;
  int status = 503;
  std::string retry_after = "0";
  std::chrono::milliseconds delay{0};
  std::atomic<int> waiting = 0;
  int most_waiting = 0;
  LocalServer server{[this](const auto& request, auto& response) { serve(request, response); }};
};

TEST_CASE_FIXTURE(Served, "a server's boxes become the pair's, and no request is sent twice") {
  REQUIRE(run().status == 0);
  CHECK(found() == Json::parse(R"({"kind": "replace", "objects": [
      {"label": "cat", "role": "edit", "image": "ref", "box": [0, 0, 20, 29], "score": 1},
      {"label": "cat", "role": "edit", "image": "edited", "box": [0, 0, 20, 29], "score": 1}]})"));
  REQUIRE(requests.size() == 3);
  CHECK(to_text(requests[0]) == Has("/v1/chat/completions", api_key, "Swap {{ edit_task }} 0", "json_schema"));
  CHECK(to_text(requests[1]) == Has("['cat']"));

  // Another option, another address and another edit leave the source's requests as they were.
  CHECK(
      run("max_side=999", "--set prepare.parser-grounder.base_url=" + server.url() + "/v2/ --edited '{ref}'").status ==
      0);
  CHECK(requests.size() == 3);
}

TEST_CASE_FIXTURE(Served, "each convention's boxes come to the reference's pixels") {
  boxes = R"({"objects": [{"label": "cat", "box_2d": [100, 250, 500, 750]}]})";
  REQUIRE(run("box_convention=gemini").status == 0);
  CHECK(found()["objects"][0]["box"] == Json{10, 3, 30, 15});
  boxes = R"([{"label": "cat", "bbox_2d": [14, 28, 42, 56]}])";  // The image is sent at 56x56.
  REQUIRE(run("model=Qwen/Qwen2.5-VL-7B").status == 0);
  CHECK(found()["objects"][0]["box"] == Json{10, 15, 30, 30});
  CHECK(run("model=mine").errors == Has("set box_convention"));
}

TEST_CASE_FIXTURE(Served, "a reply that cannot be used is asked for three times, and then is a null") {
  boxes = R"([{"label": "dog", "bbox_2d": [0, 0, 500, 500]}])";
  CHECK(run().status == 3);
  CHECK(to_text(found()["null"]) == Has("failed", "reply cannot be read", "not asked for", "dog"));
  CHECK(requests.size() == 6);
  parsed = R"({"kind": "style", "edited_objects": []})";
  CHECK(run("seed=9").status == 3);
  CHECK(to_text(found()) == Has("not_applicable", "global"));
}

TEST_CASE_FIXTURE(Served, "boxes in another convention are a failure, and not an absent object") {
  for (const char* box :
       {R"("box_2d": [0, 0, 500, 500])", R"("bbox_2d": [0.1, 0.1, 0.5, 0.5])", R"("bbox_2d": [0, 0, 2560, 2560])"}) {
    boxes = fmt::format(R"([{{"label": "cat", {}}}])", box);
    std::ignore = run("keep=0", "--no-cache");
    CHECK(to_text(found()["null"]) == Has("failed", "box_convention"));
  }
}

TEST_CASE_FIXTURE(Served, "an empty reply is not kept") {
  const std::string sound = std::exchange(parsed, "");
  CHECK(run().status == 3);
  parsed = sound;
  CHECK(run().status == 0);
}

TEST_CASE_FIXTURE(Served, "a key in the wrong place is refused, and is not printed") {
  for (const std::string& mistake :
       {"apikey=sk-misplaced"s, "api_key:sk-misplaced"s, "api_key=[sk-misplaced]"s, "parser='{api_key: sk-misplaced'"s,
        "base_url=" + server.url() + "/v1?key=sk-misplaced"}) {
    const Outcome outcome = run(mistake);
    CHECK(outcome.status == 2);
    CHECK_MESSAGE(outcome.errors.find("misplaced") == std::string::npos, outcome.errors);
  }
}

TEST_CASE_FIXTURE(Served, "the key reaches its own server, and no file, message or other server") {
  std::string seen_elsewhere = "nothing";
  const LocalServer other([&](const httplib::Request& request, httplib::Response& response) {
    seen_elsewhere = request.get_header_value("Authorization");
    response.set_content(to_text({{"choices", {{{"message", {{"content", parsed}}}}}}}), "application/json");
  });
  failures = 1;
  status = 400;
  write_pairs(2);
  const Outcome outcome = run("parser.base_url=" + other.url(), "--set prepare.parser-grounder.concurrency=1");
  CHECK(seen_elsewhere.empty());
  CHECK(read_file(folder / "run/results.jsonl") + outcome.errors == Has("answered 400: no, Bearer (secret)"));
  fs::remove(folder / "s.yaml");
  for (const fs::path& file : fs::recursive_directory_iterator(folder.path()))
    CHECK_MESSAGE((is_directory(file) || read_file(file).find(api_key) == std::string::npos), file);
}

TEST_CASE_FIXTURE(Served, "runs that differ only in how they reach the server can be compared") {
  REQUIRE(run().status == 0);
  fs::rename(folder / "run", folder / "before");
  REQUIRE(run("api_key=another-long-key", "--set prepare.parser-grounder.concurrency=2").status == 0);
  CHECK(editgauge("compare before run").status != 2);
  REQUIRE(run("model=Qwen3-VL-2B").status == 0);
  CHECK(refusal("compare before run") == Has("prepare.parser-grounder.model"));
}

TEST_CASE_FIXTURE(Served, "a busy server is asked again when it says") {
  failures = 1;
  status = 429;
  retry_after = "2";
  const auto start = std::chrono::steady_clock::now();
  CHECK(run().status == 0);
  CHECK(std::chrono::steady_clock::now() - start >= 2s);
  CHECK(requests.size() == 4);
}

TEST_CASE_FIXTURE(Served, "a server that answers no request stops the run early, and leaves no run folder of nulls") {
  write_pairs(100);
  for (const auto& [code, cure] : {std::pair(503, "Wait until"),
                                   {401, "Check api_key"},
                                   {404, "ends in /v1"},
                                   {307, "ends in /v1"},
                                   {400, "json_schema"},
                                   {500, "in a row"}}) {
    requests.clear();
    failures = 1000;
    status = code;
    const Outcome outcome = run("concurrency=2");
    CHECK(outcome.status == 2);
    CHECK(outcome.errors == Has(std::to_string(code), cure));
    CHECK(requests.size() < 30);
    CHECK_FALSE(fs::exists(folder / "run/results.jsonl"));
  }
  const std::string closed = LocalServer([](const auto&, auto&) {}).url();
  CHECK(run("base_url=" + closed).errors == Has(closed, "Check that the server runs"));
}

TEST_CASE_FIXTURE(Served,
                  "requests wait together up to the concurrency, whatever the threads, and a slow one times out") {
  write_pairs(12);
  delay = 300ms;
  parsed = R"({"kind": "style"})";
  std::ignore = run("concurrency=4", "--threads 1");
  CHECK(most_waiting == 4);
  write_pairs(1);
  std::ignore = run("timeout=0.05", "--no-cache");
  CHECK(to_text(found()["null"]) == Has("failed", "timed out"));
}

TEST_CASE_FIXTURE(Served, "GEditBench v2's way to write it takes the suite's prompts and its task's rule") {
  const auto client = [&](const char* prompt) {
    return fmt::format(
        "{{default_config: {{ip_address: 127.0.0.1, port: {}, api_key: {}, max_tokens: 77}}, init_config: "
        "{{backend: vllm, model_name: {}, prompt_info: {{prompt_id: {}, version: v1}}}}}}",
        split(server.url(), ':').back(), api_key, prompt, prompt);
  };
  folder.write(
      "repo/configs/pipelines/object_centric/add.yaml",
      fmt::format(
          "name: object-centric\nsupport_task: [subject_add]\nparser_grounder_config: {{instruction_parser: {}, "
          "general_grounder: {}}}\nmetric_configs: {{l1: {{pipe_name: pixel-pipe, scope: unedit_area}}}}",
          client("parse"), client("find")));
  folder.write("repo/src/prompts/assets/parse/v1.yaml",
               "system_prompt: Parse\nuser_prompt: [{text: \"{{edit_task}}: {{ instruction }}\\n\"}]");
  folder.write("repo/src/prompts/assets/find/v1.yaml",
               "user_prompt: [{text: '{{ instruction }}'}, {image: {source: grounding_image}}, {text: Go}]");
  parsed = "```\n{'edited_objects': ['cat', \"Bo's hat\"]}\n```";
  const std::string command = "run repo/configs/pipelines/object_centric/add.yaml --pairs p.jsonl --out run";
  const Outcome outcome = editgauge(command);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.errors);
  CHECK(found()["objects"][0]["image"] == "edited");
  REQUIRE(requests.size() == 2);
  CHECK(requests[0]["key"] == "");
  CHECK(requests[0]["body"] == Json::parse(R"({"model": "parse", "messages": [{"role": "system", "content": "Parse"},
      {"role": "user", "content": "SUBJECT_ADD: Swap {{ edit_task }} 0"}], "max_tokens": 77, "temperature": 0.7, "seed": 42})"));
  CHECK(requests[1]["body"]["messages"][0]["content"][0]["text"] == R"(['cat', "Bo's hat"])");

  CHECK(editgauge(command + " --no-cache --set prepare.parser-grounder=false").status == 3);
  CHECK(requests.size() == 2);
}

TEST_CASE("JSON is read from a reply whatever surrounds it, and a damaged reply never throws") {
  const Json wanted{{"a", {"it's \"x\" } None", nullptr, true}}};
  const std::string python = R"({'a': ['it\'s "x" } None', None, True,]})";
  for (const std::string& reply : {wanted.dump(), python + " " + python, "As [1] says: " + python,
                                   "<think>{draft</think>" + python, "See [1]:\n```\n" + python + "```"})
    CHECK_MESSAGE(json_in_reply(reply) == wanted, reply);
  CHECK(json_in_reply(R"(Format: {"score": 0}. Mine: {"score": 8})").is_null());
  CHECK(json_in_reply(std::string(100'000, '[')).is_null());
  check_property([&] {
    const Json read = json_in_reply(mutated(python));
    RC_ASSERT(read.is_null() || read.is_structured());
  });
}

}  // namespace
}  // namespace editgauge::test
