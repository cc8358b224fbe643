// Breakpoints on states agree with the states' own `enter` and `exit` blocks, in every region and subtype.
#include "net/debug/state_watch.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "net/debug/breakpoint.hpp"
#include "net/rig.hpp"

namespace npcsim::net {
namespace {

struct WatchedState {
  std::string path;
  std::string keys;
};

std::string moves_to(const std::string& target, const std::string& chance = "0.2") {
  return "next = { when = \"chance(" + chance + ")\", to = \"" + target + "\" }\n";
}

const std::vector<WatchedState>& watched_states() {
  static const std::vector<WatchedState> kStates = {
      {"up", "parallel = true\n" + moves_to("down", "0.1")},
      {"up.legs", "initial = \"walk\"\n"},
      {"up.legs.walk", moves_to("up.legs.run")},
      {"up.legs.run", moves_to("up.arms.busy.left.open")},
      {"up.arms", "initial = \"idle\"\nresume = true\n"},
      {"up.arms.idle", moves_to("up.arms.busy")},
      {"up.arms.busy", "parallel = true\n" + moves_to("up.arms.idle")},
      {"up.arms.busy.left", "initial = \"shut\"\n"},
      {"up.arms.busy.left.shut", moves_to("up.arms.busy.left.open")},
      {"up.arms.busy.left.open", moves_to("up.arms.busy.left.open")},
      {"up.arms.busy.right", ""},
      {"down", moves_to("up", "0.5")},
  };
  return kStates;
}

// The nth state emits `came` and `went` with the value n. NPC 0 is a guard, and NPC 1 of a subtype.
std::string watched_scenario() {
  std::string text = "map.size = [4, 4]\n[machine.guard]\ninitial = \"up\"\nthink_every = \"20ms\"\n";
  for (std::size_t number = 0; number < watched_states().size(); ++number) {
    const auto& [path, keys] = watched_states()[number];
    text += "[machine.guard." + path + "]\n";
    text += keys;
    text += "enter = \"emit(came, " + std::to_string(number) + ")\"\n";
    text += "exit = \"emit(went, " + std::to_string(number) + ")\"\n";
  }
  return text +
         "[machine.archer]\nextends = \"guard\"\n[[spawn]]\nmachine = \"guard\"\n[[spawn]]\nmachine = \"archer\"\n";
}

TEST(StateWatch, SeesEachEntryAndExitAndNoOther) {
  replay::Timeline timeline = timeline_of(watched_scenario());
  const program::Program& program = *timeline.world().program();
  struct Case {
    sim::Emission sign;
    StateWatch watch;
    int hits = 0;
  };
  std::vector<Case> cases;
  for (std::size_t number = 0; number < watched_states().size(); ++number) {
    const StateId state = program.table().find_state("guard." + watched_states()[number].path).value();
    for (const NpcId npc : {0U, 1U}) {
      for (const char* name : {"came", "went"}) {
        cases.push_back({{npc, name, to_fixed(static_cast<std::int64_t>(number))}, {program, state, npc}});
      }
    }
  }
  for (int tick = 0; tick < 600; ++tick, timeline.step()) {
    const sim::World& world = timeline.world();
    for (auto& [sign, watch, hits] : cases) {
      const bool hit = (sign.name == "came" ? watch.who_entered(world) : watch.who_left(world)).has_value();
      ASSERT_EQ(hit, tick > 0 && std::ranges::count(world.emissions(), sign) > 0)
          << "NPC " << sign.npc << " " << sign.name << " state " << to_double(sign.value) << " at tick " << tick;
      hits += hit ? 1 : 0;
    }
  }
  for (const Case& each : cases) EXPECT_GT(each.hits, 3);
}

TEST(StateWatch, ABreakpointOnATransitionIsHitByASubtypeThatInheritsIt) {
  replay::Timeline timeline = timeline_of(R"toml(
    map.size = [4, 4]
    spawn = [{ machine = "sloth" }, { machine = "archer" }]
    [machine.guard]
    initial = "a"
    [machine.guard.a]
    after = { delay = "40ms", to = "b" }
    [machine.guard.b]
    [machine.sloth]
    extends = "guard"
    [machine.sloth.a]
    after = { delay = "20ms", to = "b" }
    [machine.archer]
    extends = "guard"
  )toml");
  proto::Breakpoint asked;
  asked.set_takes_transition(0);
  Breakpoint breakpoint(asked, timeline.world());
  for (const std::optional<NpcId> expected : {std::optional<NpcId>(), std::optional<NpcId>(1)}) {
    timeline.step();
    Allowance allowance(timeline.world());
    EXPECT_EQ(timeline.world().transitions().size(), 1);
    EXPECT_EQ(breakpoint.check(timeline.world(), allowance), expected);
  }
}

}  // namespace
}  // namespace npcsim::net
