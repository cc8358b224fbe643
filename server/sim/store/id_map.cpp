#include "sim/store/id_map.hpp"

#include <utility>

namespace npcsim::sim {

// The newest page is always a whole array: small worlds have no other, and it is where most ids come and go.
void IdMap::add(NpcId id, Slot slot) {
  if (id / kPageSize >= pages_.size()) {
    if (!pages_.empty() && pages_.back().living <= kFew) {
      shrink(pages_.back(), static_cast<NpcId>(pages_.size() - 1) * kPageSize);
    }
    pages_.resize(id / kPageSize + 1);
  }
  Page& page = pages_[id / kPageSize];
  if (!page.all) expand(page);
  ++page.living;
  move(id, slot);
}

void IdMap::remove(NpcId id) {
  Page& page = pages_[id / kPageSize];
  --page.living;
  if (!page.all) {
    page.few.erase(std::ranges::lower_bound(page.few, id, {}, &Entry::id));
    if (2 * page.few.size() < page.few.capacity()) page.few = std::vector(page.few);
    return;
  }
  move(id, kNil);
  if (page.living <= kFew && &page != &pages_.back()) shrink(page, id - id % kPageSize);
}

void IdMap::expand(Page& page) {
  page.all = std::make_unique<std::array<Slot, kPageSize>>();
  page.all->fill(kNil);
  for (const Entry& entry : std::exchange(page.few, {})) (*page.all)[entry.id % kPageSize] = entry.slot;
}

void IdMap::shrink(Page& page, NpcId first) {
  page.few.reserve(page.living);
  for (NpcId offset = 0; offset < kPageSize; ++offset) {
    if (const Slot slot = (*page.all)[offset]; slot != kNil) page.few.push_back({first + offset, slot});
  }
  page.all.reset();
}

}  // namespace npcsim::sim
