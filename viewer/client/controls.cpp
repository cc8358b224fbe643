// Turning the user's wishes into requests.
#include "client/controls.hpp"

#include <algorithm>
#include <utility>

#include "client/session.hpp"

namespace npcsim::viewer {
namespace {

// A request or a command, filled in by `fill`.
template <class Message, class Fill>
Message made(const Fill& fill) {
  Message message;
  fill(message);
  return message;
}

proto::Command event_command(const std::string& event, double value) {
  proto::Command command;
  command.mutable_send_event()->set_event(event);
  command.mutable_send_event()->set_value(value);
  return command;
}

void set_point(proto::Point& point, double x, double y) {
  point.set_x(x);
  point.set_y(y);
}

std::string identity_of(proto::Breakpoint breakpoint) {
  breakpoint.clear_id();
  breakpoint.clear_text();
  return breakpoint.SerializeAsString();
}

}  // namespace

void Controls::pause() {
  if (session_.status().paused() || session_.awaits(proto::Request::kPause)) return;
  session_.ask(made<proto::Request>([](auto& request) { request.mutable_pause(); }));
}

void Controls::toggle_pause() {
  if (!session_.status().paused()) return pause();
  session_.ask(made<proto::Request>([](auto& request) { request.mutable_resume(); }));
}

void Controls::step(int ticks) {
  if (ticks < 0) {
    // Presses add up, also when they outrun the snapshots.
    const std::int64_t from = session_.awaits(proto::Request::kSeek) ? sought_tick_ : session_.snapshot().tick();
    return seek(std::max<std::int64_t>(from + ticks, session_.snapshot().first_tick()));
  }
  if (session_.lag_seconds() > 1) return;  // or a held key would run on long after its release
  proto::Request request;
  request.mutable_step()->set_ticks(ticks);
  request.set_with_snapshot(true);
  session_.ask(std::move(request));
}

void Controls::seek(std::uint32_t tick) {
  pause();
  sought_tick_ = tick;
  proto::Request request;
  request.mutable_seek()->set_tick(tick);
  request.set_with_snapshot(true);
  session_.ask_latest(std::move(request));
}

void Controls::look_back(std::uint32_t ticks) {
  sought_tick_ = session_.snapshot().tick();
  proto::Request request;
  request.mutable_seek()->set_tick(sought_tick_);
  request.mutable_seek()->set_run_up(ticks);
  request.set_with_snapshot(true);
  session_.ask_latest(std::move(request));
}

void Controls::ask_to_cancel_seek() {
  session_.ask(made<proto::Request>([](auto& request) { request.mutable_cancel_seek(); }));
}

void Controls::cancel_seek() {
  session_.drop_held_back(proto::Request::kSeek);
  ask_to_cancel_seek();
}

void Controls::skip_outdated_seek() {
  if (!session_.status().has_seeking() || !session_.holds_back(proto::Request::kSeek)) return;
  if (session_.may_control() && !session_.awaits(proto::Request::kCancelSeek)) ask_to_cancel_seek();
}

void Controls::set_speed(double speed) {
  session_.ask_latest(made<proto::Request>([&](auto& request) { request.mutable_set_speed()->set_speed(speed); }));
}

void Controls::send_event(std::uint32_t npc, const std::string& event, double value) {
  proto::Command command = event_command(event, value);
  command.mutable_send_event()->set_npc(npc);
  change(command);
}

void Controls::send_event(const std::string& selector, const std::string& event, double value) {
  proto::Command command = event_command(event, value);
  command.mutable_send_event()->set_selector(selector);
  change(command);
}

void Controls::set_variable(std::uint32_t npc, const std::string& name, const std::string& expression) {
  proto::Command command;
  command.mutable_set_variable()->set_npc(npc);
  command.mutable_set_variable()->set_name(name);
  command.mutable_set_variable()->mutable_value()->set_expression(expression);
  change(command);
}

void Controls::set_world_variable(const std::string& name, const std::string& expression) {
  proto::Command command;
  command.mutable_set_world_variable()->set_name(name);
  command.mutable_set_world_variable()->mutable_value()->set_expression(expression);
  change(command);
}

void Controls::set_param(const std::string& name, const std::string& value) {
  proto::Command command;
  command.mutable_set_param()->set_name(name);
  command.mutable_set_param()->set_value(value);
  change(command);
}

void Controls::spawn(const std::string& state, double x, double y) {
  proto::Command command;
  command.mutable_spawn()->set_state(state);
  set_point(*command.mutable_spawn()->mutable_place(), x, y);
  change(command);
}

void Controls::remove(std::uint32_t npc) {
  change(made<proto::Command>([&](auto& command) { command.mutable_remove()->set_npc(npc); }));
}

void Controls::set_wall(int x, int y, bool wall) {
  proto::Command command;
  command.mutable_set_wall()->mutable_cell()->set_x(x);
  command.mutable_set_wall()->mutable_cell()->set_y(y);
  command.mutable_set_wall()->set_wall(wall);
  change(command);
}

void Controls::set_terrain(int x, int y, const std::string& terrain) {
  proto::Command command;
  command.mutable_set_terrain()->mutable_cell()->set_x(x);
  command.mutable_set_terrain()->mutable_cell()->set_y(y);
  command.mutable_set_terrain()->set_terrain(terrain);
  change(command);
}

void Controls::take_over(std::uint32_t npc, bool controlled) {
  proto::Command command;
  command.mutable_take_over()->set_npc(npc);
  command.mutable_take_over()->set_controlled(controlled);
  change(command);
}

void Controls::steer(std::uint32_t npc, double x, double y) {
  proto::Command command;
  command.mutable_steer()->set_npc(npc);
  set_point(*command.mutable_steer()->mutable_goal(), x, y);
  change(command);
}

void Controls::stop(std::uint32_t npc) {
  change(made<proto::Command>([&](auto& command) { command.mutable_steer()->set_npc(npc); }));
}

void Controls::change(const proto::Command& command) {
  session_.ask(made<proto::Request>([&](auto& request) { *request.mutable_command() = command; }),
               [this](const proto::Reply&) { unseen_changes_ = session_.status().paused(); });
}

void Controls::show_changes() {
  if (session_.awaits(proto::Request::kCommand)) return;
  if (std::exchange(unseen_changes_, false) && session_.status().paused()) step(1);
}

void Controls::add_breakpoint(const proto::Breakpoint& breakpoint) {
  session_.ask(made<proto::Request>([&](auto& request) { *request.mutable_add_breakpoint() = breakpoint; }));
}

void Controls::remove_breakpoint(std::uint32_t id) {
  session_.ask(made<proto::Request>([&](auto& request) { request.mutable_remove_breakpoint()->set_id(id); }));
}

void Controls::toggle_breakpoint(const proto::Breakpoint& breakpoint) {
  for (const proto::Breakpoint& existing : session_.status().breakpoints()) {
    if (identity_of(existing) == identity_of(breakpoint)) return remove_breakpoint(existing.id());
  }
  add_breakpoint(breakpoint);
}

void Controls::select(const std::string& selector, std::function<void(const std::vector<std::uint32_t>&)> on_found) {
  session_.ask_latest(made<proto::Request>([&](auto& request) { request.mutable_select()->set_selector(selector); }),
                      [on_found = std::move(on_found)](const proto::Reply& reply) {
                        on_found({reply.selection().npcs().begin(), reply.selection().npcs().end()});
                      });
}

void Controls::evaluate(const std::string& expression, std::uint32_t npc,
                        std::function<void(const std::string&)> on_value) {
  proto::Request request;
  request.mutable_evaluate()->set_expression(expression);
  request.mutable_evaluate()->set_npc(npc);
  session_.ask_latest(std::move(request), [on_value = std::move(on_value)](const proto::Reply& reply) {
    on_value(printable(reply.value().text()));
  });
}

}  // namespace npcsim::viewer
