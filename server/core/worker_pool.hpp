// Runs numbered jobs on several threads. Which worker gets which job varies, so no result may depend on it.
#pragma once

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

 private:
  class Crew;
  unsigned size_;
  std::unique_ptr<Crew> crew_;
};

}  // namespace npcsim
