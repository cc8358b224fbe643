#include "script/block_pool.hpp"

#include <cstdlib>
#include <new>
#include <utility>

namespace npcsim::script {

BlockPool::~BlockPool() {
  for (Spare* spare : spares_) {
    while (spare != nullptr) std::free(std::exchange(spare, spare->next));
  }
}

void* BlockPool::resize(void* block, std::size_t size) {
  const std::size_t grains = grains_in(size);
  if (block != nullptr || size > kLargestKept || spares_[grains] == nullptr)
    return std::realloc(block, grains * kGrain);
  spare_bytes_ -= grains * kGrain;
  return std::exchange(spares_[grains], spares_[grains]->next);
}

void BlockPool::release(void* block, std::size_t size) {
  if (size > kLargestKept || spare_bytes_ > kMaxSpareBytes) {
    std::free(block);
    return;
  }
  const std::size_t grains = grains_in(size);
  spare_bytes_ += grains * kGrain;
  spares_[grains] = new (block) Spare{spares_[grains]};
}

}  // namespace npcsim::script
