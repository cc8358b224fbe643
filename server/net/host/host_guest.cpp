// A host inside a game, which alone says when a tick runs.
#include "net/host/host.hpp"

namespace npcsim::net {

// Nobody could resume a pause whose client has left.
bool Host::holds_game() {
  if (status_.paused() && !audience_.has_controller()) {
    clear_halt();
    set_paused(false);
  }
  return status_.paused() && !stepping_ && !run_.timeline().failed();
}

void Host::run_games_tick() {
  const Micros start = clock_();
  run_tick();
  announce();
  offer_snapshots();
  audience_.send();
  busy_ += clock_() - start;
  if (run_error_) std::rethrow_exception(std::exchange(run_error_, nullptr));
}

void Host::take_games_change(FunctionRef<void()> action) {
  const bool had_failed = run_.timeline().failed();
  run_.change(action);
  if (had_failed) set_paused(false);
  announce();
}

void Host::refuse_in_game(const proto::Request& request) const {
  if (request.has_seek()) throw InputError("a running game cannot go back: record it, and open the recording");
  if (request.has_set_speed()) throw InputError("the game sets its own pace");
  if (request.has_load() || request.has_reload()) throw InputError("the game does its own loading");
  if (run_.timeline().failed()) throw InputError("the game's last tick failed, and only the game can mend that");
}

}  // namespace npcsim::net
