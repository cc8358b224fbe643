// How far a long job is, and the time left: on a terminal, and only once it has taken a moment.
#pragma once

#include <cstdint>
#include <string>

namespace npcsim::cli {

class Progress {
 public:
  // `unit` is a plural: "ticks". `already_done` does not count toward the speed.
  Progress(std::string unit, std::uint64_t total, std::uint64_t already_done = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Without a terminal, log a line now and then instead: for work that is often left to a batch system.
  void log_without_terminal();

  // Cheap enough for every tick. One thread at a time may call it.
  void update(std::uint64_t done) {
    if (on_terminal_ || logged_) draw_if_due(done);
  }

 private:
  void draw_if_due(std::uint64_t done);

  std::string unit_;
  std::uint64_t total_;
  std::uint64_t already_done_;
  bool on_terminal_;
  bool logged_ = false;
  double start_seconds_;
  double due_seconds_;
};

}  // namespace npcsim::cli
