// A subscriber gets all that happens, or is told what it has missed.
#include <gtest/gtest.h>

#include "net/rig.hpp"

namespace npcsim::net {
namespace {

proto::Request subscription_to_all() {
  proto::Request request;
  request.mutable_subscribe()->set_emitted(true);
  request.mutable_subscribe()->set_transitions(true);
  request.mutable_subscribe()->set_lives(true);
  return request;
}

proto::Request steps_of(Tick ticks) {
  proto::Request request;
  request.mutable_step()->set_ticks(ticks);
  return request;
}

TEST(Subscription, EachClientGetsJustWhatItAskedFor) {
  Rig rig;
  Peer& all = rig.join();
  Peer& lives = rig.join();
  const Peer& none = rig.join();
  proto::Request only_lives;
  only_lives.mutable_subscribe()->set_lives(true);
  rig.ask(lives, only_lives);
  rig.ask(all, subscription_to_all());
  const sim::World& world = rig.timeline.world();
  auto npcs = std::ssize(world.npcs().id);
  std::uint64_t transitions = world.transition_count();
  rig.ask(all, steps_of(200));

  for (const proto::Events& events : all.events) transitions += static_cast<std::uint64_t>(events.transitions_size());
  EXPECT_EQ(transitions, world.transition_count());
  for (const proto::Events& events : lives.events) {
    npcs += events.born_size() - events.died_size();
    EXPECT_EQ(events.transitions_size(), 0);
  }
  EXPECT_EQ(npcs, std::ssize(world.npcs().id));
  EXPECT_TRUE(!lives.events.empty() && none.events.empty());
}

TEST(Subscription, AClientThatFallsBehindIsToldAndTheWorldDoesNotWait) {
  // About four megabytes a tick.
  Rig rig("[machine.m]\nthink_every = '20ms'\nthink = 'emit(" + std::string(20'000, 'e') +
          ")'\n[[spawn]]\nmachine = 'm'\ncount = 200");
  Peer& slow = rig.join();
  Peer& driver = rig.join();
  rig.ask(slow, subscription_to_all());
  slow.frozen = true;
  EXPECT_EQ(rig.ask(driver, steps_of(25)).tick(), 25);
  slow.frozen = false;
  rig.settle();
  rig.ask(driver, steps_of(2));

  Tick next = 1;
  int gaps = 0;
  for (const proto::Events& events : slow.events) {
    EXPECT_EQ(events.has_missed() ? events.missed().first_tick() : events.tick(), next);
    EXPECT_EQ(events.emitted_size(), events.has_missed() ? 0 : 200);
    next = (events.has_missed() ? events.missed().last_tick() : events.tick()) + 1;
    gaps += events.has_missed() ? 1 : 0;
  }
  EXPECT_EQ(next, 28);
  EXPECT_EQ(gaps, 1);
}

}  // namespace
}  // namespace npcsim::net
