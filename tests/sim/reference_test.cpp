// The engine against the plain reference, at every tick, however the engine is set up.
// NPCSIM_TEST_SEEDS=N multiplies the number of random scenarios by N. NPCSIM_TEST_THREADED_ONLY leaves out the ways
// of running it on one thread, in which ThreadSanitizer has nothing to find. With NPCSIM_TEST_IN_TURNS, as under
// the sanitizers, each scenario is run in a third of the ways.
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "core/error.hpp"
#include "load/loader.hpp"
#include "sim/crowd_scenes.hpp"
#include "sim/plain/world.hpp"
#include "sim/random_scenario.hpp"
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

using ProgramPtr = std::shared_ptr<const program::Program>;

// One way to run the engine, which must not show in its results.
struct Variant {
  std::string name;
  WorldOptions options;
  std::int64_t vector_target = 0;  // 0 for the best
  Tick restored_every = 0;         // moves to a new world, by way of a saved state
  Tick reloaded_every = 0;
  bool watched = false;
};

std::vector<Variant> all_variants() {
  std::vector<Variant> variants{
      {"as by default", {}},
      {"on 2 threads", {.threads = 2}},
      {"on 3 threads in small jobs", {.threads = 3, .log_transitions = true, .job_size = 16}},
      {"with shuffled storage", {.threads = 2, .job_size = 64, .shuffle_storage = true}},
      {"with sieve trees", {.threads = 2, .job_size = 32, .always_sieve = true}},
      {.name = "watched", .options = {.log_transitions = true}, .watched = true},
      {.name = "restored and reloaded", .restored_every = 11, .reloaded_every = 7},
  };
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    variants.push_back({std::string("with vectors for ") + hwy::TargetName(target), {.job_size = 128}, target});
  }
  if (std::getenv("NPCSIM_TEST_THREADED_ONLY") != nullptr)
    std::erase_if(variants, [](const Variant& variant) { return variant.options.threads < 2; });
  return variants;
}

class VectorTarget {
 public:
  explicit VectorTarget(std::int64_t target) { hwy::SetSupportedTargetsForTest(target); }
  VectorTarget(const VectorTarget&) = delete;
  VectorTarget& operator=(const VectorTarget&) = delete;
  ~VectorTarget() { hwy::SetSupportedTargetsForTest(0); }
};

// What the reference made of one tick.
struct Moment {
  std::vector<Command> commands;
  std::optional<NpcId> culprit;
  WorldState state;
  std::uint64_t hash = 0;
  std::vector<TransitionRecord> transitions;
  std::vector<Emission> emissions;        // in id order
  ProgramPtr reloaded;                    // before this tick
  std::optional<std::set<NpcId>> halted;  // only in a run that halts failing NPCs
};

std::vector<Emission> in_id_order(std::span<const Emission> emissions) {
  std::vector<Emission> sorted(emissions.begin(), emissions.end());
  std::ranges::stable_sort(sorted, {}, &Emission::npc);
  return sorted;
}

// With an `edited` program, it reloads that and the first in turns, and takes random commands.
std::vector<Moment> run_reference(ProgramPtr program, std::uint64_t seed, Tick ticks, ProgramPtr edited = nullptr,
                                  bool halts = false) {
  Dice dice(seed);
  auto plain = std::make_unique<PlainWorld>(*program, seed, halts);
  std::vector<Moment> moments(1);
  while (true) {
    Moment& moment = moments.back();
    moment.culprit = plain->culprit();
    if (moment.culprit) return moments;
    if (halts) moment.halted = plain->halted();
    moment.state = plain->save();
    moment.hash = plain->hash();
    moment.transitions = plain->transitions();
    moment.emissions = in_id_order(plain->emissions());
    if (moments.size() > ticks) return moments;

    Moment next;
    if (edited && dice.one_in(12)) {
      std::swap(program, edited);
      plain = std::make_unique<PlainWorld>(*program, *plain);
      next.reloaded = program;
    }
    if (edited) next.commands = random_commands(dice, *program, moment.state.next_id);
    plain->step(next.commands);
    moments.push_back(std::move(next));
  }
}

std::string describe_record(const NpcRecord& npc) {
  return fmt::format("NPC {} in state {} at {}, thinking at {}, {} draws, {} route points, progress {}, arrived {}",
                     npc.id, npc.state, to_string(Value::point(npc.position)), npc.next_think, npc.draws,
                     npc.route_points, npc.progress, npc.arrived);
}

std::string difference(const WorldState& found, const WorldState& wanted) {
  if (found == wanted) return {};
  const auto [engines, references] = std::ranges::mismatch(found.npcs, wanted.npcs);
  if (engines != found.npcs.end() && references != wanted.npcs.end()) {
    return fmt::format("the engine has {}\nthe reference has {}", describe_record(*engines),
                       describe_record(*references));
  }
  if (const auto [ours, theirs] = std::ranges::mismatch(found.values, wanted.values); ours != found.values.end()) {
    return fmt::format("value {} of the NPCs is {}, not {}", ours - found.values.begin(), *ours,
                       theirs == wanted.values.end() ? 0 : *theirs);
  }
  if (const auto [ours, theirs] = std::ranges::mismatch(found.bodies, wanted.bodies);
      ours != found.bodies.end() && theirs != wanted.bodies.end()) {
    const auto our_words = std::bit_cast<BodyWords>(*ours);
    const auto their_words = std::bit_cast<BodyWords>(*theirs);
    const auto word = static_cast<std::size_t>(std::ranges::mismatch(our_words, their_words).in1 - our_words.begin());
    return fmt::format("the {} of body {} differs\nthe engine has {}\nthe reference has {}", kBodyWordNames[word],
                       ours->npc, fmt::join(our_words, " "), fmt::join(their_words, " "));
  }
  if (found.bodies != wanted.bodies || found.movements != wanted.movements) return "bodies or movements differ";
  if (found.timers != wanted.timers || found.histories != wanted.histories) return "timers or states to resume differ";
  if (found.route_points != wanted.route_points) return "waypoints differ";
  if (found.flipped_walls != wanted.flipped_walls || found.changed_terrain != wanted.changed_terrain) {
    return fmt::format("the engine has {} changed walls and {} other changed cells, and the reference {} and {}",
                       found.flipped_walls.size(), found.changed_terrain.size(), wanted.flipped_walls.size(),
                       wanted.changed_terrain.size());
  }
  if (found.entered != wanted.entered || found.taken != wanted.taken) return "counts of entries or transitions differ";
  return found.world != wanted.world ? "world variables differ" : "spawns differ";
}

bool same_transition(const TransitionRecord& a, const TransitionRecord& b) {
  return a.npc == b.npc && a.sender == b.sender && a.from == b.from && a.to == b.to && a.transition == b.transition;
}

void advance(std::optional<World>& world, const ProgramPtr& program, const Variant& variant, const Moment& moment) {
  if (!world) {
    world.emplace(program, variant.options);
    return;
  }
  const auto is_due = [&](Tick every) { return every != 0 && world->tick() % every == every - 1; };
  if (is_due(variant.restored_every)) world = World(world->program(), world->save(), variant.options);
  if (is_due(variant.reloaded_every)) world->reload(ProgramPtr(world->program()));
  if (moment.reloaded) world->reload(moment.reloaded);
  if (variant.watched) world->watch({0, 1, 2, 3, 5, 8, 13, 21});
  world->step(moment.commands);
}

// Empty if the engine does as the reference did.
std::string first_difference(const ProgramPtr& program, const Variant& variant, const std::vector<Moment>& moments) {
  const VectorTarget target(variant.vector_target);
  std::optional<World> world;
  for (const Moment& moment : moments) {
    const std::string when = fmt::format("{}, tick {}: ", variant.name, &moment - moments.data());
    try {
      advance(world, program, variant, moment);
    } catch (const RunError& error) {
      return error.npc == moment.culprit ? "" : when + error.what();
    }
    if (moment.culprit) return when + fmt::format("the code of NPC {} should have failed", *moment.culprit);
    if (const std::string what = difference(world->save(), moment.state); !what.empty()) return when + what;
    if (world->hash() != moment.hash) return when + "the hashes differ";
    if (in_id_order(world->emissions()) != moment.emissions) return when + "the emissions differ";
    std::set<NpcId> halted;
    for (const Message& report : world->halted()) halted.insert(report.npc);
    if (halted != moment.halted.value_or(std::set<NpcId>())) return when + "other NPCs were halted";
    if (variant.options.log_transitions &&
        !std::ranges::equal(world->transitions(), moment.transitions, same_transition)) {
      return when + "the logged transitions differ";
    }
  }
  return {};
}

testing::AssertionResult engine_agrees(const ProgramPtr& program, const std::vector<Moment>& moments,
                                       std::uint64_t seed) {
  std::uint64_t turn = seed;
  for (Variant& variant : all_variants()) {
    if (std::getenv("NPCSIM_TEST_IN_TURNS") != nullptr && ++turn % 3 != 0) continue;
    variant.options.seed = seed;
    variant.options.halts_failing_npcs = moments.front().halted.has_value();
    const std::string what = first_difference(program, variant, moments);
    if (!what.empty()) return testing::AssertionFailure() << "seed " << seed << ", " << what;
  }
  return testing::AssertionSuccess();
}

// So that a test can tell that its scenarios did something.
struct Tally {
  std::uint64_t transitions = 0;
  std::uint64_t failures = 0;
};

Tally check_random_scenarios(const ScenarioShape& shape, std::uint64_t scenarios, Tick ticks, bool halts = false) {
  const char* factor = std::getenv("NPCSIM_TEST_SEEDS");
  Tally tally;
  for (std::uint64_t seed = 1; seed <= scenarios * (factor != nullptr ? std::stoull(factor) : 1); ++seed) {
    Dice dice(combine(seed, static_cast<std::uint64_t>(shape.npcs)));
    const std::string toml = random_scenario(dice, shape);
    const ProgramPtr program = program_of(toml);
    const std::vector<Moment> moments =
        run_reference(program, seed, ticks, program_of(edit_scenario(dice, toml)), halts);
    EXPECT_TRUE(engine_agrees(program, moments, seed)) << "\n" << toml;
    if (testing::Test::HasFailure()) break;
    tally.transitions += moments.back().state.transition_count;
    tally.failures += moments.back().culprit ? 1U : 0U;
    for (const Moment& moment : moments) tally.failures += moment.halted ? moment.halted->size() : 0;
  }
  return tally;
}

void check_program(const ProgramPtr& program, Tick ticks) {
  const std::vector<Moment> moments = run_reference(program, 7, ticks);
  EXPECT_TRUE(engine_agrees(program, moments, 7));
  EXPECT_GT(moments.back().state.transition_count, 0U);
}

void check_builtin(const std::string& name, const load::Settings& settings, Tick ticks) {
  check_program(program::compile(load::load_request({name, settings}).scenario), ticks);
}

// Everyone asks at every tick, as the paths for busy indexes need. Those who stand on cell centres make ties, and
// distances that equal a radius.
constexpr const char* kBusySenses = R"toml(
[machine.m]
think_every = "20ms"
speed = 40
vars = { near = "nil", far = "nil", n = 0, heard = 0 }
think = """
  near = nearest(walker, id % 7)
  far = nearest(any where it.id % 4 == 0)
  n = count(any, id % 6) + count(idler where it.heard > 0, 2) / 64
  if id % 8 == 0 then broadcast(walker, 3, call, id) end
  if chance(0.02) then despawn() elseif chance(0.02) then spawn(m) end
"""
on.call = { do = "heard = (heard * 3 + value) % 1000" }
[machine.m.idler]
next = { when = "chance(0.2)", to = "walker" }
[machine.m.walker]
enter = "wander(9)"
next = { when = "chance(0.1)", to = "idler" }
[[spawn]]
machine = "m"
)toml";

ProgramPtr busy_senses(const char* map_size, int npcs) {
  return program_of(fmt::format("map = {{ size = [{}] }}{}count = {}", map_size, kBusySenses, npcs));
}

TEST(Reference, BusySenses) {
  for (const char* size : {"5, 4", "30, 20", "300, 9"}) {
    SCOPED_TRACE(size);
    check_program(busy_senses(size, 260), 10);
  }
}

// Too many for the reference. In a single job the engine takes the paths of a small world, which it has checked.
TEST(Reference, ALargeWorldRunsAsInASingleJob) {
  const ProgramPtr program = busy_senses("400, 300", 40'000);
  World whole(program, {.job_size = 1 << 20});
  World divided(program, {.threads = 3});
  while (whole.tick() < 4) {
    whole.step();
    divided.step();
    ASSERT_EQ(divided.hash(), whole.hash()) << "tick " << whole.tick();
  }
}

// Enough queried machines for their indexes to share layers, with NPCs that change index, come and go.
TEST(Reference, ManyIndexes) {
  std::string toml = "map = { size = [40, 30] }\n";
  for (int machine = 0; machine < 7; ++machine) {
    toml += fmt::format(R"toml(
[machine.m{0}]
vars = {{ near = "nil", n = 0 }}
speed = 60
think_every = "20ms"
think = """
  near = nearest(m{1}.a, 9) or nearest(m{1}.b); n = count(m{1}, 6); wander(9)
  if chance(0.04) then despawn() elseif chance(0.04) then spawn(m{1}) end"""
a.next = {{ when = "chance(0.3)", to = "b" }}
b.next = {{ when = "chance(0.3)", to = "a" }}
[[spawn]]
machine = "m{0}"
count = 25
)toml",
                        machine, (machine + 1) % 7);
  }
  check_program(program_of(toml), 25);
}

TEST(Reference, SmallWorlds) {
  const Tally tally = check_random_scenarios({}, 30, 60);
  EXPECT_GT(tally.transitions, 1000U);
  EXPECT_EQ(tally.failures, 0U);
}

TEST(Reference, CrampedWorlds) {
  EXPECT_GT(check_random_scenarios({.map = {7, 5}, .wall_percent = 30, .npcs = 8}, 30, 80).transitions, 1000U);
}

TEST(Reference, FewOnAWideMap) {
  EXPECT_GT(check_random_scenarios({.map = {150, 70}, .wall_percent = 2, .npcs = 40}, 3, 40).transitions, 100U);
}

TEST(Reference, Crowds) {
  EXPECT_GT(check_random_scenarios({.map = {70, 50}, .wall_percent = 8, .npcs = 400}, 4, 20).transitions, 1000U);
}

TEST(Reference, CrowdsOnOneCell) {
  EXPECT_GT(check_random_scenarios({.npcs = 300, .heaped = true}, 4, 15).transitions, 1000U);
}

TEST(Reference, Bodies) {
  EXPECT_GT(check_random_scenarios({.npcs = 30, .has_bodies = true}, 16, 50).transitions, 1000U);
}

TEST(Reference, HeapsOfBodies) {
  EXPECT_GT(check_random_scenarios({.map = {9, 7}, .npcs = 60, .heaped = true, .has_bodies = true}, 3, 30).transitions,
            100U);
}

// Random code seldom keeps to one goal for long enough to queue, stall or gather.
TEST(Reference, CrowdScenes) {
  const std::map<std::string, Tick> lengths{
      {"door", 200}, {"ring", 300}, {"posts", 250}, {"squad", 250}, {"long ticks", 16}};
  for (const Scene& scene : crowd_scenes()) {
    if (!lengths.contains(scene.name)) continue;
    const ProgramPtr program = program_of(scene.toml);
    EXPECT_TRUE(engine_agrees(program, run_reference(program, 7, lengths.at(scene.name)), 7)) << scene.name;
  }
}

TEST(Reference, CodeThatFails) { EXPECT_GT(check_random_scenarios({.npcs = 24, .faulty = true}, 30, 40).failures, 5U); }

TEST(Reference, FailingNpcsAreHalted) {
  EXPECT_GT(check_random_scenarios({.npcs = 24, .faulty = true}, 12, 40, true).failures, 20U);
}

TEST(Reference, Tag) { check_builtin("tag", {}, 600); }
TEST(Reference, TagWithThousands) { check_builtin("tag", {{"npcs", "2200"}, {"catchers", "110"}}, 25); }
TEST(Reference, Monster) { check_builtin("monster", {}, 500); }
TEST(Reference, Door) { check_builtin("door", {}, 500); }
TEST(Reference, Guards) { check_builtin("guards", {}, 500); }
TEST(Reference, Wolves) { check_builtin("wolves", {{"tufts", "60"}, {"flock", "30"}, {"regrowth", "2s"}}, 300); }

}  // namespace
}  // namespace npcsim::sim::test
