#include "sim/world.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sim/checkpoint.hpp"
#include "sim/observing.hpp"
#include "sim/phases.hpp"

namespace npcsim::sim {
namespace {

// A tick that fails is left half done, so the world refuses any more.
void run_tick(Engine& engine, FunctionRef<void()> phases) {
  if (engine.stopped) std::rethrow_exception(engine.stopped);
  if (engine.tick == kLastTick) throw InputError(fmt::format("a run may last at most {} ticks", kLastTick));
  ++engine.tick;
  try {
    begin_tick(engine);
    admit(engine, std::exchange(engine.births, {}));
    phases();
  } catch (...) {
    engine.stopped = std::current_exception();
    throw;
  }
}

void deliver(Engine& engine) {
  deliver_events(engine);
  apply_world_writes(engine);
}

}  // namespace

World::World(std::shared_ptr<const program::Program> program, const WorldOptions& options)
    : engine_(std::make_unique<Engine>(std::move(program), options)) {
  begin_tick(*engine_);
  spawn_first_npcs(*engine_);
  deliver(*engine_);
  replan_routes_through(*engine_, engine_->terrain.newly_blocked());
  publish(*engine_);
}

void World::step(std::span<const Command> commands, FunctionRef<void(Phase)> phase_ended) {
  Engine& engine = *engine_;
  const auto end = [&](Phase phase) {
    if (phase_ended) phase_ended(phase);
  };
  run_tick(engine, [&] {
    apply_commands(engine, commands);
    queue_input_rows(engine);
    end(Phase::Inputs);

    think(engine);
    end(Phase::Think);

    deliver(engine);
    end(Phase::Deliver);

    replan_routes_through(engine, engine.terrain.newly_blocked());
    move(engine);
    publish(engine);
    end(Phase::Move);
  });
}

void World::feed(NpcId npc, std::string_view event) {
  Engine& engine = *engine_;
  run_tick(engine, [&] {
    const Command command = SendEvent{npc, std::string(event)};
    apply_commands(engine, {&command, 1});
    deliver(engine);
    replan_routes_through(engine, engine.terrain.newly_blocked());
    publish(engine);
    postpone_due(engine);
  });
}

World::World(std::shared_ptr<const program::Program> program, const WorldState& state, const WorldOptions& options)
    : engine_(std::make_unique<Engine>(program, options)) {
  restore(std::move(program), state);
}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

std::optional<std::string> World::refusal(const Command& command) const { return refusal_of(*engine_, command); }

void World::reload(std::shared_ptr<const program::Program> program) {
  if (engine_->stopped) std::rethrow_exception(engine_->stopped);
  reload_rules(*engine_, std::move(program));
}

WorldState World::save() const { return save_state(*engine_); }

void World::restore(std::shared_ptr<const program::Program> program, const WorldState& state) {
  check_state(*program, state);
  restore_state(*engine_, std::move(program), state);
}

const std::shared_ptr<const program::Program>& World::program() const { return engine_->program; }
std::uint64_t World::seed() const { return engine_->options.seed; }
Tick World::tick() const { return engine_->tick; }
std::uint64_t World::hash() const { return hash_world(*engine_); }
NpcId World::next_id() const { return engine_->next_id + static_cast<NpcId>(engine_->births.size()); }
NpcColumns World::npcs() const { return {engine_->npcs.id, engine_->npcs.x, engine_->npcs.y, engine_->npcs.state}; }

std::optional<std::size_t> World::find(NpcId npc) const {
  const Slot slot = engine_->npcs.slots.find(npc);
  return slot == kNil ? std::nullopt : std::optional(static_cast<std::size_t>(slot));
}

std::optional<NpcReport> World::report(NpcId npc) const {
  const Slot slot = engine_->npcs.slots.find(npc);
  return slot == kNil ? std::nullopt : std::optional(report_on(*engine_, slot));
}

std::vector<NamedValue> World::world_variables() const {
  std::vector<NamedValue> variables;
  for (const lang::Symbol& variable : engine_->program->symbols.world) {
    variables.push_back({variable.name, as_read(*engine_, {variable.value.type, engine_->world[variables.size()]})});
  }
  return variables;
}

const nav::Grid& World::walls() const { return engine_->terrain.walls(); }
const nav::Grid& World::open_cells() const { return engine_->terrain.open_cells(); }
std::span<const std::uint32_t> World::population() const { return engine_->population; }
std::span<const std::uint64_t> World::entered() const { return engine_->entered; }
std::span<const std::uint64_t> World::taken() const { return engine_->taken; }
std::uint64_t World::transition_count() const { return engine_->transition_count; }

Value World::evaluate(const lang::Code& code, NpcId subject, std::vector<NamedValue>* seen) const {
  return observe(*engine_, code, engine_->npcs.slots.find(subject), seen);
}

std::vector<NpcId> World::select(const lang::Selector& selector) const {
  const std::vector<Slot> slots = select_slots(*engine_, selector);
  std::vector<NpcId> ids(slots.size());
  std::ranges::transform(slots, ids.begin(), [this](Slot slot) { return engine_->npcs.id[slot]; });
  return ids;
}

std::span<const TransitionRecord> World::transitions() const { return engine_->log.transitions; }
std::span<const ActionRecord> World::actions() const { return engine_->log.actions; }
std::span<const Remark> World::remarks() const { return engine_->log.remarks; }
std::span<const Message> World::messages() const { return engine_->log.messages; }
std::span<const Cell> World::changed_cells() const { return engine_->terrain.changed_cells(); }

void World::log_transitions(bool wanted) { engine_->options.log_transitions = wanted; }

void World::watch(std::vector<NpcId> npcs) {
  std::ranges::sort(npcs);
  engine_->watched = std::move(npcs);
}

std::string_view cause_of(const program::Program& program, const TransitionRecord& record) {
  if (record.transition == kNoTransition) return "script";
  const fsm::TransitionRow& row = program.table().transition(record.transition);
  if (row.trigger == fsm::Trigger::Event) return program.event_name(row.event);
  return row.trigger == fsm::Trigger::Next ? "next" : "after";
}

}  // namespace npcsim::sim
