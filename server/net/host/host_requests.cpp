// Carrying out requests. A client's own are done in order. Pings go first, then the clients that have taken least time.
#include <fmt/core.h>

#include <algorithm>

#include "net/debug/columns.hpp"
#include "net/debug/queries.hpp"
#include "net/host/host.hpp"
#include "net/snapshot/describe.hpp"

namespace npcsim::net {
namespace {

constexpr Micros kQuestionBurst = 100'000;
constexpr Micros kLongQuestion = 10'000;
// Clients whose times differ by less than this simply take turns.
constexpr Micros kEqualTimeUsed = 2000;

}  // namespace

// Gives whether another round may find work.
bool Host::serve_one_round(Micros deadline) {
  auto& clients = audience_.clients();
  const Micros now = clock_();
  bool served = false;
  std::optional<Micros> least_used;
  for (auto& [id, client] : clients) {
    if (!is_waiting_for_turn(id, client) || now < next_turn(client)) continue;
    if (client.requests.front().has_ping() && !client.requests.front().with_snapshot()) {
      complete(id, {});
      served = true;
    } else {
      // Time not used while a client was silent is not saved up.
      client.time_used = std::max(client.time_used, least_time_used_);
      least_used = std::min(least_used.value_or(client.time_used), client.time_used);
    }
  }
  if (!least_used) return served && clock_() < deadline;
  least_time_used_ = *least_used;
  if (served) audience_.send();  // the next request may take a while

  auto turn = clients.upper_bound(last_served_);
  for (std::size_t left = clients.size(); left > 0; --left, ++turn) {
    if (turn == clients.end()) turn = clients.begin();
    auto& [id, client] = *turn;
    if (!is_waiting_for_turn(id, client) || now < next_turn(client)) continue;
    if (client.time_used > least_time_used_ + kEqualTimeUsed) continue;
    serve(id, client);
    last_served_ = id;
    if (clock_() >= deadline) return false;
  }
  return true;
}

// False if it has no request, or if its first must wait for a step or a seek to end.
bool Host::is_waiting_for_turn(ClientId id, const Client& client) const {
  if (client.requests.empty()) return false;
  const proto::Request& request = client.requests.front();
  if (!seeking_) return !(stepping_ && request.has_step());
  if (seeking_->client == id) return false;
  // Whoever joins a recording expects it at the tick that it was opened at.
  if (seeking_->purpose == Seeking::Purpose::Opening) return request.has_ping();
  // These would act on whichever tick the seek is passing.
  return !(request.has_step() || request.has_seek() || request.has_command() || request.has_add_breakpoint() ||
           request.has_save() || request.has_load() || request.has_reload());
}

Micros Host::next_turn(const Client& client) const {
  const proto::Request& request = client.requests.front();
  return stands_still() || (request.has_ping() && !request.with_snapshot()) ? 0 : client.rests_until;
}

void Host::serve(ClientId id, Client& client) {
  const Micros start = clock_();
  const proto::Request& request = client.requests.front();
  proto::Reply reply;
  bool controls = false;
  bool finished = true;
  try {
    if (request.with_snapshot() && !client.view && !request.has_view()) throw InputError("a snapshot needs a view");
    if (!answer(id, request, reply)) {
      if (client.role != Role::Controller) throw InputError("this client may only watch");
      controls = true;
      finished = control(id, request, reply);
    }
  } catch (const InputError& error) {
    reply.Clear();
    reply.set_error(as_utf8(error.what()));
  }
  if (finished) complete(id, std::move(reply));
  const Micros duration = clock_() - start;
  client.time_used += duration;
  if (controls) return;
  // Only the last question of those put to a world that stood still counts against the time when it moves again.
  const Micros rest_from = stands_still() ? start : std::max(client.rests_until, start - kQuestionBurst);
  client.rests_until = rest_from + duration * (duration < kLongQuestion ? kQuestionShare : share_of_long_questions());
}

// However many clients ask, the world keeps half of the time.
Micros Host::share_of_long_questions() {
  const auto is_asking = [](const auto& entry) { return !entry.second.requests.empty(); };
  return std::max<Micros>(kQuestionShare, 2 * std::ranges::count_if(audience_.clients(), is_asking));
}

// False if the request is one that controls.
bool Host::answer(ClientId id, const proto::Request& request, proto::Reply& reply) {
  const sim::World& world = run_.world();
  switch (request.kind_case()) {
    case proto::Request::kPing: break;
    case proto::Request::kView:
      audience_.set_view(id, read_view(request.view()));
      run_.watch(audience_.inspected());
      run_.plots().watch(audience_.plotted(), world);
      break;
    case proto::Request::kInspect:
      inspect(run_, request.inspect().npc(), request.inspect().sight_radius(), *reply.mutable_inspection());
      break;
    case proto::Request::kEvaluate: evaluate(world, request.evaluate(), *reply.mutable_value()); break;
    case proto::Request::kSelect: select(world, request.select(), *reply.mutable_selection()); break;
    case proto::Request::kGetChart:
      run_.chart().describe(*world.program(), *reply.mutable_chart());
      if (const auto& view = audience_.clients().at(id).view)
        run_.plots().describe(view->plots, world, *reply.mutable_chart());
      break;
    case proto::Request::kSubscribe: {
      const proto::Subscribe& wanted = request.subscribe();
      audience_.clients().at(id).subscription = {wanted.emitted(), wanted.transitions(), wanted.lives()};
      break;
    }
    case proto::Request::kReadColumns: read_columns(world, request.read_columns(), *reply.mutable_columns()); break;
    case proto::Request::kGetSummary:
      summarize(world, *reply.mutable_summary());
      reply.mutable_summary()->set_ticks_run(ticks_run_);
      reply.mutable_summary()->set_busy_us(static_cast<std::uint64_t>(busy_));
      break;
    case proto::Request::KIND_NOT_SET: throw InputError("this server does not know that kind of request");
    default: return false;
  }
  return true;
}

// False if the reply comes later.
bool Host::control(ClientId id, const proto::Request& request, proto::Reply& reply) {
  if (options_.is_guest) refuse_in_game(request);
  if ((request.has_resume() || request.has_step() || request.has_command() || request.has_reload()) &&
      run_.timeline().failed() && !recover(id)) {
    return false;
  }
  switch (request.kind_case()) {
    case proto::Request::kPause:
    case proto::Request::kResume:
      end_stepping();
      if (request.has_resume()) clear_halt();
      if (request.has_pause() != status_.paused()) set_paused(request.has_pause());
      break;
    case proto::Request::kStep:
      set_paused(true);
      stepping_ = {id, std::max(request.step().ticks(), 1U)};
      return false;
    case proto::Request::kSeek:
      if (audience_.clients().at(id).cancels_coming > 0) throw InputError("the seek was cancelled before it began");
      end_stepping();
      begin_seek(Seeking::Purpose::Request, id, request.seek().tick(), request.seek().run_up());
      return !seeking_;
    case proto::Request::kCancelSeek: break;  // it acted when it arrived
    case proto::Request::kSetSpeed: set_speed(request.set_speed().speed()); break;
    case proto::Request::kAddBreakpoint:
      reply.set_breakpoint_id(run_.breakpoints().add(id, request.add_breakpoint(), run_.world()));
      break;
    case proto::Request::kRemoveBreakpoint: run_.breakpoints().remove(request.remove_breakpoint().id()); break;
    case proto::Request::kSave:
      reply.set_save(run_.timeline().save());
      if (reply.save().size() > kMaxLargeReplyBytes) {
        throw InputError(fmt::format("the save is over the limit of {} bytes for a reply", kMaxLargeReplyBytes));
      }
      break;
    case proto::Request::kLoad: load(audience_.clients().at(id), request.load()); break;
    case proto::Request::kReload:
      if (options_.played) throw InputError("a recording has no files to read again");
      run_.reload_files();
      notify(Level::Info, fmt::format("reloaded the scenario after tick {}", run_.world().tick()));
      set_reload_error({});
      break;
    default: run_.apply(request.command(), reply);
  }
  return true;
}

void Host::load(Client& client, const proto::Load& request) {
  std::string bytes = std::exchange(client.save_so_far, {});
  if (request.offset() == 0) bytes.clear();
  if (request.offset() != bytes.size()) {
    throw InputError(
        fmt::format("this part of a save is for byte {}, but {} have come", request.offset(), bytes.size()));
  }
  if (bytes.size() + request.part().size() > kMaxLargeReplyBytes) {
    throw InputError(fmt::format("a save that is sent may have at most {} bytes", kMaxLargeReplyBytes));
  }
  bytes += request.part();
  if (request.more()) {
    client.save_so_far = std::move(bytes);
    return;
  }
  run_.load(bytes);
  end_stepping();
  clear_halt();
  set_paused(status_.paused());
  notify(Level::Info, fmt::format("loaded a save of tick {}", run_.world().tick()));
}

void Host::set_speed(double speed) {
  if (!(speed >= kMinSpeed && speed <= kMaxSpeed)) {
    throw InputError(fmt::format("the speed must be from {} to {}", kMinSpeed, kMaxSpeed));
  }
  status_.set_speed(speed);
  status_changed_ = true;
  set_paused(status_.paused());
}

void Host::complete(ClientId id, proto::Reply reply) {
  announce();
  if (audience_.clients().at(id).requests.front().with_snapshot()) audience_.offer(id, run_, actual_speed());
  reply.set_tick(run_.world().tick());
  audience_.reply(id, std::move(reply));
}

void Host::end_stepping(const std::string& error) {
  const std::optional<Stepping> stepping = std::exchange(stepping_, std::nullopt);
  if (!stepping) return;
  proto::Reply reply;
  reply.set_error(error);
  complete(stepping->client, std::move(reply));
}

}  // namespace npcsim::net
