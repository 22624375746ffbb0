#pragma once

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "helpers.hpp"

namespace editgauge::test {

struct Outcome {
  int status;
  std::string out;
  std::string errors;
};

/// Runs the program as a user would, in a folder with two pictures, two pairs and two configs.
struct Shell {
  Shell() {
    folder.write("ref.png", picture({40, 30}, {{0, 0, 10, 10}}));
    folder.write("half.png", picture({40, 30}, {{0, 0, 10, 5}}));
    folder.write("pairs.jsonl",
                 R"({"key": "boxed", "ref": "ref.png", "edited": "half.png", "coords": [[0, 0, 20, 20]]})"
                 "\n"
                 R"({"key": "bare", "ref": "ref.png", "edited": "half.png"})"
                 "\n");
    folder.write("configs/pixel.yaml",
                 "dataset: {path: ../pairs.jsonl}\nmetric_configs:\n  l1: {pipe_name: pixel-pipe, scope: edit_area}\n");
    folder.write("configs/fake.yaml", fmt::format("metric_configs: {{{}}}", fake_iou));
  }

  /// `before` may set variables or limits. The shell's process becomes the program's.
  [[nodiscard]] pid_t start(const std::string& arguments, const std::string& before = "") const {
    return start_program(EDITGAUGE_PROGRAM, arguments, before);
  }

  [[nodiscard]] pid_t start_program(const std::string& program, const std::string& arguments,
                                    const std::string& before = "") const {
    std::string command = fmt::format(
        "cd '{}'; ulimit -c 0; export HF_HUB_OFFLINE=1 EDITGAUGE_CACHE=cache; {} exec '{}' >stdout 2>stderr {}",
        folder.path().string(), before, program, arguments);
    std::string shell = "sh";
    std::string option = "-c";
    const std::array<char*, 4> words{shell.data(), option.data(), command.data(), nullptr};
    pid_t process = 0;
    REQUIRE(::posix_spawn(&process, "/bin/sh", nullptr, nullptr, words.data(), environ) == 0);
    return process;
  }

  /// The status is negative if a signal ended the process.
  [[nodiscard]] Outcome wait_for(pid_t process) const {
    int status = 0;
    ::waitpid(process, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(folder / "stdout"),
            read_file(folder / "stderr")};
  }

  [[nodiscard]] Outcome editgauge(const std::string& arguments, const std::string& before = "") const {
    return wait_for(start(arguments, before));
  }

  /// The message of a command that must exit with 2 and print no data.
  [[nodiscard]] std::string refusal(const std::string& arguments) const {
    const Outcome outcome = editgauge(arguments);
    CHECK_MESSAGE(outcome.status == 2, arguments);
    CHECK(outcome.out.empty());
    return outcome.errors;
  }

  static std::string plugins(const std::string& name) {
    return fmt::format(" --plugin-dir '{}'", fixture(name).string());
  }

  static std::string with_fake() {
    return fmt::format(" --plugin-dir '{}'", testing::fake_segmenter_folder().string());
  }

  Folder folder;
};

}  // namespace editgauge::test
