// Lists each member's neighbours from the grid. Highway compiles this file once for each vector target.
#include <bit>
#include <cmath>

#include "sim/crowd/squad_step.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/crowd/neighbours.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "sim/crowd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace npcsim::sim::HWY_NAMESPACE {
namespace {

// For each set of lanes, their numbers.
constexpr auto kLanesIn = [] {
  std::array<std::array<std::uint8_t, 8>, 256> table{};
  for (unsigned bits = 0; bits < table.size(); ++bits) {
    std::size_t count = 0;
    for (std::uint8_t lane = 0; lane < 8; ++lane) {
      if ((bits >> lane & 1) != 0) table[bits][count++] = lane;
    }
  }
  return table;
}();

// Highway's CompressStore is far slower.
HWY_INLINE std::int32_t* append_lanes(Ints values, std::uint32_t bits, std::int32_t* list) {
  const auto numbers = hn::PromoteTo(IntTag(), hn::LoadU(hn::Rebind<std::uint8_t, IntTag>(), kLanesIn[bits].data()));
  store(hn::TableLookupLanes(values.lanes, hn::IndicesFromVec(IntTag(), numbers)), list);
  return list + std::popcount(bits);
}

// Calls visit(first, end) for runs of the grid that hold all of the layer within `reach` of the place.
HWY_INLINE void for_each_run(const BodyGrid& grid, const BodyGrid::Layer& layer, float x, float y, float reach,
                             const auto& visit) {
  const std::int32_t top = layer.row_of(std::max(y - reach, 0.0F));
  const std::int32_t bottom = std::min(layer.row_of(y + reach), top + layer.row_mask);
  const std::int32_t left = layer.column_of(std::max(x - reach, 0.0F));
  const std::int32_t first = left & layer.column_mask;
  const std::int32_t end = first + std::min(layer.column_of(x + reach) - left, layer.column_mask) + 1;
  const std::int32_t width = layer.column_mask + 1;
  for (std::int32_t row = top; row <= bottom; ++row) {
    const std::uint32_t* starts =
        grid.starts.data() + layer.first_bucket + ((row & layer.row_mask) << layer.column_bits);
    visit(starts[first], starts[std::min(end, width)]);
    if (end > width) [[unlikely]]
      visit(starts[0], starts[end - width]);
  }
}

struct Counts {
  std::size_t near = 0;
  std::size_t far = 0;
};

template <bool kNear, bool kFar>
HWY_INLINE Counts search_round(const Crowd& crowd, std::int32_t index, std::vector<std::int32_t>& near,
                               std::vector<std::int32_t>& far) {
  constexpr std::int32_t kMargin = kCell / 128;
  constexpr auto kSteps = static_cast<float>(BodyGrid::kLifetime - 1);
  const FloatTag real;
  const BodyGrid& grid = crowd.grid();
  const Shown& shown = crowd.shown(index);
  const std::int32_t step = crowd.longest_step(index);
  const std::int32_t radius = shown.radius();
  const auto x = static_cast<float>(shown.x);
  const auto y = static_cast<float>(shown.y);
  const auto age = static_cast<float>(crowd.grid_age());
  const float near_reach = static_cast<float>(radius + std::max(yield_gap(radius), 2 * step) + kMargin) +
                           (kSteps - age) * static_cast<float>(step);
  const auto far_reach = static_cast<float>(radius + look_gap(radius) + kMargin);
  // It steers only round those ahead.
  const auto aim_x = kFar ? static_cast<float>(crowd[index].aim.x - shown.x) : 0;
  const auto aim_y = kFar ? static_cast<float>(crowd[index].aim.y - shown.y) : 0;
  const float aim_length = std::sqrt(aim_x * aim_x + aim_y * aim_y);
  Counts counts;
  for (const BodyGrid::Layer& layer : grid.layers) {
    const float reach = layer.widest + std::max(kNear ? near_reach + kSteps * layer.longest_step : 0,
                                                kFar ? far_reach + age * layer.longest_step : 0);
    const float behind = -aim_length * (age * layer.longest_step + reach / 64 + kMargin);
    for_each_run(grid, layer, x, y, reach, [&](std::uint32_t first, std::uint32_t end) HWY_ATTR {
      if (const std::size_t room = std::max(counts.near, counts.far) + end - first + 2 * kLanes;
          room > std::min(near.size(), far.size())) [[unlikely]] {
        near.resize(2 * room);
        far.resize(2 * room);
      }
      std::int32_t* next_near = near.data() + counts.near;
      std::int32_t* next_far = far.data() + counts.far;
      std::uint32_t at = first;
      do {
        const auto dx = hn::LoadU(real, grid.x.data() + at) - hn::Set(real, x);
        const auto dy = hn::LoadU(real, grid.y.data() + at) - hn::Set(real, y);
        const auto squared = hn::MulAdd(dx, dx, dy * dy);
        const auto radii = hn::LoadU(real, grid.radius.data() + at);
        const auto steps = hn::LoadU(real, grid.step.data() + at);
        const Ints others = load(grid.body.data() + at);
        const std::uint32_t wanted = bits_of(others != index) & ((1U << std::min<std::uint32_t>(end - at, kLanes)) - 1);
        const auto within = [&](float own, float steps_taken) HWY_ATTR {
          const auto limit = hn::MulAdd(steps, hn::Set(real, steps_taken), radii + hn::Set(real, own));
          return bits_of(real, squared < limit * limit) & wanted;
        };
        if constexpr (kNear) next_near = append_lanes(others, within(near_reach, kSteps), next_near);
        if constexpr (kFar) {
          const auto ahead = hn::MulAdd(dx, hn::Set(real, aim_x), dy * hn::Set(real, aim_y));
          next_far =
              append_lanes(others, within(far_reach, age) & bits_of(real, ahead > hn::Set(real, behind)), next_far);
        }
        at += kLanes;
      } while (at < end);
      counts = {static_cast<std::size_t>(next_near - near.data()), static_cast<std::size_t>(next_far - far.data())};
    });
  }
  return counts;
}

// Row n gets each lane's nth, or kNoBody.
HWY_INLINE void fill_rows(std::array<std::vector<std::int32_t>, Squad::kSize>& lists, const Squad::Row& counts,
                          std::vector<Squad::Row>& rows) {
  const auto most = static_cast<std::size_t>(std::ranges::max(counts));
  rows.resize((most + 3) / 4 * 4);
  for (std::vector<std::int32_t>& list : lists) {
    if (list.size() < rows.size()) list.resize(rows.size());
  }
  for (std::size_t first = 0; first < Squad::kSize; first += kLanes) {
    const Ints count = load(counts.data() + first);
    for (std::size_t row = 0; row < most; row += 4) {
      const Quads four = load_quads([&](std::size_t lane) { return lists[first + lane].data() + row; });
      std::size_t next = row;
      for (const Ints entries : {four.a, four.b, four.c, four.d}) {
        static_assert(kNoBody == 0);
        store(only(count > static_cast<std::int32_t>(next), entries), rows[next].data() + first);
        ++next;
      }
    }
  }
  rows.resize(most);
}

}  // namespace

void list_neighbours_in_lanes(const Crowd& crowd, Squad& squad, SquadWork& work) {
  const bool relists = squad.listed != crowd.grid_number();
  Squad::Row near_counts{};
  Squad::Row far_counts{};
  for (std::size_t lane = 0; lane < Squad::kSize; ++lane) {
    const std::int32_t index = squad.members[lane];
    const bool steers = (work.steering >> lane & 1) != 0;
    Counts counts;
    if (relists && crowd.shown(index).radius() > 0) {
      counts = steers ? search_round<true, true>(crowd, index, work.near[lane], work.far[lane])
                      : search_round<true, false>(crowd, index, work.near[lane], work.far[lane]);
    } else if (steers) {
      counts = search_round<false, true>(crowd, index, work.near[lane], work.far[lane]);
    }
    near_counts[lane] = static_cast<std::int32_t>(counts.near);
    far_counts[lane] = static_cast<std::int32_t>(counts.far);
  }
  if (relists) fill_rows(work.near, near_counts, squad.contacts);
  if (work.steering != 0) fill_rows(work.far, far_counts, work.in_sight);
  squad.listed = crowd.grid_number();
}

}  // namespace npcsim::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace npcsim::sim {

HWY_EXPORT(list_neighbours_in_lanes);

void list_neighbours(const Crowd& crowd, Squad& squad, SquadWork& work) {
  if (work.steering != 0 || squad.listed != crowd.grid_number())
    HWY_DYNAMIC_DISPATCH(list_neighbours_in_lanes)(crowd, squad, work);
}

}  // namespace npcsim::sim
#endif
