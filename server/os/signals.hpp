// Ctrl-C, SIGTERM and SIGHUP. They end the program at once and remove unfinished files, unless a command defers them.
#pragma once

#include <exception>

namespace npcsim::os {

// Unwinds to main, which then ends by `signal`, so that the shell sees the cause.
struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  int signal;
};

// From now on a signal only makes `stop_requested` true. Pressing Ctrl-C again later still ends the program.
void defer_stop_signals();
bool stop_requested();

// While it lives, a signal that ends the program first removes the file at `path`, which must outlive it.
class RemoveOnSignal {
 public:
  explicit RemoveOnSignal(const char* path);
  RemoveOnSignal(const RemoveOnSignal&) = delete;
  RemoveOnSignal& operator=(const RemoveOnSignal&) = delete;
  ~RemoveOnSignal();

 private:
  const char* path_;
};

void install_signal_handlers();
[[noreturn]] void end_by_signal(int signal);

}  // namespace npcsim::os
