// Expectations about NPCs whose states follow a known timetable.
#include "verify/judge.hpp"

#include <gtest/gtest.h>

#include "verify/trial.hpp"

namespace npcsim::verify {
namespace {

// NPC 0 is lit in ticks 10 to 14, 25 to 29 and so on; NPC 1 in ticks 0 to 4, 15 to 19 and so on.
std::shared_ptr<const program::Program> lamps_expecting(const std::string& expectation) {
  return program::compile(load::load_text(R"toml(
    tick = "1s"
    map = { size = [2, 2] }
    spawn = [{ machine = "lamp" }, { machine = "lamp", state = "lit" }]
    [machine.lamp]
    initial = "dark"
    dark.after = { delay = "10s", to = "lit" }
    lit.after = { delay = "5s", to = "dark" }
    broken.color = "#000000"
    [[expect]]
    name = "it"
  )toml" + expectation)
                              .scenario);
}

// "tick:NPC " for each failure in 30 ticks.
std::string failures_of(const std::string& expectation, Tick judged_from = 0) {
  sim::World world(lamps_expecting(expectation), {});
  Judge judge;
  std::string list;
  for (; world.tick() <= 30; world.step()) {
    if (world.tick() < judged_from) continue;
    for (const Failure& failure : judge.observe(world)) {
      list += std::to_string(failure.tick) + (failure.npc == kNoNpc ? "" : ":" + std::to_string(failure.npc)) + " ";
    }
  }
  return list;
}

Verdict verdict_of(const std::string& expectation) {
  return run_trial(lamps_expecting(expectation), {1, 4, 30, 2}).outcomes[0].verdict();
}

TEST(Judge, ReportsAnInvariantEachTimeItBeginsToFail) {
  EXPECT_EQ(failures_of("always = 'count(lamp.lit) == 0'"), "0 10 25 ");
  EXPECT_EQ(failures_of("for = 'lamp'\nnever = 'is(self, lamp.lit)'"), "0:1 10:0 15:1 25:0 30:1 ");
  EXPECT_EQ(failures_of("for = 'lamp'\nnever = 'time == 30s'"), "30:0 ");
  EXPECT_EQ(failures_of("for = 'lamp.lit'\nalways = 'time_in_state < 5s'"), "");
}

TEST(Judge, MeetsADeadlineOnItsLastTick) {
  EXPECT_EQ(failures_of("eventually = 'count(lamp.dark) == 2'\nwithin = '5s'"), "");
  EXPECT_EQ(failures_of("eventually = 'count(lamp.dark) == 2'\nwithin = '4s'"), "4 ");
}

TEST(Judge, CountsFromEachTimeThatTheTriggerBecomesTrue) {
  const std::string goes_out = "for = 'lamp'\nwhenever = 'is(self, lamp.lit)'\neventually = 'is(self, lamp.dark)'\n";
  EXPECT_EQ(failures_of(goes_out + "within = '5s'"), "");
  EXPECT_EQ(failures_of(goes_out + "within = '3s'"), "3:1 13:0 18:1 28:0 ");
  EXPECT_EQ(failures_of(goes_out + "within = '3s'", 11), "18:1 28:0 ");
}

TEST(Judge, DoesNotLetALaterTriggerPutADeadlineOff) {
  EXPECT_EQ(failures_of("for = 'lamp'\nwhenever = 'is(self, lamp.lit)'\neventually = 'false'\nwithin = '20s'"),
            "20:1 30:0 ");
}

TEST(Judge, HoldsAnNpcToItsDeadlineAfterItLeavesTheSelector) {
  EXPECT_EQ(failures_of("for = 'lamp.lit'\neventually = 'time > 15s'\nwithin = '8s'"), "8:1 ");
}

TEST(Judge, DropsTheDeadlineOfAnNpcThatHasGone) {
  sim::World world(lamps_expecting("for = 'lamp'\neventually = 'false'\nwithin = '1s'"), {});
  Judge judge;
  judge.observe(world);
  const sim::Command removal = sim::RemoveNpc{0};
  world.step({&removal, 1});
  const auto failures = judge.observe(world);
  ASSERT_EQ(failures.size(), 1U);
  EXPECT_EQ(failures[0].npc, 1U);
}

TEST(Trial, TellsWhatPassedFromWhatWasNotChecked) {
  EXPECT_EQ(verdict_of("always = 'count(lamp) == 2'"), Verdict::Passed);
  EXPECT_EQ(verdict_of("never = 'time == 30s'"), Verdict::Failed);
  EXPECT_EQ(verdict_of("for = 'lamp.broken'\nalways = 'true'"), Verdict::Unmatched);
  EXPECT_EQ(verdict_of("eventually = 'false'\nwithin = '31s'"), Verdict::Undecided);
  EXPECT_EQ(verdict_of("whenever = 'false'\neventually = 'true'\nwithin = '1s'"), Verdict::Untriggered);
}

TEST(Trial, ListsTheLowestSeedsAndSumsCoverageOverAll) {
  const auto program = lamps_expecting("never = 'time == 3s'");
  const Trial trial = run_trial(program, {5, 44, 7, 4});
  EXPECT_EQ(trial.outcomes[0].failures.count, 40U);
  EXPECT_EQ(trial.outcomes[0].failures.lowest.begin()->first, 5U);
  EXPECT_EQ(trial.outcomes[0].failures.lowest.rbegin()->first, 14U);
  EXPECT_EQ(trial.coverage.taken, measure_coverage(program, 5, 44, 7, 3).taken);

  std::string gaps;
  for (const Gap& gap : report_coverage(*program, trial.coverage).gaps) {
    gaps += std::to_string(gap.where.line) + " " + gap.what + "\n";
  }
  EXPECT_EQ(gaps, "7 transition lamp.dark -> lamp.lit (after 10s)\n9 state lamp.broken\n");
}

}  // namespace
}  // namespace npcsim::verify
