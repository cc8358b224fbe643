// The batch call against Boost.MSM: a million monsters, the same table and the same events. Prints JSON lines.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/msm/back/state_machine.hpp>
#include <boost/msm/front/state_machine_def.hpp>
#include <chrono>
#include <random>
#include <vector>

#include "fsm/batch.hpp"

namespace npcsim::fsm {
namespace {

constexpr std::size_t kMachines = 1'000'000;
constexpr int kRounds = 20;

enum Mood : std::uint8_t { Uncaring, Annoyed, Mad, Rage, Berserk, MoodCount };
enum Input : std::uint8_t { Seen, Attacks, Gone, Healed, Hurt, InputCount };  // in order of first mention

struct MoodRow {
  Mood from;
  Input input;
  Mood to;
};

constexpr auto kRows = std::to_array<MoodRow>({{Uncaring, Seen, Annoyed},
                                               {Uncaring, Attacks, Mad},
                                               {Annoyed, Gone, Uncaring},
                                               {Annoyed, Attacks, Rage},
                                               {Annoyed, Healed, Uncaring},
                                               {Mad, Hurt, Rage},
                                               {Mad, Healed, Uncaring},
                                               {Rage, Hurt, Berserk},
                                               {Rage, Healed, Annoyed},
                                               {Berserk, Hurt, Berserk},
                                               {Berserk, Healed, Rage}});

template <Mood>
struct MsmState : boost::msm::front::state<> {};
template <Input>
struct MsmEvent {};

// With the two options that Boost's manual names for speed.
struct MsmFront : boost::msm::front::state_machine_def<MsmFront> {
  using no_exception_thrown = int;
  using no_message_queue = int;
  using initial_state = MsmState<Uncaring>;

  template <std::size_t N>
  using Row = _row<MsmState<kRows[N].from>, MsmEvent<kRows[N].input>, MsmState<kRows[N].to>>;
  using transition_table =
      boost::mpl::vector<Row<0>, Row<1>, Row<2>, Row<3>, Row<4>, Row<5>, Row<6>, Row<7>, Row<8>, Row<9>, Row<10>>;

  template <class Back, class Event>
  void no_transition(const Event& /*event*/, Back& /*machine*/, int /*state*/) {}
};
using MsmMonster = boost::msm::back::state_machine<MsmFront>;

void give(MsmMonster& monster, EventId input) {
  switch (input) {
    case Seen: monster.process_event(MsmEvent<Seen>()); break;
    case Attacks: monster.process_event(MsmEvent<Attacks>()); break;
    case Gone: monster.process_event(MsmEvent<Gone>()); break;
    case Healed: monster.process_event(MsmEvent<Healed>()); break;
    default: monster.process_event(MsmEvent<Hurt>()); break;
  }
}

Batch make_batch() {
  Machine machine("monster");
  for (int mood = 0; mood < MoodCount; ++mood) machine.add_state(kRoot, std::to_string(mood));
  for (const MoodRow& row : kRows) {
    machine.add_transition(row.from + 1, {.event = std::to_string(row.input), .target = row.to + 1});
  }
  return Batch({&machine, 1});
}

template <class Work>
double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// With `mixed`, each machine gets an event of its own. Otherwise all get the same, which no branch predictor can miss.
bool compare(bool mixed) {
  const Batch batch = make_batch();
  std::vector<StateId> ours(kMachines, Uncaring + 1);
  std::vector<MsmMonster> theirs(kMachines);
  for (MsmMonster& monster : theirs) monster.start();

  std::mt19937 random(1);
  std::vector<EventId> events(kMachines);
  double our_seconds = 0;
  double their_seconds = 0;
  for (int round = 0; round < kRounds; ++round) {
    const auto common = random() % InputCount;
    for (EventId& event : events) event = static_cast<EventId>(mixed ? random() % InputCount : common);
    our_seconds += seconds_for([&] { batch.step(ours, events); });
    their_seconds += seconds_for([&] {
      for (std::size_t index = 0; index < kMachines; ++index) give(theirs[index], events[index]);
    });
  }
  constexpr double kMillions = kRounds * (kMachines / 1e6);
  fmt::print(R"({{"events": "{}", "batch": {}, "msm": {}}}{})", mixed ? "mixed" : "uniform", kMillions / our_seconds,
             kMillions / their_seconds, '\n');
  return std::ranges::equal(
      ours, theirs, [](StateId state, const MsmMonster& monster) { return state == monster.current_state()[0] + 1; });
}

}  // namespace
}  // namespace npcsim::fsm

int main() {
  if (npcsim::fsm::compare(true) && npcsim::fsm::compare(false)) return 0;
  fmt::print(stderr, "the two ended in different states\n");
  return 1;
}
