// Where an NPC's code sends it.
#include <algorithm>
#include <array>

#include "core/angles.hpp"
#include "core/hash.hpp"
#include "sim/engine/engine.hpp"
#include "sim/npc/actor.hpp"
#include "sim/npc/walker.hpp"

namespace npcsim::sim {
namespace {

constexpr int kTurnBits = 30;

struct Turn {
  std::int64_t cosine = 0;
  std::int64_t sine = 0;
};

// Sums the series of e^(i × fifths / 5) in integers, so that no maths library has a say.
constexpr Turn turn_by(int fifths) {
  constexpr int kSpareBits = 60;
  std::array<Int128, 4> sums{};
  Int128 term = Int128{1} << (kTurnBits + kSpareBits);
  for (std::size_t power = 0; term != 0; ++power) {
    sums[power % 4] += term;
    term = term * fifths / (5 * static_cast<Int128>(power + 1));
  }
  const auto rounded = [](Int128 sum) {
    return static_cast<std::int64_t>((sum + (Int128{1} << (kSpareBits - 1))) >> kSpareBits);
  };
  return {rounded(sums[0] - sums[2]), rounded(sums[1] - sums[3])};
}

// 0, +0.2, −0.2, +0.4 and so on to −6.2 rad.
constexpr auto kFleeTurns = [] {
  std::array<Turn, 63> turns{};
  for (int attempt = 0; attempt < 63; ++attempt) {
    turns[static_cast<std::size_t>(attempt)] = turn_by(attempt % 2 == 1 ? (attempt + 1) / 2 : -attempt / 2);
  }
  return turns;
}();

// Two cells long, from the threat toward `here`.
Point away_from(Point threat, Point here) {
  std::int64_t dx = std::int64_t{here.x} - threat.x;
  std::int64_t dy = std::int64_t{here.y} - threat.y;
  if (dx == 0 && dy == 0) return {2 * kOne, 0};
  // At 30 bits the length is precise however near the threat is, and its square still fits.
  const int bits = 64 - __builtin_clzll(static_cast<std::uint64_t>(std::max(std::abs(dx), std::abs(dy))));
  dx = bits <= 30 ? dx << (30 - bits) : dx / (1 << (bits - 30));
  dy = bits <= 30 ? dy << (30 - bits) : dy / (1 << (bits - 30));
  const std::int64_t length = root_down(dx * dx + dy * dy);
  return {static_cast<std::int32_t>(dx * 2 * kOne / length), static_cast<std::int32_t>(dy * 2 * kOne / length)};
}

Point turned_from(Point here, Point aim, const Turn& turn) {
  const auto rounded = [](std::int64_t scaled) {
    return static_cast<std::int32_t>((scaled + (1 << (kTurnBits - 1))) >> kTurnBits);
  };
  return {here.x + rounded(aim.x * turn.cosine - aim.y * turn.sine),
          here.y + rounded(aim.x * turn.sine + aim.y * turn.cosine)};
}

// Whether a short route never comes nearer to the threat than its start is.
bool keeps_away(Point start, std::span<const Point> waypoints, Point threat) {
  const auto dot = [](Point a, Point b, Point c) {
    return (Int128{b.x} - a.x) * (Int128{c.x} - a.x) + (Int128{b.y} - a.y) * (Int128{c.y} - a.y);
  };
  const Int128 safe = dot(start, threat, threat);
  for (const Point end : waypoints) {
    const Int128 along = dot(start, end, threat);
    const Int128 length = dot(start, end, end);
    const bool passes_by = along > 0 && along < length;
    if (dot(end, threat, threat) < safe ||
        (passes_by && dot(start, threat, threat) * length - along * along < safe * length)) {
      return false;
    }
    start = end;
  }
  return true;
}

// Between `low` and `high`, as far as they lie on a side of the map.
std::int32_t draw_between(std::uint64_t bits, Fixed low, Fixed high, std::int32_t side) {
  low = std::clamp<Fixed>(low, 0, to_fixed(side) - 1);
  high = std::clamp<Fixed>(high, 0, to_fixed(side) - 1);
  return static_cast<std::int32_t>(low +
                                   static_cast<Fixed>(draw_below(bits, static_cast<std::uint64_t>(high - low + 1))));
}

constexpr int kWanderAttempts = 32;

Value place_or_nil(Point place) { return place == lang::kNowhere ? Value::npc(kNoNpc) : Value::point(place); }

}  // namespace

// Whether the NPC's own code may move it. Even a refused move is the last one asked for.
bool Actor::begin_move() {
  if (controlled(own_to_change()) || engine_.npcs.has(self_, kCarried)) return false;
  Walker(engine_, worker_, self_).forget_arrival();
  if (engine_.has_facing) gaze_at(lang::kNowhere);
  return true;
}

// Notes for "Why not?" that the move found no way, and gives false for the caller to return.
bool Actor::refuse_move(std::string_view function, std::string_view parameter, Value argument) {
  if (engine_.watches(id_of(self_))) {
    worker_.log.remarks.push_back({.npc = id_of(self_),
                                   .state = state_of(self_),
                                   .seen = {{std::string(parameter), argument}},
                                   .refused_move = function});
  }
  if (moving()) engine_.npcs.flags[self_] |= kRefused;
  return false;
}

bool Actor::go_to(Point place) {
  const Slot quarry = std::exchange(quarry_, kNil);
  if (!begin_move()) return false;
  Walker walker(engine_, worker_, self_);
  if (!walker.go_to(place)) return refuse_move("go_to", "place", place_or_nil(place));
  walker.make_for(quarry);
  walker.arrive_if_there();
  return true;
}

bool Actor::flee(Point threat) {
  if (!begin_move()) return false;
  if (threat == lang::kNowhere) return refuse_move("flee", "place", place_or_nil(threat));
  if (program().rules() >= 2) return flee_safely(threat);
  const Point here = place_of(self_);
  const Point aim = away_from(threat, here);
  const nav::Grid& cells = view().open_cells();
  Walker walker(engine_, worker_, self_);
  const bool found = std::ranges::any_of(kFleeTurns, [&](const Turn& turn) {
    const Point goal = turned_from(here, aim, turn);
    return cells.open(cell_of(goal)) && walker.go_exactly_to(goal);
  });
  return found || refuse_move("flee", "place", place_or_nil(threat));
}

// Aims two cells away, or else one, and turns no further than sideways.
bool Actor::flee_safely(Point threat) {
  constexpr std::size_t kTurnsToSideways = 15;
  constexpr Fixed kLongestFlight = 4 * kOne;
  const Point here = place_of(self_);
  const Point far = away_from(threat, here);
  Walker walker(engine_, worker_, self_);
  for (const Point aim : {far, Point{far.x / 2, far.y / 2}}) {
    for (const Turn& turn : std::span(kFleeTurns).first(kTurnsToSideways)) {
      const Point goal = turned_from(here, aim, turn);
      if (!walker.find_short_way(goal, kLongestFlight) || !keeps_away(here, worker_.waypoints, threat)) continue;
      walker.follow(here, 0, worker_.waypoints, goal);
      return true;
    }
  }
  walker.stop();
  return refuse_move("flee", "place", place_or_nil(threat));
}

bool Actor::go_near(Point place) {
  const Slot quarry = std::exchange(quarry_, kNil);
  if (!begin_move()) return false;
  Walker walker(engine_, worker_, self_);
  if (!walker.go_to(place)) {
    const auto near =
        place == lang::kNowhere ? std::nullopt : engine_.girth_of(self_).nearest_reachable(place_of(self_), place);
    if (!near || !walker.go_exactly_to(*near)) return refuse_move("go_near", "place", place_or_nil(place));
  }
  walker.make_for(quarry);
  walker.arrive_if_there();
  return true;
}

// From outside the circle, any way back will do.
bool Actor::wander(Fixed radius, Point centre) {
  if (!begin_move()) return false;
  const nav::Grid& cells = view().open_cells();
  const Fixed reach = std::min(radius, lang::kNoRadius);
  const Fixed away = distance(centre);
  const bool stays_close = program().rules() >= 2 && away <= reach;
  const bool has_room = radius >= 0 && cells.contains(cell_of(centre));
  Walker walker(engine_, worker_, self_);
  for (int attempt = 0; has_room && attempt < kWanderAttempts; ++attempt) {
    const std::uint64_t bits = random_bits();
    const Point goal{draw_between(bits, centre.x - reach, centre.x + reach, cells.width()),
                     draw_between(bits << 32, centre.y - reach, centre.y + reach, cells.height())};
    if (squared_distance(centre, goal) > reach * reach || !cells.open(cell_of(goal))) continue;
    if (stays_close ? walker.go_a_short_way(goal, 2 * reach + away) : walker.go_exactly_to(goal)) return true;
  }
  return refuse_move("wander", "radius", Value::number(radius));
}

bool Actor::wander_in(std::int64_t area) {
  if (!begin_move()) return false;
  const nav::Grid& cells = view().open_cells();
  const auto [first, last] = program().symbols.area(area).cells;
  const bool stays_close = inside(area, place_of(self_));
  const Fixed sides = to_fixed(last.x - first.x + last.y - first.y + 2);
  Walker walker(engine_, worker_, self_);
  for (int attempt = 0; attempt < kWanderAttempts; ++attempt) {
    const std::uint64_t bits = random_bits();
    const Point goal{draw_between(bits, to_fixed(first.x), to_fixed(last.x + 1) - 1, cells.width()),
                     draw_between(bits << 32, to_fixed(first.y), to_fixed(last.y + 1) - 1, cells.height())};
    if (stays_close ? walker.go_a_short_way(goal, sides) : walker.go_exactly_to(goal)) return true;
  }
  return refuse_move("wander", "area", program().symbols.value_of(Type::Enum, area));
}

// Others read its place while this tick's code runs, so it moves with the writes to the world.
bool Actor::teleport(Point place) {
  if (!begin_move()) return false;
  if (!view().open_cells().open(cell_of(place))) return refuse_move("teleport", "place", place_or_nil(place));
  Walker(engine_, worker_, self_).stop();
  worker_.writes.push_back({id_of(self_), WorldWrite::Kind::Teleport, 0, pack_point(place)});
  return true;
}

bool Actor::attach(Slot carrier, Point offset) {
  if (controlled(own_to_change()) || carrier == kNil || carrier == self_) return false;
  write_optional(lang::kCarrierField, npc_bits(id_of(carrier)));
  write_optional(lang::kCarryOffsetField, pack_point(offset));
  Walker(engine_, worker_, self_).stop();
  if (!engine_.npcs.has(self_, kCarried)) worker_.attached.push_back(id_of(self_));
  engine_.npcs.flags[self_] |= kCarried;
  return true;
}

void Actor::detach() {
  if (engine_.npcs.has(own_to_change(), kCarried)) drop_carrier();
}

void Actor::drop_carrier() {
  write_optional(lang::kCarrierField, kNilBits);
  write_optional(lang::kCarryOffsetField, 0);
  engine_.npcs.clear(self_, kCarried);
  engine_.stir(worker_, self_);
}

// Unlike the other moves, it leaves a `face` in force.
void Actor::stop() {
  if (!controlled(own_to_change()) && !engine_.npcs.has(self_, kCarried)) Walker(engine_, worker_, self_).stop();
}

// One that turns at once does so here, so that the same code can go on to look that way.
void Actor::face(Point place) {
  if (controlled(own_to_change())) return;
  const std::optional<Fixed> bearing = place == lang::kNowhere ? std::nullopt : bearing_between(place_of(self_), place);
  const bool turns_now = bearing && read_optional(self_, lang::kTurnSpeedField) >= lang::kInstantTurn;
  write_optional(lang::kFacingField, turns_now ? *bearing : read_optional(self_, lang::kFacingField));
  gaze_at(place);
}

}  // namespace npcsim::sim
