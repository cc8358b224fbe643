// The real server with its threads and sockets, for ThreadSanitizer to watch.
#include "net/server.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "net/link/transport.hpp"
#include "net/rig.hpp"

namespace npcsim::net {
namespace {

constexpr Micros kPatience = 120 * kMicrosPerSecond;

void watch_snapshots(const proto::Address& address, int wanted) {
  std::string question;
  proto::ClientMessage asked = hello_with();
  proto::append_frame(question, asked);
  proto::View& view = *asked.mutable_request()->mutable_view();
  view.set_rate(240);
  view.set_routes(true);
  view.set_taken(true);
  view.set_minimap_bins(8);
  view.mutable_inspect()->set_npc(static_cast<std::uint32_t>(wanted));
  proto::append_frame(question, asked);

  proto::FrameReader reader(proto::kMaxServerFrameBytes);
  proto::Picture picture;
  converse(address, question, kPatience, [&](std::string_view bytes) {
    reader.append(bytes);
    for (proto::ServerMessage message; reader.next(message);) {
      if (message.has_scene()) picture.apply(message.scene());
      if (!message.has_snapshot()) continue;
      picture.apply(message.snapshot());
      --wanted;
    }
    return wanted <= 0;
  });
  EXPECT_EQ(picture.npcs().size(), picture.snapshot().population(0));
}

TEST(Server, ClientsThatComeAndGoChangeNoHash) {
  const Log ignore = [](Level, std::string_view) {};
  replay::Timeline served = timeline_of(kAnts, 2);
  Server server({"127.0.0.1", 0}, {}, "test", ignore);
  std::atomic<bool> stop = false;
  std::thread simulation([&] { server.run(served, {.speed = 5, .log = ignore}, {}, [&] { return stop.load(); }); });
  {
    std::vector<std::jthread> clients;
    for (const int snapshots : {5, 15, 30}) clients.emplace_back(watch_snapshots, server.address(), snapshots);
  }
  EXPECT_GE(ping(server.address(), "", kPatience).tick, 29);
  stop = true;
  simulation.join();

  replay::Timeline alone = timeline_of(kAnts);
  while (alone.tick() < served.tick()) alone.step();
  EXPECT_EQ(alone.world().hash(), served.world().hash());
}

}  // namespace
}  // namespace npcsim::net
