// `diff` finds a field wherever hashes differ.
#include "replay/world_diff.hpp"
#include "sim/random_scenario.hpp"
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

std::string field_that_differs(const std::string& a, const std::string& b) {
  const auto difference = replay::first_difference(world_of(a), world_of(b));
  return difference ? difference->field : "none";
}

TEST(Difference, NamesWhatOnlyTheHashUsedToCover) {
  const auto walker = [](const std::string& enter) {
    return "[machine.m.s]\nenter = '" + enter + "'" + spawn_at({0, 1});
  };
  EXPECT_EQ(field_that_differs(walker("go_to(cell(9, 1))"), walker("go_to(cell(9, 1)); go_to(cell(999, 9))")),
            "refused");
  EXPECT_EQ(field_that_differs(walker("go_to(cell(9, 1))"), walker("go_to(cell(9, 1)) ")), "none");
  const auto with_vars = [](const std::string& vars) {
    return "[machine.m]\nvars = { " + vars + " }" + spawn_at({0, 1});
  };
  EXPECT_EQ(field_that_differs(with_vars("a = 1, b = 2"), with_vars("b = 2, a = 1")), "columns");
  EXPECT_EQ(field_that_differs(with_vars("x = 1"), with_vars("x = 2")), "x");
}

// One command more, or one edit, often changes just one field.
TEST(Difference, IsFoundOnRandomRunsWhoseHashesDiffer) {
  int unequal = 0;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    Dice dice(seed);
    const std::string toml = random_scenario(dice, {.map = {9, 7}, .npcs = 4});
    World a(program_of(toml), {.seed = seed});
    const auto edited = program_of(edit_scenario(dice, toml));
    while (a.tick() < 25) {
      World b(a.program(), a.save(), {});
      const bool reloads = dice.one_in(8);
      if (reloads) b.reload(edited);
      a.step();
      b.step(reloads ? std::vector<Command>{} : random_commands(dice, *b.program(), b.next_id()));
      if (a.hash() == b.hash()) continue;
      ++unequal;
      ASSERT_TRUE(replay::first_difference(a, b)) << "seed " << seed << ", tick " << a.tick();
    }
  }
  EXPECT_GT(unequal, 200);
}

}  // namespace
}  // namespace npcsim::sim::test
