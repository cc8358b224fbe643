// npcsim merge: joins a sweep's shards.
#include "cli/command.hpp"
#include "cli/sweep/shard.hpp"
#include "os/output.hpp"

namespace npcsim::cli {
namespace {

class MergeCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Join a sweep's shards into the file that the whole sweep writes");
    usage.positional("FILE", paths_, "Every shard, in any order");
    usage.text("--out FILE", out_path_, "Write here instead of to standard output");
    usage.example("npcsim merge shard-*.csv --out sweep.csv", "Refuses missing, repeated and foreign shards");
  }

  Exit run() override {
    for (const std::string& path : paths_) os::require_distinct_files({path, out_path_});
    os::write_whole_file(out_path_, to_csv(merge_shards(paths_)));
    return Exit::Ok;
  }

 private:
  std::vector<std::string> paths_;
  std::string out_path_ = "-";
};

}  // namespace

std::unique_ptr<Command> make_merge_command() { return std::make_unique<MergeCommand>(); }

}  // namespace npcsim::cli
