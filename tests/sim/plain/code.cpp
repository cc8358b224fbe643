// The reference's code blocks: a walk over the checked tree, with senses that look at everyone.
#include <algorithm>
#include <stdexcept>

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
  return pack_point({static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)});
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
    default: return std::nullopt;
  }
}

}  // namespace

std::int64_t PlainWorld::run(Turn& turn, const lang::Code& code) { return evaluate(turn, code.tree); }

std::int64_t PlainWorld::evaluate(Turn& turn, const lang::Node& node) {
  if (node.op == Op::Constant) return node.immediate;
  if (node.op == Op::If) return evaluate(turn, node.operands[evaluate(turn, node.operands[0]) != 0 ? 1 : 2]);
  std::vector<std::int64_t> in;
  in.reserve(node.operands.size());
  for (const lang::Node& operand : node.operands) in.push_back(evaluate(turn, operand));
  if (node.op == Op::Sequence) return in.empty() ? 0 : in.back();
  if (const auto result = in.empty() ? std::nullopt : calculate(node.op, in.front(), in.back())) {
    if (*result < INT64_MIN || *result > INT64_MAX) throw InputError("overflow");
    return static_cast<std::int64_t>(*result);
  }
  if (const auto value = read(turn, node, in)) return *value;
  if (const auto value = sense(turn, node, in)) return *value;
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
    case Op::PlaceOrNowhere: return pack_point(in[0] == kNilBits ? lang::kNowhere : seen(turn, in[0]).position);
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
        const bool hidden = node.op == Op::NearestVisible && !nav::in_sight(navigator_.grid(), here, other->position);
        if (!hidden && passes(turn, node, other->id)) return other->id;
      }
      return kNilBits;
    }
    case Op::Count: {
      Fixed count = 0;
      for (const PlainNpc* other : within(turn, node, in[0])) count += passes(turn, node, other->id) ? kOne : 0;
      return count;
    }
    case Op::Is:
      return in[0] != kNilBits && is_within(seen(turn, in[0]).state, static_cast<StateId>(node.immediate)) &&
             passes(turn, node, static_cast<NpcId>(in[0]));
    case Op::Distance: return root_up(squared_distance(here, unpack_point(in[0])));
    case Op::Sees: return nav::in_sight(navigator_.grid(), here, unpack_point(in[0]));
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
    case Op::Random: return static_cast<Fixed>(draw(npc) >> 48);
    case Op::Chance: return static_cast<Fixed>(draw(npc) >> 48) < a;
    case Op::GoTo: return !npc.controlled && ask_to_go_to(npc, unpack_point(a));
    case Op::Flee: return !npc.controlled && ask_to_move(npc, [&] { return flee(npc, unpack_point(a)); });
    case Op::Wander: return !npc.controlled && ask_to_move(npc, [&] { return wander(npc, a); });
    case Op::Stop:
      if (!npc.controlled) stop(npc);
      break;
    case Op::SetLocal: turn.locals[node.immediate] = a; break;
    case Op::SetVar:
      if (a < 0 && (number == lang::kSpeedColumn || number == lang::kThinkEveryColumn)) throw InputError("negative");
      npc.values[number] = a;
      break;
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
    case Op::Spawn:
      if (const Cell cell = cell_of(unpack_point(a)); !walls_.open(cell) && cell != cell_of(npc.position)) {
        throw InputError("a spawn in a wall");
      }
      later([this, birth = Birth{static_cast<StateId>(number), unpack_point(a), npc.id}](PlainNpc&) {
        shared_.births.push_back(birth);
      });
      break;
    default: throw std::logic_error("the reference runs neither scripts nor totals");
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
    if (other.id != turn.npc.id && is_within(other.state, static_cast<StateId>(query.immediate)) && radius >= 0 &&
        squared_distance(turn.npc.position, other.position) <= Int128{radius} * radius) {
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
