#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

std::string entering_with(const std::string& code) {
  return R"toml(map.size = [9, 9]
    [functions]
    "series(last)" = "local all = 0; for k = 1, last do all += k end return all"
    [machine.child]
    vars = { rank = "value" }
    [machine.m]
    vars = { n = 0, digits = 0, wait = "3s", spot = "point(1, 2)" }
    enter = ")toml" +
         code + "\"\n" + spawn_at({4, 4});
}

std::string after(const std::string& code, const std::string& expression) {
  return ask(world_of(entering_with(code)), expression, 0);
}

// The values of the counter, one decimal digit each.
std::string counted_by(const std::string& head) {
  return after("for k = " + head + " do digits = digits * 10 + k end", "digits");
}

TEST(Loops, CountFromTheFirstValueToTheLast) {
  EXPECT_EQ(counted_by("1, 4"), "1234");
  EXPECT_EQ(counted_by("7, 7"), "7");
  EXPECT_EQ(counted_by("1, 8, 3"), "147");
  EXPECT_EQ(counted_by("9, 5, -2"), "975");
  EXPECT_EQ(counted_by("1, 2.9"), "12");
  EXPECT_EQ(counted_by("1, 2, 0.5"), "117");
  EXPECT_EQ(counted_by("2, 1"), "0");
  EXPECT_EQ(counted_by("2, 1.5"), "0");
  EXPECT_EQ(counted_by("1, 2, -1"), "0");
}

TEST(Loops, WorkOutTheirBoundsOnceAndOutsideTheCountersScope) {
  EXPECT_EQ(after("n = 3; for k = 1, n do n += 1 end", "n"), "6");
  EXPECT_EQ(after("n = 3; for n = 1, n do digits += n end", "digits * 10 + n"), "63");
  EXPECT_EQ(after("for k = series(2), series(3), series(1) + 1 do n = n * 100 + series(k) end", "n"), "615");
}

TEST(Loops, Nest) {
  EXPECT_EQ(after("for a = 1, 3 do for b = a, 3 do digits = digits * 10 + b end end", "digits"), "123233");
}

TEST(Loops, SpawnAGroupInOneTick) {
  World world = world_of(entering_with("for k = 1, 3 do spawn(child, here + point(k, 0), k) end"));
  run_to(world, 1);
  EXPECT_EQ(ask(world, "count(child where it.x == 4.5 + it.rank and it.rank == it.id)"), "3");
}

TEST(Loops, ABlockHasALimitOfTurnsOverAllOfThem) {
  EXPECT_EQ(after("for k = 1, 10000 do n += 1 end", "n"), "10000");
  for (const char* code : {"for k = 0, 10000 do end", "for k = -100000000000000, 100000000000000, 0.0001 do end",
                           "for a = 1, 100 do n = series(100) end", "n = series(5000) + series(5001)"}) {
    EXPECT_TRUE(mentions(error_in_run(entering_with(code)), "passes the limit of 10000 turns")) << code;
  }
  EXPECT_TRUE(mentions(error_in_run(entering_with("for k = 1, 2, n do end")), "this loop's step is 0"));
}

TEST(Loops, AreRefusedInQueriesAndObservers) {
  const std::string refusal = "a loop cannot be used after 'where'";
  EXPECT_TRUE(mentions(error_in_run(entering_with("n = count(m where series(it.n) > 1)")), refusal));
  EXPECT_TRUE(mentions(error_in_run(entering_with("n = sum(m, series(n))")), refusal));
  EXPECT_TRUE(mentions(error_in_run(entering_with("") + "\n[metrics]\nall = 'series(3)'"), refusal));
}

TEST(Assignments, MultiplyAndDivideInPlace) {
  EXPECT_EQ(after("n = 6; n *= 1 + 2; n /= 8", "n"), "2.25");
  EXPECT_EQ(after("wait /= 2; spot *= 3; speed *= 2", "wait / 1s + spot.y + speed"), "17.5");
}

}  // namespace
}  // namespace npcsim::sim::test
