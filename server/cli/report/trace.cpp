// Formats the rows of traces.
#include "cli/report/trace.hpp"

#include <algorithm>

#include "cli/report/formats.hpp"
#include "core/error.hpp"
#include "core/hash.hpp"
#include "verify/active_states.hpp"

namespace npcsim::cli {
namespace {

// Five decimals tell all positions apart, and never round up into the next cell.
constexpr std::int64_t five_decimals(std::int32_t coordinate) {
  return (coordinate % kOne * 100'000 + kOne / 2) / kOne;
}

void write_emits(os::OutputFile& file, const sim::World& world) {
  for (const auto& [npc, name, value] : world.emissions())
    file.print("{},{},{},{}\n", world.tick(), npc, csv_text(name), format_fixed(value));
}

}  // namespace

void Traces::declare(Usage& usage) {
  usage.text("--trace FILE", trace_path_, "Write each NPC's state and position after each tick, as CSV");
  usage.whole("--trace-every N", trace_every_, 1, kLastTick, "Trace only the ticks that are multiples of N");
  usage.text("--transitions FILE", transitions_path_, "Write each transition with its cause, as CSV");
  usage.text("--emits FILE", emits_path_, "Write what each NPC emits, as CSV");
}

void Traces::open() {
  if (trace_every_ && trace_path_.empty()) throw InputError("--trace-every needs --trace");
  if (!trace_path_.empty()) trace_.emplace(trace_path_).write("tick,id,machine,state,x,y\n");
  if (!transitions_path_.empty())
    transitions_.emplace(transitions_path_).write("tick,id,machine,from,to,cause,sender\n");
  if (!emits_path_.empty()) emits_.emplace(emits_path_).write("tick,id,name,value\n");
}

void Traces::add_tick(const sim::World& world) {
  if (emits_) write_emits(*emits_, world);
  if (!trace_ && !transitions_) return;
  if (world.program() != program_) name_states(world.program());
  if (trace_ && world.tick() % trace_every_.value_or(1) == 0) write_npcs(*trace_, world);
  if (transitions_) write_transitions(*transitions_, world);
}

void Traces::commit() {
  if (trace_) trace_->commit();
  if (transitions_) transitions_->commit();
  if (emits_) emits_->commit();
}

void Traces::name_states(const std::shared_ptr<const program::Program>& program) {
  program_ = program;
  states_.clear();
  for (const fsm::StateRow& state : program->table().states()) {
    states_.push_back({csv_text(program->scenario.machines[state.machine].name()), csv_text(state.path),
                       program->machines[state.machine].regions > 1});
  }
}

void Traces::write_npcs(os::OutputFile& file, const sim::World& world) const {
  const sim::NpcColumns npcs = world.npcs();
  std::vector<std::uint64_t> ids_and_slots(npcs.id.size());
  for (std::uint32_t slot = 0; slot < npcs.id.size(); ++slot) ids_and_slots[slot] = pair_words(npcs.id[slot], slot);
  std::sort(ids_and_slots.begin(), ids_and_slots.end());

  const Tick tick = world.tick();
  std::string paths;
  for (const std::uint64_t id_and_slot : ids_and_slots) {
    const auto slot = static_cast<std::uint32_t>(id_and_slot);
    const StateFields& state = states_[npcs.state[slot]];
    if (state.has_regions) paths = csv_text(verify::spell_states(world, slot, &fsm::StateRow::path));
    file.print("{},{},{},{},{}.{:05},{}.{:05}\n", tick, npcs.id[slot], state.machine,
               state.has_regions ? paths : state.path, npcs.x[slot] / kOne, five_decimals(npcs.x[slot]),
               npcs.y[slot] / kOne, five_decimals(npcs.y[slot]));
  }
}

void Traces::write_transitions(os::OutputFile& file, const sim::World& world) const {
  for (const sim::TransitionRecord& record : world.transitions()) {
    file.print("{},{},{},{},{},{},{}\n", world.tick(), record.npc, states_[record.from].machine,
               states_[record.from].path, states_[record.to].path, csv_text(sim::cause_of(*world.program(), record)),
               record.sender == kNoNpc ? "" : std::to_string(record.sender));
  }
}

}  // namespace npcsim::cli
