// The Deliver phase. A receiver writes only itself, so receivers may be taken in storage order and in parallel.

#include <algorithm>
#include <bit>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/npc/behaviour.hpp"
#include "sim/npc/walker.hpp"
#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

constexpr int kMostRounds = 64;
constexpr int kRoundsExplained = 8;

// Moves the queue to `round` in parts, each with all the events of a range of receivers, and gives the parts' ends.
// So only small parts need sorting, and each by the worker that delivers it.
void divide_by_receiver(Engine& engine, std::vector<std::uint32_t>& ends) {
  const std::size_t parts = engine.queue.size() / std::max(engine.options.job_size / 64, 1U) + 1;
  const int shift = static_cast<int>(std::bit_width(engine.npcs.id.size() / parts));
  const auto part_of = [shift](const Event& event) { return static_cast<std::size_t>(event.receiver) >> shift; };
  ends.assign((engine.npcs.id.size() >> shift) + 1, 0);
  for (const Event& event : engine.queue) ++ends[part_of(event)];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  engine.round.resize(engine.queue.size());
  for (Event& event : engine.queue) {
    event.order = ends[part_of(event)]++;
    engine.round[event.order] = event;
  }
  engine.queue.clear();
}

// Events without a sender come first.
void sort_for_delivery(std::span<Event> events) {
  std::ranges::sort(events, {}, [](const Event& event) {
    return std::pair(pair_words(static_cast<std::uint32_t>(event.receiver), event.sender + 1), event.order);
  });
}

[[noreturn]] void throw_loop(const Engine& engine, const Event& event) {
  const program::Program& program = *engine.program;
  std::vector<std::string> steps;
  for (const EventTrace& trace : engine.late_deliveries) {
    if (trace.npc != engine.npcs.id[event.receiver]) continue;
    const std::string step =
        fmt::format("'{}' in {}", trace.event == kNoEvent ? "a script's event" : program.event_name(trace.event),
                    program.table().state(trace.state).full_name);
    if (std::ranges::count(steps, step) == 0) steps.push_back(step);
  }

  const StateId state = engine.npcs.state[event.receiver];
  const TransitionId answer = program.table().answer(state, event.event);
  throw InputError(answer == kNoTransition ? program.states[state].where : program.transitions[answer].where,
                   fmt::format("event loop: this NPC receives in more than {} rounds of one tick: {}", kMostRounds,
                               fmt::join(steps, ", ")));
}

// All events of one round for one receiver.
void deliver_to(Engine& engine, Worker& worker, std::span<const Event> events) {
  const Slot slot = events[0].receiver;
  Behaviour behaviour(engine, worker, slot);
  behaviour.attempt([&](Behaviour& /*npc*/) {
    const int round = ++engine.npcs.rounds[slot];
    if (round > kMostRounds) throw_loop(engine, events[0]);
    if (round > kMostRounds - kRoundsExplained) {
      worker.late_deliveries.push_back({engine.npcs.id[slot], engine.npcs.state[slot], events[0].event});
    }
    if (round == 1) worker.receivers.push_back(slot);
  });
  for (const Event& event : events) behaviour.attempt([&](Behaviour& npc) { npc.receive(event); });
}

void deliver_part(Engine& engine, Worker& worker, std::span<Event> events) {
  sort_for_delivery(events);
  while (!events.empty()) {
    std::size_t count = 1;
    while (count < events.size() && events[count].receiver == events[0].receiver) ++count;
    deliver_to(engine, worker, events.first(count));
    events = events.subspan(count);
  }
}

[[noreturn]] void throw_for_write(const Engine& engine, const WorldWrite& write, const Location& where,
                                  const std::string& cause) {
  const Slot slot = engine.npcs.slots.find(write.npc);
  throw RunError(where.file ? where : engine.program->states[engine.npcs.state[slot]].where, cause, engine.tick,
                 write.npc, engine.name_states(slot));
}

void apply_write(Engine& engine, const WorldWrite& write) {
  switch (write.kind) {
    case WorldWrite::Kind::Set: engine.world[write.subject] = write.bits; break;
    case WorldWrite::Kind::Add:
      if (__builtin_add_overflow(engine.world[write.subject], write.bits, &engine.world[write.subject])) {
        const lang::Symbol& variable = engine.program->symbols.world[write.subject];
        throw_for_write(engine, write, variable.where,
                        fmt::format("overflow: world.{} does not fit in 64 bits", variable.name));
      }
      break;
    case WorldWrite::Kind::Spawn:
      if (const auto reason = lack_of_room(engine)) throw_for_write(engine, write, {}, "cannot spawn: " + *reason);
      engine.births.push_back({static_cast<StateId>(write.subject), unpack_point(write.bits), write.npc, write.value});
      break;
    case WorldWrite::Kind::Despawn:
      if (engine.leaving.empty() || engine.leaving.back() != write.npc) engine.leaving.push_back(write.npc);
      break;
    case WorldWrite::Kind::Block:
      engine.landscape.hold(write.npc, cell_of(engine.npcs.position(engine.npcs.slots.find(write.npc))));
      break;
    case WorldWrite::Kind::Unblock: engine.landscape.hold(write.npc, std::nullopt); break;
    case WorldWrite::Kind::Terrain:
      engine.landscape.ground().set_terrain(cell_of(unpack_point(write.bits)),
                                            static_cast<nav::TerrainId>(write.subject));
      break;
    case WorldWrite::Kind::Teleport: {
      const Slot slot = engine.teleported.emplace_back(engine.npcs.slots.find(write.npc));
      engine.log.leaps.push_back(write.npc);
      engine.npcs.x[slot] = unpack_point(write.bits).x;
      engine.npcs.y[slot] = unpack_point(write.bits).y;
      engine.workers[0].crossed.push_back(slot);
      break;
    }
  }
}

}  // namespace

void deliver_events(Engine& engine) {
  std::vector<std::uint32_t> ends;
  while (!engine.queue.empty()) {
    divide_by_receiver(engine, ends);
    engine.share(ends.size(), [&](Worker& worker, std::size_t part) {
      const auto first = engine.round.begin();
      deliver_part(engine, worker, {first + (part == 0 ? 0 : ends[part - 1]), first + ends[part]});
    });
    merge_workers(engine);
  }
  for (Worker& worker : engine.workers) {
    for (const Slot slot : worker.receivers) engine.npcs.rounds[slot] = 0;
    worker.receivers.clear();
  }
  throw_if_failed(engine);
}

void apply_world_writes(Engine& engine) {
  if (engine.writes.size() > 1) std::ranges::stable_sort(engine.writes, {}, &WorldWrite::npc);
  for (const WorldWrite& write : engine.writes) apply_write(engine, write);
  engine.writes.clear();
  for (const NpcId npc : engine.leaving) engine.landscape.hold(npc, std::nullopt);
  engine.landscape.commit();
  // A move asked for after a teleport sets out from the new place.
  for (const Slot slot : engine.teleported) Walker(engine, engine.workers[0], slot).replan();
  engine.teleported.clear();
}

}  // namespace npcsim::sim
