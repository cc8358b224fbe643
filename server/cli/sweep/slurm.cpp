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
#include <filesystem>

#include "cli/log.hpp"
#include "cli/report/formats.hpp"
#include "core/error.hpp"
#include "os/output.hpp"

namespace npcsim::cli {
namespace {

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
  const int error = posix_spawnp(&child, "sbatch", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  const std::string answer = read_until_closed(ends[0]);
  close(ends[0]);
  if (error != 0) throw InputError("cannot run Slurm's sbatch: " + std::generic_category().message(error));

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  // "ID" or "ID;CLUSTER".
  return {answer.substr(0, answer.find_first_not_of("0123456789")), status == 0};
}

// As --array takes them: "0-3,7".
std::string unfinished_shards(const SlurmSweep& sweep) {
  const std::vector<std::string> paths = sweep.shard_paths();
  std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges;
  ShardLabel label = sweep.label;
  for (std::uint64_t index = 0; index < paths.size(); ++index) {
    label.shard.index = index;
    if (const auto file = read_shard_if(paths[index], label); file && file->complete()) continue;
    // If its task fails, a shard of an older sweep must not be merged in its place.
    unlink(paths[index].c_str());
    if (ranges.empty() || ranges.back().second + 1 != index) ranges.emplace_back(index, index);
    ranges.back().second = index;
  }
  std::vector<std::string> list;
  list.reserve(ranges.size());
  for (const auto& [first, last] : ranges) {
    list.push_back(first == last ? fmt::to_string(first) : fmt::format("{}-{}", first, last));
  }
  return fmt::to_string(fmt::join(list, ","));
}

class Submission {
 public:
  explicit Submission(const SlurmSweep& sweep) : sweep_(sweep), folder_(std::filesystem::absolute(sweep.folder())) {
    if (folder_.string().find('\\') != std::string::npos) {
      throw InputError(fmt::format("Slurm cannot write logs to '{}', whose path has a backslash", folder_.string()));
    }
    std::error_code error;
    std::filesystem::create_directories(folder_, error);
    if (error) throw InputError(fmt::format("cannot make the folder '{}': {}", sweep.folder(), error.message()));
  }

  std::string submit_shards(const std::string& shards) const {
    const std::string command = fmt::format(
        R"(sweep {} --shard "$SLURM_ARRAY_TASK_ID/{}" --threads "${{SLURM_CPUS_ON_NODE:-1}}" --out {}"/shard-$SLURM_ARRAY_TASK_ID.csv")",
        sweep_.arguments, sweep_.label.shard.count, shell_word(folder_.string()));
    const SbatchAnswer answer = submit("sweep", command, {"--array=" + shards, log_option("shard-%a.log")});
    if (!answer.succeeded || answer.job.empty()) throw InputError("sbatch did not take the job array");
    log_info(fmt::format("submitted shards {} as job {}; their logs go to '{}'", shards, answer.job, sweep_.folder()));
    return answer.job;
  }

  // It runs however the shards end, since its refusal says which are missing.
  void submit_merge(const std::string& array_job) const {
    std::string command = "merge --out " + shell_word(sweep_.out_path);
    for (const std::string& path : sweep_.shard_paths()) command += " \\\n  " + shell_word(path);
    std::vector<std::string> options{log_option("merge.log")};
    if (!array_job.empty()) options.push_back("--dependency=afterany:" + array_job);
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

  SbatchAnswer submit(const std::string& name, const std::string& command,
                      const std::vector<std::string>& options) const {
    const std::string script = folder_ / (name + ".sh");
    os::write_whole_file(
        script,
        fmt::format("#!/bin/sh\ncd {} || exit 2\nexec {} {}\n", shell_word(std::filesystem::current_path().string()),
                    shell_word(std::filesystem::read_symlink("/proc/self/exe").string()), command));
    std::vector<std::string> words{"--job-name=npcsim-" + name};
    words.insert(words.end(), sweep_.sbatch_options.begin(), sweep_.sbatch_options.end());
    words.insert(words.end(), options.begin(), options.end());
    words.push_back(script);
    return call_sbatch(std::move(words));
  }

  const SlurmSweep& sweep_;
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
  const std::string shards = unfinished_shards(sweep);
  submission.submit_merge(shards.empty() ? "" : submission.submit_shards(shards));
}

}  // namespace npcsim::cli
