// Many separate runs, spread over threads.
#pragma once

#include <cstdint>

#include "core/function_ref.hpp"

namespace npcsim::verify {

struct RunSlot {
  std::uint64_t number = 0;
  unsigned worker = 0;   // below the number of threads; one worker does one run at a time
  unsigned threads = 1;  // for this run's world: more than one if there are fewer runs than threads
};

// Runs 0 to count - 1 start in order. After one throws no more start, and the exception of the lowest is thrown on.
void for_each_run(std::uint64_t count, unsigned threads, FunctionRef<void(const RunSlot&)> run);

}  // namespace npcsim::verify
