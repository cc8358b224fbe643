// npcsim check: everything that is wrong or doubtful in a scenario, without running it.
#include <algorithm>
#include <span>

#include "cli/args/scenario_input.hpp"
#include "cli/command.hpp"
#include "cli/report/formats.hpp"
#include "core/text.hpp"
#include "inspect/warnings.hpp"
#include "os/output.hpp"

namespace npcsim::cli {
namespace {

// The loader's errors and the compiler's, in one go; warnings only if there are none.
std::vector<Diagnostic> find_problems(const load::Request& request) {
  load::Attempt attempt = load::try_load(request);
  std::vector<Diagnostic> errors = std::move(attempt.errors);
  if (!attempt.can_compile) return errors;
  try {
    const auto program = program::compile(std::move(attempt.loaded.scenario));
    if (errors.empty()) return inspect::find_warnings(*program);
  } catch (const InputError& failure) {
    errors.insert(errors.end(), failure.diagnostics().begin(), failure.diagnostics().end());
  }
  sort_diagnostics(errors);
  return errors;
}

std::string problem_json(const Diagnostic& problem) {
  const auto number_or_null = [](int number) { return number == 0 ? "null" : std::to_string(number); };
  return JsonObject()
      .text("severity", problem.severity == Severity::Error ? "error" : "warning")
      .raw("file", problem.where.file ? json_text(problem.where.file->path) : "null")
      .raw("line", number_or_null(problem.where.line))
      .raw("column", number_or_null(problem.where.column))
      .text("message", problem.message)
      .str();
}

class CheckCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Report a scenario's errors and likely mistakes without running it");
    declare_scenario(usage, scenario_);
    declare_scenario_options(usage, scenario_options_);
    usage.flag("--strict", strict_, "Exit 1 if there is a warning");
    declare_json(usage, json_);
    declare_idle_options(usage, {"--seed N", "--ticks N", "--threads N"});
    usage.example("npcsim check guard.toml", "Every error with its file, line and column");
    usage.example("npcsim check tag --strict", "For CI: warnings fail too");
  }

  Exit run() override {
    const std::vector<Diagnostic> problems = find_problems(to_request(scenario_, scenario_options_));
    const bool has_errors = !problems.empty() && problems.front().severity == Severity::Error;
    if (json_) print_json(problems);
    if (has_errors) throw InputError(problems);
    if (!json_) print_text(problems);
    return strict_ && !problems.empty() ? Exit::CheckFailed : Exit::Ok;
  }

 private:
  static void print_json(const std::vector<Diagnostic>& problems) {
    std::vector<std::string> list(problems.size());
    std::ranges::transform(problems, list.begin(), problem_json);
    os::standard_output().print("{}\n", JsonObject().raw("problems", json_array(list)).str());
    os::standard_output().flush();
  }

  void print_text(const std::vector<Diagnostic>& warnings) const {
    const std::size_t shown = std::min(warnings.size(), Diagnostics::kMaxErrors);
    for (const Diagnostic& warning : std::span(warnings).first(shown))
      os::standard_output().print("{}\n", to_string(warning));
    if (shown < warnings.size())
      os::standard_output().print("and {} more; --json lists them all\n", warnings.size() - shown);
    if (warnings.empty()) os::standard_output().print("{}: no errors or warnings\n", printable(scenario_));
  }

  std::string scenario_;
  ScenarioOptions scenario_options_;
  bool strict_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace npcsim::cli
