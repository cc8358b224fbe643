// Writes to a pipe or a terminal from a thread of its own, so that a reader who has stopped holds nobody up.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string_view>

namespace npcsim::os {

class BackgroundWriter {
 public:
  // Text that finds `capacity_bytes` waiting is left out. A line in its place later says how many lines were.
  BackgroundWriter(int descriptor, std::size_t capacity_bytes);
  BackgroundWriter(const BackgroundWriter&) = delete;
  BackgroundWriter& operator=(const BackgroundWriter&) = delete;
  // Does not wait: the thread may be stuck in a write until the process ends.
  ~BackgroundWriter();

  void write(std::string_view text);
  // Gives whether all was written in that time.
  bool wait_until_written(std::chrono::milliseconds patience);

 private:
  struct Queue;
  std::shared_ptr<Queue> queue_;
};

}  // namespace npcsim::os
