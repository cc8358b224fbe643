#include "os/background_writer.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "core/error.hpp"
#include "os/output.hpp"

namespace npcsim::os {

struct BackgroundWriter::Queue {
  void write_all_to(int descriptor) {
    Output output(descriptor, "the log");
    std::unique_lock lock(mutex);
    while (true) {
      changed.wait(lock, [this] { return !waiting.empty() || closed; });
      if (waiting.empty()) return;
      std::string text = std::exchange(waiting, {});
      if (lines_left_out > 0) {
        text += fmt::format("npcsim: {} lines are left out here, because nobody read them in time\n", lines_left_out);
      }
      lines_left_out = 0;
      writing = true;
      lock.unlock();
      try {
        output.write(text);
        output.flush();
      } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): there is nowhere left to report it
      }
      lock.lock();
      writing = false;
      changed.notify_all();
    }
  }

  std::size_t capacity_bytes = 0;
  std::mutex mutex;
  std::condition_variable changed;
  std::string waiting;
  std::ptrdiff_t lines_left_out = 0;
  bool writing = false;
  bool closed = false;
};

BackgroundWriter::BackgroundWriter(int descriptor, std::size_t capacity_bytes) : queue_(std::make_shared<Queue>()) {
  queue_->capacity_bytes = capacity_bytes;
  std::thread([queue = queue_, descriptor] { queue->write_all_to(descriptor); }).detach();
}

BackgroundWriter::~BackgroundWriter() {
  const std::scoped_lock lock(queue_->mutex);
  queue_->closed = true;
  queue_->changed.notify_all();
}

void BackgroundWriter::write(std::string_view text) {
  const std::scoped_lock lock(queue_->mutex);
  if (queue_->waiting.size() >= queue_->capacity_bytes) {
    queue_->lines_left_out += std::ranges::count(text, '\n');
    return;
  }
  queue_->waiting += text;
  queue_->changed.notify_all();
}

bool BackgroundWriter::wait_until_written(std::chrono::milliseconds patience) {
  std::unique_lock lock(queue_->mutex);
  return queue_->changed.wait_for(lock, patience, [this] { return queue_->waiting.empty() && !queue_->writing; });
}

}  // namespace npcsim::os
