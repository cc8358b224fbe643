// Where an NPC's code sends it.
#include <algorithm>
#include <array>

#include "core/hash.hpp"
#include "sim/actor.hpp"
#include "sim/engine.hpp"
#include "sim/walker.hpp"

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

Value place_or_nil(Point place) { return place == lang::kNowhere ? Value::npc(kNoNpc) : Value::point(place); }

}  // namespace

// Whether the NPC's own code may move it. Even a refused move is the last one asked for.
bool Actor::begin_move() {
  if (controlled(own_to_change())) return false;
  engine_.npcs.clear(self_, kArrived | kRefused);
  return true;
}

// Always false.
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
  if (!begin_move()) return false;
  Walker walker(engine_, worker_, self_);
  if (!walker.go_to(place)) return refuse_move("go_to", "place", place_or_nil(place));
  walker.arrive_if_there();
  return true;
}

bool Actor::flee(Point threat) {
  if (!begin_move()) return false;
  if (threat == lang::kNowhere) return refuse_move("flee", "place", place_or_nil(threat));
  const Point here = place_of(self_);
  const Point aim = away_from(threat, here);
  const auto rounded = [](std::int64_t scaled) {
    return static_cast<std::int32_t>((scaled + (1 << (kTurnBits - 1))) >> kTurnBits);
  };
  Walker walker(engine_, worker_, self_);
  const bool found = std::ranges::any_of(kFleeTurns, [&](const Turn& turn) {
    const Point goal{here.x + rounded(aim.x * turn.cosine - aim.y * turn.sine),
                     here.y + rounded(aim.x * turn.sine + aim.y * turn.cosine)};
    return engine_.terrain.open_cells().open(cell_of(goal)) && walker.go_exactly_to(goal);
  });
  return found || refuse_move("flee", "place", place_or_nil(threat));
}

bool Actor::wander(Fixed radius) {
  constexpr int kAttempts = 32;
  if (!begin_move()) return false;
  const Point here = place_of(self_);
  const nav::Grid& cells = engine_.terrain.open_cells();
  const Fixed reach = std::min(radius, lang::kNoRadius);
  const auto pick = [reach](std::uint64_t bits, Fixed centre, std::int32_t side) {
    const Fixed low = std::max<Fixed>(centre - reach, 0);
    const Fixed high = std::min(centre + reach, to_fixed(side) - 1);
    return static_cast<std::int32_t>(low +
                                     static_cast<Fixed>(draw_below(bits, static_cast<std::uint64_t>(high - low + 1))));
  };
  Walker walker(engine_, worker_, self_);
  for (int attempt = 0; radius >= 0 && attempt < kAttempts; ++attempt) {
    const std::uint64_t bits = random_bits();
    const Point goal{pick(bits, here.x, cells.width()), pick(bits << 32, here.y, cells.height())};
    if (squared_distance(here, goal) <= reach * reach && cells.open(cell_of(goal)) && walker.go_exactly_to(goal))
      return true;
  }
  return refuse_move("wander", "radius", Value::number(radius));
}

void Actor::stop() {
  if (begin_move()) Walker(engine_, worker_, self_).stop();
}

}  // namespace npcsim::sim
