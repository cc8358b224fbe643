// The signal handler, which touches only lock-free atomics and async-signal-safe calls.
#include "os/signals.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>

#include "core/error.hpp"

namespace npcsim::os {
namespace {

// `timeout` and process groups deliver one request twice in a row; only a later one is impatience.
constexpr std::time_t kRepeatAfterSeconds = 2;

std::atomic<bool> stops_are_deferred;
std::atomic<int> stop_signal;
std::atomic<std::time_t> stop_time_seconds;
std::array<std::atomic<const char*>, 64> unfinished_files;

void set_signal_action(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  sigaction(signal, &action, nullptr);
}

void on_stop_signal(int signal) {
  if (!stops_are_deferred) end_by_signal(signal);
  const std::time_t now_seconds = std::time(nullptr);
  if (stop_signal == 0) {
    stop_time_seconds = now_seconds;
    stop_signal = signal;
  } else if (now_seconds - stop_time_seconds >= kRepeatAfterSeconds) {
    end_by_signal(signal);
  }
}

bool swap_unfinished_file(const char* from, const char* to) {
  for (std::atomic<const char*>& slot : unfinished_files) {
    if (const char* expected = from; slot.compare_exchange_strong(expected, to)) return true;
  }
  return false;
}

}  // namespace

void defer_stop_signals() { stops_are_deferred = true; }

bool stop_requested() { return stop_signal.load(std::memory_order_relaxed) != 0; }

RemoveOnSignal::RemoveOnSignal(const char* path) : path_(path) {
  if (!swap_unfinished_file(nullptr, path)) throw InputError("too many output files are open at once");
}

RemoveOnSignal::~RemoveOnSignal() { swap_unfinished_file(path_, nullptr); }

void install_signal_handlers() {
  set_signal_action(SIGINT, on_stop_signal);
  set_signal_action(SIGTERM, on_stop_signal);
  struct sigaction inherited{};
  sigaction(SIGHUP, nullptr, &inherited);
  if (inherited.sa_handler != SIG_IGN) set_signal_action(SIGHUP, on_stop_signal);  // nohup ignores it on purpose
  // These then show as errors of the write that caused them.
  set_signal_action(SIGPIPE, SIG_IGN);
  set_signal_action(SIGXFSZ, SIG_IGN);
}

void end_by_signal(int signal) {
  for (const std::atomic<const char*>& slot : unfinished_files) {
    if (const char* path = slot) unlink(path);
  }
  set_signal_action(signal, SIG_DFL);
  static_cast<void>(raise(signal));
  _exit(128 + signal);  // a container's first process is immune to its own signals
}

}  // namespace npcsim::os
