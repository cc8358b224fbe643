// All bodies, and which of them take part in a pass. Their order, the grid and the lists change speed alone.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/crowd/body.hpp"
#include "sim/crowd/body_grid.hpp"
#include "sim/store/npc_store.hpp"

namespace npcsim::sim {

// The body at this index is far from everyone, and fills empty lanes and lists.
inline constexpr std::int32_t kNoBody = 0;

// Bodies that go through the kernel together, one in each lane.
struct Squad {
  static constexpr std::size_t kSize = 8;
  using Row = std::array<std::int32_t, kSize>;

  Row members{};
  std::uint32_t listed = 0;    // the number of the grid that `contacts` came from
  std::uint32_t by_walls = 0;  // a bit for each member that could touch one while that grid lasts
  std::vector<Row> contacts;   // for each member, all whom it could touch while that grid lasts
};

// A body has settled in a party, or has left it.
struct PartyChange {
  std::int32_t party = 0;
  std::int64_t squared_radius = 0;  // negative for one that leaves
};

// What bodies show is kept twice: a pass reads one copy, and writes the other for every member of a squad. For all
// other bodies the two are equal.
class Crowd {
 public:
  Crowd() { add(kNil); }

  // With kNoBody, and gaps whose slot is nil.
  std::int32_t size() const { return static_cast<std::int32_t>(bodies_.size()); }
  Body& operator[](std::int32_t index) { return bodies_[index]; }
  const Body& operator[](std::int32_t index) const { return bodies_[index]; }
  Shown& shown(std::int32_t index) { return shown_[index]; }
  const Shown& shown(std::int32_t index) const { return shown_[index]; }
  Shown& next(std::int32_t index) { return next_[index]; }
  // On any terrain.
  std::int32_t& longest_step(std::int32_t index) { return longest_steps_[index]; }
  std::int32_t longest_step(std::int32_t index) const { return longest_steps_[index]; }

  std::int32_t add(Slot slot);
  void remove(std::int32_t index);
  // After the NPC has been moved there.
  void note_slot(const NpcStore& npcs, Slot slot) {
    if (npcs.body[slot] != kNoBody) bodies_[npcs.body[slot]].slot = slot;
  }
  void wake(std::int32_t index);
  // After a body has jumped, grown or become faster, or the walls have changed.
  void outdate_grid() { grid_age_ = BodyGrid::kLifetime; }

  // Makes the grid and the squads fit for one more pass. It may move bodies, and then mends the NPCs' `body`.
  void begin_pass(NpcStore& npcs, Cell map_size, bool aligns, WorkerPool& pool);
  void end_pass();
  std::span<Squad> squads() { return {squads_.data(), (enrolled_ + Squad::kSize - 1) / Squad::kSize}; }
  const BodyGrid& grid() const { return grid_; }
  std::uint32_t grid_number() const { return grid_number_; }
  std::int32_t grid_age() const { return grid_age_; }

  // The sum of the squared radii of those who have settled in it.
  std::int64_t weight_of(std::int32_t party) const;
  void apply(PartyChange change);

 private:
  void enrol(std::int32_t index);
  void sort(NpcStore& npcs, WorkerPool& pool);

  Column<Body> bodies_;
  Column<Shown> shown_;
  Column<Shown> next_;
  Column<std::int32_t> longest_steps_;
  Column<std::uint8_t> is_enrolled_;  // in a squad, as all are that are awake
  Column<Body> spare_bodies_;         // for sorting, since fresh memory is slow to touch
  std::size_t gaps_ = 0;
  std::size_t disorder_ = 0;  // in steps taken since the last sort; a newcomer counts as many
  BodyGrid grid_;
  std::uint32_t grid_number_ = 1;
  std::int32_t grid_age_ = BodyGrid::kLifetime;
  std::vector<Squad> squads_;
  std::size_t enrolled_ = 0;
  std::unordered_map<std::int32_t, std::int64_t> weights_;
};

// What that body adds to its party's weight.
inline PartyChange weight_in_party(const Shown& shown, std::int64_t sign) {
  return {shown.party, shown.is(kSettled) ? sign * shown.radius() * shown.radius() : 0};
}

}  // namespace npcsim::sim
