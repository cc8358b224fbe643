// Puts attached NPCs where their carriers are, once those have moved.
#include <algorithm>

#include "sim/npc/actor.hpp"
#include "sim/store/kernels.hpp"
#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

class Carrying {
 public:
  explicit Carrying(Engine& engine) : engine_(engine), npcs_(engine.npcs), shift_(engine.indexes->finest_shift()) {}

  // Places its carriers first, since they may be carried too. NpcStore::rounds, which is 0 between deliveries, notes
  // how far each has got.
  void place(Slot slot) {
    chain_.clear();
    Slot next = slot;
    for (; npcs_.has(next, kCarried) && npcs_.rounds[next] == 0; next = carrier_of(next)) {
      npcs_.rounds[next] = kInChain;
      chain_.push_back(next);
    }
    if (npcs_.rounds[next] == kInChain) {
      const auto ring = std::ranges::find(chain_, next);
      actor(*std::ranges::min_element(ring, chain_.end(), {}, [&](Slot one) { return npcs_.id[one]; })).drop_carrier();
      const std::vector<Slot> unplaced = chain_;
      for (const Slot one : unplaced) npcs_.rounds[one] = 0;
      for (const Slot one : unplaced) place(one);
      return;
    }
    for (auto one = chain_.rbegin(); one != chain_.rend(); ++one) put_on_carrier(*one);
  }

  void finish(Slot slot) {
    npcs_.rounds[slot] = 0;
    if (npcs_.has(slot, kCarried) && npcs_.has(carrier_of(slot), kHalted)) actor(slot).drop_carrier();
  }

 private:
  static constexpr std::uint8_t kInChain = 1;
  static constexpr std::uint8_t kPlaced = 2;

  Actor actor(Slot slot) const { return {engine_, engine_.workers[0], slot}; }
  Slot carrier_of(Slot slot) const {
    return npcs_.slots.find(static_cast<NpcId>(actor(slot).read_optional(slot, lang::kCarrierField)));
  }

  void put_on_carrier(Slot slot) {
    npcs_.rounds[slot] = kPlaced;
    const Point carrier = npcs_.position(carrier_of(slot));
    const Point offset = unpack_point(actor(slot).read_optional(slot, lang::kCarryOffsetField));
    const auto moved = [](std::int64_t at, std::int64_t by) {
      return static_cast<std::int32_t>(std::clamp<std::int64_t>(at + by, -1, INT32_MAX));
    };
    const Point held{moved(carrier.x, offset.x), moved(carrier.y, offset.y)};
    const Point place = engine_.can_stand(npcs_.state[slot], cell_of(held)) ? held : carrier;
    if (crosses(npcs_.position(slot), place, shift_)) engine_.workers[0].crossed.push_back(slot);
    npcs_.x[slot] = place.x;
    npcs_.y[slot] = place.y;
  }

  Engine& engine_;
  NpcStore& npcs_;
  int shift_;
  std::vector<Slot> chain_;
};

}  // namespace

void carry(Engine& engine) {
  std::vector<NpcId>& carried = engine.carried;
  const std::size_t listed = carried.size();
  for (Worker& worker : engine.workers) {
    carried.insert(carried.end(), worker.attached.begin(), worker.attached.end());
    engine.log.leaps.insert(engine.log.leaps.end(), worker.attached.begin(), worker.attached.end());
    worker.attached.clear();
  }
  if (carried.empty()) return;
  if (carried.size() > listed) {
    const auto added = carried.begin() + static_cast<std::ptrdiff_t>(listed);
    std::sort(added, carried.end());
    std::inplace_merge(carried.begin(), added, carried.end());
    carried.erase(std::unique(carried.begin(), carried.end()), carried.end());
  }
  Carrying carrying(engine);
  const IdMap& slots = engine.npcs.slots;
  for (const NpcId npc : carried) carrying.place(slots.find(npc));
  std::erase_if(carried, [&](NpcId npc) {
    const Slot slot = slots.find(npc);
    carrying.finish(slot);
    return !engine.npcs.has(slot, kCarried) || engine.npcs.has(slot, kHalted);
  });
}

}  // namespace npcsim::sim
