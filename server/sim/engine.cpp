#include "sim/engine.hpp"

#include <algorithm>
#include <utility>

namespace npcsim::sim {
namespace {

std::vector<StatePlan> plan_states(const program::Program& program) {
  std::vector<StatePlan> plans;
  for (const fsm::StateRow& row : program.table().states()) {
    const program::StateCode& code = program.states[plans.size()];
    StatePlan plan = row.parent == kNoState ? StatePlan{} : plans[row.parent];
    plan.path.push_back(static_cast<StateId>(plans.size()));
    if (!code.think.empty() || code.think_function) plan.thinkers.push_back(&code);
    plan.name_hash = hash_text(row.full_name);
    plan.idle = plan.thinkers.empty() && row.first_next == kNoTransition;
    plans.push_back(std::move(plan));
  }
  return plans;
}

}  // namespace

Engine::Engine(std::shared_ptr<const program::Program> rules, const WorldOptions& chosen)
    : options(chosen), terrain(rules->scenario.map->walls), pool(chosen.threads) {
  options.job_size = std::max(options.job_size, 1U);
  adopt(std::move(rules));
}

void Engine::adopt(std::shared_ptr<const program::Program> rules) {
  workers.clear();
  workers.reserve(pool.size());  // so that none ever moves
  workers.resize(1);
  if (program && program->scenario.map->walls != rules->scenario.map->walls)
    terrain = Terrain(rules->scenario.map->walls);
  terrain.reset();
  program = std::move(rules);
  plans = plan_states(*program);

  npcs = NpcStore(*program);
  world.clear();
  for (const lang::Symbol& variable : program->symbols.world) world.push_back(variable.value.bits);
  entered.assign(plans.size(), 0);
  taken.assign(program->transitions.size(), 0);
  population.assign(plans.size(), 0);
  live_waypoints = 0;
  drop_indexes();

  queue.clear();
  writes.clear();
  leaving.clear();
  failure.reset();
  stopped = nullptr;
  log.clear();
}

void Engine::drop_indexes() {
  indexes = std::make_unique<IndexSet>(npcs, table(), Cell{terrain.walls().width(), terrain.walls().height()});
}

void Engine::count_in(StateId innermost, int change) {
  for (const StateId state : plans[innermost].path) population[state] += static_cast<std::uint32_t>(change);
}

void Engine::share(std::size_t jobs, FunctionRef<void(Worker&, std::size_t)> job) {
  // Every phase merges every worker, so a world too small to share keeps just one.
  if (jobs > 1) workers.resize(pool.size());
  pool.run(jobs, [&](std::size_t index, unsigned worker) { job(workers[worker], index); });
}

void Engine::for_slots(Slot begin, FunctionRef<void(Worker&, Slot, Slot)> job) {
  // Routes can make even a few thousand NPCs worth sharing, so smaller worlds get smaller jobs.
  constexpr std::size_t kJobsWanted = 32;
  const auto count = static_cast<std::size_t>(npcs.size() - begin);
  const std::size_t smallest = std::max<std::size_t>(options.job_size / 16, 1);
  const std::size_t size =
      std::clamp<std::size_t>(count / kJobsWanted / smallest * smallest, smallest, options.job_size);
  share((count + size - 1) / size, [&](Worker& worker, std::size_t index) {
    job(worker, begin + static_cast<Slot>(index * size),
        begin + static_cast<Slot>(std::min(count, (index + 1) * size)));
  });
}

}  // namespace npcsim::sim
