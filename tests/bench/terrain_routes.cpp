// Times routes over weighted ground for bench_terrain.py, in CPU time on one thread, and prints a JSON object.
//
// terrain_routes MAP SCEN COSTS    times preparing, every query, and a crowd with one goal
#include <cmath>
#include <cstdio>
#include <ctime>
#include <random>
#include <utility>

#include "../nav/weighted_maps.hpp"

namespace npcsim::nav {
namespace {

template <class Work>
double cpu_ms(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

class TerrainBench {
 public:
  explicit TerrainBench(const WeightedMap& map)
      : ground_(map.ground()),
        preparing_ms_(cpu_ms([&] { ground_.prepare(kMapView); })),
        region_(view().largest_region()) {}

  void time_routes(const std::vector<WeightedQuery>& queries) {
    const double cells = static_cast<double>(region_.width()) * region_.height();
    const double bytes = static_cast<double>(view().memory_bytes());
    const double cost_ms = cpu_ms([&] {
      for (const auto& [from, to, cost] : queries) {
        if (std::abs(to_double(view().route_cost(from, to, scratch_).value_or(-1)) - cost) > 1e-4)
          throw std::runtime_error("a cost differs from the file's");
      }
    });
    const double route_ms = cpu_ms([&] {
      for (const WeightedQuery& query : queries) ask(query.from, query.to);
    });
    const double crowd_ms = cpu_ms([&] {
      for (int i = 0; i < 10'000; ++i) ask(random_cell(), queries.at(0).to);
    });
    const double to_mean_us = 1e3 / static_cast<double>(queries.size());
    std::printf(R"({"prepare_us": %f, "bytes": %f, "cost_us": %f, "route_us": %f, "crowd_ms": %f})",
                preparing_ms_ * 1e3 / cells, bytes / cells + sizeof(TerrainId), cost_ms * to_mean_us,
                route_ms * to_mean_us, crowd_ms);
  }

 private:
  const View& view() const { return ground_.view(); }
  std::int32_t below(std::int32_t bound) { return static_cast<std::int32_t>(dice_() % static_cast<unsigned>(bound)); }
  Cell any_cell() { return {below(region_.width()), below(region_.height())}; }
  Cell random_cell() {
    while (true) {
      if (const Cell cell = any_cell(); region_.open(cell)) return cell;
    }
  }
  void ask(Cell from, Cell to) { view().route(centre_of(from), centre_of(to), scratch_, waypoints_); }

  Ground ground_;
  double preparing_ms_;
  Grid region_;
  Scratch scratch_;
  std::vector<Point> waypoints_;
  std::mt19937 dice_{1};
};

}  // namespace
}  // namespace npcsim::nav

int main(int count, char** arguments) {
  try {
    if (count != 4) throw std::invalid_argument("usage: terrain_routes MAP SCEN COSTS");
    npcsim::nav::TerrainBench bench(npcsim::nav::read_weighted_map(arguments[1], arguments[3]));
    bench.time_routes(npcsim::nav::read_weighted_queries(arguments[2]));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
