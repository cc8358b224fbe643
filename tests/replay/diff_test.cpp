// One command is all that parts two recordings, so the first difference is known.
#include "replay/diff.hpp"

#include "replay/support.hpp"

namespace npcsim::replay {
namespace {

// It has hashes only at its ends.
std::shared_ptr<const Recording> hive_with(const std::optional<sim::Command>& command, Tick at) {
  const ScratchFile file("diff");
  Timeline timeline = start(bundle_of(kHive), {.record_path = file.path(), .hash_every = 1000});
  step_to(at - 1, timeline);
  EXPECT_FALSE(command && timeline.submit(*command));
  step_to(20, timeline);
  timeline.finish();
  return file.open();
}

void expect_difference(const sim::Command& command, NpcId npc, const std::string& field, Value value) {
  for (const Tick tick : {1, 3}) {
    const Comparison comparison = compare({hive_with({}, tick), hive_with(command, tick)}, 1);
    ASSERT_TRUE(comparison.first) << field;
    EXPECT_EQ(comparison.first->tick, tick) << field;
    EXPECT_EQ(comparison.first->npc, npc) << field;
    EXPECT_EQ(comparison.first->field, field);
    EXPECT_TRUE(comparison.first->b == FieldValue(value)) << field;
  }
}

TEST(Diff, NamesWhatACommandChanged) {
  const Value nine = Value::number(to_fixed(9));
  expect_difference(sim::SetVariable{4, "load", nine}, 4, "load", nine);
  expect_difference(sim::SetWorldVariable{"honey", nine}, kNoNpc, "world.honey", nine);
  expect_difference(sim::RemoveNpc{0}, 0, "exists", Value::boolean(false));
  expect_difference(sim::SetWall{{8, 2}, false}, kNoNpc, "wall(8, 2)", Value::boolean(false));
}

TEST(Diff, IgnoresACommandWithoutEffect) {
  EXPECT_FALSE(compare({hive_with({}, 1), hive_with(sim::SetWall{{8, 2}, true}, 5)}, 1).first);
}

}  // namespace
}  // namespace npcsim::replay
