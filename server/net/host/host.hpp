// The simulation thread's side of a server: it paces the run, and carries out clients' requests between ticks.
// It has no socket and reads only the clock that it is given.
#pragma once

#include <exception>
#include <functional>
#include <optional>

#include "net/debug/served_run.hpp"
#include "net/host/audience.hpp"
#include "net/host/pacer.hpp"
#include "net/host_options.hpp"

namespace npcsim::net {

class Host {
 public:
  Host(replay::Timeline& timeline, HostOptions options, std::function<Micros()> clock, SendDeliveries send);

  void take(Order order);
  // Serves requests for a moment, runs a tick or a slice of a seek, and sends what came of it. Gives when to call it
  // again if no order comes first. Throws the scenario's RunError if no controlling client is there to deal with it.
  Micros work();
  // Whether the last tick asked for has run.
  bool done() const;
  // Lets everyone see the last tick. Throws the RunError that the world stands at, if any.
  void finish();

  // A broken scenario is reported, and the old rules run on.
  void reload(load::Attempt attempt);
  std::exception_ptr recording_error() const { return run_.recording_error(); }

  // In a game, `work` runs no tick. These are in host_guest.cpp. The first gives whether a client keeps the world
  // paused.
  bool holds_game();
  void run_games_tick();
  void take_games_change(FunctionRef<void()> action);

 private:
  struct Stepping {
    ClientId client = 0;
    Tick ticks_left = 0;
  };

  struct Seeking {
    enum class Purpose : std::uint8_t {
      Request,
      Opening,   // to the first tick of a recording
      Recovery,  // from a failed tick to the one before, for a request or a reload that needs a sound world
    };
    Purpose purpose = Purpose::Request;
    ClientId client = 0;  // whose first request waits for it; 0 for nobody
    Tick first = 0;
    Tick target = 0;
    Micros next_report = 0;
    bool keeps_halt = false;  // if it arrives
  };

  // In host_requests.cpp.
  bool serve_one_round(Micros deadline);
  bool is_waiting_for_turn(ClientId id, const Client& client) const;
  Micros next_turn(const Client& client) const;
  bool stands_still() const { return status_.paused() && !stepping_ && !seeking_; }
  Micros share_of_long_questions();
  void serve(ClientId id, Client& client);
  bool answer(ClientId id, const proto::Request& request, proto::Reply& reply);
  bool control(ClientId id, const proto::Request& request, proto::Reply& reply);
  void load(Client& client, const proto::Load& request);
  void refuse_in_game(const proto::Request& request) const;
  void set_speed(double speed);
  void complete(ClientId id, proto::Reply reply);
  void end_stepping(const std::string& error = {});

  // In host_seeking.cpp.
  void begin_seek(Seeking::Purpose purpose, ClientId client, Tick target, Tick run_up = 0);
  bool recover(ClientId client);
  void continue_seek();
  void cancel_seek();
  void end_seek(const std::string& error = {});
  void leave_seek();

  void leave(ClientId id);
  bool offer_snapshots();
  bool tick_is_due(Micros now) const;
  void run_tick();
  void follow_pace();
  void set_paused(bool paused);
  void halt(proto::Halt::Cause cause, const Hit& hit);
  void halt_at_end();
  void clear_halt();
  void set_reload_error(const std::string& error);
  void pass_on_prints();
  void notify(Level level, std::string_view text);
  void announce();
  float actual_speed() const { return status_.paused() ? 0 : static_cast<float>(pacer_.actual_speed()); }

  HostOptions options_;
  std::function<Micros()> clock_;
  Audience audience_;
  ServedRun run_;
  Pacer pacer_;

  proto::Status status_;
  bool status_changed_ = true;
  std::uint64_t breakpoints_version_ = 0;
  std::uint32_t halts_ = 0;
  std::optional<Stepping> stepping_;
  std::optional<Seeking> seeking_;
  std::optional<load::Attempt> waiting_reload_;  // until a seek is over
  std::exception_ptr run_error_;                 // while the world shows the tick that failed

  ClientId last_served_ = 0;
  Micros least_time_used_ = 0;  // of the clients in the last round
  Micros next_flush_ = 0;
  Micros next_print_ = 0;
  Micros next_overload_warning_ = 0;
  bool told_of_drift_ = false;
  std::uint64_t ticks_run_ = 0;
  Micros busy_ = 0;
};

}  // namespace npcsim::net
