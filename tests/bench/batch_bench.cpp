// The batch call against Boost.MSM: a million monsters, the same table and the same events. Prints JSON lines.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <random>
#include <vector>

#include "fsm/batch.hpp"
#include "msm_monsters.hpp"

namespace npcsim::bench {
namespace {

constexpr std::size_t kMachines = 1'000'000;
constexpr int kRounds = 20;

fsm::Batch make_batch() {
  fsm::Machine machine("monster");
  for (int mood = 0; mood < MoodCount; ++mood) machine.add_state(fsm::kRoot, std::to_string(mood));
  for (const MoodRow& row : kRows) {
    machine.add_transition(row.from + 1, {.event = std::to_string(row.input), .target = row.to + 1});
  }
  return fsm::Batch({&machine, 1});
}

template <class Work>
double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// With `mixed`, each machine gets an event of its own. Otherwise all get the same, which no branch predictor can miss.
bool compare(bool mixed) {
  const fsm::Batch batch = make_batch();
  std::vector<StateId> ours(kMachines, Uncaring + 1);
  MsmMonsters theirs(kMachines);

  std::mt19937 random(1);
  std::vector<EventId> events(kMachines);
  double our_seconds = 0;
  double their_seconds = 0;
  for (int round = 0; round < kRounds; ++round) {
    const auto common = random() % InputCount;
    for (EventId& event : events) event = static_cast<EventId>(mixed ? random() % InputCount : common);
    our_seconds += seconds_for([&] { batch.step(ours, events); });
    their_seconds += seconds_for([&] { theirs.step(events); });
  }
  constexpr double kMillions = kRounds * (kMachines / 1e6);
  fmt::print(R"({{"events": "{}", "batch": {}, "msm": {}}}{})", mixed ? "mixed" : "uniform", kMillions / our_seconds,
             kMillions / their_seconds, '\n');
  std::size_t monster = 0;
  return std::ranges::all_of(ours, [&](StateId state) { return state == theirs.mood_of(monster++) + 1; });
}

}  // namespace
}  // namespace npcsim::bench

int main() {
  if (npcsim::bench::compare(true) && npcsim::bench::compare(false)) return 0;
  fmt::print(stderr, "the two ended in different states\n");
  return 1;
}
