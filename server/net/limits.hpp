// The server's limits. Those on frames are in proto/framing.hpp; docs/protocol.md states them all.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/fixed.hpp"

namespace npcsim::net {

inline constexpr std::size_t kDefaultMaxClients = 256;
inline constexpr std::size_t kMaxStrangers = 256;  // connections without a welcome; one more drops the oldest
inline constexpr Micros kGreetingTime = 5 * kMicrosPerSecond;

// Past one of these three the server stops reading from that client for a while, so nothing is lost.
inline constexpr std::int64_t kMaxRequestsPerSecond = 50'000;
inline constexpr std::size_t kMaxUnanswered = 64;
inline constexpr std::size_t kMaxBacklogBytes = 262'144;

// While the world moves, one client's questions get one part in this many of the simulation thread's time.
inline constexpr Micros kQuestionShare = 5;

// Steps of sim::World::WorkLimit: for one question, for a summary's metrics, and for all breakpoints after one tick.
inline constexpr std::uint64_t kMaxQuestionSteps = 10'000'000;
inline constexpr std::uint64_t kMaxQuestionStepsPerNpc = 10;  // if that is more

// For all plots after one tick, and for all `show` of one snapshot; or two for each NPC, if that is more.
inline constexpr std::uint64_t kMaxDrawingSteps = 500'000;

// Events that clients may send to selectors in one tick. Finding the receivers counts as one for each 32 NPCs.
inline constexpr std::size_t kMaxBroadcastEvents = 4'000'000;

inline constexpr std::size_t kMaxWaitingNotices = 100;  // for one client; one more drops the oldest
inline constexpr std::size_t kMaxEventBacklogBytes = std::size_t{64} << 20;  // past it, a subscriber misses ticks
inline constexpr std::size_t kMaxLargeReplyBytes = std::size_t{250} << 20;   // columns or a save, in either direction
inline constexpr std::size_t kMaxBreakpoints = 256;
inline constexpr std::uint32_t kMaxListedNpcs = 1'000'000;  // in one snapshot or selection
inline constexpr std::uint32_t kMaxSightRadius = 64;
inline constexpr std::uint32_t kMaxShown = 10'000;    // in one snapshot
inline constexpr std::uint32_t kMaxEmitted = 16'384;  // in one snapshot
// Of Scene.terrain_runs, so that a scene fits in a frame. Only a map above 11,000 cells a side can reach it.
inline constexpr std::size_t kMaxTerrainBytes = std::size_t{128} << 20;

inline constexpr double kMinSpeed = 0.001;
inline constexpr double kMaxSpeed = 1'000'000;

}  // namespace npcsim::net
