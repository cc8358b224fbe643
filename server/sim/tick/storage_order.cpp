// Where NPCs are stored, which changes speed alone. Neighbours lie near each other, so that they and the walls round
// them share the cache. Within a job's share, those who think in the same ticks lie side by side, so that a think
// phase reads a few runs of each column instead of a little of every cache line.
#include <algorithm>
#include <array>
#include <numeric>

#include "core/hash.hpp"
#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

constexpr int kDigitBits = 11;
constexpr std::uint32_t kDigits = 1U << kDigitBits;

// Stable.
template <class DigitOf>
void sort_by_digit(std::span<const Slot> slots, std::span<Slot> sorted, DigitOf digit_of) {
  std::array<std::uint32_t, kDigits> starts{};
  for (const Slot slot : slots) ++starts[digit_of(slot) % kDigits];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  for (const Slot slot : slots) sorted[starts[digit_of(slot) % kDigits]++] = slot;
}

// By tile of 512 × 512 cells, in strips within a tile, and then by think tick and pause within each job.
void arrange(Engine& engine, std::vector<Slot>& order) {
  static_assert((kMaxMapSide >> 9) * (kMaxMapSide >> 9) <= kDigits);
  const NpcStore& npcs = engine.npcs;
  std::vector<Slot> spare(order.size());
  sort_by_digit(order, spare, [&](Slot slot) {
    const Cell cell = cell_of(npcs.position(slot));
    return static_cast<std::uint32_t>((cell.y >> 4) << 6 | (cell.x >> 3 & 63));
  });
  sort_by_digit(spare, order, [&](Slot slot) {
    const Cell cell = cell_of(npcs.position(slot));
    return static_cast<std::uint32_t>((cell.y >> 9) << 5 | cell.x >> 9);
  });
  engine.for_slots(0, [&](Worker& /*worker*/, Slot begin, Slot end) {
    const auto share = [&](std::vector<Slot>& all) { return std::span(all.begin() + begin, all.begin() + end); };
    // Two schedules that get the same digit are interleaved, which costs only speed.
    sort_by_digit(share(order), share(spare), [&](Slot slot) {
      return npcs.next_think[slot] + static_cast<std::uint32_t>(combine(npcs.pause[slot], npcs.state[slot]));
    });
  });
  order.swap(spare);
}

}  // namespace

void sort_storage(Engine& engine) {
  NpcStore& npcs = engine.npcs;
  engine.disorder = 0;
  // A world that fits in the processor's cache gains nothing from order.
  if (!engine.options.shuffle_storage && npcs.id.size() <= engine.options.job_size) return;
  std::vector<Slot> order(npcs.id.size());
  std::iota(order.begin(), order.end(), 0);
  if (engine.options.shuffle_storage) {
    std::ranges::sort(order, {}, [&](Slot slot) { return combine(engine.tick, npcs.id[slot]); });
  } else {
    arrange(engine, order);
  }
  npcs.reorder(order, engine.pool);
  for (Slot slot = 0; npcs.has_bodies && slot < npcs.size(); ++slot) engine.crowd.note_slot(npcs, slot);
  engine.drop_indexes();
}

}  // namespace npcsim::sim
