// Memory for one Lua state. Scripts make and drop small objects by the million, so those blocks are reused.
#pragma once

#include <array>
#include <cstddef>

namespace npcsim::script {

class BlockPool {
 public:
  BlockPool() = default;
  BlockPool(const BlockPool&) = delete;
  BlockPool& operator=(const BlockPool&) = delete;
  ~BlockPool();

  // As `realloc`: a null block is a new one, and a null result leaves the old one alone.
  void* resize(void* block, std::size_t size);
  void release(void* block, std::size_t size);

 private:
  static constexpr std::size_t kGrain = 16;
  static constexpr std::size_t kLargestKept = 256;
  static constexpr std::size_t kMaxSpareBytes = std::size_t{4} << 20;

  struct Spare {
    Spare* next;
  };

  static std::size_t grains_in(std::size_t size) { return (size + kGrain - 1) / kGrain; }

  std::array<Spare*, kLargestKept / kGrain + 1> spares_{};  // by size, in grains
  std::size_t spare_bytes_ = 0;
};

}  // namespace npcsim::script
