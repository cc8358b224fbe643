// play_scenes SEEDS [SCENE...] scores the crowd scenes. With 0 seeds it prints their scenarios instead.
#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "sim/crowd_scenes.hpp"

using npcsim::sim::test::crowd_scenes;
using npcsim::sim::test::Scene;
using npcsim::sim::test::Score;

int main(int count, char** arguments) {
  const std::vector<std::string> given(arguments + 1, arguments + count);
  const std::uint64_t seeds = given.empty() ? 3 : std::stoull(given[0]);
  if (seeds > 0)
    fmt::print("{:<12}{:>9}{:>9}{:>7}{:>10}{:>11}\n", "scene", "median s", "slowest", "aim", "overlap %", "reversals");
  for (const Scene& scene : crowd_scenes()) {
    if (given.size() > 1 && std::ranges::count(given, scene.name) == 0) continue;
    if (seeds == 0) {
      fmt::print("{}", scene.toml);
      continue;
    }
    std::vector<Score> scores;
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) scores.push_back(play(scene, seed));
    const auto ranked = [&](double Score::* figure, std::size_t rank) {
      std::ranges::sort(scores, {}, figure);
      return scores[rank].*figure;
    };
    const double median = ranked(&Score::seconds, seeds / 2);
    const double slowest = ranked(&Score::seconds, seeds - 1);
    const double overlap = ranked(&Score::overlap, seeds - 1);
    fmt::print("{:<12}{:>9.1f}{:>9.1f}{:>7}{:>10.2f}{:>11.2f}\n", scene.name, median, slowest, scene.aim_seconds,
               100 * overlap, ranked(&Score::reversals, seeds / 2));
  }
}
