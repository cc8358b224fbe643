// Finds an NPC's slot by its id. Ids are never reused, so pages of them are freed as their NPCs go.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/ids.hpp"
#include "sim/slot.hpp"

namespace npcsim::sim {

class IdMap {
 public:
  Slot find(NpcId id) const {
    const std::size_t page = id / kPageSize;
    return page < pages_.size() && pages_[page] ? pages_[page]->slots[id % kPageSize] : kNil;
  }

  void add(NpcId id, Slot slot) {
    if (id / kPageSize >= pages_.size()) pages_.resize(id / kPageSize + 1);
    std::unique_ptr<Page>& page = pages_[id / kPageSize];
    if (!page) page = std::make_unique<Page>();
    ++page->living;
    move(id, slot);
  }

  void move(NpcId id, Slot slot) { pages_[id / kPageSize]->slots[id % kPageSize] = slot; }

  void remove(NpcId id) {
    move(id, kNil);
    if (--pages_[id / kPageSize]->living == 0) pages_[id / kPageSize].reset();
  }

  // In id order.
  template <class Visitor>
  void for_each(Visitor visit) const {
    for (const std::unique_ptr<Page>& page : pages_) {
      if (!page) continue;
      for (const Slot slot : page->slots) {
        if (slot != kNil) visit(slot);
      }
    }
  }

 private:
  static constexpr NpcId kPageSize = 512;
  struct Page {
    Page() { slots.fill(kNil); }
    std::array<Slot, kPageSize> slots{};
    std::uint32_t living = 0;
  };

  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace npcsim::sim
