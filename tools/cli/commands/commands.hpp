#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "runner/pipeline.hpp"
#include "terminal.hpp"

namespace editgauge::cli {

enum class ExitStatus : std::uint8_t {
  done = 0,
  answer_is_no = 1,
  could_not_run = 2,
  incomplete = 3,
  interrupted = 128,  ///< plus the signal
};

/// A subcommand, and what to do once its arguments are parsed.
struct Command {
  CLI::App* arguments;
  std::function<ExitStatus(Terminal&)> execute;
};

Command add_run(CLI::App& app);
Command add_score(CLI::App& app);
Command add_locate(CLI::App& app);
Command add_check(CLI::App& app);
Command add_compare(CLI::App& app);
Command add_report(CLI::App& app);
Command add_agree(CLI::App& app);
Command add_rank(CLI::App& app);
Command add_merge(CLI::App& app);
Command add_batches(CLI::App& app);
Command add_export(CLI::App& app);
Command add_extract(CLI::App& app);
Command add_segmenter_eval(CLI::App& app);
Command add_objects(CLI::App& app);
Command add_pipes(CLI::App& app);
Command add_fetch(CLI::App& app);
Command add_cache(CLI::App& app);
Command add_new_plugin(CLI::App& app);
Command add_schema(CLI::App& app);
Command add_completion(CLI::App& app);

/// The arguments of every command that makes a pipeline.
struct PipelineArguments {
  std::string config;
  std::vector<std::string> overrides;
  PipelineSettings settings;
  bool quiet = false;
};

/// All but `config`, which is required by some commands and optional in others.
void add_pipeline_options(CLI::App& command, PipelineArguments& arguments);
void add_dataset_options(CLI::App& command, DatasetArguments& arguments);
CLI::Option* add_cache_option(CLI::App& command, std::string& folder);
void add_coverage_option(CLI::App& command, double& share);

/// A check for an option: an unset shell variable must not fall back to a default.
std::string refuse_empty(const std::string& value);

/// Another: CLI11's own range would let NaN through.
std::string refuse_all_but_shares(const std::string& value);

void add_plugin_option(CLI::App& command, std::vector<std::filesystem::path>& folders);

}  // namespace editgauge::cli
