// Every change to the timeline passes through here, and ends in `catch_up`.
#include "net/run.hpp"

#include <fmt/core.h>

#include <bit>

#include "net/describe.hpp"
#include "replay/command_codec.hpp"

namespace npcsim::net {
namespace {

constexpr std::size_t kLeadUpTicks = 3000;
constexpr std::size_t kLeadUpNpcTicks = 20'000'000;

std::size_t journal_capacity(std::size_t npcs) {
  return std::bit_ceil(std::clamp(npcs * 8, std::size_t{1} << 18, std::size_t{1} << 22));
}

bool is_spawn(const sim::Command& command) { return std::holds_alternative<sim::SpawnNpc>(command); }

// The tick would pass over such a spawn, and the ids promised for it and for later ones would be wrong.
void refuse_spawn_on_queued_wall(const sim::Command& command, std::span<const sim::Command> queued) {
  if (!is_spawn(command)) return;
  const Cell cell = cell_of(std::get<sim::SpawnNpc>(command).place);
  bool walled = false;
  for (const sim::Command& earlier : queued) {
    if (const auto* set = std::get_if<sim::SetWall>(&earlier); set && set->cell == cell) walled = set->wall;
  }
  if (walled) throw InputError(fmt::format("cell ({}, {}) is about to become a wall", cell.x, cell.y));
}

}  // namespace

Run::Run(replay::Timeline& timeline, Log notify)
    : timeline_(timeline),
      notify_(std::move(notify)),
      program_(world().program()),
      restores_(timeline.restores()),
      sound_tick_(timeline.tick()),
      journal_(journal_capacity(world().npcs().id.size())) {
  ground_.rescan(world());
  observe_tick();
  run_lead_up();
}

std::optional<Hit> Run::step() {
  try {
    survive_recording([this] { timeline_.step(); });
  } catch (const InputError&) {
    catch_up();
    ground_.rescan(world());
    throw;
  }
  observe_tick();
  return breakpoints_.check(world());
}

void Run::seek(Tick tick) {
  try {
    timeline_.seek(tick, [this] { observe_tick(); });
  } catch (const InputError&) {
    catch_up();
    throw;
  }
  catch_up();
  breakpoints_.rearm(world());
}

void Run::apply(proto::Command command, proto::Reply& reply) {
  recover();
  if (command.has_set_param()) {
    return change([&] { timeline_.set_param(command.set_param().name(), command.set_param().value()); });
  }
  if (command.has_set_variable()) resolve_expression(*command.mutable_set_variable()->mutable_value());
  if (command.has_set_world_variable()) resolve_expression(*command.mutable_set_world_variable()->mutable_value());
  const sim::Command decoded = replay::decode(command);
  if (timeline_.tick() == timeline_.last_tick()) refuse_spawn_on_queued_wall(decoded, timeline_.queued());
  change([&] {
    if (const auto refusal = timeline_.submit(decoded)) throw InputError(*refusal);
  });
  if (command.has_spawn()) {
    const auto spawns = std::count_if(timeline_.queued().begin(), timeline_.queued().end(), is_spawn);
    reply.set_spawned_npc(world().next_id() + static_cast<NpcId>(spawns) - 1);
  }
}

void Run::reload(load::Bundle bundle, std::shared_ptr<const program::Program> program) {
  recover();
  change([&] { timeline_.reload(std::move(bundle), std::move(program)); });
}

void Run::watch(std::vector<NpcId> npcs) {
  std::sort(npcs.begin(), npcs.end());
  npcs.erase(std::unique(npcs.begin(), npcs.end()), npcs.end());
  if (npcs == watched_) return;
  watched_ = npcs;
  why_not_.watch(watched_);
  timeline_.watch(std::move(npcs));
}

void Run::flush_recording() {
  survive_recording([this] { timeline_.flush(); });
}

const Scenery& Run::scenery() {
  if (!scenery_.scene) scenery_.scene = std::make_shared<const proto::Scene>(describe_scene(world()));
  if (!scenery_.walls) {
    scenery_.walls = std::make_shared<const proto::Bitmap>(describe_walls(program_->scenario.map->walls));
  }
  return scenery_;
}

std::shared_ptr<const Frame> Run::capture(float actual_speed) {
  const auto frame = std::make_shared<Frame>(world().npcs());
  frame->population.assign(world().population().begin(), world().population().end());
  frame->ground = ground_.changes();
  frame->map_width = world().walls().width();
  frame->map_height = world().walls().height();
  frame->tick = world().tick();
  frame->first_tick = timeline_.first_tick();
  frame->last_tick = timeline_.last_tick();
  frame->actual_speed = actual_speed;
  return frame;
}

// A recording that opens at a later tick should show the transitions that led there.
void Run::run_lead_up() {
  const Tick start = world().tick();
  const std::size_t affordable = std::min(kLeadUpTicks, kLeadUpNpcTicks / (world().npcs().id.size() + 1));
  seek(start - static_cast<Tick>(std::min<std::size_t>(start - timeline_.first_tick(), affordable)));
  while (world().tick() < start) step();
}

void Run::change(FunctionRef<void()> action) {
  survive_recording(action);
  changed_ = true;
  journal_.forget_after(world().tick());
  chart_.forget_after(world().tick());
  catch_up();
}

void Run::survive_recording(FunctionRef<void()> action) {
  try {
    action();
  } catch (const replay::RecordingError& error) {
    recording_error_ = std::current_exception();
    notify_(Level::Failure, fmt::format("the run goes on without its recording: {}", error.what()));
  }
}

void Run::recover() {
  if (timeline_.failed()) seek(sound_tick_);
}

void Run::resolve_expression(proto::Value& value) const {
  if (value.has_expression()) replay::encode(program::evaluate_constant(*program_, {value.expression()}), value);
}

void Run::observe_tick() {
  catch_up();
  ground_.add_tick(world());
  journal_.add_tick(world().tick(), world().transitions());
  why_not_.add_tick(world().tick(), world().remarks());
  chart_.add_tick(world());
}

void Run::catch_up() {
  ++version_;
  if (!timeline_.failed()) sound_tick_ = world().tick();
  if (world().program() == program_ && timeline_.restores() == restores_) return;
  if (world().program() != program_) adopt_program();
  restores_ = timeline_.restores();
  why_not_.clear();
  ground_.rescan(world());
}

void Run::adopt_program() {
  const std::shared_ptr<const program::Program> before = std::exchange(program_, world().program());
  const Renumbering renumbering(*before, *program_);
  if (renumbering.changes_any) journal_.renumber(renumbering);
  chart_.renumber(renumbering, *before, *program_);
  for (const std::string& text : breakpoints_.renumber(renumbering, world())) {
    notify_(Level::Warning, fmt::format("the breakpoint '{}' does not fit the new rules, and is removed", text));
  }
  scenery_.scene.reset();
  const auto& map = program_->scenario.map;
  if (map != before->scenario.map && map->walls != before->scenario.map->walls) scenery_.walls.reset();
}

}  // namespace npcsim::net
