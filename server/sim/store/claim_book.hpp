// For each NPC that is claimed, the line of those who asked. The first few, up to its capacity, hold it.
// It follows from the claimants' own columns, so it is never saved.
#pragma once

#include <compare>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "core/hash.hpp"
#include "core/ids.hpp"

namespace npcsim::sim {

// The longest wait comes first, and among equals the lowest draw.
struct Ticket {
  Tick since = 0;
  std::uint64_t draw = 0;
  NpcId claimant = kNoNpc;
  std::uint32_t claim = 0;  // which of the claimant's

  static Ticket of(std::uint64_t seed, NpcId claimant, std::uint32_t claim, Tick since) {
    return {since, draw_bits(seed, Stream::Claim, claimant, since, 0), claimant, claim};
  }
  friend auto operator<=>(const Ticket&, const Ticket&) = default;
};

struct ClaimChange {
  NpcId target = kNoNpc;
  bool withdrawn = false;
  Ticket ticket;
  friend auto operator<=>(const ClaimChange&, const ClaimChange&) = default;
};

// Each line is sorted. The order of the map itself must never show.
using ClaimBook = std::unordered_map<NpcId, std::vector<Ticket>>;

}  // namespace npcsim::sim
