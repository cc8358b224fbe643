#include "nav/scratch_memory.hpp"

namespace npcsim::nav {

Scratch::Scratch() = default;
Scratch::Scratch(Scratch&&) noexcept = default;
Scratch& Scratch::operator=(Scratch&&) noexcept = default;
Scratch::~Scratch() = default;

Scratch::Memory& Scratch::memory() {
  if (!memory_) memory_ = std::make_unique<Memory>();
  return *memory_;
}

}  // namespace npcsim::nav
