// Orders on their way to the simulation thread. The limits on each session bound it.
#pragma once

#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

#include "net/link/clock.hpp"
#include "net/link/mail.hpp"

namespace npcsim::net {

class Mailbox {
 public:
  void put(Order order) {
    {
      const std::lock_guard lock(mutex_);
      orders_.push_back(std::move(order));
    }
    filled_.notify_one();
  }

  // Waits for the first, but not past `deadline`.
  std::vector<Order> take_all(Micros deadline) {
    std::unique_lock lock(mutex_);
    if (deadline > real_time()) filled_.wait_until(lock, to_time_point(deadline), [this] { return !orders_.empty(); });
    return std::exchange(orders_, {});
  }

 private:
  std::mutex mutex_;
  std::condition_variable filled_;
  std::vector<Order> orders_;
};

}  // namespace npcsim::net
