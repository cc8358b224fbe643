#include "sim/engine/engine.hpp"

#include <algorithm>
#include <utility>

namespace npcsim::sim {
namespace {

std::vector<StatePlan> plan_states(const program::Program& program) {
  std::vector<StatePlan> plans;
  for (const fsm::StateRow& row : program.table().states()) {
    const program::StateCode& code = program.states[plans.size()];
    const bool starts_region = row.parent == kNoState || program.table().state(row.parent).region != row.region;
    StatePlan plan = starts_region ? StatePlan{} : plans[row.parent];
    plan.path.push_back(static_cast<StateId>(plans.size()));
    if (!code.think.empty() || code.think_function || !code.claim.empty()) plan.thinkers.push_back(plan.path.back());
    plan.name_hash = hash_text(row.full_name);
    plan.machine = &program.machines[row.machine];
    plan.has_regions = program.machines[row.machine].regions > 1;
    plan.idle = plan.thinkers.empty() && row.first_next == kNoTransition && !plan.has_regions;
    plans.push_back(std::move(plan));
  }
  return plans;
}

nav::Ground ground_of(const program::Scenario& scenario) {
  return {scenario.map->walls, scenario.map->cells, scenario.map->traits(), scenario.prepared};
}

bool same_ground(const program::Map& a, const program::Map& b) {
  return &a == &b || (a.walls == b.walls && a.cells == b.cells && a.traits() == b.traits());
}

// Scripts may do anything. The routes of others, if a client steers them, are prepared when they are first needed.
bool takes_routes(const program::Program& program, std::size_t machine) {
  using enum lang::Op;
  const auto calls = [&](lang::Op op) { return program.usage.calls.contains({machine, op}); };
  return program.scenario.has_scripts || program.scenario.map->cells.empty() ||
         std::ranges::any_of(std::array{GoTo, GoNear, Flee, Wander, WanderIn, RouteCost}, calls);
}

void prepare_routes(nav::Ground& ground, nav::ViewId view, const program::MachineCode& machine) {
  const std::uint32_t column = machine.field_columns[lang::kRadiusField];
  const lang::Node* radius = column == lang::kNoColumn ? nullptr : &machine.columns[column].starting_value.tree;
  if (radius != nullptr && radius->op == lang::Op::Constant && nav::size_for(radius->immediate) > 1) {
    ground.wide_view(view, nav::size_for(radius->immediate));
  } else {
    ground.prepare(view);
  }
}

}  // namespace

Engine::Engine(std::shared_ptr<const program::Program> rules, const WorldOptions& chosen)
    : options(chosen), landscape(ground_of(rules->scenario)), pool(chosen.threads) {
  options.job_size = std::max(options.job_size, 1U);
  adopt(std::move(rules));
}

void Engine::adopt(std::shared_ptr<const program::Program> rules) {
  drop_sieve_trees();
  workers.clear();
  workers.reserve(pool.size());  // so that none ever moves
  workers.resize(1);
  if (program && !same_ground(*program->scenario.map, *rules->scenario.map))
    landscape = Landscape(ground_of(rules->scenario));
  landscape.reset();
  landscape.commit();
  program = std::move(rules);
  plans = plan_states(*program);
  add_views();
  selectors.clear();
  for (std::size_t next = 0; next <= plans.size(); ++next) {
    selectors.push_back(states_selected_by(*program, static_cast<StateId>(next - 1)));
  }

  npcs = NpcStore(*program, options.keeps_velocities);
  crowd = {};
  has_facing = program->has_field(lang::kFacingField);
  ticks_per_second = static_cast<std::int32_t>(program->ticks_in(kMicrosPerSecond));
  world.clear();
  for (const lang::Symbol& variable : program->symbols.world) world.push_back(variable.value.bits);
  entered.assign(plans.size(), 0);
  taken.assign(program->transitions.size(), 0);
  population.assign(plans.size(), 0);
  live_waypoints = 0;
  claims.clear();
  carried.clear();
  drop_indexes();

  queue.clear();
  writes.clear();
  leaving.clear();
  teleported.clear();
  failure.reset();
  stopped = nullptr;
  log.clear();
}

void Engine::add_views() {
  has_slow_ground = false;
  for (std::size_t machine = 0; machine < program->machines.size(); ++machine) {
    const nav::TerrainTable& terrain = program->machines[machine].terrain;
    const nav::ViewId view = landscape.ground().add_view(terrain);
    if (takes_routes(*program, machine)) prepare_routes(landscape.ground(), view, program->machines[machine]);
    const Fixed top_speed = std::ranges::max(terrain, {}, &nav::TerrainTraits::speed).speed;
    const StateId root = table().root(machine);
    for (StateId state = root; state < table().state(root).end; ++state) {
      plans[state].view = view;
      plans[state].top_speed = top_speed;
    }
    has_slow_ground |= std::ranges::any_of(terrain, [](const nav::TerrainTraits& each) { return each.speed != kOne; });
  }
}

void Engine::drop_sieve_trees() {
  for (Worker& worker : workers) {
    if (worker.sieve_uses.empty()) continue;
    sieves.clear();
    worker.sieve_uses.clear();
  }
}

void Engine::drop_indexes() {
  drop_sieve_trees();
  indexes = std::make_unique<IndexSet>(npcs, selectors, Cell{landscape.walls().width(), landscape.walls().height()});
}

Point Engine::velocity_of(Slot slot) const {
  const auto per_second = [&](std::int64_t moved) {
    return static_cast<std::int32_t>(
        std::clamp<std::int64_t>(moved * kMicrosPerSecond / program->tick_length, -INT32_MAX, INT32_MAX));
  };
  return {per_second(std::int64_t{npcs.x[slot]} - npcs.last_x[slot]),
          per_second(std::int64_t{npcs.y[slot]} - npcs.last_y[slot])};
}

std::string Engine::name_states(Slot slot) const {
  std::string names = table().state(npcs.state[slot]).full_name;
  for_later_regions(slot, npcs.values, [&](StateId state) { names += " " + table().state(state).full_name; });
  return names;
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
