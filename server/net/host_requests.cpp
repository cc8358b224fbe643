// Carrying out requests. Clients take turns, one request each, and a client's own are done in order.
#include <fmt/core.h>

#include "net/describe.hpp"
#include "net/host.hpp"
#include "net/queries.hpp"

namespace npcsim::net {
namespace {

constexpr Micros kQuestionBurst = 100'000;

}  // namespace

// Gives whether another round may find work.
bool Host::serve_one_round(Micros deadline) {
  auto& clients = audience_.clients();
  auto turn = clients.upper_bound(last_served_);
  bool served = false;
  for (std::size_t left = clients.size(); left > 0; --left, ++turn) {
    if (turn == clients.end()) turn = clients.begin();
    auto& [id, client] = *turn;
    // The client that is stepping waits for its own step, and so does any other step.
    if (client.requests.empty() || (stepping_ && client.requests.front().has_step())) continue;
    if (clock_() < next_turn(client)) continue;
    serve(id, client);
    last_served_ = id;
    served = true;
    if (clock_() >= deadline) return false;
  }
  return served;
}

void Host::serve(ClientId id, Client& client) {
  const Micros start = clock_();
  const proto::Request& request = client.requests.front();
  proto::Reply reply;
  bool controls = false;
  try {
    if (request.with_snapshot() && !client.view && !request.has_view()) throw InputError("a snapshot needs a view");
    if (!answer(id, request, reply)) {
      if (client.role != Role::Controller) throw InputError("this client may only watch");
      controls = true;
      control(id, request, reply);
    }
  } catch (const InputError& error) {
    reply.Clear();
    reply.set_error(as_utf8(error.what()));
  }
  if (!stepping_ || stepping_->client != id) complete(id, std::move(reply));
  if (controls || status_.paused()) return;
  client.rests_until = std::max(client.rests_until, start - kQuestionBurst) + (clock_() - start) * kQuestionShare;
}

// False if the request is one that controls.
bool Host::answer(ClientId id, const proto::Request& request, proto::Reply& reply) {
  const sim::World& world = run_.world();
  switch (request.kind_case()) {
    case proto::Request::kPing: break;
    case proto::Request::kView:
      audience_.set_view(id, read_view(request.view()));
      run_.watch(audience_.inspected());
      break;
    case proto::Request::kInspect:
      inspect(run_, request.inspect().npc(), request.inspect().sight_radius(), *reply.mutable_inspection());
      break;
    case proto::Request::kEvaluate: evaluate(world, request.evaluate(), *reply.mutable_value()); break;
    case proto::Request::kSelect: select(world, request.select(), *reply.mutable_selection()); break;
    case proto::Request::kGetChart: run_.chart().describe(*world.program(), *reply.mutable_chart()); break;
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

void Host::control(ClientId id, const proto::Request& request, proto::Reply& reply) {
  switch (request.kind_case()) {
    case proto::Request::kPause:
    case proto::Request::kResume:
      end_stepping();
      if (request.has_resume()) {
        run_.recover();
        clear_halt();
      }
      if (request.has_pause() != status_.paused()) set_paused(request.has_pause());
      break;
    case proto::Request::kStep:
      run_.recover();
      set_paused(true);
      stepping_ = {id, std::max(request.step().ticks(), 1U)};
      break;
    case proto::Request::kSetSpeed: return set_speed(request.set_speed().speed());
    case proto::Request::kSeek: return seek(request.seek().tick());
    case proto::Request::kAddBreakpoint:
      return reply.set_breakpoint_id(run_.breakpoints().add(id, request.add_breakpoint(), run_.world()));
    case proto::Request::kRemoveBreakpoint: return run_.breakpoints().remove(request.remove_breakpoint().id());
    default: return run_.apply(request.command(), reply);
  }
}

void Host::set_speed(double speed) {
  if (!(speed >= kMinSpeed && speed <= kMaxSpeed)) {
    throw InputError(fmt::format("the speed must be from {} to {}", kMinSpeed, kMaxSpeed));
  }
  status_.set_speed(speed);
  status_changed_ = true;
  set_paused(status_.paused());
}

void Host::seek(Tick tick) {
  end_stepping();
  run_.seek(tick);
  clear_halt();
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
