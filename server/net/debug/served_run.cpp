// Every change to the timeline passes through here, and ends in `catch_up`.
#include "net/debug/served_run.hpp"

#include <fmt/core.h>

#include <bit>

#include "net/debug/queries.hpp"
#include "net/snapshot/describe.hpp"
#include "replay/command_codec.hpp"

namespace npcsim::net {
namespace {

constexpr std::size_t kLeadUpTicks = 3000;
constexpr std::size_t kLeadUpNpcTicks = 2'000'000;
constexpr Micros kLeadUpTime = 100'000;
constexpr Micros kLeadUpTrialTime = 10'000;

std::size_t journal_capacity(std::size_t npcs) {
  return std::bit_ceil(std::clamp(npcs * 8, std::size_t{1} << 18, std::size_t{1} << 22));
}

// That of the variable which the command sets, if it holds a name.
std::optional<std::uint32_t> enum_set_by(const sim::World& world, const proto::Command& command) {
  const program::Program& program = *world.program();
  if (command.has_set_variable()) {
    const std::optional<std::size_t> at = world.find(command.set_variable().npc());
    return at ? enum_of_variable(program, world.npcs().state[*at], command.set_variable().name()) : std::nullopt;
  }
  const auto number = program.symbols.world.find(command.set_world_variable().name());
  if (!number || program.symbols.world[*number].value.type != Type::Enum) return std::nullopt;
  return program.symbols.world[*number].enumeration;
}

// With those of its subtypes.
std::size_t population_of(const sim::World& world, StateId state) {
  std::size_t count = world.population()[state];
  for (const StateId heir : world.program()->symbols.heirs[state]) count += world.population()[heir];
  return count;
}

}  // namespace

ServedRun::ServedRun(replay::Timeline& timeline, Log notify)
    : timeline_(timeline),
      notify_(std::move(notify)),
      program_(world().program()),
      restores_(timeline.restores()),
      sound_tick_(timeline.tick()),
      journal_(journal_capacity(world().npcs().id.size())) {
  ground_.rescan(world());
  observe_tick();
}

std::optional<Hit> ServedRun::step() {
  advance();
  std::optional<Hit> hit = breakpoints_.check(world());
  report_costly_breakpoints();
  return hit;
}

void ServedRun::begin_seek(Tick tick) {
  try {
    timeline_.begin_seek(tick);
  } catch (const InputError&) {
    catch_up();
    throw;
  }
  catch_up();
  plots_.add_tick(world());
}

bool ServedRun::seek_on(Tick tick, FunctionRef<bool()> out_of_time) {
  while (world().tick() < tick) {
    advance();
    if (out_of_time()) break;
  }
  return world().tick() >= tick;
}

void ServedRun::end_seek() {
  emissions_.keep_only(world().tick());
  breakpoints_.rearm(world());
  report_costly_breakpoints();
}

void ServedRun::run_lead_up(Tick tick, FunctionRef<Micros()> clock) {
  const std::size_t wanted = std::min<std::size_t>(kLeadUpTicks, tick - timeline_.first_tick());
  if (wanted * world().npcs().id.size() > kLeadUpNpcTicks || tick - wanted >= world().tick()) return;
  begin_seek(tick - static_cast<Tick>(wanted));
  const Tick first = world().tick();
  const Micros start = clock();
  seek_on(tick,
          [&] { return clock() - start > kLeadUpTrialTime + kLeadUpTime * (world().tick() - first) / (tick - first); });
}

void ServedRun::apply(proto::Command command, proto::Reply& reply) {
  if (command.has_set_param()) {
    return change([&] { timeline_.set_param(command.set_param().name(), command.set_param().value()); });
  }
  if (command.has_set_variable()) resolve_expression(command, *command.mutable_set_variable()->mutable_value());
  if (command.has_set_world_variable())
    resolve_expression(command, *command.mutable_set_world_variable()->mutable_value());
  const sim::Command decoded = replay::decode(command);
  const std::size_t broadcast_events = broadcast_events_with(decoded);
  change([&] {
    if (const auto refusal = timeline_.submit(decoded)) throw InputError(*refusal);
  });
  broadcast_events_ = broadcast_events;
  if (command.has_spawn()) reply.set_spawned_npc(timeline_.pending().newest_npc(world()));
}

void ServedRun::reload(load::Bundle bundle, std::shared_ptr<const program::Program> program) {
  change([&] { timeline_.reload(std::move(bundle), std::move(program)); });
}

void ServedRun::reload_files() {
  const save::Rules& now = timeline_.rules();
  load::Loaded loaded = load::load_request(now.bundle->request);
  const save::CompiledRules fresh{{save::share(std::move(loaded.bundle), now.bundle.get())},
                                  program::compile(std::move(loaded.scenario))};
  change([&] { timeline_.change_rules(save::keeping_params(fresh, now.params)); });
}

void ServedRun::load(std::string_view save) {
  change([&] { timeline_.load(save); });
}

void ServedRun::watch(std::vector<NpcId> npcs) {
  std::sort(npcs.begin(), npcs.end());
  npcs.erase(std::unique(npcs.begin(), npcs.end()), npcs.end());
  if (npcs == watched_) return;
  watched_ = npcs;
  why_not_.watch(watched_);
  timeline_.watch(std::move(npcs));
}

void ServedRun::flush_recording() {
  survive_recording([this] { timeline_.flush(); });
}

const Scenery& ServedRun::scenery() {
  if (!scenery_.scene) scenery_.scene = std::make_shared<const proto::Scene>(describe_scene(world()));
  if (!scenery_.map) scenery_.map = std::make_shared<const proto::Scene>(describe_map(*program_->scenario.map));
  return scenery_;
}

std::shared_ptr<const Frame> ServedRun::capture(float actual_speed) {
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

void ServedRun::advance() {
  try {
    survive_recording([this] { timeline_.step(); });
  } catch (const InputError&) {
    catch_up();
    ground_.rescan(world());
    throw;
  }
  observe_tick();
}

void ServedRun::report_costly_breakpoints() {
  for (const std::string& text : breakpoints_.take_too_costly()) {
    notify_(Level::Warning, fmt::format("the breakpoint '{}' is removed: breakpoints passed the limit of {} steps of "
                                        "work a tick, and it took the most",
                                        text, max_question_steps(world())));
  }
}

// A few thousand events for everyone would keep one tick busy for minutes. The first is always allowed.
std::size_t ServedRun::broadcast_events_with(const sim::Command& command) const {
  const bool follows_others = timeline_.tick() == timeline_.last_tick() && !timeline_.pending().commands().empty();
  const std::size_t earlier = follows_others ? broadcast_events_ : 0;
  const auto* sent = std::get_if<sim::SendEvent>(&command);
  const auto* selector = sent != nullptr ? std::get_if<std::string>(&sent->to) : nullptr;
  const auto state = selector != nullptr ? program_->symbols.find_selector(*selector, {}) : std::nullopt;
  if (!state) return earlier;
  const std::size_t npcs = world().npcs().id.size();
  const std::size_t events = earlier + (*state == lang::kAnyState ? npcs : population_of(world(), *state)) + npcs / 32;
  if (earlier > 0 && events > kMaxBroadcastEvents) {
    throw InputError(
        fmt::format("the next tick's events to selectors would pass the limit of {}", kMaxBroadcastEvents));
  }
  return events;
}

void ServedRun::change(FunctionRef<void()> action) {
  survive_recording(action);
  changed_ = true;
  journal_.forget_after(world().tick());
  chart_.forget_after(world().tick());
  plots_.forget_after(world().tick());
  catch_up();
  if (std::exchange(loads_, timeline_.loads()) != timeline_.loads()) begin_afresh();
}

// The ticks before a loaded save were another run's, perhaps with another seed.
void ServedRun::begin_afresh() {
  journal_ = TransitionJournal(journal_capacity(world().npcs().id.size()));
  chart_ = {};
  plots_.forget_after(0);
  leaps_ = {};
  scenery_.scene.reset();
  broadcast_events_ = 0;
  observe_tick();
  end_seek();
}

void ServedRun::survive_recording(FunctionRef<void()> action) {
  try {
    action();
  } catch (const os::WriteError& error) {
    recording_error_ = std::current_exception();
    notify_(Level::Failure, fmt::format("the run goes on without its recording: {}", error.what()));
  }
}

// A name is taken as the inspector spells it, even where code would have to write `job.idle` or `area("gate")`.
void ServedRun::resolve_expression(const proto::Command& command, proto::Value& value) const {
  if (!value.has_expression()) return;
  const Value named = Value::named(value.expression());
  const std::optional<std::uint32_t> enumeration = enum_set_by(world(), command);
  const bool is_name = enumeration && program_->symbols.enums[*enumeration].has(named.bits);
  replay::encode(is_name ? named : program::evaluate_constant(*program_, {value.expression()}), value);
}

void ServedRun::observe_tick() {
  catch_up();
  ground_.add_tick(world());
  journal_.add_tick(world().tick(), world().transitions());
  why_not_.add_tick(world().tick(), world().remarks());
  emissions_.add_tick(world().tick(), world().emissions());
  chart_.add_tick(world());
  plots_.add_tick(world());
  leaps_.add_tick(world().tick(), world().leaps());
}

void ServedRun::catch_up() {
  ++version_;
  if (!timeline_.failed()) sound_tick_ = world().tick();
  if (world().program() == program_ && timeline_.restores() == restores_) return;
  if (world().program() != program_) adopt_program();
  restores_ = timeline_.restores();
  why_not_.clear();
  ground_.rescan(world());
}

void ServedRun::adopt_program() {
  const std::shared_ptr<const program::Program> before = std::exchange(program_, world().program());
  const Renumbering renumbering(*before, *program_);
  if (renumbering.changes_any) journal_.renumber(renumbering);
  chart_.renumber(renumbering, *before, *program_);
  for (const std::string& text : breakpoints_.renumber(renumbering, world())) {
    notify_(Level::Warning, fmt::format("the breakpoint '{}' does not fit the new rules, and is removed", text));
  }
  scenery_.scene.reset();
  const auto& map = program_->scenario.map;
  const auto& old_map = before->scenario.map;
  if (map != old_map && (map->walls != old_map->walls || map->cells != old_map->cells)) scenery_.map.reset();
}

}  // namespace npcsim::net
