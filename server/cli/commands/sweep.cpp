// npcsim sweep: seeds × parameter values, here or on a cluster.
#include <mutex>

#include "cli/args/scenario_input.hpp"
#include "cli/command.hpp"
#include "cli/log.hpp"
#include "cli/progress.hpp"
#include "cli/report/formats.hpp"
#include "cli/sweep/journal.hpp"
#include "cli/sweep/rows.hpp"
#include "cli/sweep/slurm.hpp"

namespace npcsim::cli {
namespace {

constexpr std::uint64_t kDefaultSweepSeeds = 10;

class SweepCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Run seeds and parameter values on all cores, and write one CSV row a run");
    declare_scenario(usage, scenario_);
    declare_seeds(usage, seeds_);
    const auto vary = [this](const std::string& value) {
      axes_.push_back(verify::parse_axis(value));
      vary_words_ += " --vary " + shell_word(value);
    };
    usage.option("--vary NAME=1,2,3", vary, "A param's values, or a range such as 1..5; may be repeated").repeatable =
        true;
    declare_ticks(usage, ticks_);
    declare_scenario_options(usage, scenario_options_);
    declare_threads(usage, threads_);
    usage.text("--out FILE", out_path_,
               "Write the rows here, not to standard output; an interrupted sweep then resumes");
    usage.flag("--json", json_, "Print each setting's statistics as JSON, and rows only to --out");
    usage.option(
        "--shard I/N", [this](const std::string& value) { shard_ = parse_shard(value); },
        "Run only the Ith of N parts, counting from 0; merge joins them");
    usage.whole("--slurm N", slurm_shards_, 1, kMaxShards, "Submit N shards to Slurm, and a job that merges them");
    usage.text("--sbatch OPTION", sbatch_options_, "With --slurm: give this option to sbatch; may be repeated");
    usage.flag("--wait", wait_, "With --slurm: wait for the merged file");
    usage.example("npcsim sweep tag --seeds 1..50 --vary sight=2,4,8 --out sight.csv", "Does seeing farther help?");
    usage.example("npcsim sweep tag --seeds 1..100000 --slurm 64 --out big.csv", "The same on a cluster");
  }

  Exit run() override {
    if (slurm_shards_ && (shard_ || out_path_ == "-"))
      throw InputError("--slurm needs --out, and picks the shards itself");
    if (!slurm_shards_ && (wait_ || !sbatch_options_.empty())) throw InputError("--wait and --sbatch need --slurm");
    const verify::Sweep sweep(load_uncompiled(scenario_, scenario_options_), axes_, seeds_.first, seeds_.last, ticks_);
    log_warnings(sweep.compilers_warnings());
    require_safe_outputs(sweep.bundle(), {out_path_, out_path_ + ".partial"});
    return slurm_shards_ ? run_on_slurm(sweep) : run_here(sweep);
  }

 private:
  Exit run_here(const verify::Sweep& sweep) const {
    os::OutputFile out(out_path_);
    ShardFile shard{{shard_.value_or(Shard()), sweep.runs(), sweep.fingerprint()}, {sweep_header(sweep)}};
    SweepJournal journal(out_path_, shard);
    run_missing(sweep, shard, journal);
    if (!json_ || out_path_ != "-") out.write(shard_ ? to_csv(shard) : to_csv(shard.table));
    out.commit();
    journal.remove();
    return report(SweepStatistics(sweep, shard.table));
  }

  void run_missing(const verify::Sweep& sweep, ShardFile& shard, SweepJournal& journal) const {
    auto& rows = shard.table.rows;
    std::vector<std::uint64_t> missing;
    for (std::uint64_t run = shard.label.shard.index; run < sweep.runs(); run += shard.label.shard.count) {
      if (!rows.contains(run)) missing.push_back(run);
    }
    Progress progress("runs", shard.label.own_runs(), rows.size());
    progress.log_without_terminal();
    std::mutex mutex;
    sweep.run(missing, threads_, [&](std::uint64_t run, const verify::RunResult& result) {
      std::string row = sweep_row(sweep, run, result);
      const std::scoped_lock lock(mutex);
      journal.add(run, row);
      rows.emplace(run, std::move(row));
      progress.update(rows.size());
    });
  }

  Exit run_on_slurm(const verify::Sweep& sweep) const {
    const SlurmSweep job{
        .arguments = fmt::format("{} --seeds {}..{} --ticks {}{}{}", shell_word(scenario_), seeds_.first, seeds_.last,
                                 ticks_, vary_words_, spell_options(sweep.bundle().request)),
        .label = {{0, *slurm_shards_}, sweep.runs(), sweep.fingerprint()},
        .out_path = out_path_,
        .sbatch_options = sbatch_options_,
        .wait = wait_};
    submit_to_slurm(job);
    return wait_ ? report(SweepStatistics(sweep, merge_shards(job.shard_paths()))) : Exit::Ok;
  }

  Exit report(const SweepStatistics& statistics) const {
    if (json_ || out_path_ != "-") {
      os::standard_output().write(json_ ? statistics.json() : statistics.text());
    } else {
      write_standard_error(statistics.text());
    }
    if (statistics.failed_runs() == 0) return Exit::Ok;
    os::standard_output().flush();
    write_standard_error(fmt::format("npcsim: {} of the runs failed; their rows say why\n", statistics.failed_runs()));
    return Exit::BadInput;
  }

  std::string scenario_;
  ScenarioOptions scenario_options_;
  SeedRange seeds_{1, kDefaultSweepSeeds};
  std::vector<verify::Axis> axes_;
  std::string vary_words_;
  Tick ticks_ = kDefaultTicks;
  unsigned threads_ = 1;
  std::string out_path_ = "-";
  bool json_ = false;
  std::optional<Shard> shard_;
  std::optional<std::uint64_t> slurm_shards_;
  std::vector<std::string> sbatch_options_;
  bool wait_ = false;
};

}  // namespace

std::unique_ptr<Command> make_sweep_command() { return std::make_unique<SweepCommand>(); }

}  // namespace npcsim::cli
