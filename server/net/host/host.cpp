// The host's loop: ticks, halts, reloads, and telling the clients.
#include "net/host/host.hpp"

#include <fmt/core.h>

#include "net/snapshot/describe.hpp"
#include "replay/recording.hpp"

namespace npcsim::net {
namespace {

// Requests are served for this long, and then a tick that is due runs.
constexpr Micros kRequestTime = 2000;
// A snapshot waits this long for the next tick. It is then fresh, and is encoded while the workers are idle.
constexpr Micros kSnapshotPatience = 25'000;
// Snapshots are prepared for this long, and then requests are served again.
constexpr Micros kOfferTime = 100'000;
constexpr Micros kFlushInterval = 250'000;
constexpr Micros kOverloadWarningInterval = 30 * kMicrosPerSecond;
// Clients get a hundred of the scripts' prints a second. The log gets them all.
constexpr Micros kPrintCost = 10'000;

}  // namespace

Host::Host(replay::Timeline& timeline, HostOptions options, std::function<Micros()> clock, SendDeliveries send)
    : options_(std::move(options)),
      clock_(std::move(clock)),
      audience_(std::move(send)),
      run_(timeline, [this](Level level, std::string_view text) { notify(level, text); }) {
  status_.set_speed(options_.speed);
  status_.set_playback(options_.played != nullptr);
  const Tick first = std::max(timeline.tick(), options_.first_tick);
  const bool played_out = options_.played && !options_.last_tick && first == options_.played->last_tick();
  set_paused(options_.paused || played_out);
  run_.run_lead_up(first, clock_);
  begin_seek(Seeking::Purpose::Opening, 0, first);
  announce();
}

void Host::take(Order order) {
  if (const auto* joined = std::get_if<Joined>(&order.content)) {
    audience_.join(order.client, joined->role);
  } else if (auto* request = std::get_if<proto::Request>(&order.content)) {
    audience_.clients().at(order.client).requests.push_back(std::move(*request));
  } else if (std::holds_alternative<Ready>(order.content)) {
    audience_.clients().at(order.client).ready = true;
  } else if (std::holds_alternative<CancelComing>(order.content)) {
    Client& client = audience_.clients().at(order.client);
    ++client.cancels_coming;
    if (client.role == Role::Controller) cancel_seek();
  } else {
    leave(order.client);
  }
}

Micros Host::work() {
  const Micros start = clock_();
  while (serve_one_round(start + kRequestTime)) {
  }
  if (seeking_) {
    audience_.send();
    continue_seek();
  }
  if (waiting_reload_ && !seeking_) reload(*std::exchange(waiting_reload_, std::nullopt));
  const bool ticking = !options_.is_guest && !seeking_ && !done() && tick_is_due(clock_());
  if (ticking) {
    if (!stepping_) audience_.send();
    run_tick();
  }
  if (!run_.timeline().failed()) run_error_ = nullptr;
  if (run_error_ && !audience_.has_controller()) finish();
  announce();
  const bool tick_is_near = !options_.is_guest && !status_.paused() && pacer_.due() < start + kSnapshotPatience;
  const bool offers_remain = !seeking_ && (ticking || !tick_is_near) && !offer_snapshots();
  audience_.send();
  if (start >= next_flush_) {
    run_.flush_recording();
    next_flush_ = start + kFlushInterval;
  }

  busy_ += clock_() - start;
  if (seeking_ || stepping_ || offers_remain) return 0;
  Micros wake = status_.paused() ? next_flush_ : std::min(next_flush_, pacer_.due());
  for (const auto& [id, client] : audience_.clients()) {
    if (!client.requests.empty()) wake = std::min(wake, next_turn(client));
  }
  return wake;
}

bool Host::done() const {
  return !seeking_ && !run_.timeline().failed() && run_.world().tick() >= options_.last_tick.value_or(kLastTick);
}

void Host::finish() {
  end_stepping();
  if (seeking_) end_seek("the server has stopped");
  announce();
  for (auto& [id, client] : audience_.clients()) client.ready = true;
  const Micros deadline = clock_() + 5 * kOfferTime;
  audience_.offer_to_ready(run_, 0, [&] { return clock_() >= deadline; });
  audience_.send();
  if (run_error_ && run_.timeline().failed()) std::rethrow_exception(run_error_);
}

void Host::reload(load::Attempt attempt) {
  waiting_reload_.reset();
  try {
    if (!attempt.errors.empty()) throw InputError(std::move(attempt.errors));
    if (seeking_ || !run_.timeline().rules().bundle->has_same_content(attempt.loaded.bundle)) {
      auto program = program::compile(attempt.loaded.scenario);
      if (seeking_ || (run_.timeline().failed() && !recover(0))) {
        waiting_reload_ = std::move(attempt);
        return;
      }
      run_.reload(std::move(attempt.loaded.bundle), program);
      for (const Diagnostic& warning : program->scenario.warnings)
        notify(Level::Warning, fmt::format("{}: {}", to_string(warning.where), warning.message));
      notify(Level::Info, fmt::format("reloaded the scenario after tick {}", run_.world().tick()));
    }
    set_reload_error({});
  } catch (const InputError& error) {
    set_reload_error(as_utf8(error.what()));
  }
  announce();
}

void Host::leave(ClientId id) {
  if (stepping_ && stepping_->client == id) stepping_.reset();
  audience_.clients().erase(id);
  if (seeking_ && seeking_->client == id) cancel_seek();
  run_.breakpoints().remove_all_of(id);
  run_.watch(audience_.inspected());
  run_.plots().watch(audience_.plotted(), run_.world());
}

bool Host::offer_snapshots() {
  const Micros deadline = clock_() + kOfferTime;
  return audience_.offer_to_ready(run_, actual_speed(), [&] { return clock_() >= deadline; });
}

bool Host::tick_is_due(Micros now) const { return stepping_ || (!status_.paused() && pacer_.due() <= now); }

void Host::run_tick() {
  clear_halt();
  std::optional<Hit> hit;
  try {
    hit = run_.step();
  } catch (const RunError& error) {
    run_error_ = std::current_exception();
    if (audience_.has_controller()) options_.log(Level::Failure, error.what());
    halt(proto::Halt::RUN_ERROR, {.npc = error.npc, .text = error.what()});
    return end_stepping(status_.halt().text());
  }
  ++ticks_run_;
  options_.observe(run_.world());
  audience_.show(run_.scenery());
  audience_.tell_events(run_.world());
  pass_on_prints();
  if (!status_.paused()) follow_pace();

  if (hit) {
    halt(proto::Halt::BREAKPOINT, *hit);
  } else if (options_.played && !options_.last_tick && !run_.changed() &&
             run_.world().tick() == options_.played->last_tick()) {
    options_.log(Level::Info, fmt::format("paused at tick {}, where the recording ends", run_.world().tick()));
    halt_at_end();
  }
  if (stepping_ && (--stepping_->ticks_left == 0 || status_.has_halt())) end_stepping();
}

void Host::follow_pace() {
  const Micros now = clock_();
  pacer_.count_tick(now);
  if (options_.is_guest) return;
  status_changed_ |= pacer_.overloaded() != status_.overloaded();
  status_.set_overloaded(pacer_.overloaded());
  if (!pacer_.overloaded() || now < next_overload_warning_) return;
  next_overload_warning_ = now + kOverloadWarningInterval;
  options_.log(Level::Warning,
               fmt::format("overloaded at tick {}: the world runs slower than speed {}; no tick is skipped",
                           run_.world().tick(), status_.speed()));
}

void Host::set_paused(bool paused) {
  status_changed_ |= paused != status_.paused() || status_.overloaded();
  status_.set_paused(paused);
  status_.set_overloaded(false);
  pacer_.start(clock_(), run_.world().program()->tick_length, status_.speed());
}

void Host::halt(proto::Halt::Cause cause, const Hit& hit) {
  set_paused(true);
  status_changed_ = true;
  status_.clear_halt();
  proto::Halt& halt = *status_.mutable_halt();
  halt.set_number(++halts_);
  halt.set_cause(cause);
  halt.set_tick(run_.world().tick());
  halt.set_text(as_utf8(hit.text));
  halt.set_breakpoint_id(hit.breakpoint);
  if (hit.npc == kNoNpc) return;
  halt.set_npc(hit.npc);
  if (const auto report = run_.world().report(hit.npc)) describe(report->position, *halt.mutable_position());
}

void Host::halt_at_end() {
  const std::optional<replay::Breach>& breach = options_.played->breach();
  if (!breach) return halt(proto::Halt::END, {.text = "the recording ends here"});
  halt(proto::Halt::END, {.npc = breach->npc, .text = breach->text});
  status_.mutable_halt()->set_expectation(as_utf8(breach->expectation));
}

void Host::clear_halt() {
  status_changed_ |= status_.has_halt();
  status_.clear_halt();
}

void Host::set_reload_error(const std::string& error) {
  if (error == status_.reload_error()) return;
  status_.set_reload_error(error);
  status_changed_ = true;
  if (!error.empty()) notify(Level::Failure, "not reloaded, so the old rules run on:\n" + error);
}

void Host::pass_on_prints() {
  for (const sim::Message& halted : run_.world().halted()) notify(Level::Failure, "halted: " + halted.text);
  for (const sim::Message& message : run_.world().messages()) {
    const std::string speaker = message.npc == kNoNpc ? "" : fmt::format(", NPC {}", message.npc);
    const std::string text = fmt::format("tick {}{}: {}", run_.world().tick(), speaker, message.text);
    options_.log(Level::Info, text);
    const Micros now = clock_();
    if (next_print_ > now) continue;
    next_print_ = std::max(next_print_, now - kMicrosPerSecond) + kPrintCost;
    audience_.notify(Level::Info, run_.world().tick(), text);
  }
}

void Host::notify(Level level, std::string_view text) {
  options_.log(level, text);
  audience_.notify(level, run_.world().tick(), text);
}

// Sends a changed scene or status. Replies and snapshots refer to them, so this comes first.
void Host::announce() {
  if (const auto& drift = run_.timeline().drift(); drift && options_.played && !std::exchange(told_of_drift_, true)) {
    notify(Level::Warning, replay::describe(*drift, *options_.played));
  }
  if (status_.halt().cause() == proto::Halt::RUN_ERROR && !run_.timeline().failed()) clear_halt();
  audience_.show(run_.scenery());
  if (!status_changed_ && breakpoints_version_ == run_.breakpoints().version()) return;
  status_changed_ = false;
  breakpoints_version_ = run_.breakpoints().version();
  proto::Status status = status_;
  run_.breakpoints().describe(status);
  audience_.show(std::move(status));
}

}  // namespace npcsim::net
