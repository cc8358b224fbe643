// Runs numbered jobs on several threads. Which worker gets which job varies, so no result may depend on it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include "core/function_ref.hpp"

namespace npcsim {

class WorkerPool {
 public:
  static constexpr unsigned kMaxThreads = 1024;
  using Job = FunctionRef<void(std::size_t job, unsigned worker)>;

  // The caller of `run` is worker 0. The other threads start only once there are jobs for them.
  explicit WorkerPool(unsigned threads);
  ~WorkerPool();

  unsigned size() const { return size_; }

  // Returns when jobs 0 to count - 1 are done. If some throw, one of their exceptions is thrown on.
  void run(std::size_t count, Job job);

  struct Share {
    std::size_t number, begin, end;
    unsigned worker;
  };
  static std::size_t count_shares(std::size_t items, std::size_t share_size) {
    return (items + share_size - 1) / share_size;
  }
  // Cuts items 0 to `items` - 1 into shares, and runs `work(Share)` on each as a job.
  template <class Work>
  void run_shares(std::size_t items, std::size_t share_size, Work work) {
    run(count_shares(items, share_size), [&](std::size_t number, unsigned worker) {
      work(Share{number, number * share_size, std::min(items, (number + 1) * share_size), worker});
    });
  }

 private:
  class Crew;
  unsigned size_;
  std::unique_ptr<Crew> crew_;
};

}  // namespace npcsim
