// The Move phase.
#include <algorithm>

#include "nav/line.hpp"
#include "sim/npc/walker.hpp"
#include "sim/store/kernels.hpp"
#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

// The cells that were just blocked, in reading order, with a coarse map that rules most legs out at once.
class Obstacles {
 public:
  Obstacles(std::span<const Cell> cells, const nav::Grid& map)
      : cells_(cells), tiles_((map.width() >> kTileBits) + 1, (map.height() >> kTileBits) + 1, false) {
    for (const Cell cell : cells) tiles_.set_open({cell.x >> kTileBits, cell.y >> kTileBits}, true);
  }

  bool empty() const { return cells_.empty(); }

  // Whether the leg touches one, between `walker` and its end. The walker's own cell does not count.
  bool cut(Point start, Point walker, Point end, bool may_leave_own_cell) const {
    const Cell own = cell_of(walker);
    const Cell last = cell_of(end);
    const CellBox box{{std::min(own.x, last.x), std::min(own.y, last.y)},
                      {std::max(own.x, last.x), std::max(own.y, last.y)}};
    if (!any_tile_in(box)) return false;
    auto next = cells_.begin();
    const auto skip_to = [&](Cell cell) {
      next = std::ranges::lower_bound(next, cells_.end(), reading_rank(cell), {}, reading_rank);
    };
    for (skip_to(box.first); next != cells_.end() && next->y <= box.last.y;) {
      const Cell cell = *next++;
      if (cell.x < box.first.x || cell.x > box.last.x) {
        skip_to({box.first.x, cell.x < box.first.x ? cell.y : cell.y + 1});
      } else if ((cell != own || !may_leave_own_cell) && nav::touches(start, end, cell)) {
        return true;
      }
    }
    return false;
  }

 private:
  static constexpr int kTileBits = 5;

  bool any_tile_in(CellBox box) const {
    const std::int32_t left = box.first.x >> kTileBits;
    const std::int32_t width = (box.last.x >> kTileBits) - left + 1;
    if (width > nav::Grid::kSpan) return true;
    for (std::int32_t y = box.first.y >> kTileBits; y <= box.last.y >> kTileBits; ++y) {
      if ((tiles_.bits(left, y) & nav::low_bits(width)) != 0) return true;
    }
    return false;
  }

  std::span<const Cell> cells_;
  nav::Grid tiles_;
};

// A body has strayed from its leg, and a wide one is also stopped by cells beside its route.
bool route_is_cut(const Engine& engine, Slot slot, const Obstacles& obstacles) {
  if (obstacles.empty()) return false;
  const NpcStore& npcs = engine.npcs;
  const Point here = npcs.position(slot);
  const Fixed radius = engine.radius_of(slot);
  const auto is_cut = [&](Point start, Point walker, Point end, bool is_first) {
    return nav::size_for(radius) > 1 ? !engine.girth_of(slot).sees(walker, end)
                                     : obstacles.cut(start, walker, end, is_first);
  };
  Point corner = leg_end(npcs, slot);
  if (is_cut(radius > 0 ? here : leg_start(npcs, slot), here, corner, true)) return true;
  for (const Point next : waypoints_of(npcs.tail[slot])) {
    if (is_cut(corner, corner, next, false)) return true;
    corner = next;
  }
  return false;
}

}  // namespace

void replan_routes_through(Engine& engine, std::span<const std::vector<Cell>> blocked,
                           FunctionRef<std::size_t(StateId)> list_of) {
  if (std::ranges::all_of(blocked, &std::vector<Cell>::empty)) return;
  const NpcStore& npcs = engine.npcs;
  std::vector<Obstacles> obstacles;
  obstacles.reserve(blocked.size());
  for (const std::vector<Cell>& cells : blocked) obstacles.emplace_back(cells, engine.landscape.walls());
  engine.for_slots(0, [&](Worker& worker, Slot begin, Slot end) {
    for (Slot slot = begin; slot < end; ++slot) {
      if (npcs.has(slot, kRouted) && route_is_cut(engine, slot, obstacles[list_of(npcs.state[slot])]))
        Walker(engine, worker, slot).replan();
    }
  });
}

void follow_ground(Engine& engine) {
  const nav::Ground& ground = engine.landscape.ground();
  // A machine's own view can change where the map's does not, if a cell that only it can enter is held.
  if (ground.changed_cells().empty() && ground.view_count() == 1) return;
  std::vector<std::vector<Cell>> blocked(ground.view_count());
  for (nav::ViewId view = 0; view < blocked.size(); ++view) blocked[view] = ground.view(view).newly_blocked();
  replan_routes_through(engine, blocked, [&](StateId state) -> std::size_t { return engine.plans[state].view; });
  if (!ground.changed_cells().empty() || !std::ranges::all_of(blocked, &std::vector<Cell>::empty))
    stir_bodies_by_changed_cells(engine);
  if (!engine.has_slow_ground || ground.changed_cells().empty()) return;
  engine.for_slots(0, [&](Worker& worker, Slot begin, Slot end) {
    for (Slot slot = begin; slot < end; ++slot) {
      const std::uint32_t cell = reading_rank(cell_of(engine.npcs.position(slot)));
      if (engine.npcs.has(slot, kRouted) &&
          std::ranges::binary_search(ground.changed_cells(), cell, {}, reading_rank)) {
        Walker(engine, worker, slot).set_pace();
      }
    }
  });
}

void note_places(Engine& engine) {
  NpcStore& npcs = engine.npcs;
  if (!npcs.tracks_movement) return;
  engine.for_slots(0, [&](Worker& /*worker*/, Slot begin, Slot end) {
    std::copy(npcs.x.begin() + begin, npcs.x.begin() + end, npcs.last_x.begin() + begin);
    std::copy(npcs.y.begin() + begin, npcs.y.begin() + end, npcs.last_y.begin() + begin);
  });
}

// Where terrain changes speeds, each crossing of a cell's border is listed, since the pace may change there.
void move(Engine& engine) {
  NpcStore& npcs = engine.npcs;
  if (engine.has_facing) turn(engine);
  if (npcs.has_bodies) move_bodies(engine);
  const int shift = engine.has_slow_ground ? kFractionBits : engine.indexes->finest_shift();
  engine.for_slots(0, [&](Worker& worker, Slot begin, Slot end) {
    const std::size_t room = static_cast<std::size_t>(end - begin) + kKernelSlack;
    Slot* const crossed = worker.room_for_slots(2 * room);
    Slot* const ending = crossed + room;
    const Advanced ends = advance_legs(npcs, begin, end, shift, {crossed, ending});
    worker.crossed.insert(worker.crossed.end(), crossed, ends.crossed);
    for (const Slot slot : std::span(crossed, engine.has_slow_ground ? ends.crossed : crossed)) {
      Walker(engine, worker, slot).set_pace();
    }
    for (const Slot slot : std::span(ending, ends.ending)) {
      const Point before = npcs.position(slot);
      Walker(engine, worker, slot).finish_leg();
      if (crosses(before, npcs.position(slot), shift)) worker.crossed.push_back(slot);
    }
  });
}

}  // namespace npcsim::sim
