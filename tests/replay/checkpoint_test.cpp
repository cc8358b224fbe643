// A run that is continued from a stored checkpoint equals the unbroken one.
#include <algorithm>
#include <array>

#include "load/builtins.hpp"
#include "proto/recording.pb.h"
#include "replay/frames.hpp"
#include "replay/support.hpp"
#include "save/state_codec.hpp"

namespace npcsim::replay {
namespace {

// By way of the schema's own class too, which must agree with the codec on every byte.
sim::WorldState through_a_frame(const sim::WorldState& state) {
  proto::recording::Checkpoint written;
  const std::string bytes = save::encode_state(state);
  EXPECT_TRUE(written.ParseFromString(bytes) && written.SerializeAsString() == bytes);
  EXPECT_EQ(written.id_steps_size(), std::ssize(state.npcs));
  const os::File file("memory", make_frame(FrameKind::Checkpoint, written));
  return save::decode_state(read_frame(file, 0)->message_bytes(), state.seed);
}

// The second world is thrown away and made anew from the first one's checkpoint at random ticks.
void expect_continues(const std::shared_ptr<const program::Program>& program, std::uint64_t seed, Tick ticks,
                      std::uint64_t mean_gap) {
  Dice dice(seed);
  sim::World unbroken(program, {.seed = seed});
  sim::World continued(program, through_a_frame(unbroken.save()), {});
  while (unbroken.tick() < ticks) {
    unbroken.step();
    continued.step();
    const sim::WorldState state = unbroken.save();
    ASSERT_TRUE(continued.save() == state) << "seed " << seed << ", tick " << state.tick;
    ASSERT_EQ(continued.hash(), unbroken.hash()) << "seed " << seed << ", tick " << state.tick;
    if (dice.below(mean_gap) == 0) continued = sim::World(program, through_a_frame(state), {});
  }
}

TEST(Checkpoint, ContinuesEveryBuiltIn) {
  for (const std::string& name : load::builtin_names()) {
    if (name == "colony" || name == "siege" || name == "stealth") continue;
    SCOPED_TRACE(name);
    const auto program = program::compile(load::load_request({name}).scenario);
    for (const std::uint64_t seed : {1, 2}) expect_continues(program, seed, 700, 60);
  }
}

// Briefly, since they cost far more than the other built-ins.
TEST(Checkpoint, ContinuesTheWholeGames) {
  const load::Settings two_squads{{"squads", "2"}};
  expect_continues(program::compile(load::load_request({"siege", two_squads}).scenario), 1, 150, 30);
  expect_continues(program::compile(load::load_request({"stealth"}).scenario), 1, 400, 60);
  expect_continues(program::compile(load::load_request({"colony"}).scenario), 1, 30, 10);
}

TEST(Checkpoint, ContinuesFromAnyTick) {
  const auto program = program_of(bundle_of(kHive));
  for (std::uint64_t seed = 1; seed <= 10; ++seed) expect_continues(program, seed, 400, seed * seed);
}

TEST(Checkpoint, TheHiveUsesEveryKindOfState) {
  sim::World world(program_of(bundle_of(kHive)), {});
  std::array<bool, 6> seen{};
  while (world.tick() < 400) {
    world.step();
    const sim::WorldState state = world.save();
    seen[0] |= !state.births.empty();
    seen[1] |= state.next_id > state.npcs.size();
    seen[2] |= !state.route_points.empty();
    seen[3] |= state.world[0] != 0;
    seen[4] |= std::ranges::any_of(state.npcs, [](const sim::NpcRecord& npc) { return npc.held.has_value(); });
    seen[5] |= std::ranges::any_of(state.histories, [](StateId child) { return child != kNoState; });
  }
  EXPECT_EQ(seen, (std::array{true, true, true, true, true, true}));
}

TEST(Checkpoint, RefusesColumnsOfDifferentLengths) {
  proto::recording::Checkpoint message;
  message.ParseFromString(save::encode_state(sim::World(program_of(bundle_of(kHive)), {}).save()));
  message.mutable_draws()->RemoveLast();
  EXPECT_THROW(save::decode_state(message.SerializeAsString(), 1), Damage);
}

}  // namespace
}  // namespace npcsim::replay
