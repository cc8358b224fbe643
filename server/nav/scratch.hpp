// The working memory of searches.
#pragma once

#include <memory>

namespace npcsim::nav {

// Taken at its first use. One a thread; it may serve several maps.
class Scratch {
 public:
  struct Memory;  // see scratch_memory.hpp

  Scratch();
  Scratch(Scratch&& other) noexcept;
  Scratch& operator=(Scratch&& other) noexcept;
  ~Scratch();

  Memory& memory();

 private:
  std::unique_ptr<Memory> memory_;
};

}  // namespace npcsim::nav
