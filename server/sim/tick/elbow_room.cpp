#include "sim/tick/elbow_room.hpp"

#include "nav/girth.hpp"
#include "sim/npc/walker.hpp"

namespace npcsim::sim {
namespace {

bool all_cells_under(Point place, std::int32_t radius, const auto& accept) {
  const Cell first = cell_of({place.x - radius, place.y - radius});
  const Cell last = cell_of({place.x + radius - 1, place.y + radius - 1});
  for (Cell cell = first; cell.y <= last.y; ++cell.y) {
    for (cell.x = first.x; cell.x <= last.x; ++cell.x) {
      if (!accept(cell)) return false;
    }
  }
  return true;
}

}  // namespace

bool ElbowRoom::is_free(Point place, std::int32_t radius) const {
  return all_cells_under(place, radius, [&](Cell cell) {
    const auto [first, end] = discs_.equal_range(reading_rank(cell));
    return std::none_of(first, end, [&](const auto& entry) {
      const std::int64_t apart = radius + entry.second.radius;
      return squared_distance(place, entry.second.centre) < apart * apart;
    });
  });
}

bool ElbowRoom::fits(const nav::Grid& open, Point place, std::int32_t radius) const {
  return all_cells_under(place, radius, [&](Cell cell) { return open.open(cell); }) && is_free(place, radius);
}

void ElbowRoom::take(Point place, std::int32_t radius) {
  all_cells_under(place, radius, [&](Cell cell) {
    discs_.emplace(reading_rank(cell), Disc{place, radius});
    return true;
  });
}

// A cell holds a square of spots for small bodies. One of even size stands on a cell's corner.
std::optional<Point> Overflow::next(const nav::Grid& open, const CellPicker& area, const ElbowRoom& room,
                                    std::int32_t radius) {
  constexpr std::int32_t kMostAcross = 8;
  const auto offer = [&](Cell cell) {
    if (open.open(cell) && seen_.insert(reading_rank(cell)).second) cells_.push_back(cell);
  };
  if (seen_.empty()) {
    for (std::uint32_t rank = 0; rank < area.size(); ++rank) offer(area.at(rank));
  }
  const std::int32_t across = std::clamp(kCell / (2 * radius), 1, kMostAcross);
  const std::int32_t pitch = kCell / across;
  const std::int32_t inset = nav::size_for(radius) % 2 == 0 ? 0 : pitch / 2;
  for (; !cells_.empty(); cells_.pop_front()) {
    const Cell cell = cells_.front();
    for (std::int32_t spot = 0; spot < across * across; ++spot) {
      const Point place{cell.x * kCell + inset + spot % across * pitch, cell.y * kCell + inset + spot / across * pitch};
      if (room.fits(open, place, radius)) return place;
    }
    for (const Cell side : kSidesInReadingOrder) offer({cell.x + side.x, cell.y + side.y});
  }
  return std::nullopt;
}

}  // namespace npcsim::sim
