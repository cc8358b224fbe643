// Finds an NPC's slot by its id. Ids are never reused, so they are kept in pages, and a page with few survivors
// shrinks to a short list.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/ids.hpp"
#include "sim/store/slot.hpp"

namespace npcsim::sim {

class IdMap {
 public:
  Slot find(NpcId id) const {
    if (id / kPageSize >= pages_.size()) return kNil;
    const Page& page = pages_[id / kPageSize];
    if (page.all) return (*page.all)[id % kPageSize];
    const auto found = std::ranges::lower_bound(page.few, id, {}, &Entry::id);
    return found != page.few.end() && found->id == id ? found->slot : kNil;
  }

  void add(NpcId id, Slot slot);
  // Several threads may move different NPCs at once.
  void move(NpcId id, Slot slot) {
    Page& page = pages_[id / kPageSize];
    (page.all ? (*page.all)[id % kPageSize] : std::ranges::lower_bound(page.few, id, {}, &Entry::id)->slot) = slot;
  }
  void remove(NpcId id);

  // In id order.
  template <class Visitor>
  void for_each(Visitor visit) const {
    for (const Page& page : pages_) {
      for (const Entry& entry : page.few) visit(entry.slot);
      if (!page.all) continue;
      for (const Slot slot : *page.all) {
        if (slot != kNil) visit(slot);
      }
    }
  }

 private:
  static constexpr NpcId kPageSize = 1024;
  static constexpr std::uint32_t kFew = kPageSize / 16;

  struct Entry {
    NpcId id;
    Slot slot;
  };
  struct Page {
    std::unique_ptr<std::array<Slot, kPageSize>> all;
    std::vector<Entry> few;  // in id order, in place of `all`
    std::uint32_t living = 0;
  };

  static void expand(Page& page);
  static void shrink(Page& page, NpcId first);

  std::vector<Page> pages_;
};

}  // namespace npcsim::sim
