// Packing and unpacking NPC changes and density layers, as world.proto describes them.
#include "proto/codec.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "proto/framing.hpp"
#include "proto/world.pb.h"

namespace npcsim::proto {
namespace {

// Names rising places in a list by how many were passed over.
class SkipCounter {
 public:
  std::uint32_t skip_to(std::size_t index) {
    return static_cast<std::uint32_t>(index - std::exchange(next_, index + 1));
  }
  std::size_t index_after(std::uint32_t skip, std::size_t size) {
    if (skip >= size - next_) throw ProtocolError("a snapshot changes an NPC that the client does not have");
    next_ += std::size_t{skip} + 1;
    return next_ - 1;
  }

 private:
  std::size_t next_ = 0;
};

// Wraps round, since a broken server may send any number.
std::int32_t shifted(std::int32_t place, std::int64_t change) { return static_cast<std::int32_t>(place + change); }

void encode_move(const Dot& before, const Dot& after, std::uint32_t skip, NpcChanges& changes) {
  changes.add_moves(2 * (after.x - before.x) + (skip != 0 ? 1 : 0));
  changes.add_moves(after.y - before.y);
  if (skip != 0) changes.add_moves(static_cast<std::int32_t>(skip));
}

void encode_arrival(const Dot& dot, std::uint32_t last_id, Corner corner, NpcChanges& changes) {
  changes.add_added_ids(dot.id - last_id);
  changes.add_added_x(static_cast<std::uint32_t>(dot.x - corner.x));
  changes.add_added_y(static_cast<std::uint32_t>(dot.y - corner.y));
  changes.add_added_states(dot.state);
}

bool has_facing(const Dot& dot) { return dot.facing != kNoFacing; }

// `turns` has a facing for each who turned, and kNoFacing for each who did not. None takes more than one byte.
void encode_turns(std::span<const std::uint8_t> turns, NpcChanges& changes) {
  constexpr int kLongestPassBits = kNoFacing - kFacingSteps;
  std::size_t passed = 0;
  for (const std::uint8_t facing : turns) {
    if (facing == kNoFacing) {
      ++passed;
      continue;
    }
    while (passed > 0) {
      const int bits = std::min(static_cast<int>(std::bit_width(passed)) - 1, kLongestPassBits);
      changes.mutable_turns()->push_back(static_cast<char>(kFacingSteps + bits));
      passed -= std::size_t{1} << bits;
    }
    changes.mutable_turns()->push_back(static_cast<char>(facing));
  }
}

void encode_shapes(std::span<const Dot> before, std::span<const Dot> after, NpcChanges& changes) {
  std::vector<std::uint8_t> turns;
  std::vector<std::uint8_t> standing_turns;
  SkipCounter shaped;
  auto old = before.begin();
  const auto pass_removed = [&](std::uint32_t id) {
    for (; old != before.end() && old->id < id; ++old) {
      if (has_facing(*old)) standing_turns.push_back(kNoFacing);
    }
  };
  for (std::size_t at = 0; at < after.size(); ++at) {
    const Dot& dot = after[at];
    pass_removed(dot.id);
    const Dot known = old != before.end() && old->id == dot.id ? *old++ : Dot();
    const bool is_reshaped = dot.radius != known.radius || has_facing(dot) != has_facing(known);
    if (is_reshaped) {
      changes.add_shaped_skips(shaped.skip_to(at));
      changes.add_shaped_radii(dot.radius);
      changes.mutable_shaped_facings()->push_back(static_cast<char>(dot.facing));
    }
    if (!has_facing(known)) continue;
    const bool has_moved = dot.x != known.x || dot.y != known.y;
    (has_moved ? turns : standing_turns).push_back(is_reshaped || dot.facing == known.facing ? kNoFacing : dot.facing);
  }
  turns.insert(turns.end(), standing_turns.begin(), standing_turns.end());
  encode_turns(turns, changes);
}

void decode_turns(const NpcChanges& changes, std::span<const std::size_t> movers, std::vector<Dot>& dots) {
  if (changes.turns().empty()) return;
  std::vector<Dot*> facers;
  for (const std::size_t at : movers) {
    if (has_facing(dots[at])) facers.push_back(&dots[at]);
  }
  auto mover = movers.begin();
  for (std::size_t at = 0; at < dots.size(); ++at) {
    if (mover != movers.end() && *mover == at) {
      ++mover;
    } else if (has_facing(dots[at])) {
      facers.push_back(&dots[at]);
    }
  }
  std::size_t next = 0;
  for (const char letter : changes.turns()) {
    const auto byte = static_cast<std::uint8_t>(letter);
    if (next >= facers.size()) throw ProtocolError("a snapshot turns an NPC that has no facing");
    if (byte < kFacingSteps) {
      facers[next++]->facing = byte;
    } else {
      next += std::size_t{1} << (byte - kFacingSteps);
    }
  }
}

void decode_shapes(const NpcChanges& changes, std::vector<Dot>& dots) {
  const int count = changes.shaped_skips_size();
  if (changes.shaped_radii_size() != count || std::ssize(changes.shaped_facings()) != count) {
    throw ProtocolError("a snapshot's lists of shapes differ in length");
  }
  SkipCounter shaped;
  for (int at = 0; at < count; ++at) {
    Dot& dot = dots[shaped.index_after(changes.shaped_skips(at), dots.size())];
    dot.radius = static_cast<std::uint16_t>(changes.shaped_radii(at));
    dot.facing = static_cast<std::uint8_t>(changes.shaped_facings()[static_cast<std::size_t>(at)]);
    if (dot.radius != changes.shaped_radii(at) || (has_facing(dot) && dot.facing >= kFacingSteps)) {
      throw ProtocolError("a snapshot has an impossible shape");
    }
  }
}

// Gives the movers' places in the list, if `turns` needs them.
std::vector<std::size_t> decode_moves(const NpcChanges& changes, std::vector<Dot>& dots) {
  std::vector<std::size_t> movers;
  SkipCounter moved;
  for (int at = 0; at < changes.moves_size();) {
    const std::int32_t first = changes.moves(at);
    const int length = 2 + (first & 1);
    if (length > changes.moves_size() - at) throw ProtocolError("a snapshot's last move is cut short");
    const auto skip = static_cast<std::uint32_t>(length == 3 ? changes.moves(at + 2) : 0);
    const std::size_t index = moved.index_after(skip, dots.size());
    if (!changes.turns().empty()) movers.push_back(index);
    Dot& dot = dots[index];
    dot.x = shifted(dot.x, first >> 1);
    dot.y = shifted(dot.y, changes.moves(at + 1));
    at += length;
  }
  return movers;
}

void decode_states(const NpcChanges& changes, std::vector<Dot>& dots) {
  if (changes.changed_skips_size() != changes.changed_states_size()) {
    throw ProtocolError("a snapshot's lists of changed NPCs differ in length");
  }
  SkipCounter changed;
  for (int at = 0; at < changes.changed_skips_size(); ++at) {
    dots[changed.index_after(changes.changed_skips(at), dots.size())].state = changes.changed_states(at);
  }
}

void decode_removals(const NpcChanges& changes, std::vector<Dot>& dots) {
  SkipCounter removed;
  std::size_t kept = 0;
  std::size_t next = 0;
  for (const std::uint32_t skip : changes.removed_skips()) {
    const std::size_t gone = removed.index_after(skip, dots.size());
    while (next < gone) dots[kept++] = dots[next++];
    ++next;
  }
  while (next < dots.size()) dots[kept++] = dots[next++];
  dots.resize(kept);
}

void decode_arrivals(const NpcChanges& changes, Corner corner, std::vector<Dot>& dots) {
  const int count = changes.added_ids_size();
  if (changes.added_x_size() != count || changes.added_y_size() != count || changes.added_states_size() != count) {
    throw ProtocolError("a snapshot's lists of added NPCs differ in length");
  }
  const std::vector<Dot> stayed = std::exchange(dots, {});
  dots.reserve(stayed.size() + static_cast<std::size_t>(count));
  auto next = stayed.begin();
  std::uint32_t id = 0;
  for (int at = 0; at < count; ++at) {
    if (__builtin_add_overflow(id, changes.added_ids(at), &id)) throw ProtocolError("an NPC's id is too large");
    while (next != stayed.end() && next->id < id) dots.push_back(*next++);
    dots.push_back(
        {id, shifted(corner.x, changes.added_x(at)), shifted(corner.y, changes.added_y(at)), changes.added_states(at)});
  }
  dots.insert(dots.end(), next, stayed.end());
  if (std::adjacent_find(dots.begin(), dots.end(), [](auto& a, auto& b) { return a.id == b.id; }) != dots.end()) {
    throw ProtocolError("a snapshot adds an NPC twice");
  }
}

}  // namespace

void encode_npcs(std::span<const Dot> before, std::span<const Dot> after, Corner corner, NpcChanges& changes) {
  SkipCounter removed;
  SkipCounter moved;
  SkipCounter changed;
  std::uint32_t last_added = 0;
  std::size_t old = 0;
  bool any_shape = false;
  const auto has_shape = [](const Dot& dot) { return dot.radius != 0 || has_facing(dot); };
  for (const Dot& dot : after) {
    any_shape |= has_shape(dot);
    while (old < before.size() && before[old].id < dot.id) changes.add_removed_skips(removed.skip_to(old++));
    if (old == before.size() || before[old].id != dot.id) {
      encode_arrival(dot, std::exchange(last_added, dot.id), corner, changes);
      continue;
    }
    if (dot.x != before[old].x || dot.y != before[old].y) encode_move(before[old], dot, moved.skip_to(old), changes);
    if (dot.state != before[old].state) {
      changes.add_changed_skips(changed.skip_to(old));
      changes.add_changed_states(dot.state);
    }
    any_shape |= has_shape(before[old++]);
  }
  while (old < before.size()) changes.add_removed_skips(removed.skip_to(old++));
  if (any_shape) encode_shapes(before, after, changes);
}

std::vector<Dot> decode_npcs(std::span<const Dot> before, const NpcChanges& changes, Corner corner) {
  std::vector<Dot> dots(before.begin(), before.end());
  decode_turns(changes, decode_moves(changes, dots), dots);
  decode_states(changes, dots);
  decode_removals(changes, dots);
  decode_arrivals(changes, corner, dots);
  decode_shapes(changes, dots);
  return dots;
}

void encode_layers(std::span<const Tally> tallies, Density& density) {
  Density::Layer* layer = nullptr;
  SkipCounter filled;
  for (const Tally& tally : tallies) {
    if (layer == nullptr || layer->state() != tally.state) {
      layer = density.add_layers();
      layer->set_state(tally.state);
      filled = {};
    }
    if (const std::uint32_t empty = filled.skip_to(tally.bin); empty != 0) {
      layer->add_counts(0);
      layer->add_counts(empty);
    }
    layer->add_counts(tally.count);
  }
}

std::vector<Tally> decode_layers(const Density& density) {
  if (density.columns() > kMaxDensityBins || density.rows() > kMaxDensityBins) {
    throw ProtocolError("a density picture has too many bins");
  }
  const std::uint64_t bins = std::uint64_t{density.columns()} * density.rows();
  std::vector<Tally> tallies;
  for (const Density::Layer& layer : density.layers()) {
    std::uint64_t bin = 0;
    for (int at = 0; at < layer.counts_size(); ++at) {
      if (bin >= bins) throw ProtocolError("a density layer is larger than its picture");
      if (layer.counts(at) != 0) {
        tallies.push_back({layer.state(), static_cast<std::uint32_t>(bin++), layer.counts(at)});
      } else if (++at < layer.counts_size()) {
        bin += layer.counts(at);
      }
    }
  }
  return tallies;
}

}  // namespace npcsim::proto
