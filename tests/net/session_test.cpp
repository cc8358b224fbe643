// The greeting, the limits on a client, and the pace of ticks and snapshots.
#include <gtest/gtest.h>

#include "net/rig.hpp"

namespace npcsim::net {
namespace {

constexpr Micros kSecond = kMicrosPerSecond;

proto::Request view_at(float rate, std::uint32_t bytes_per_second = 0) {
  proto::Request request;
  request.mutable_view()->set_rate(rate);
  request.mutable_view()->set_bytes_per_second(bytes_per_second);
  return request;
}

proto::Request ping_request() {
  proto::Request request;
  request.mutable_ping();
  return request;
}

TEST(Greeting, NothingIsSentBeforeHelloAndSilenceEndsTheConnection) {
  Rig rig;
  const Peer& silent = rig.connect();
  rig.pass(kGreetingTime - 1000);
  EXPECT_FALSE(silent.session.ended());
  rig.pass(1000);
  EXPECT_TRUE(silent.session.ended());
  EXPECT_EQ(silent.bytes, 0);
}

TEST(Greeting, OnlyTheWholeTokenLetsAClientIn) {
  const Access access{.token = "secret", .read_only_token = "guest"};
  EXPECT_EQ(access.role_of("secret"), Role::Controller);
  EXPECT_EQ(access.role_of("guest"), Role::ReadOnly);
  for (const std::string& wrong : {std::string(), std::string("secre"), std::string("secret\0", 7),
                                   std::string("Secret"), "secret" + std::string(2000, '\0')}) {
    EXPECT_EQ(access.role_of(wrong), Role::Refused);
  }
  EXPECT_EQ((Access{.read_only_token = "guest"}.role_of("")), Role::Refused);
}

TEST(Pace, TicksAndSnapshotsKeepTheirRates) {
  Rig rig(kAnts, false);
  Peer& peer = rig.join();
  rig.ask(peer, view_at(10));
  rig.pass(5 * kSecond);
  EXPECT_EQ(rig.timeline.tick(), 250);
  EXPECT_EQ(peer.snapshots, 50);
}

TEST(Pace, AWorldThatStandsStillSendsNothing) {
  Rig rig;
  Peer& peer = rig.join();
  rig.ask(peer, view_at(20));
  const std::size_t bytes = peer.bytes;
  rig.pass(kSecond);
  EXPECT_EQ(peer.snapshots, 1);
  EXPECT_EQ(peer.bytes, bytes);
}

TEST(Pace, TheSnapshotRateDropsToFitTheBudget) {
  Rig rig(kAnts, false);
  Peer& peer = rig.join();
  rig.ask(peer, view_at(50, 1000));
  rig.pass(kSecond);
  const std::size_t before = peer.bytes;
  rig.pass(10 * kSecond);
  EXPECT_NEAR(static_cast<double>(peer.bytes - before), 10'000, 500);
}

TEST(Pace, LatenessDoesNotAddUp) {
  Pacer pacer;
  pacer.start(0, 20'000, 3);
  for (int tick = 0; tick < 2999; ++tick) pacer.count_tick(pacer.due() + 5000);
  EXPECT_EQ(pacer.due(), 20 * kSecond);
  EXPECT_FALSE(pacer.overloaded());
}

TEST(Pace, AnOverloadedServerSaysSoAndSkipsNoTick) {
  Rig rig(kAnts, false);
  const Peer& peer = rig.join();
  for (int tick = 0; tick < 50; ++tick) {
    rig.now += 40'000;
    rig.host.work();
  }
  EXPECT_EQ(rig.timeline.tick(), 50);
  rig.settle();
  EXPECT_TRUE(peer.status.overloaded());
  EXPECT_NE(rig.log.find("overloaded"), std::string::npos);
  EXPECT_LE(rig.timeline.tick(), 52 + Pacer::kMaxLag / 20'000) << "lost time is given up, not raced for";
  rig.pass(3 * kSecond);
  EXPECT_FALSE(peer.status.overloaded());
}

TEST(SlowClient, HasNoQueueOfSnapshotsAndCatchesUpWithThePresent) {
  Rig rig(kAnts, false);
  Peer& peer = rig.join();
  rig.ask(peer, view_at(50));
  peer.frozen = true;
  rig.pass(4 * kSecond);
  EXPECT_EQ(rig.timeline.tick(), 200);
  peer.frozen = false;
  rig.pass(20'000);
  EXPECT_EQ(peer.snapshots, 2);
  EXPECT_EQ(peer.picture.snapshot().tick(), 201);
}

TEST(SlowClient, IsNotReadWhileItsRepliesPileUpAndLosesNone) {
  constexpr std::size_t kRequests = 2000;
  Rig rig;
  Peer& peer = rig.join();
  peer.frozen = true;
  proto::Request large;
  large.mutable_inspect()->set_sight_radius(64);
  for (std::size_t sent = 0; sent < kRequests; ++sent) peer.send(large);
  rig.pass(kSecond / 10);
  EXPECT_FALSE(peer.session.wants_input());
  peer.frozen = false;
  rig.pass(kSecond / 10);
  EXPECT_EQ(peer.replies.size(), kRequests);
}

TEST(Requests, PastTheRateTheyWait) {
  constexpr std::size_t kRequests = 6000;
  Rig rig;
  Peer& peer = rig.join();
  for (std::size_t sent = 0; sent < kRequests; ++sent) peer.send(ping_request());
  rig.settle();
  const std::size_t burst = peer.replies.size();
  rig.pass(10'000);
  EXPECT_EQ(peer.replies.size() - burst, kMaxRequestsPerSecond / 100);
  rig.pass(100'000);
  EXPECT_EQ(peer.replies.size(), kRequests);
}

// The lapse is tried at one look at the clock after another, until it falls within the first answer.
TEST(Requests, AfterAQuestionThatTookASecondTheWorldHasFourToItself) {
  for (int look = 1; look < 20; ++look) {
    Rig rig(kAnts, false);
    Peer& peer = rig.join();
    proto::Request question;
    question.mutable_evaluate()->set_expression("count(ant)");
    peer.send(question);
    peer.send(question);
    rig.looks_until_lapse = look;
    rig.settle();
    if (peer.replies.size() == 2) continue;
    rig.pass(3'800'000);
    EXPECT_EQ(peer.replies.size(), 1);
    EXPECT_GT(rig.timeline.tick(), 190);
    rig.pass(200'000);
    EXPECT_EQ(peer.replies.size(), 2);
    return;
  }
  FAIL() << "the second question never had to wait";
}

}  // namespace
}  // namespace npcsim::net
