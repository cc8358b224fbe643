// Recording a game, and letting the viewer attach to it. Link npcsim::debug in place of npcsim::npcsim for these.
// Neither changes a result. They throw Error.
#pragma once

#include <cstdint>
#include <npcsim/world.hpp>
#include <string>

namespace npcsim::debug {

// Records the world from now on, with the answers of its native functions, for `npcsim replay`. The file is complete
// once the world is destroyed or the recording is stopped. After a `restore` it goes on in NAME-2.npcrec, and so on.
// If the file can no longer be written, the call that finds so throws after doing its own work.
void record(World& world, const std::string& path);
void stop_recording(World& world);

struct ListenOptions {
  std::string token{};            // needed beyond loopback
  std::string read_only_token{};  // lets a client watch, but no more
  bool read_only = false;         // for every client
};

// Lets viewers and other clients attach at "HOST:PORT", and gives the port, which is a free one for 0.
// They are answered during `step` and `serve`. While one holds the world paused, `step` waits.
std::uint16_t listen(World& world, const std::string& address = "127.0.0.1:7447", const ListenOptions& options = {});
void stop_listening(World& world);
// Answers clients without a step, as a paused game should each frame. It never waits.
void serve(World& world);

}  // namespace npcsim::debug
