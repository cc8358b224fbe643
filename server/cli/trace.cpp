// Formats the rows of traces.
#include "cli/trace.hpp"

#include <algorithm>

#include "cli/formats.hpp"
#include "core/hash.hpp"

namespace npcsim::cli {
namespace {

std::vector<StateFields> state_fields(const program::Program& program) {
  std::vector<StateFields> fields;
  for (const fsm::StateRow& state : program.table().states()) {
    fields.push_back({csv_text(program.scenario.machines[state.machine].name()), csv_text(state.path)});
  }
  return fields;
}

// Five decimals tell all positions apart, and never round up into the next cell.
constexpr std::int64_t five_decimals(std::int32_t coordinate) {
  return (coordinate % kOne * 100'000 + kOne / 2) / kOne;
}

}  // namespace

TraceFile::TraceFile(const std::string& path, const program::Program& program)
    : file_(path), states_(state_fields(program)) {
  file_.write("tick,id,machine,state,x,y\n");
}

void TraceFile::add_tick(const sim::World& world) {
  const sim::NpcColumns npcs = world.npcs();
  std::vector<std::uint64_t> ids_and_slots(npcs.id.size());
  for (std::uint32_t slot = 0; slot < npcs.id.size(); ++slot) ids_and_slots[slot] = pair_words(npcs.id[slot], slot);
  std::sort(ids_and_slots.begin(), ids_and_slots.end());

  const Tick tick = world.tick();
  for (const std::uint64_t id_and_slot : ids_and_slots) {
    const auto slot = static_cast<std::uint32_t>(id_and_slot);
    const StateFields& state = states_[npcs.state[slot]];
    file_.print("{},{},{},{},{}.{:05},{}.{:05}\n", tick, npcs.id[slot], state.machine, state.path, npcs.x[slot] / kOne,
                five_decimals(npcs.x[slot]), npcs.y[slot] / kOne, five_decimals(npcs.y[slot]));
  }
}

TransitionsFile::TransitionsFile(const std::string& path, const program::Program& program)
    : file_(path), states_(state_fields(program)) {
  file_.write("tick,id,machine,from,to,cause,sender\n");
}

void TransitionsFile::add_tick(const sim::World& world) {
  for (const sim::TransitionRecord& record : world.transitions()) {
    file_.print("{},{},{},{},{},{},{}\n", world.tick(), record.npc, states_[record.from].machine,
                states_[record.from].path, states_[record.to].path, csv_text(sim::cause_of(*world.program(), record)),
                record.sender == kNoNpc ? "" : std::to_string(record.sender));
  }
}

}  // namespace npcsim::cli
