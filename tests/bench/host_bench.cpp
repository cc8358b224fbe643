// Usage: host_bench SCENARIO NPCS VARIABLE. Times steps through C against the engine's own, and saves, as one JSON
// object.
#include <fmt/core.h>
#include <npcsim.h>

#include <algorithm>
#include <ctime>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "load/loader.hpp"
#include "sim/world.hpp"

namespace {

void check(npcsim_status status) {
  if (status != NPCSIM_OK) throw std::runtime_error(npcsim_last_error());
}

// Of this thread, so that a busy machine matters less.
double cpu_ms(const auto& work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
  };
  const double start = now();
  work();
  return now() - start;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void run(const char* path, const char* npcs, const char* variable) {
  constexpr int kRounds = 15;
  const int ticks = std::max(5, 400'000 / std::stoi(npcs));
  const npcsim_param param{"npcs", npcs};
  npcsim_load_options load;
  check(npcsim_load_defaults(&load, sizeof load));
  load.params = &param;
  load.param_count = 1;
  npcsim_scenario* scenario = nullptr;
  npcsim_world* world = nullptr;
  check(npcsim_scenario_load(path, &load, &scenario));
  check(npcsim_world_create(scenario, nullptr, &world));
  load.rules = 2;  // to a save, this is an edited scenario
  npcsim_scenario* edited = nullptr;
  check(npcsim_scenario_load(path, &load, &edited));
  npcsim::sim::World bare(npcsim::program::compile(npcsim::load::load_request({path, {{"npcs", npcs}}}).scenario), {});

  std::vector<double> positions(2 * bare.npcs().id.size());
  std::vector<double> values(bare.npcs().id.size());
  volatile std::uint32_t sum = 0;  // so that the positions are really read
  const auto step_and_read = [&](bool in_place) {
    std::size_t count = 0;
    check(npcsim_world_step(world));
    if (in_place) {
      const npcsim_npcs* all = nullptr;
      check(npcsim_world_npcs(world, &all));
      const auto add = [](unsigned total, std::int32_t part) { return total + static_cast<unsigned>(part); };
      sum = std::accumulate(all->y, all->y + all->count, std::accumulate(all->x, all->x + all->count, +sum, add), add);
    } else {
      check(npcsim_world_read_column(world, "position", positions.data(), positions.size(), &count));
    }
    check(npcsim_world_read_column(world, variable, values.data(), values.size(), &count));
  };
  const auto each_tick = [&](const auto& step) {
    return cpu_ms([&] {
             for (int tick = 0; tick < ticks; ++tick) step();
           }) /
           ticks;
  };
  std::vector<double> engine_ms;
  std::vector<double> ratios;
  std::vector<double> copied_ratios;
  for (int round = 0; round < 2 * kRounds; ++round) {
    const bool in_place = round % 2 == 0;
    engine_ms.push_back(each_tick([&] { bare.step(); }));
    (in_place ? ratios : copied_ratios).push_back(each_tick([&] { step_and_read(in_place); }) / engine_ms.back());
  }

  const void* save = nullptr;
  std::size_t size = 0;
  std::vector<double> save_ms;
  std::vector<double> load_ms;
  std::vector<double> edited_ms;
  for (int round = 0; round < 5; ++round) {
    save_ms.push_back(cpu_ms([&] { check(npcsim_world_save(world, &save, &size)); }));
    for (const auto& [rules, times] : {std::pair(scenario, &load_ms), std::pair(edited, &edited_ms)}) {
      npcsim_world* loaded = nullptr;
      times->push_back(cpu_ms([&, under = rules] { check(npcsim_world_load(under, nullptr, save, size, &loaded)); }));
      check(npcsim_world_destroy(loaded));
    }
  }
  std::uint64_t hash = 0;
  check(npcsim_world_hash(world, &hash));
  if (hash != bare.hash()) throw std::runtime_error("the two worlds differ");
  fmt::print(
      R"({{"tick_ms": {}, "ratio": {}, "copied": {}, "save_ms": {}, "load_ms": {}, "edited_ms": {}, "bytes": {}}})",
      median_of(engine_ms), median_of(ratios), median_of(copied_ratios), median_of(save_ms), median_of(load_ms),
      median_of(edited_ms), size);
}

}  // namespace

int main(int count, char** arguments) {
  try {
    if (count != 4) return 2;
    run(arguments[1], arguments[2], arguments[3]);
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
