#include "sim/world.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sim/npc/observing.hpp"
#include "sim/state/checkpoint.hpp"
#include "sim/state/column_reading.hpp"
#include "sim/state/hash.hpp"
#include "sim/state/report.hpp"
#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

// The one sequence of a tick. Tick 0 and `feed` are `partial`: nobody thinks or moves in them.
void run_phases(Engine& engine, FunctionRef<void()> inputs, bool partial, FunctionRef<void(Phase)> phase_ended = {}) {
  const auto end = [&](Phase phase) {
    if (phase_ended) phase_ended(phase);
  };
  begin_tick(engine);
  admit(engine, std::exchange(engine.births, {}));
  inputs();
  end(Phase::Inputs);

  if (!partial) think(engine);
  end(Phase::Think);

  deliver_events(engine);
  apply_world_writes(engine);
  grant_claims(engine);
  end(Phase::Deliver);

  follow_ground(engine);
  refresh_bodies(engine);
  note_places(engine);
  if (!partial) move(engine);
  carry(engine);
  publish(engine);
  end(Phase::Move);
}

// A tick that fails is left half done, so the world refuses any more.
void run_next_tick(Engine& engine, FunctionRef<void()> inputs, bool partial,
                   FunctionRef<void(Phase)> phase_ended = {}) {
  if (engine.stopped) std::rethrow_exception(engine.stopped);
  if (engine.tick == kLastTick) throw InputError(fmt::format("a run may last at most {} ticks", kLastTick));
  ++engine.tick;
  try {
    run_phases(engine, inputs, partial, phase_ended);
  } catch (...) {
    engine.stopped = std::current_exception();
    engine.drop_sieve_trees();
    throw;
  }
}

}  // namespace

World::World(std::shared_ptr<const program::Program> program, const WorldOptions& options)
    : engine_(std::make_unique<Engine>(std::move(program), options)) {
  if (options.watched != kNoNpc) watch({options.watched});
  run_phases(*engine_, [&] { spawn_first_npcs(*engine_); }, true);
}

void World::step(std::span<const Command> commands, FunctionRef<void(Phase)> phase_ended) {
  const auto inputs = [&] {
    apply_commands(*engine_, commands);
    queue_input_rows(*engine_);
  };
  run_next_tick(*engine_, inputs, false, phase_ended);
}

void World::feed(NpcId npc, std::string_view event) {
  const Command command = SendEvent{npc, std::string(event)};
  run_next_tick(*engine_, [&] { apply_commands(*engine_, {&command, 1}); }, true);
  postpone_due(*engine_);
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
  const std::optional<WorldState> wider = with_optional_columns(*program, state);
  check_state(*program, wider ? *wider : state);
  restore_state(*engine_, std::move(program), wider ? *wider : state);
}

const std::shared_ptr<const program::Program>& World::program() const { return engine_->program; }
const WorldOptions& World::options() const { return engine_->options; }
bool World::has_failed() const { return engine_->stopped != nullptr; }
std::uint64_t World::seed() const { return engine_->options.seed; }
Tick World::tick() const { return engine_->tick; }
std::uint64_t World::hash() const { return hash_world(*engine_); }
NpcId World::next_id() const { return engine_->next_id + static_cast<NpcId>(engine_->births.size()); }
NpcColumns World::npcs() const { return {engine_->npcs.id, engine_->npcs.x, engine_->npcs.y, engine_->npcs.state}; }

std::optional<std::size_t> World::find(NpcId npc) const {
  const Slot slot = engine_->npcs.slots.find(npc);
  return slot == kNil ? std::nullopt : std::optional(static_cast<std::size_t>(slot));
}

void World::for_each_innermost(std::size_t index, FunctionRef<void(StateId)> visit) const {
  const auto slot = static_cast<Slot>(index);
  visit(engine_->npcs.state[slot]);
  engine_->for_later_regions(slot, engine_->npcs.values, visit);
}

bool World::has_shapes() const { return engine_->npcs.has_bodies || engine_->has_facing; }

World::Shape World::shape(std::size_t index) const {
  const auto slot = static_cast<Slot>(index);
  const bool faces =
      engine_->plans[engine_->npcs.state[slot]].machine->field_columns[lang::kFacingField] != lang::kNoColumn;
  return {engine_->radius_of(slot), faces ? std::optional(engine_->field_of(slot, lang::kFacingField)) : std::nullopt,
          engine_->field_of(slot, lang::kFovField)};
}

std::optional<Point> World::velocity(std::size_t index) const {
  if (!engine_->npcs.tracks_movement) return std::nullopt;
  return engine_->velocity_of(static_cast<Slot>(index));
}

std::optional<Value> World::read_value(std::size_t index, std::string_view name) const {
  return read_named_value(*engine_, static_cast<Slot>(index), name);
}

std::size_t World::read_column(std::string_view name, std::span<double> buffer) const {
  return read_named_column(*engine_, name, buffer);
}

std::optional<NpcReport> World::report(NpcId npc) const {
  const Slot slot = engine_->npcs.slots.find(npc);
  return slot == kNil ? std::nullopt : std::optional(report_on(*engine_, slot));
}

std::vector<NamedValue> World::world_variables() const {
  std::vector<NamedValue> variables;
  for (const lang::Symbol& variable : engine_->program->symbols.world) {
    variables.push_back({variable.name, as_read(*engine_, variable.value.type, engine_->world[variables.size()])});
  }
  return variables;
}

std::vector<World::ClaimLine> World::claim_lines(NpcId npc, std::size_t most) const {
  const NpcStore& npcs = engine_->npcs;
  const Slot slot = npcs.slots.find(npc);
  std::vector<ClaimLine> lines;
  if (slot == kNil) return lines;
  const auto add = [&](NpcId target) {
    const auto found = engine_->claims.find(target);
    if (found == engine_->claims.end() || found->second.empty() || npcs.slots.find(target) == kNil) return;
    const std::vector<Ticket>& tickets = found->second;
    ClaimLine line;
    line.target = target;
    line.holder_count =
        std::min(static_cast<std::size_t>(engine_->capacity_of(npcs.slots.find(target))), tickets.size());
    line.waiting_count = tickets.size() - line.holder_count;
    for (std::size_t at = 0; at < std::min(line.holder_count, most); ++at) line.holders.push_back(tickets[at].claimant);
    for (std::size_t at = 0; at < std::min(line.waiting_count, most); ++at) {
      line.waiting.push_back(tickets[line.holder_count + at].claimant);
    }
    lines.push_back(std::move(line));
  };
  add(npc);
  const program::MachineCode& machine = engine_->machine_of(npcs.state[slot]);
  for (std::uint32_t claim = 0; claim < machine.claims; ++claim) {
    add(static_cast<NpcId>(npcs.values.at(slot, machine.claim_column(claim, program::ClaimPart::Wanted))));
  }
  return lines;
}

const nav::Grid& World::walls() const { return engine_->landscape.walls(); }
const nav::Ground& World::ground() const { return engine_->landscape.ground(); }
const nav::Grid& World::open_cells() const { return engine_->landscape.open_cells(); }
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

World::WorkLimit::WorkLimit(const World& world, std::uint64_t steps) : engine_(*world.engine_) {
  engine_.work_limit = static_cast<std::int64_t>(std::clamp<std::uint64_t>(steps, 1, INT64_MAX));
  engine_.workers[0].work_left = engine_.work_limit;
}

World::WorkLimit::~WorkLimit() {
  engine_.work_limit = 0;
  engine_.workers[0].work_left = INT64_MAX;
}

std::uint64_t World::WorkLimit::spent() const {
  return static_cast<std::uint64_t>(engine_.work_limit - engine_.workers[0].work_left);
}

Profile World::profile() const {
  Profile all;
  for (const Worker& worker : engine_->workers) all += worker.profiler.costs;
  return all;
}

std::span<const TransitionRecord> World::transitions() const { return engine_->log.transitions; }
std::span<const ActionRecord> World::actions() const { return engine_->log.actions; }
std::span<const Remark> World::remarks() const { return engine_->log.remarks; }
std::span<const Message> World::messages() const { return engine_->log.messages; }
std::span<const NpcId> World::leaps() const { return engine_->log.leaps; }
std::span<const Emission> World::emissions() const { return engine_->log.emissions; }
std::span<const Cell> World::changed_cells() const { return engine_->landscape.changed_cells(); }
World::Newborns World::born() const { return {engine_->next_id - engine_->log.births, engine_->log.births}; }
std::span<const NpcId> World::died() const { return engine_->log.deaths; }
std::span<const Message> World::halted() const { return engine_->log.halted; }

void World::tap_natives(NativeTap* tap) { engine_->native_tap = tap; }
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
