// npcsim bench: times each tick and each of its phases.
#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <utility>

#include "cli/args/scenario_input.hpp"
#include "cli/command.hpp"
#include "cli/progress.hpp"
#include "cli/report/profile_report.hpp"
#include "cli/report/summary.hpp"
#include "os/output.hpp"

namespace npcsim::cli {
namespace {

constexpr Tick kMaxBenchTicks = 100'000'000;  // each one's time is kept
constexpr std::array<std::string_view, 4> kPhaseNames = {"inputs", "think", "deliver", "move"};

class BenchClock {
 public:
  // Since the last lap.
  double lap_ms() {
    const auto before = std::exchange(last_, std::chrono::steady_clock::now());
    return std::chrono::duration<double, std::milli>(last_ - before).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

// getrusage would count the memory of the program that started this one, too.
double peak_memory_mb() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (double kibibytes = 0; word == "VmHWM:" && status >> kibibytes) return kibibytes * 1024 / 1e6;
  }
  return std::numeric_limits<double>::quiet_NaN();
}

struct BenchFigures {
  // With no tick timed, every time is 0.
  double per_tick(double total) const {
    return sorted_tick_ms.empty() ? 0 : total / static_cast<double>(sorted_tick_ms.size());
  }
  double mean_ms() const { return per_tick(total_ms); }
  double phase_mean_ms(std::size_t phase) const { return per_tick(phase_total_ms[phase]); }
  double per_second(double amount) const { return total_ms > 0 ? amount / total_ms * 1000 : 0; }
  // By nearest rank.
  double percentile_ms(std::size_t percent) const {
    return sorted_tick_ms.empty() ? 0 : sorted_tick_ms[(sorted_tick_ms.size() * percent + 99) / 100 - 1];
  }

  unsigned threads = 1;
  double startup_ms = 0;
  double total_ms = 0;
  std::vector<float> sorted_tick_ms;
  std::array<double, kPhaseNames.size()> phase_total_ms{};
  double npc_steps = 0;
  double memory_mb = 0;
  std::optional<std::vector<verify::ProfileLine>> profile;
};

BenchFigures time_ticks(sim::World& world, Tick ticks) {
  BenchFigures figures;
  Progress progress("ticks", ticks);
  while (world.tick() < ticks) {
    BenchClock whole_tick;
    BenchClock phases = whole_tick;
    world.step({},
               [&](sim::Phase phase) { figures.phase_total_ms[static_cast<std::size_t>(phase)] += phases.lap_ms(); });
    figures.sorted_tick_ms.push_back(static_cast<float>(whole_tick.lap_ms()));
    figures.total_ms += figures.sorted_tick_ms.back();
    figures.npc_steps += static_cast<double>(world.npcs().id.size());
    progress.update(world.tick());
  }
  std::sort(figures.sorted_tick_ms.begin(), figures.sorted_tick_ms.end());
  figures.memory_mb = peak_memory_mb();
  return figures;
}

std::string bench_json(const sim::World& world, const BenchFigures& figures) {
  JsonObject tick;
  tick.real("mean", figures.mean_ms())
      .real("p50", figures.percentile_ms(50))
      .real("p99", figures.percentile_ms(99))
      .real("max", figures.percentile_ms(100));
  JsonObject phases;
  for (std::size_t phase = 0; phase < kPhaseNames.size(); ++phase) {
    phases.real(kPhaseNames[phase], figures.phase_mean_ms(phase));
  }
  JsonObject all = summary_json(world);
  all.whole("threads", figures.threads)
      .real("startup_ms", figures.startup_ms)
      .object("tick_ms", tick)
      .object("phase_ms", phases)
      .real("npc_steps_per_second", figures.per_second(figures.npc_steps))
      .real("peak_memory_mb", figures.memory_mb);
  if (figures.profile) all.raw("profile", profile_json(*figures.profile));
  return all.str() + '\n';
}

std::string bench_text(const sim::World& world, const BenchFigures& figures) {
  const double mean_ms = figures.mean_ms();
  const double simulated_seconds = static_cast<double>(world.program()->tick_length) * world.tick() / kMicrosPerSecond;
  std::string text = summary_text(world);
  text += fmt::format("threads      {}\nstart-up     {:.1f} ms\n", figures.threads, figures.startup_ms);
  text += fmt::format("tick         mean {:.4f} ms, p50 {:.4f}, p99 {:.4f}, max {:.4f}\n", mean_ms,
                      figures.percentile_ms(50), figures.percentile_ms(99), figures.percentile_ms(100));
  for (std::size_t phase = 0; phase < kPhaseNames.size(); ++phase) {
    text += fmt::format("  {:<11}{:.4f} ms  {:3.0f}%\n", kPhaseNames[phase], figures.phase_mean_ms(phase),
                        mean_ms > 0 ? 100 * figures.phase_mean_ms(phase) / mean_ms : 0);
  }
  return text +
         fmt::format("speed        {:.1f} million NPC-steps a second, {:.1f} times real time\npeak memory  {:.1f} MB\n",
                     figures.per_second(figures.npc_steps) / 1e6, figures.per_second(simulated_seconds),
                     figures.memory_mb) +
         (figures.profile ? profile_text(*figures.profile) : "");
}

class BenchCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Measure tick times, time by phase and memory");
    declare_scenario(usage, scenario_);
    declare_seed(usage, world_options_.seed);
    usage.whole("--ticks N", ticks_, 0, kMaxBenchTicks, fmt::format("How many ticks to time (default {})", ticks_));
    declare_scenario_options(usage, scenario_options_);
    declare_threads(usage, world_options_.threads);
    declare_json(usage, json_);
    declare_profile(usage, profiled_);
    usage.example("npcsim bench tag --set npcs=2000 --set catchers=100 --ticks 400", "Time a crowd");
    usage.example("npcsim bench monster --threads 1 --json", "Figures for a script, on one thread");
  }

  Exit run() override {
    if (profiled_) world_options_.profile_clock = verify::steady_nanoseconds;
    BenchClock startup;
    sim::World world(load_scenario(scenario_, scenario_options_).program, world_options_);
    const double startup_ms = startup.lap_ms();

    BenchFigures figures = time_ticks(world, ticks_);
    figures.threads = world_options_.threads;
    figures.startup_ms = startup_ms;
    if (profiled_) figures.profile = verify::list_costs(*world.program(), world.profile());
    os::standard_output().write(json_ ? bench_json(world, figures) : bench_text(world, figures));
    return Exit::Ok;
  }

 private:
  std::string scenario_;
  ScenarioOptions scenario_options_;
  sim::WorldOptions world_options_;
  Tick ticks_ = kDefaultTicks;
  bool json_ = false;
  bool profiled_ = false;
};

}  // namespace

std::unique_ptr<Command> make_bench_command() { return std::make_unique<BenchCommand>(); }

}  // namespace npcsim::cli
