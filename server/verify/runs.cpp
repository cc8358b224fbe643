// Each worker takes the next run that nobody has started.
#include "verify/runs.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "core/worker_pool.hpp"

namespace npcsim::verify {

void for_each_run(std::uint64_t count, unsigned threads, FunctionRef<void(const RunSlot&)> run) {
  if (count == 0) return;
  const auto workers = static_cast<unsigned>(std::min<std::uint64_t>(count, threads));
  std::atomic<std::uint64_t> next = 0;
  std::atomic<bool> stopped = false;
  std::mutex mutex;
  std::exception_ptr error;
  std::uint64_t error_number = count;

  WorkerPool(workers).run(workers, [&](std::size_t, unsigned worker) {
    while (!stopped) {
      const std::uint64_t number = next++;
      if (number >= count) return;
      try {
        run({number, worker, threads / workers});
      } catch (...) {
        stopped = true;
        const std::scoped_lock lock(mutex);
        if (number < error_number) error = std::current_exception();
        error_number = std::min(error_number, number);
      }
    }
  });
  if (error) std::rethrow_exception(error);
}

}  // namespace npcsim::verify
