// Gathers the workers' queues. Within one phase or round an NPC runs on one worker only, so a stable sort by id
// gives the same order however the NPCs were shared out.
#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

constexpr std::uint64_t kSmallestEventLimit = 1'000'000;
constexpr std::uint64_t kEventsPerNpc = 16;

template <class Entry>
void move_to_end(std::vector<Entry>& some, std::vector<Entry>& all) {
  all.insert(all.end(), std::move_iterator(some.begin()), std::move_iterator(some.end()));
  some.clear();
}

template <class Entry>
void gather(Engine& engine, std::vector<Entry> Worker::* source, std::vector<Entry>& all) {
  for (Worker& worker : engine.workers) move_to_end(worker.*source, all);
}

template <class Entry>
void gather_by_id(Engine& engine, std::vector<Entry> TickLog::* list) {
  std::vector<Entry>& all = engine.log.*list;
  const auto earlier = std::ssize(all);
  for (Worker& worker : engine.workers) move_to_end(worker.log.*list, all);
  if (std::ssize(all) - earlier > 1) std::ranges::stable_sort(all.begin() + earlier, all.end(), {}, &Entry::npc);
}

std::string flood_message(const Engine& engine, const EventTrace& sender) {
  return fmt::format(
      "events multiply without end: this tick has queued more than its limit of {}, and this NPC still sends '{}'",
      engine.event_limit, sender.event == kNoEvent ? "a script's event" : engine.program->event_name(sender.event));
}

void gather_events(Engine& engine) {
  std::uint64_t sent = 0;
  EventTrace lowest_sender;
  for (Worker& worker : engine.workers) {
    sent += worker.outbox.size();
    if (worker.lowest_sender.npc < lowest_sender.npc) lowest_sender = worker.lowest_sender;
    worker.lowest_sender = {};
  }
  engine.events_merged += sent;
  engine.events_queued = engine.events_merged;
  if (engine.events_merged > engine.event_limit) {
    throw RunError(engine.program->states[lowest_sender.state].where, flood_message(engine, lowest_sender), engine.tick,
                   lowest_sender.npc, engine.table().state(lowest_sender.state).full_name);
  }
  gather(engine, &Worker::outbox, engine.queue);
}

void gather_failures(Engine& engine) {
  std::uint32_t count = 0;
  for (Worker& worker : engine.workers) {
    count += std::exchange(worker.failure_count, 0);
    if (worker.failure && (!engine.failure || worker.failure->npc < engine.failure->npc))
      engine.failure = worker.failure;
    worker.failure.reset();
  }
  if (count > kFailuresEndingAPhase) throw_if_failed(engine);
}

}  // namespace

void begin_tick(Engine& engine) {
  engine.log.clear();
  engine.late_deliveries.clear();
  engine.landscape.forget_changes();
  engine.events_queued = engine.events_merged = 0;
  std::uint64_t npcs = engine.npcs.id.size() + engine.births.size();
  if (engine.tick == 0) {
    for (const program::SpawnRule& rule : engine.program->spawns) npcs += rule.count;
  }
  engine.event_limit = std::max(kSmallestEventLimit, kEventsPerNpc * npcs);
}

void merge_workers(Engine& engine) {
  gather_by_id(engine, &TickLog::transitions);
  gather_by_id(engine, &TickLog::remarks);
  gather_by_id(engine, &TickLog::messages);
  gather_by_id(engine, &TickLog::emissions);
  if (engine.may_have_halted) gather_by_id(engine, &TickLog::halted);
  for (Worker& worker : engine.workers) move_to_end(worker.log.actions, engine.log.actions);
  gather(engine, &Worker::writes, engine.writes);
  gather(engine, &Worker::late_deliveries, engine.late_deliveries);
  gather_events(engine);
  gather_failures(engine);
}

void throw_if_failed(const Engine& engine) {
  if (!engine.failure) return;
  const auto& [npc, states, cause] = *engine.failure;
  throw RunError(cause.where, cause.message, engine.tick, npc, states);
}

}  // namespace npcsim::sim
