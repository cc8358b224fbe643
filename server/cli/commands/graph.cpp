// npcsim graph: the machines as a diagram, which can show what some runs have covered.
#include <algorithm>

#include "cli/args/scenario_input.hpp"
#include "cli/command.hpp"
#include "cli/report/formats.hpp"
#include "core/text.hpp"
#include "inspect/diagram.hpp"
#include "os/output.hpp"
#include "verify/coverage.hpp"

namespace npcsim::cli {
namespace {

std::size_t number_of_machine(const program::Program& program, const std::string& name) {
  std::vector<std::string> known;
  known.reserve(program.scenario.machines.size());
  for (const fsm::Machine& machine : program.scenario.machines) known.push_back(machine.name());
  const auto found = std::ranges::find(known, name);
  if (found == known.end()) throw InputError(fmt::format("no machine is called '{}'{}", name, suggestion(name, known)));
  return static_cast<std::size_t>(found - known.begin());
}

// Giving this option turns `implied` on as well.
void imply(Usage& usage, bool& implied) {
  Argument& latest = usage.latest();
  latest.read = [read = latest.read, &implied](const std::string& value) {
    read(value);
    implied = true;
  };
}

class GraphCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Draw a scenario's machines for Graphviz or Mermaid");
    declare_scenario(usage, scenario_);
    usage.choice("--format FORMAT", format_, {"dot", "mermaid"}, "The diagram's language (default: dot)");
    usage.text("--machine NAME", machine_, "Draw this machine alone");
    usage.flag("--coverage", coverage_,
               "Run the scenario, and shade it by what was reached; --seeds and --ticks imply it");
    declare_seeds(usage, seeds_);
    imply(usage, coverage_);
    declare_ticks(usage, ticks_);
    imply(usage, coverage_);
    declare_scenario_options(usage, scenario_options_);
    declare_threads(usage, threads_);
    declare_json(usage, json_);
    usage.example("npcsim graph tag | dot -Tsvg > tag.svg", "A picture, made by Graphviz");
    usage.example("npcsim graph door --format mermaid", "For a Markdown page");
    usage.example("npcsim graph monster --coverage --seeds 1..20", "What twenty runs never reach is red");
  }

  Exit run() override {
    const auto program = load_scenario(scenario_, scenario_options_).program;
    inspect::DiagramOptions options;
    if (!machine_.empty()) options.machine = number_of_machine(*program, machine_);
    verify::Coverage coverage;
    if (coverage_) {
      coverage = verify::measure_coverage(program, seeds_.first, seeds_.last, ticks_, threads_).with_heirs(*program);
      options.counts = {coverage.entered, coverage.taken};
    }
    const std::string diagram = format_ == "dot" ? draw_dot(*program, options) : draw_mermaid(*program, options);
    os::standard_output().write(json_ ? JsonObject().text("format", format_).text("diagram", diagram).str() + '\n'
                                      : diagram);
    return Exit::Ok;
  }

 private:
  std::string scenario_;
  ScenarioOptions scenario_options_;
  std::string format_ = "dot";
  std::string machine_;
  bool coverage_ = false;
  bool json_ = false;
  SeedRange seeds_;
  Tick ticks_ = kDefaultTicks;
  unsigned threads_ = 1;
};

}  // namespace

std::unique_ptr<Command> make_graph_command() { return std::make_unique<GraphCommand>(); }

}  // namespace npcsim::cli
