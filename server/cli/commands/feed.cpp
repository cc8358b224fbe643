// npcsim feed: gives events to one NPC, alone in the world.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/args/scenario_input.hpp"
#include "cli/command.hpp"
#include "cli/log.hpp"
#include "cli/report/summary.hpp"
#include "core/text.hpp"
#include "load/names.hpp"
#include "os/output.hpp"
#include "verify/active_states.hpp"

namespace npcsim::cli {
namespace {

constexpr NpcId kFedNpc = 0;

// A name may be typed as it stands in a spreadsheet: "PLAYER SEEN" for player_seen.
std::optional<std::string> match_name(const std::string& typed, const std::vector<std::string>& known) {
  for (const std::string& name : {typed, load::normalise_name(typed)}) {
    if (std::find(known.begin(), known.end(), name) != known.end()) return name;
  }
  return std::nullopt;
}

std::string choose_machine(const program::Scenario& scenario, const std::string& wanted) {
  std::vector<std::string> names;
  names.reserve(scenario.machines.size());
  for (const fsm::Machine& machine : scenario.machines) names.push_back(machine.name());
  if (wanted.empty() && names.size() == 1) return names.front();
  if (const auto name = match_name(wanted.empty() ? scenario.name : wanted, names)) return *name;
  if (wanted.empty())
    throw InputError(fmt::format("say with --machine which of these to feed: {}", fmt::join(names, ", ")));
  throw InputError(fmt::format("--machine: there is no machine '{}', only {}", wanted, fmt::join(names, ", ")));
}

std::string choose_state(const program::Scenario& scenario, const std::string& machine, const std::string& wanted) {
  if (wanted.empty()) return {};
  const fsm::Table table(scenario.machines);
  std::vector<std::string> paths;
  for (const fsm::StateRow& state : table.states()) {
    if (scenario.machines[state.machine].name() == machine) paths.push_back(state.path);
  }
  if (const auto path = match_name(wanted, paths)) return *path;
  throw InputError(fmt::format("--from: {} has no state '{}'{}", machine, wanted, suggestion(wanted, paths)));
}

std::string choose_event(const program::Program& program, const std::string& typed) {
  const std::vector<std::string> events = program.usage.events.names();
  if (const auto event = match_name(typed, events)) return *event;
  log_warning(fmt::format("no state answers the event '{}'{}", typed, suggestion(typed, events)));
  return typed;
}

// Nothing once the NPC has despawned.
std::optional<std::string> fed_state(const sim::World& world) {
  const std::optional<std::size_t> slot = world.find(kFedNpc);
  if (!slot) return std::nullopt;
  return verify::spell_states(world, *slot, &fsm::StateRow::path);
}

class FeedCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Give events to one NPC and print its state after each");
    declare_scenario(usage, scenario_);
    usage.positional("EVENT", events_, "The events, in order. Blocks and raised events run; thinks and timers do not");
    usage.text("--machine NAME", machine_,
               "The NPC's machine (default: the only one, or the one named like the scenario)");
    usage.text("--from STATE", from_, "The state to start in (default: the initial one)");
    declare_seed(usage, seed_);
    declare_scenario_options(usage, scenario_options_);
    declare_json(usage, json_);
    declare_idle_options(usage, {"--ticks N", "--threads N"});
    usage.example("npcsim feed door use_key use_hand", "Unlock a door and open it");
    usage.example("npcsim feed monster --from rage monster_hurt", "Look up one cell of a machine's table");
  }

  Exit run() override {
    sim::World world(compile_lone_npc(), {.seed = seed_});
    tell_of_tick(world);
    std::vector<std::string> json_states;
    for (const std::string& event : events_) {
      if (fed_state(world)) {
        world.feed(kFedNpc, choose_event(*world.program(), event));
        tell_of_tick(world);
      }
      const std::optional<std::string> state = fed_state(world);
      json_states.push_back(state ? json_text(*state) : "null");
      if (!json_) os::standard_output().print("{}\n", printable(state.value_or("(despawned)")));
    }
    JsonObject json;
    json.text("machine", machine_).raw("states", json_array(json_states));
    if (!json_emits_.empty()) json.raw("emitted", json_array(json_emits_));
    if (json_) os::standard_output().print("{}\n", json.str());
    return Exit::Ok;
  }

 private:
  void tell_of_tick(const sim::World& world) {
    log_messages(world);
    for (const auto& [npc, name, value] : world.emissions()) {
      log_info(fmt::format("tick {}, NPC {}: emits {} {}", world.tick(), npc, name, format_fixed(value)));
      JsonObject json;
      json.whole("tick", world.tick()).whole("npc", npc).text("name", name).raw("value", format_fixed(value));
      json_emits_.push_back(json.str());
    }
  }

  std::shared_ptr<const program::Program> compile_lone_npc() {
    program::Scenario scenario = load_uncompiled(scenario_, scenario_options_).scenario;
    machine_ = choose_machine(scenario, machine_);
    scenario.spawns = {{.where = scenario.where,
                        .machine = {.text = machine_},
                        .state = {.text = choose_state(scenario, machine_, from_)}}};
    scenario.inputs.clear();
    return program::compile(std::move(scenario));
  }

  std::string scenario_;
  std::vector<std::string> events_;
  std::string machine_;
  std::string from_;
  std::uint64_t seed_ = kDefaultSeed;
  ScenarioOptions scenario_options_;
  bool json_ = false;
  std::vector<std::string> json_emits_;
};

}  // namespace

std::unique_ptr<Command> make_feed_command() { return std::make_unique<FeedCommand>(); }

}  // namespace npcsim::cli
