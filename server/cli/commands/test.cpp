// npcsim test: judges scenarios' expectations over many seeds.
#include <algorithm>
#include <filesystem>

#include "cli/args/scenario_input.hpp"
#include "cli/command.hpp"
#include "cli/log.hpp"
#include "cli/progress.hpp"
#include "cli/report/profile_report.hpp"
#include "cli/report/test_report.hpp"
#include "os/output.hpp"
#include "replay/recording.hpp"

namespace npcsim::cli {
namespace {

constexpr std::uint64_t kDefaultTestSeeds = 10;

std::string file_name_for(std::string name) {
  const auto unusual = [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0 && letter != '-'; };
  std::ranges::replace_if(name, unusual, '_');
  return name;
}

std::string open_deadlines(std::uint64_t count) {
  return fmt::format("undecided: {} still open at the end",
                     count == 1 ? "1 deadline was" : fmt::format("{} deadlines were", count));
}

class TestCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Check scenarios' expectations at every tick, over many seeds");
    usage.positional("SCENARIO", scenarios_, "Built-ins' names or scenario files");
    declare_seeds(usage, seeds_);
    declare_ticks(usage, ticks_);
    declare_scenario_options(usage, scenario_options_);
    declare_threads(usage, threads_);
    declare_json(usage, json_);
    declare_profile(usage, profiled_);
    usage.text("--junit FILE", junit_path_, "Write the results as JUnit XML");
    usage.text("--failures DIR", failures_folder_, "Keep a recording of each failure here, which ends at its tick");
    usage.real("--min-coverage PERCENT", min_coverage_, 0, 100,
               "Fail unless this share of each scenario's states and transitions is reached");
    usage.flag("--strict", strict_, "Fail an expectation that no seed has decided");
    usage.example("npcsim test tag --seeds 1..100", "Do its promises hold in a hundred games?");
    usage.example("npcsim test door monster --junit results.xml --failures failures", "For CI");
  }

  Exit run() override {
    std::optional<os::OutputFile> junit;
    if (!junit_path_.empty()) junit.emplace(junit_path_);
    Status worst = Status::Passed;
    std::vector<TestReport> reports;
    for (const std::string& scenario : scenarios_) {
      worst = std::max(worst, reports.emplace_back(test(scenario)).status());
      if (!json_) os::standard_output().write(report_text(reports.back()));
      os::standard_output().flush();
    }
    os::standard_output().write(json_ ? reports_json(reports) : totals_text(reports));
    if (junit) {
      junit->write(reports_junit(reports));
      junit->commit();
    }
    if (worst == Status::Error) return Exit::BadInput;
    return worst == Status::Failed ? Exit::CheckFailed : Exit::Ok;
  }

 private:
  TestReport test(const std::string& name) {
    TestReport report{name, {seeds_.first, seeds_.last, ticks_, threads_, profiled_}};
    os::require_distinct_files({name, junit_path_});
    try {
      scenario_ = load_scenario(name, scenario_options_);
    } catch (const InputError& error) {
      write_standard_error(fmt::format("{}\n", error.what()));
      const Diagnostic& first = error.diagnostics().front();
      report.checks.push_back({"the scenario loads", first.where, Status::Error, first.message});
      return report;
    }
    require_safe_outputs(scenario_.bundle, {junit_path_});
    Progress progress("seeds", seeds_.size());
    const verify::Trial trial =
        verify::run_trial(scenario_.program, report.plan, [&](std::uint64_t done) { progress.update(done); });
    report.coverage = verify::report_coverage(*scenario_.program, trial.coverage);
    if (profiled_) report.profile = verify::list_costs(*scenario_.program, trial.profile);
    add_checks(trial, report);
    return report;
  }

  void add_checks(const verify::Trial& trial, TestReport& report) {
    if (trial.errors.count > 0) report.checks.push_back(check_errors(trial.errors));
    for (std::size_t number = 0; number < trial.outcomes.size(); ++number) {
      report.checks.push_back(
          check_expectation(scenario_.program->expectations[number], trial.outcomes[number], trial.errors.count > 0));
    }
    if (std::ranges::all_of(report.checks, [](const Check& check) { return check.status == Status::Undecided; })) {
      const std::string_view why =
          report.checks.empty() ? "the scenario has no [[expect]]" : "no expectation was decided";
      report.checks.push_back(
          {"something is checked", {}, Status::Failed, fmt::format("nothing was checked: {}", why)});
    }
    if (!min_coverage_) return;
    Check& gate = report.checks.emplace_back(Check{fmt::format("coverage is at least {}%", *min_coverage_)});
    if (report.coverage->exact_percent() < *min_coverage_) {
      gate.status = Status::Failed;
      gate.message = fmt::format("it is {}%", report.coverage->percent());
    }
  }

  Check check_expectation(const program::Expectation& expectation, const verify::Outcome& outcome, bool cut_short) {
    const Status undecided = strict_ ? Status::Failed : Status::Undecided;
    const auto check = [&](Status status, std::string message) {
      return Check{expectation.name, expectation.where, status, std::move(message)};
    };
    if (cut_short && outcome.verdict() != verify::Verdict::Failed) {
      return check(Status::Undecided, "undecided: an error stopped a run before its end");
    }
    switch (outcome.verdict()) {
      case verify::Verdict::Passed:
        return check(Status::Passed, outcome.tally.open > 0 ? open_deadlines(outcome.tally.open) : "");
      case verify::Verdict::Unmatched:
        return check(Status::Failed, "nothing was checked: its `for` never matched an NPC");
      case verify::Verdict::Undecided: return check(undecided, open_deadlines(outcome.tally.open));
      case verify::Verdict::Untriggered:
        return check(undecided, "undecided: no deadline began, or each NPC that had one despawned");
      case verify::Verdict::Failed: break;
    }
    const verify::Failure& first = outcome.failures.lowest.begin()->second;
    Check failed = check(Status::Failed, describe(*scenario_.program, first));
    investigate(outcome.failures, &first, failed);
    failed.finding->values = first.seen;
    return failed;
  }

  Check check_errors(const verify::SeedList<RunError>& errors) {
    const auto& [seed, error] = *errors.lowest.begin();
    const Diagnostic& cause = error.diagnostics().front();
    Check check{"the scenario runs", cause.where, Status::Error, fmt::format("seed {}: {}", seed, cause.message)};
    investigate(errors, nullptr, check);
    return check;
  }

  template <class Detail>
  void investigate(const verify::SeedList<Detail>& seeds, const verify::Failure* failure, Check& check) {
    check.failed_seeds = seeds.count;
    for (const auto& [seed, detail] : seeds.lowest) check.incidents.push_back({seed, detail.tick, detail.npc});
    const verify::Incident& first = check.incidents.front();
    const std::string path = recording_path(first);
    const load::Request& request = scenario_.bundle.request;
    check.finding = {
        .incident = first,
        .evidence = verify::gather_evidence(scenario_.bundle, scenario_.program, first, failure, threads_, path),
        .reproduce = fmt::format("npcsim test {} --seeds {} --ticks {}{}", shell_word(request.scenario), first.seed,
                                 first.tick, spell_options(request))};
    if (check.finding->evidence.recorded) check.finding->recording = path;
  }

  // Empty without --failures.
  std::string recording_path(const verify::Incident& incident) {
    if (failures_folder_.empty()) return {};
    std::error_code error;
    std::filesystem::create_directories(failures_folder_, error);
    if (error) throw InputError(fmt::format("cannot make the folder '{}': {}", failures_folder_, error.message()));
    std::string name =
        fmt::format("{}-seed{}-tick{}", file_name_for(scenario_.program->scenario.name), incident.seed, incident.tick);
    // Scenarios in different folders may share a name.
    if (const int uses = ++uses_of_name_[name]; uses > 1) name += fmt::format("-{}", uses);
    return std::filesystem::path(failures_folder_) / name.append(replay::kRecordingExtension);
  }

  std::vector<std::string> scenarios_;
  ScenarioOptions scenario_options_;
  SeedRange seeds_{1, kDefaultTestSeeds};
  Tick ticks_ = kDefaultTicks;
  unsigned threads_ = 1;
  bool json_ = false;
  bool profiled_ = false;
  bool strict_ = false;
  std::string junit_path_;
  std::string failures_folder_;
  std::optional<double> min_coverage_;

  CompiledScenario scenario_;  // the one under test
  std::map<std::string, int> uses_of_name_;
};

}  // namespace

std::unique_ptr<Command> make_test_command() { return std::make_unique<TestCommand>(); }

}  // namespace npcsim::cli
