// Reading the live world for clients. This runs between ticks, so each answer's work is bounded.
#include "net/debug/queries.hpp"

#include <fmt/core.h>

#include "core/angles.hpp"
#include "nav/line.hpp"
#include "net/debug/allowance.hpp"
#include "net/debug/served_run.hpp"
#include "net/debug/showing.hpp"
#include "net/snapshot/describe.hpp"

namespace npcsim::net {
namespace {

constexpr int kMaxInspectedTransitions = 32;
constexpr std::uint32_t kDefaultSelectionLimit = 10'000;
constexpr std::size_t kMaxListedClaimants = 32;
constexpr int kMaxRoutes = 256;
constexpr std::size_t kMaxRouteCandidates = 1024;
constexpr std::size_t kMaxRouteWaypoints = 64;
constexpr int kMaxTakenInView = 256;
constexpr int kMaxTakenCandidates = 8192;

[[noreturn]] void refuse_unknown(NpcId npc) { throw InputError(fmt::format("there is no NPC {}", npc)); }

void describe_report(const program::Program& program, const sim::NpcReport& report, proto::Inspection& inspection) {
  inspection.set_npc(report.id);
  inspection.set_state(report.state);
  inspection.mutable_states()->Add(report.states.begin(), report.states.end());
  describe(report.position, *inspection.mutable_position());
  inspection.set_controlled(report.controlled);
  inspection.set_arrived(report.arrived);
  if (report.held) {
    inspection.mutable_held()->set_x(report.held->x);
    inspection.mutable_held()->set_y(report.held->y);
  }
  inspection.set_next_think_tick(report.next_think);
  for (const sim::NamedValue& value : report.values) {
    proto::NamedValue& message = *inspection.add_variables();
    describe(value, message);
    if (const auto enumeration = enum_of_variable(program, report.state, value.name))
      message.set_enumeration(*enumeration);
  }
  for (const sim::NpcReport::Timer& timer : report.timers) {
    proto::Inspection::Timer& message = *inspection.add_timers();
    message.set_transition(timer.transition);
    message.set_due_tick(timer.due);
  }
  for (const Point waypoint : report.route) describe(waypoint, *inspection.add_route());
}

void describe_why_not(const program::Program& program, const WhyNotLog::Entry& entry, proto::WhyNot& message) {
  const sim::Remark& remark = entry.last;
  message.set_tick(entry.tick);
  message.set_times(entry.times);
  message.set_state(remark.state);
  if (remark.event != kNoEvent) message.set_event(program.event_name(remark.event));
  if (remark.sender != kNoNpc) message.set_sender(remark.sender);
  if (remark.transition != kNoTransition) message.set_transition(remark.transition);
  message.set_refused_move(std::string(remark.refused_move));
  message.set_outscored(remark.is_outscored);
  message.set_claim(remark.is_claim);
  for (const sim::NamedValue& value : remark.seen) describe(value, *message.add_seen());
}

void describe_claims(const sim::World::ClaimLine& line, proto::ClaimLine& message) {
  message.set_target(line.target);
  message.mutable_holders()->Add(line.holders.begin(), line.holders.end());
  message.mutable_waiting()->Add(line.waiting.begin(), line.waiting.end());
  message.set_holder_count(static_cast<std::uint32_t>(line.holder_count));
  message.set_waiting_count(static_cast<std::uint32_t>(line.waiting_count));
}

// Open where an NPC in that state can see through.
const nav::Grid& sight_of(const sim::World& world, StateId state) {
  const nav::Ground& ground = world.ground();
  for (nav::ViewId view = 0; view < ground.view_count(); ++view) {
    if (ground.view(view).traits() == world.program()->machine_of(state).terrain) return ground.view(view).sight();
  }
  return ground.view().sight();
}

void describe_shape(const sim::World::Shape& shape, proto::Inspection& inspection) {
  inspection.set_radius(to_double(shape.radius));
  if (shape.facing) inspection.set_facing(to_double(*shape.facing));
  if (shape.fov < kFullTurn) inspection.set_fov(to_double(shape.fov));
}

bool is_in_cone(const sim::World::Shape& shape, Point eye, Point place) {
  const std::optional<Fixed> bearing = shape.fov >= kFullTurn ? std::nullopt : bearing_between(eye, place);
  return !bearing || 2 * std::abs(turn_between(shape.facing.value_or(0), *bearing)) <= shape.fov;
}

void describe_sight(const nav::Grid& grid, const sim::World::Shape& shape, Point eye, std::int64_t radius,
                    proto::Bitmap& bitmap) {
  const Cell middle = cell_of(eye);
  const Area area =
      clipped(middle.x - radius, middle.y - radius, 2 * radius + 1, 2 * radius + 1, grid.width(), grid.height());
  describe(area, *bitmap.mutable_area());
  std::string& bits = *bitmap.mutable_bits();
  for (std::int32_t row = 0; row < area.height; ++row) {
    for (std::int32_t column = 0; column < area.width; ++column) {
      if (column % 8 == 0) bits.push_back(0);
      const Point centre = centre_of({area.x + column, area.y + row});
      if (squared_distance(eye, centre) <= to_fixed(radius) * to_fixed(radius) && is_in_cone(shape, eye, centre) &&
          nav::in_sight(grid, eye, centre)) {
        bits.back() = static_cast<char>(bits.back() | 1 << (column % 8));
      }
    }
  }
}

void add_route(const sim::NpcReport& report, proto::Route& route) {
  const auto add = [&](Point point) {
    route.add_points(static_cast<float>(to_double(point.x)));
    route.add_points(static_cast<float>(to_double(point.y)));
  };
  route.set_npc(report.id);
  add(report.position);
  for (const Point point : std::span(report.route).first(std::min(report.route.size(), kMaxRouteWaypoints))) add(point);
}

// Those of the lowest ids, so that the choice stays the same from one snapshot to the next.
void add_routes(const sim::World& world, const Frame& frame, const View& view, proto::Snapshot& snapshot) {
  std::vector<NpcId> ids;
  frame.for_each_in(view.area, [&](std::size_t npc) {
    ids.push_back(frame.id[npc]);
    return ids.size() <= view.max_npcs;
  });
  if (ids.size() > view.max_npcs) return;
  const auto candidates = std::span(ids).first(std::min(ids.size(), kMaxRouteCandidates));
  std::partial_sort(ids.begin(), ids.begin() + std::ssize(candidates), ids.end());
  for (const NpcId id : candidates) {
    const std::optional<sim::NpcReport> report = world.report(id);
    if (report && !report->route.empty()) add_route(*report, *snapshot.add_routes());
    if (snapshot.routes_size() == kMaxRoutes) return;
  }
}

void add_taken(const ServedRun& run, Area area, Tick since, proto::Snapshot& snapshot) {
  const sim::World& world = run.world();
  const sim::NpcColumns npcs = world.npcs();
  int candidates = 0;
  run.journal().visit_all(world.tick(), [&](Tick tick, const sim::TransitionRecord& record) {
    if (tick < since) return false;
    const std::optional<std::size_t> at = world.find(record.npc);
    if (at && area.contains(cell_of({npcs.x[*at], npcs.y[*at]}))) {
      describe(*world.program(), tick, record, *snapshot.add_taken());
    }
    return snapshot.taken_size() < kMaxTakenInView && ++candidates < kMaxTakenCandidates;
  });
  std::reverse(snapshot.mutable_taken()->pointer_begin(), snapshot.mutable_taken()->pointer_end());
}

void add_leapt(const ServedRun& run, Area area, Tick since, proto::Snapshot& snapshot) {
  const sim::NpcColumns npcs = run.world().npcs();
  for (const NpcId npc : run.leaps().between(since, run.world().tick())) {
    const std::optional<std::size_t> at = run.world().find(npc);
    if (at && area.contains(cell_of({npcs.x[*at], npcs.y[*at]}))) snapshot.add_leapt(npc);
  }
}

}  // namespace

StateId machine_of(const sim::World& world, NpcId npc) {
  const std::optional<std::size_t> at = world.find(npc);
  if (!at) refuse_unknown(npc);
  const fsm::Table& table = world.program()->table();
  return table.root(table.state(world.npcs().state[*at]).machine);
}

std::optional<std::uint32_t> enum_of_variable(const program::Program& program, StateId state, std::string_view name) {
  const std::optional<std::uint32_t> number = program.find_column(state, name);
  if (!number) return std::nullopt;
  const program::ValueColumn& column = program.machine_of(state).columns[*number];
  return column.type == Type::Enum ? std::optional(column.enumeration) : std::nullopt;
}

void inspect(const ServedRun& run, NpcId npc, std::uint32_t sight_radius, proto::Inspection& inspection) {
  const sim::World& world = run.world();
  const std::optional<sim::NpcReport> report = world.report(npc);
  if (!report) refuse_unknown(npc);
  describe_report(*world.program(), *report, inspection);
  for (const auto& line : world.claim_lines(npc, kMaxListedClaimants)) describe_claims(line, *inspection.add_claims());
  add_links(world, inspection);
  run.journal().visit_npc(npc, world.tick(), [&](Tick tick, const sim::TransitionRecord& record) {
    describe(*world.program(), tick, record, *inspection.add_taken());
    return inspection.taken_size() < kMaxInspectedTransitions;
  });
  std::reverse(inspection.mutable_taken()->pointer_begin(), inspection.mutable_taken()->pointer_end());
  for (const WhyNotLog::Entry& entry : run.why_not().of(npc)) {
    describe_why_not(*world.program(), entry, *inspection.add_why_not());
  }
  const sim::World::Shape shape = world.shape(*world.find(npc));
  describe_shape(shape, inspection);
  if (sight_radius == 0) return;
  describe_sight(sight_of(world, report->state), shape, report->position, std::min(sight_radius, kMaxSightRadius),
                 *inspection.mutable_sight());
}

void evaluate(const sim::World& world, const proto::Evaluate& question, proto::NamedValue& value) {
  const NpcId subject = question.has_npc() ? question.npc() : kNoNpc;
  const std::optional<StateId> names_of = question.has_npc() ? std::optional(machine_of(world, subject)) : std::nullopt;
  const lang::Code code = program::compile_question(*world.program(), {question.expression()}, names_of);
  const Allowance allowance(world);
  describe({question.expression(), world.evaluate(code, subject)}, value);
}

void select(const sim::World& world, const proto::Select& question, proto::Selection& selection) {
  const Allowance allowance(world);
  std::vector<NpcId> ids = world.select(program::compile_selector(*world.program(), {question.selector()}));
  selection.set_total(static_cast<std::uint32_t>(ids.size()));
  const std::uint32_t limit = question.limit() == 0 ? kDefaultSelectionLimit : question.limit();
  ids.resize(std::min({selection.total(), limit, kMaxListedNpcs}));
  selection.mutable_npcs()->Add(ids.begin(), ids.end());
}

void summarize(const sim::World& world, proto::Summary& summary) {
  summary.set_hash(world.hash());
  summary.set_npcs(static_cast<std::uint32_t>(world.npcs().id.size()));
  summary.set_transitions(world.transition_count());
  for (const sim::NamedValue& variable : world.world_variables()) {
    const std::uint32_t enumeration =
        world.program()->symbols.world[static_cast<std::uint32_t>(summary.world_size())].enumeration;
    proto::NamedValue& message = *summary.add_world();
    describe(variable, message);
    if (variable.value.type == Type::Enum) message.set_enumeration(enumeration);
  }
  const Allowance allowance(world);
  for (const program::Metric& metric : world.program()->metrics) {
    try {
      const Value value = world.evaluate(metric.value);
      describe({metric.name, value}, *summary.add_metrics());
    } catch (const RunError&) {
      describe({metric.name, Value::nil()}, *summary.add_metrics());
    }
  }
}

proto::Snapshot snapshot_details(const ServedRun& run, const Frame& frame, const View& view, Tick since) {
  proto::Snapshot snapshot;
  if (view.routes) add_routes(run.world(), frame, view, snapshot);
  if (view.taken) add_taken(run, view.area, since, snapshot);
  if (view.max_shown > 0) add_shown(run.world(), frame, view, snapshot);
  if (view.leaps) add_leapt(run, view.area, since, snapshot);
  if (view.inspected != kNoNpc && run.world().find(view.inspected)) {
    inspect(run, view.inspected, view.sight_radius, *snapshot.mutable_inspection());
  }
  return snapshot;
}

}  // namespace npcsim::net
