// Writes two batch scripts and calls sbatch on each, without a shell.
#include "cli/sweep/slurm.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <sstream>

#include "cli/log.hpp"
#include "cli/report/formats.hpp"
#include "core/error.hpp"
#include "os/output.hpp"

namespace npcsim::cli {
namespace {

// Slurm's default MaxArraySize allows no index above 1,000.
constexpr std::uint64_t kShardsInArray = 1000;
constexpr const char* kArrayVariable = "SBATCH_ARRAY_INX";

struct SbatchAnswer {
  std::string job;  // empty if none was submitted
  bool succeeded = false;
};

std::string read_until_closed(int descriptor) {
  std::string text;
  std::array<char, 256> buffer{};
  for (ssize_t got = 0; (got = read(descriptor, buffer.data(), buffer.size())) != 0;) {
    if (got < 0 && errno != EINTR) break;
    if (got > 0) text.append(buffer.data(), static_cast<std::size_t>(got));
  }
  return text;
}

// The last line that is "ID" or "ID;CLUSTER". Sites print banners round it.
std::string job_in(const std::string& answer) {
  std::string job;
  std::istringstream lines(answer);
  for (std::string line; std::getline(lines, line);) {
    const std::string id = line.substr(0, line.find_first_of(";\r"));
    if (!id.empty() && id.find_first_not_of("0123456789") == std::string::npos) job = id;
  }
  return job;
}

// Without the variable that would make an array of every job.
std::vector<char*> sbatch_environment() {
  std::vector<char*> variables;
  const std::string left_out = std::string(kArrayVariable) + '=';
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with(left_out)) variables.push_back(*variable);
  }
  variables.push_back(nullptr);
  return variables;
}

// The user's options, with --array taken out. Of that only the throttle counts, since the shards are chosen here.
struct SiteOptions {
  explicit SiteOptions(const std::vector<std::string>& given) {
    const char* const from_environment = std::getenv(kArrayVariable);  // NOLINT(concurrency-mt-unsafe)
    std::string array = from_environment != nullptr ? from_environment : "";
    for (auto word = given.begin(); word != given.end(); ++word) {
      if (*word == "--array" || *word == "-a") {
        if (++word == given.end()) throw InputError("--sbatch=--array needs a throttle, as in --sbatch=--array=%2");
        array = *word;
      } else if (word->starts_with("--array=") || word->starts_with("-a") || word->starts_with('%')) {
        array = *word;
      } else {
        others.push_back(*word);
      }
    }
    if (array.find('%') != std::string::npos) throttle = array.substr(array.find('%'));
  }

  std::vector<std::string> others;
  std::string throttle;  // "%2", or empty
};

// Its messages go straight to standard error.
SbatchAnswer call_sbatch(std::vector<std::string> words) {
  words.insert(words.begin(), {"sbatch", "--parsable"});
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "cannot run sbatch");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, "sbatch", &actions, nullptr, arguments.data(), sbatch_environment().data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  const std::string answer = read_until_closed(ends[0]);
  close(ends[0]);
  if (error != 0) throw InputError("cannot run Slurm's sbatch: " + std::generic_category().message(error));

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return {job_in(answer), status == 0};
}

// The first and last shard of each run of them.
using ShardRanges = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

// As --array takes them: "0-3,7".
std::string spell_ranges(const ShardRanges& ranges, std::uint64_t offset) {
  std::vector<std::string> list;
  list.reserve(ranges.size());
  for (const auto& [first, last] : ranges) {
    list.push_back(first == last ? fmt::to_string(first - offset)
                                 : fmt::format("{}-{}", first - offset, last - offset));
  }
  return fmt::to_string(fmt::join(list, ","));
}

// By the number of their array.
std::map<std::uint64_t, ShardRanges> unfinished_shards(const SlurmSweep& sweep) {
  const std::vector<std::string> paths = sweep.shard_paths();
  std::map<std::uint64_t, ShardRanges> arrays;
  ShardLabel label = sweep.label;
  for (std::uint64_t index = 0; index < paths.size(); ++index) {
    label.shard.index = index;
    if (const auto file = read_shard_if(paths[index], label); file && file->complete()) continue;
    // If its task fails, a shard of an older sweep must not be merged in its place.
    unlink(paths[index].c_str());
    ShardRanges& ranges = arrays[index / kShardsInArray];
    if (ranges.empty() || ranges.back().second + 1 != index) ranges.emplace_back(index, index);
    ranges.back().second = index;
  }
  return arrays;
}

class Submission {
 public:
  explicit Submission(const SlurmSweep& sweep)
      : sweep_(sweep), options_(sweep.sbatch_options), folder_(std::filesystem::absolute(sweep.folder())) {
    if (folder_.string().find('\\') != std::string::npos) {
      throw InputError(fmt::format("Slurm cannot write logs to '{}', whose path has a backslash", folder_.string()));
    }
    std::error_code error;
    std::filesystem::create_directories(folder_, error);
    if (error) throw InputError(fmt::format("cannot make the folder '{}': {}", sweep.folder(), error.message()));
  }

  // The script's argument is the array's first shard. Throttled arrays take turns, so that the limit holds for all.
  std::string submit_shards(std::uint64_t array, const ShardRanges& shards,
                            const std::vector<std::string>& earlier) const {
    const std::string command = fmt::format(
        R"(sweep {0} --shard "{3}/{1}" --threads "${{SLURM_CPUS_ON_NODE:-1}}" --out {2}"/shard-{3}.csv")",
        sweep_.arguments, sweep_.label.shard.count, shell_word(folder_.string()), "$((${1:-0} + SLURM_ARRAY_TASK_ID))");
    const std::uint64_t offset = array * kShardsInArray;
    std::vector<std::string> options{"--array=" + spell_ranges(shards, offset) + options_.throttle,
                                     log_option(array == 0 ? "shard-%a.log" : fmt::format("shard-{}%3a.log", array))};
    if (!options_.throttle.empty() && !earlier.empty()) options.push_back("--dependency=afterany:" + earlier.back());
    const SbatchAnswer answer = submit("sweep", command, options, array == 0 ? "" : fmt::to_string(offset));
    if (!answer.succeeded || answer.job.empty()) throw InputError("sbatch did not take the job array");
    log_info(fmt::format("submitted shards {} as job {}; their logs go to '{}'", spell_ranges(shards, 0), answer.job,
                         sweep_.folder()));
    return answer.job;
  }

  // It runs however the shards end, since its refusal says which are missing.
  void submit_merge(const std::vector<std::string>& array_jobs) const {
    std::string command = "merge --out " + shell_word(sweep_.out_path);
    for (const std::string& path : sweep_.shard_paths()) command += " \\\n  " + shell_word(path);
    std::vector<std::string> options{log_option("merge.log")};
    if (!array_jobs.empty()) options.push_back(fmt::format("--dependency=afterany:{}", fmt::join(array_jobs, ":")));
    if (sweep_.wait) options.emplace_back("--wait");
    const SbatchAnswer answer = submit("merge", command, options);
    if (answer.job.empty()) throw InputError("sbatch did not take the job that merges the shards");
    if (!answer.succeeded) {
      throw InputError(
          fmt::format("the shards were not merged: see the logs in '{}'; the same command resumes", sweep_.folder()));
    }
    if (!sweep_.wait) log_info(fmt::format("job {} will merge them into '{}'", answer.job, sweep_.out_path));
  }

 private:
  // Slurm reads a log's whole path as a pattern.
  std::string log_option(std::string_view pattern) const {
    std::string option = "--output=";
    for (const char letter : folder_.string()) option.append(letter == '%' ? 2 : 1, letter);
    return fmt::format("{}/{}", option, pattern);
  }

  SbatchAnswer submit(const std::string& name, const std::string& command, const std::vector<std::string>& options,
                      const std::string& argument = {}) const {
    const std::string script = folder_ / (name + ".sh");
    os::write_whole_file(
        script,
        fmt::format("#!/bin/sh\ncd {} || exit 2\nexec {} {}\n", shell_word(std::filesystem::current_path().string()),
                    shell_word(std::filesystem::read_symlink("/proc/self/exe").string()), command));
    std::vector<std::string> words{"--job-name=npcsim-" + name};
    words.insert(words.end(), options_.others.begin(), options_.others.end());
    words.insert(words.end(), options.begin(), options.end());
    words.push_back(script);
    if (!argument.empty()) words.push_back(argument);
    return call_sbatch(std::move(words));
  }

  const SlurmSweep& sweep_;
  SiteOptions options_;
  std::filesystem::path folder_;
};

}  // namespace

std::vector<std::string> SlurmSweep::shard_paths() const {
  std::vector<std::string> paths;
  paths.reserve(label.shard.count);
  for (std::uint64_t index = 0; index < label.shard.count; ++index) {
    paths.push_back(fmt::format("{}/shard-{}.csv", folder(), index));
  }
  return paths;
}

void submit_to_slurm(const SlurmSweep& sweep) {
  const Submission submission(sweep);
  std::vector<std::string> jobs;
  for (const auto& [array, shards] : unfinished_shards(sweep))
    jobs.push_back(submission.submit_shards(array, shards, jobs));
  submission.submit_merge(jobs);
}

}  // namespace npcsim::cli
