// The reference's code blocks: a walk over the checked tree, with senses that look at everyone.
#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/angles.hpp"
#include "core/error.hpp"
#include "nav/line.hpp"
#include "sim/plain/world.hpp"

namespace npcsim::sim::test {
namespace {

using lang::Op;

Int128 quotient_of(Int128 a, Int128 b) {
  if (b == 0) throw InputError("division by zero");
  if (b < 0) return quotient_of(-a, -b);
  return a >= 0 ? a / b : -((-a + b - 1) / b);
}

std::int64_t point_at(Int128 x, Int128 y) {
  if (std::max({x, -x, y, -y}) > INT32_MAX) throw InputError("overflow");
  return pack_point({static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)});
}

Int128 root_of(Int128 square) {
  if (square < 0) throw InputError("no root");
  Int128 root = 0;
  for (Int128 bit = Int128{1} << 50; bit != 0; bit /= 2) root += (root + bit) * (root + bit) <= square ? bit : 0;
  return root;
}

// The trigonometry is the engine's own, which has tests against the maths library.
std::optional<Int128> calculate_on_points(Op op, std::int64_t a, std::int64_t b) {
  const Point p = unpack_point(a);
  const Point q = unpack_point(b);
  const auto turned = [](Point point, Fixed degrees) {
    return point_at(rotated(point, degrees).x, rotated(point, degrees).y);
  };
  switch (op) {
    case Op::AddPoints: return point_at(Int128{p.x} + q.x, Int128{p.y} + q.y);
    case Op::SubtractPoints: return point_at(Int128{p.x} - q.x, Int128{p.y} - q.y);
    case Op::ScalePoint: return point_at(quotient_of(Int128{p.x} * b, kOne), quotient_of(Int128{p.y} * b, kOne));
    case Op::ScaleByPoint: return calculate_on_points(Op::ScalePoint, b, a);
    case Op::DividePoint: return point_at(quotient_of(Int128{p.x} * kOne, b), quotient_of(Int128{p.y} * kOne, b));
    case Op::Length: return p == Point{} ? 0 : root_of(squared_distance({}, p) - 1) + 1;
    case Op::Angle: return angle_of(p);
    case Op::Direction: return turned({kOne, 0}, a);
    case Op::Rotate: return turned(p, b);
    case Op::Sin: return rotated({kOne, 0}, a).y;
    case Op::Cos: return rotated({kOne, 0}, a).x;
    default: return std::nullopt;
  }
}

std::optional<Int128> calculate(Op op, Int128 a, Int128 b) {
  const auto whole = [](Int128 number) { return quotient_of(number, kOne) * kOne; };
  switch (op) {
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return quotient_of(a * b, kOne);
    case Op::Divide: return quotient_of(a * kOne, b);
    case Op::Remainder: return a - quotient_of(a, b) * b;
    case Op::Min: return a < b ? a : b;
    case Op::Max: return a < b ? b : a;
    case Op::Abs: return a < 0 ? -a : a;
    case Op::Floor: return whole(a);
    case Op::Round: return whole(a + kOne / 2);
    case Op::Sqrt: return root_of(a * kOne);
    case Op::Equal: return a == b;
    case Op::NotEqual: return a != b;
    case Op::Less: return a < b;
    case Op::LessEqual: return a <= b;
    case Op::Greater: return a > b;
    case Op::GreaterEqual: return a >= b;
    case Op::Not: return a == 0;
    case Op::Exists: return a != kNilBits;
    case Op::PointX: return unpack_point(static_cast<std::int64_t>(a)).x;
    case Op::PointY: return unpack_point(static_cast<std::int64_t>(a)).y;
    case Op::MakePoint: return point_at(a, b);
    case Op::CellCentre: return point_at(whole(a) + kOne / 2, whole(b) + kOne / 2);
    default: return calculate_on_points(op, static_cast<std::int64_t>(a), static_cast<std::int64_t>(b));
  }
}

Fixed count_turns(Int128 first, Int128 last, Int128 step, std::int64_t& all_turns) {
  if (step == 0) throw InputError("no step");
  Fixed turns = 0;
  for (Int128 counter = first; step > 0 ? counter <= last : counter >= last; counter += step) {
    if (++all_turns > lang::kMaxLoopTurns) throw InputError("too many turns");
    turns += kOne;
  }
  return turns;
}

}  // namespace

std::int64_t PlainWorld::run(Turn& turn, StateId state, const lang::Code& code) {
  turn.state = state;
  turn.loop_turns = 0;
  return evaluate(turn, code.tree);
}

std::int64_t PlainWorld::evaluate(Turn& turn, const lang::Node& node) {
  if (node.op == Op::Constant) return node.immediate;
  if (node.op == Op::If) return evaluate(turn, node.operands[evaluate(turn, node.operands[0]) != 0 ? 1 : 2]);
  if (node.op == Op::While) {
    while (evaluate(turn, node.operands[0]) != 0) evaluate(turn, node.operands[1]);
    return 0;
  }
  std::vector<std::int64_t> in;
  in.reserve(node.operands.size());
  for (const lang::Node& operand : node.operands) in.push_back(evaluate(turn, operand));
  if (node.op == Op::CountTurns) return count_turns(in[0], in[1], in[2], turn.loop_turns);
  if (node.op == Op::Sequence) return in.empty() ? 0 : in.back();
  if (node.op == Op::Clamp) return std::min(std::max(in[0], in[1]), in[2]);
  if (const auto result = in.empty() ? std::nullopt : calculate(node.op, in.front(), in.back())) {
    if (*result < INT64_MIN || *result > INT64_MAX) throw InputError("overflow");
    return static_cast<std::int64_t>(*result);
  }
  if (const auto value = read(turn, node, in)) return *value;
  if (const auto value = sense(turn, node, in)) return *value;
  if (const auto value = sense_ground(turn, node, in)) return *value;
  if (const auto value = total(turn, node, in)) return *value;
  if (const auto value = ask_of_claims(turn, node, in)) return *value;
  if (const auto value = move(turn, node, in)) return *value;
  return act(turn, node, in);
}

std::optional<std::int64_t> PlainWorld::read(Turn& turn, const lang::Node& node, std::span<const std::int64_t> in) {
  const auto number = static_cast<std::size_t>(node.immediate);
  const auto if_alive = [&](NpcId id) { return find(id) == nullptr ? kNilBits : id; };
  switch (node.op) {
    case Op::Local: return turn.locals.at(node.immediate);
    case Op::Self: return turn.npc.id;
    case Op::Sender: return if_alive(turn.sender);
    case Op::EventValue: return turn.value;
    case Op::Time: return shared_.tick * program_.tick_length;
    case Op::ToId: return in[0];
    case Op::ToNpc: return if_alive(static_cast<NpcId>(in[0]));
    case Op::IdOf: return to_fixed(seen(turn, in[0]).id);
    case Op::PlaceOf: return pack_point(seen(turn, in[0]).position);
    case Op::XOf: return seen(turn, in[0]).position.x;
    case Op::YOf: return seen(turn, in[0]).position.y;
    case Op::TimeInState: {
      const PlainNpc& owner = seen(turn, in[0]);
      const StateId outer = selected_state(owner, static_cast<StateId>(node.immediate)).value_or(kNoState);
      return shared_.tick * program_.tick_length - owner.entered_at.at(innermost_states(owner, outer)[0]);
    }
    case Op::Optional: return field_of(seen(turn, in[0]), static_cast<std::uint32_t>(number));
    case Op::Entered: {
      if (node.immediate == lang::kAnyState) return to_fixed(shared_.next_id);
      std::uint64_t entries = entered_as_tick_began_[number];
      for (const StateId heir : program_.symbols.heirs[number]) entries += entered_as_tick_began_[heir];
      return to_fixed(static_cast<Fixed>(entries));
    }
    case Op::PlaceOrNowhere:
      if (node.immediate == lang::kIsGoal) turn.quarry = static_cast<NpcId>(in[0]);
      return pack_point(in[0] == kNilBits ? lang::kNowhere : seen(turn, in[0]).position);
    case Op::Controlled: return seen(turn, in[0]).controlled;
    case Op::Var: return turn.npc.values[number];
    case Op::Column: return seen(turn, in[0]).values[number];
    case Op::Field: {
      const PlainNpc& owner = seen(turn, in[0]);
      const auto variable = program_.symbols.vars[table_.state(owner.state).machine].find(node.name);
      if (!variable) throw InputError("no such variable");
      return owner.values[lang::kFirstVarColumn + *variable];
    }
    case Op::World: return shared_.world[number];
    case Op::Moving: return turn.npc.route.has_value();
    case Op::Arrived: return turn.npc.arrived;
    case Op::Stuck:
      return turn.npc.route && radius_of(turn.npc) > 0 && turn.npc.body &&
             turn.npc.body->stalled_ticks >= 3 * static_cast<int>(ticks_in(kMicrosPerSecond));
    case Op::Velocity: {
      const auto per_second = [&](std::int64_t part) {
        return static_cast<std::int32_t>(part * kMicrosPerSecond / program_.tick_length);
      };
      return pack_point({per_second(seen(turn, in[0]).movement.x), per_second(seen(turn, in[0]).movement.y)});
    }
    default: return std::nullopt;
  }
}

std::optional<std::int64_t> PlainWorld::sense(Turn& turn, const lang::Node& node, std::span<const std::int64_t> in) {
  const Point here = turn.npc.position;
  switch (node.op) {
    case Op::Nearest:
    case Op::NearestVisible: {
      std::vector<const PlainNpc*> others = within(turn, node, in[0]);
      std::stable_sort(others.begin(), others.end(), [&](const PlainNpc* a, const PlainNpc* b) {
        return squared_distance(here, a->position) < squared_distance(here, b->position);
      });
      for (const PlainNpc* other : others) {
        const bool hidden = node.op == Op::NearestVisible && !sees(turn.npc, other->position);
        if (!hidden && passes(turn, node, other->id)) return other->id;
      }
      return kNilBits;
    }
    case Op::Count: return to_fixed(std::ssize(measured(turn, node, in[0])));
    case Op::Is:
      return in[0] != kNilBits && selected_state(seen(turn, in[0]), static_cast<StateId>(node.immediate)) &&
             passes(turn, node, static_cast<NpcId>(in[0]));
    case Op::Distance: return root_up(squared_distance(here, unpack_point(in[0])));
    case Op::Sees: return sees(turn.npc, unpack_point(in[0]));
    default: return std::nullopt;
  }
}

std::optional<std::int64_t> PlainWorld::total(Turn& turn, const lang::Node& node, std::span<const std::int64_t> in) {
  if (node.measure.empty() && node.op != Op::Pick) return std::nullopt;
  const std::uint64_t bits = node.op == Op::Pick ? draw(turn.npc) : 0;
  const auto members = measured(turn, node, in[0]);
  if (members.empty()) return node.type == lang::StaticType::Npc ? kNilBits : 0;
  if (node.op == Op::Pick) return members[draw_below(bits, members.size())].first;
  if (node.op == Op::Least || node.op == Op::Most) {
    const auto rank = [&](const auto& member) {
      return std::pair(node.op == Op::Least ? member.second : -member.second,
                       squared_distance(turn.npc.position, seen(turn, member.first).position));
    };
    return std::ranges::min(members, {}, rank).first;
  }
  const auto value_of = &std::pair<NpcId, std::int64_t>::second;
  if (node.op == Op::Lowest) return std::ranges::min(members, {}, value_of).second;
  if (node.op == Op::Highest) return std::ranges::max(members, {}, value_of).second;
  Int128 sum = 0;
  for (const auto& [id, value] : members) sum += value;
  return static_cast<std::int64_t>(node.op == Op::Sum ? sum : quotient_of(sum, std::ssize(members)));
}

// Those who pass, in id order.
std::vector<std::pair<NpcId, std::int64_t>> PlainWorld::measured(Turn& turn, const lang::Node& query, Fixed radius) {
  std::vector<std::pair<NpcId, std::int64_t>> members;
  for (const PlainNpc* other : within(turn, query, radius)) {
    if (!passes(turn, query, other->id)) continue;
    Turn measuring{query.as_member ? *find(other->id) : turn.npc, turn.sender, turn.value, turn.locals, turn.state};
    measuring.locals[query.candidate] = other->id;
    members.emplace_back(other->id, query.measure.empty() ? 0 : evaluate(measuring, query.measure[0]));
  }
  return members;
}

std::optional<std::int64_t> PlainWorld::ask_of_claims(Turn& turn, const lang::Node& node,
                                                      std::span<const std::int64_t> in) {
  switch (node.op) {
    case Op::Claimed: {
      const PlainNpc& owner = seen(turn, in[0]);
      const auto state = claiming_state(owner, static_cast<StateId>(node.immediate), true);
      return state && owner.claims.at(*state).held ? npc_bits(owner.claims.at(*state).wanted) : kNilBits;
    }
    case Op::Claims: return to_fixed(std::ssize(line_for(in[0], as_tick_began_)));
    case Op::Free:
      return in[0] != kNilBits &&
             std::ssize(line_for(in[0], as_tick_began_)) < field_of(seen(turn, in[0]), lang::kCapacityField) / kOne;
    case Op::PlaceInLine: return place_in_line(turn);
    default: return std::nullopt;
  }
}

std::optional<std::int64_t> PlainWorld::move(Turn& turn, const lang::Node& node, std::span<const std::int64_t> in) {
  PlainNpc& npc = turn.npc;
  const bool is_free = !npc.controlled && !is_carried(npc);
  const Point place = unpack_point(in.empty() ? 0 : in[0]);
  switch (node.op) {
    case Op::GoTo:
    case Op::GoNear: {
      const NpcId quarry = std::exchange(turn.quarry, kNoNpc);
      return is_free && ask_to_go_to(npc, place, node.op == Op::GoNear, quarry);
    }
    case Op::Face:
      if (!npc.controlled) face(npc, place);
      return 0;
    case Op::Flee: return is_free && ask_to_move(npc, [&] { return flee(npc, place); });
    case Op::Wander: return is_free && ask_to_move(npc, [&] { return wander(npc, in[0], unpack_point(in[1])); });
    case Op::WanderIn:
      return is_free && ask_to_move(npc, [&] { return wander_in(npc, program_.symbols.area(in[0]).cells); });
    case Op::Stop:
      if (is_free) stop(npc);
      return 0;
    case Op::Teleport:
      if (!is_free || !ask_to_move(npc, [&] { return is_open(npc, place); })) return false;
      stop(npc);
      npc.world_writes.emplace_back([this, id = npc.id, place] {
        find(id)->position = place;
        find(id)->teleported = true;
      });
      return true;
    case Op::Attach:
      if (npc.controlled || in[0] == kNilBits || in[0] == npc.id) return false;
      set_carrier(npc, in[0], in[1]);
      stop(npc);
      return true;
    case Op::Detach:
      if (is_carried(npc)) set_carrier(npc, kNilBits, 0);
      return 0;
    default: return std::nullopt;
  }
}

std::int64_t PlainWorld::act(Turn& turn, const lang::Node& node, std::span<const std::int64_t> in) {
  PlainNpc& npc = turn.npc;
  const auto number = static_cast<std::size_t>(node.immediate);
  const std::int64_t a = in.empty() ? 0 : in[0];
  const auto send_to = [&](NpcId receiver) {
    queue_.push_back({receiver, npc.id, static_cast<EventId>(in[1]), in[2]});
  };
  // Commands may add NPCs, and so move this one, before its writes apply.
  const auto later = [&](const std::function<void(PlainNpc&)>& write) {
    npc.world_writes.emplace_back([this, id = npc.id, write] { write(*find(id)); });
  };
  switch (node.op) {
    case Op::Random:
      return std::min(a, in[1]) +
             static_cast<Fixed>(draw_below(draw(npc), static_cast<std::uint64_t>(std::abs(in[1] - a))));
    case Op::Chance: return static_cast<Fixed>(draw(npc) >> 48) < a;
    case Op::Emit:
      emissions_.push_back({npc.id, program_.usage.emitted[static_cast<std::size_t>(a)].name, in[1]});
      break;
    case Op::SetLocal: turn.locals[node.immediate] = a; break;
    case Op::SetVar:
      if (a < 0 && (number == lang::kSpeedColumn || number == lang::kThinkEveryColumn)) throw InputError("negative");
      npc.values[number] = a;
      break;
    case Op::SetOptional: set_value(npc, program_.machine_of(npc.state).field_columns[number], a); break;
    case Op::Raise: queue_.push_back({npc.id, npc.id, static_cast<EventId>(a), in[1]}); break;
    case Op::Send:
      if (a != kNilBits) send_to(static_cast<NpcId>(a));
      break;
    case Op::Broadcast:
      for (const PlainNpc* other : within(turn, node, a)) {
        if (passes(turn, node, other->id)) send_to(other->id);
      }
      break;
    case Op::Despawn: npc.despawned = true; break;
    case Op::SetWorld: later([this, number, a](PlainNpc&) { shared_.world[number] = a; }); break;
    case Op::AddWorld: later([this, number, a](PlainNpc&) { shared_.world[number] += a; }); break;
    case Op::Block: later([](PlainNpc& writer) { writer.held = cell_of(writer.position); }); break;
    case Op::Unblock: later([](PlainNpc& writer) { writer.held.reset(); }); break;
    case Op::SetTerrain:
      later([this, a, name = program_.symbols.name_of(in[1])](PlainNpc&) {
        set_terrain(cell_of(unpack_point(a)), map_.find_terrain(name).value_or(0));
      });
      break;
    case Op::Spawn:
      if (const Cell cell = cell_of(unpack_point(a));
          !can_stand(static_cast<StateId>(number), cell) && cell != cell_of(npc.position)) {
        throw InputError("a spawn in a wall");
      }
      later([this, birth = Birth{static_cast<StateId>(number), unpack_point(a), npc.id, in[1]}](PlainNpc&) {
        shared_.births.push_back(birth);
      });
      break;
    default: throw std::logic_error("the reference lacks this operation, or it is a script's");
  }
  return 0;
}

const PlainNpc& PlainWorld::seen(const Turn& turn, std::int64_t npc) const {
  if (npc == kNilBits) throw InputError("this NPC is nil");
  if (npc == turn.npc.id) return turn.npc;
  return *std::ranges::lower_bound(as_tick_began_, npc, {}, &PlainNpc::id);
}

// In id order.
std::vector<const PlainNpc*> PlainWorld::within(const Turn& turn, const lang::Node& query, Fixed radius) const {
  std::vector<const PlainNpc*> others;
  for (const PlainNpc& other : as_tick_began_) {
    if ((query.everyone || other.id != turn.npc.id) && selected_state(other, static_cast<StateId>(query.immediate)) &&
        radius >= 0 && squared_distance(turn.npc.position, other.position) <= Int128{radius} * radius) {
      others.push_back(&other);
    }
  }
  return others;
}

bool PlainWorld::passes(Turn& turn, const lang::Node& query, NpcId candidate) {
  if (query.filter.empty()) return true;
  turn.locals[query.candidate] = candidate;
  return evaluate(turn, query.filter[0]) != 0;
}

std::uint64_t PlainWorld::draw(PlainNpc& npc) const {
  return draw_bits(shared_.seed, Stream::Code, npc.id, shared_.tick, npc.draws++);
}

}  // namespace npcsim::sim::test
