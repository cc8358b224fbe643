// The reference's facing, and where it places bodies at the start.
#include <algorithm>

#include "core/angles.hpp"
#include "sim/plain/world.hpp"

namespace npcsim::sim::test {
namespace {

constexpr auto kSide = static_cast<std::int32_t>(kOne);

Fixed shorter_turn(Fixed from, Fixed to) {
  Fixed turn = to - from;
  while (turn > kFullTurn / 2) turn -= kFullTurn;
  while (turn <= -kFullTurn / 2) turn += kFullTurn;
  return turn;
}

}  // namespace

Fixed PlainWorld::radius_of(const PlainNpc& npc) const {
  return is_carried(npc) ? 0 : field_of(npc, lang::kRadiusField);
}

nav::Girth PlainWorld::girth_of(const PlainNpc& npc) const {
  return {*ground_, views_[table_.state(npc.state).machine], radius_of(npc)};
}

void PlainWorld::set_value(PlainNpc& npc, std::size_t column, std::int64_t bits) {
  const program::MachineCode& machine = program_.machine_of(npc.state);
  if (!machine.columns[column].admits(bits)) throw InputError("out of range");
  const Fixed radius = field_of(npc, lang::kRadiusField);
  npc.values[column] = bits;
  if (column == machine.field_columns[lang::kFacingField]) {
    npc.values[column] = bits - divide_down(bits, kFullTurn) * kFullTurn;
    gaze_at(npc, lang::kNowhere);
  }
  if (nav::size_for(radius) != nav::size_for(field_of(npc, lang::kRadiusField)) && npc.route) replan(npc);
}

void PlainWorld::gaze_at(PlainNpc& npc, Point place) const {
  const std::uint32_t column = program_.machine_of(npc.state).gaze_column;
  if (column != lang::kNoColumn) npc.values[column] = pack_point(place);
}

void PlainWorld::face(PlainNpc& npc, Point place) const {
  gaze_at(npc, place);
  if (place == lang::kNowhere || place == npc.position || field_of(npc, lang::kTurnSpeedField) < lang::kInstantTurn)
    return;
  npc.values[program_.machine_of(npc.state).field_columns[lang::kFacingField]] =
      bearing_between(npc.position, place).value_or(0);
}

bool PlainWorld::sees(const PlainNpc& npc, Point place) const {
  if (!nav::in_sight(view_of(npc.state).sight(), npc.position, place)) return false;
  const Fixed facing = field_of(npc, lang::kFacingField);
  return 2 * std::abs(shorter_turn(facing, bearing_between(npc.position, place).value_or(facing))) <=
         field_of(npc, lang::kFovField);
}

std::optional<Fixed> PlainWorld::wanted_facing(const PlainNpc& npc) const {
  const std::uint32_t gaze = program_.machine_of(npc.state).gaze_column;
  if (gaze != lang::kNoColumn && unpack_point(npc.values[gaze]) != lang::kNowhere)
    return bearing_between(npc.position, unpack_point(npc.values[gaze]));
  if (!npc.route) return std::nullopt;
  if (!npc.body) return bearing_between(npc.route->leg_start, npc.route->waypoints[0]);
  const PlainBody& body = *npc.body;
  const std::optional<Fixed> ahead = bearing_between(npc.position, body.aim);
  if (!ahead || body.step == 0) return ahead;
  const Fixed sideways = (body.heading.x * body.velocity.y - body.heading.y * body.velocity.x) / body.step;
  return *ahead + (std::abs(sideways) < 64 ? 0 : std::clamp<Fixed>(sideways, -4096, 4096) * to_fixed(45) / 4096);
}

void PlainWorld::turn(PlainNpc& npc) const {
  const std::uint32_t column = program_.machine_of(npc.state).field_columns[lang::kFacingField];
  const std::optional<Fixed> wanted = column == lang::kNoColumn ? std::nullopt : wanted_facing(npc);
  if (!wanted) return;
  const Fixed most = -divide_down(-field_of(npc, lang::kTurnSpeedField) * program_.tick_length, kMicrosPerSecond);
  const Fixed turned = npc.values[column] + std::clamp(shorter_turn(npc.values[column], *wanted), -most, most);
  npc.values[column] = (turned + kFullTurn) % kFullTurn;
}

Fixed PlainWorld::expected_radius(const program::SpawnRule& rule) const {
  const program::MachineCode& machine = program_.machine_of(rule.state);
  const std::uint32_t column = machine.field_columns[lang::kRadiusField];
  if (column == lang::kNoColumn) return 0;
  const lang::Node& key = machine.columns[column].starting_value.tree;
  return key.op == lang::Op::Constant ? key.immediate : kOne / 2;
}

// `places` are the ones drawn, the first choice first.
Point PlainWorld::place_apart(const nav::Grid& open, std::vector<Cell> cells, std::vector<Point> places, Fixed radius,
                              const std::vector<std::pair<Point, Fixed>>& placed) {
  const auto reach = static_cast<std::int32_t>(radius);
  const auto fits = [&](Point place) {
    const CellBox under{cell_of({place.x - reach, place.y - reach}),
                        cell_of({place.x + reach - 1, place.y + reach - 1})};
    return std::ranges::all_of(cells_in(under), [&](Cell cell) { return open.open(cell); }) &&
           std::ranges::all_of(placed, [&](const auto& other) {
             return root_down(squared_distance(place, other.first)) >= radius + other.second;
           });
  };
  if (const auto drawn = std::ranges::find_if(places, fits); drawn != places.end()) return *drawn;
  const std::int32_t across = std::clamp(kSide / (2 * reach), 1, 8);
  const std::int32_t pitch = kSide / across;
  const std::int32_t inset = nav::size_for(radius) % 2 == 1 ? pitch / 2 : 0;
  for (std::size_t next = 0; next < cells.size(); ++next) {
    const Cell cell = cells[next];
    for (const Cell spot : cells_in({{0, 0}, {across - 1, across - 1}})) {
      const Point place{cell.x * kSide + inset + spot.x * pitch, cell.y * kSide + inset + spot.y * pitch};
      if (fits(place)) return place;
    }
    for (const Cell side : cells_in({{cell.x - 1, cell.y - 1}, {cell.x + 1, cell.y + 1}})) {
      if ((side.x == cell.x) != (side.y == cell.y) && open.open(side) && std::ranges::count(cells, side) == 0)
        cells.push_back(side);
    }
  }
  return places[0];
}

}  // namespace npcsim::sim::test
