#include "core/worker_pool.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace npcsim {

// The caller waits for jobs, never for threads: one that gets no processor simply takes no job.
class WorkerPool::Crew {
 public:
  ~Crew() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    work_posted_.notify_all();
  }

  void grow_to(unsigned workers) {
    while (threads_.size() + 1 < workers) {
      threads_.emplace_back([this, worker = static_cast<unsigned>(threads_.size() + 1)] { serve(worker); });
    }
  }

  void run(std::size_t count, Job job) {
    job_ = job;
    count_ = static_cast<std::int64_t>(count);
    unfinished_ = count_;
    {
      const std::scoped_lock lock(mutex_);
      unclaimed_ = count_;
    }
    work_posted_.notify_one();
    take_jobs(0);
    wait(work_done_, [this] { return unfinished_ == 0; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  // Phases follow each other within microseconds, which is less than sleeping and waking takes.
  template <class Condition>
  void wait(std::condition_variable& signal, Condition ready) {
    constexpr int kPollsBeforeSleep = 1000;
    for (int poll = 0; poll < kPollsBeforeSleep; ++poll) {
      if (ready()) return;
      std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    signal.wait(lock, ready);
  }

  void serve(unsigned worker) {
    while (!stopping_) {
      wait(work_posted_, [this] { return unclaimed_ > 0 || stopping_; });
      if (unclaimed_ > 1) work_posted_.notify_one();
      take_jobs(worker);
    }
  }

  void take_jobs(unsigned worker) {
    for (std::int64_t left = unclaimed_--; left > 0; left = unclaimed_--) {
      try {
        job_(static_cast<std::size_t>(count_ - left), worker);
      } catch (...) {
        const std::scoped_lock lock(mutex_);
        failure_ = std::current_exception();
      }
      if (--unfinished_ == 0) {
        const std::scoped_lock lock(mutex_);
        work_done_.notify_one();
      }
    }
  }

  Job job_;
  std::int64_t count_ = 0;
  std::atomic<std::int64_t> unclaimed_ = 0;
  std::atomic<std::int64_t> unfinished_ = 0;
  std::atomic<bool> stopping_ = false;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable work_posted_;
  std::condition_variable work_done_;
  std::vector<std::jthread> threads_;  // last, so that they end before the rest goes
};

WorkerPool::WorkerPool(unsigned threads) : size_(std::clamp(threads, 1U, kMaxThreads)) {}
WorkerPool::~WorkerPool() = default;

void WorkerPool::run(std::size_t count, Job job) {
  if (count < 2 || size_ == 1) {
    for (std::size_t index = 0; index < count; ++index) job(index, 0);
    return;
  }
  if (!crew_) crew_ = std::make_unique<Crew>();
  crew_->grow_to(static_cast<unsigned>(std::min<std::size_t>(size_, count)));
  crew_->run(count, job);
}

}  // namespace npcsim
