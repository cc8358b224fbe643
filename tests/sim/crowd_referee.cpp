#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "load/loader.hpp"
#include "sim/crowd_scenes.hpp"

namespace npcsim::sim::test {
namespace {

double cells_between(Point a, Point b) { return std::sqrt(static_cast<double>(squared_distance(a, b))) / kOne; }

double overlap_with_walls(const nav::Grid& open, Point place, Fixed radius) {
  const auto side = static_cast<std::int32_t>(kOne);
  const auto reach = static_cast<std::int32_t>(radius);
  const Cell first = cell_of({place.x - reach, place.y - reach});
  const Cell last = cell_of({place.x + reach, place.y + reach});
  double worst = 0;
  for (Cell cell = first; cell.y <= last.y; ++cell.y) {
    for (cell.x = first.x; cell.x <= last.x; ++cell.x) {
      const Point nearest{std::clamp(place.x, cell.x * side, (cell.x + 1) * side),
                          std::clamp(place.y, cell.y * side, (cell.y + 1) * side)};
      if (!open.open(cell)) worst = std::max(worst, 1 - cells_between(place, nearest) / to_double(radius));
    }
  }
  return worst;
}

}  // namespace

void Referee::watch(const World& world) {
  const NpcColumns npcs = world.npcs();
  const auto place_at = [&](std::size_t index) { return Point{npcs.x[index], npcs.y[index]}; };
  std::vector<std::size_t> by_x(npcs.id.size());
  std::iota(by_x.begin(), by_x.end(), 0);
  std::ranges::sort(by_x, {}, [&](std::size_t index) { return npcs.x[index]; });
  std::vector<Fixed> radii(by_x.size());
  for (const std::size_t index : by_x) radii[index] = world.shape(index).radius;
  const Fixed widest = radii.empty() ? 0 : std::ranges::max(radii);

  std::vector<Seen> now(world.next_id());
  seen_.resize(now.size());
  overlap_now = 0;
  anyone_moved = false;
  for (auto one = by_x.begin(); one != by_x.end(); ++one) {
    const NpcId id = npcs.id[*one];
    const Seen& before = seen_[id];
    now[id].exists = true;
    now[id].place = place_at(*one);
    anyone_moved = anyone_moved || now[id].place != before.place;
    if (radii[*one] == 0) continue;
    const bool is_built_in = world.ground().is_held(cell_of(now[id].place));
    const double in_wall = is_built_in ? 0 : overlap_with_walls(world.open_cells(), now[id].place, radii[*one]);
    now[id].is_in_wall = is_built_in || (in_wall > 0.016 && (before.is_in_wall || !world.changed_cells().empty()));
    if (!now[id].is_in_wall) worst_overlap = std::max(worst_overlap, in_wall);
    overlap_now = std::max(overlap_now, in_wall);
    for (auto other = one + 1; other != by_x.end() && npcs.x[*other] - npcs.x[*one] < radii[*one] + widest; ++other) {
      const Fixed apart = radii[*one] + radii[*other];
      if (radii[*other] == 0 || squared_distance(place_at(*one), place_at(*other)) >= apart * apart) continue;
      const double overlap = 1 - cells_between(place_at(*one), place_at(*other)) / to_double(apart);
      const auto [low, high] = std::minmax(id, npcs.id[*other]);
      if (!seen_[low].exists || !seen_[high].exists || std::ranges::count(seen_[low].overlapping, high) > 0) {
        now[low].overlapping.push_back(high);
      } else {
        worst_overlap = std::max(worst_overlap, overlap);
      }
      overlap_now = std::max(overlap_now, overlap);
    }
  }
  const lang::Code speed = program::compile_question(*world.program(), {"speed"}, lang::kAnyState);
  for (const NpcId id : npcs.id) {
    if (!seen_[id].exists || now[id].place == seen_[id].place) continue;
    const double allowed =
        to_double(world.evaluate(speed, id).bits) * static_cast<double>(world.program()->tick_length) / 1e6;
    worst_haste = std::max(worst_haste, cells_between(now[id].place, seen_[id].place) - allowed);
  }
  seen_ = std::move(now);
}

Score play(const Scene& scene, std::uint64_t seed) {
  constexpr double kSample = 0.1;
  constexpr double kLeastMove = 0.025;
  World world(program::compile(load::load_bundle({{"s.toml"}, {{"s.toml", scene.toml}}}).scenario), {.seed = seed});
  const lang::Code busy = program::compile_question(
      *world.program(), {"count(walker where it.near > 0 and not (it.done and length(it - it.goal) <= it.near))"});
  const Tick sample_ticks = world.program()->ticks_in(static_cast<Micros>(kSample * 1e6));
  const double tick_seconds = static_cast<double>(world.program()->tick_length) / 1e6;
  Referee referee;
  std::vector<std::pair<Point, Point>> tracks;  // by id: the place at the last sample, and the move to it
  double reversals = 0;
  double body_seconds = 0;
  Score score{.seconds = std::numeric_limits<double>::infinity()};
  for (referee.watch(world); world.tick() * tick_seconds < 2 * scene.aim_seconds;) {
    world.step();
    referee.watch(world);
    if (world.tick() % sample_ticks != 0) continue;
    const NpcColumns npcs = world.npcs();
    tracks.resize(world.next_id());
    for (std::size_t index = 0; index < npcs.id.size(); ++index) {
      auto& [place, last_move] = tracks[npcs.id[index]];
      const Point now{npcs.x[index], npcs.y[index]};
      const bool has_moved = place != Point{} && cells_between(place, now) > kLeastMove;
      const Point move = has_moved ? Point{now.x - place.x, now.y - place.y} : Point{};
      reversals += std::int64_t{move.x} * last_move.x + std::int64_t{move.y} * last_move.y < 0 ? 1 : 0;
      body_seconds += sample_ticks * tick_seconds;
      place = now;
      last_move = move;
    }
    if (!referee.anyone_moved && referee.overlap_now <= 0.016 && world.evaluate(busy).bits == 0) {
      score.seconds = world.tick() * tick_seconds;
      break;
    }
  }
  score.overlap = referee.worst_overlap;
  score.haste = referee.worst_haste;
  score.reversals = reversals / body_seconds;
  return score;
}

}  // namespace npcsim::sim::test
