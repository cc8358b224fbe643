// The baseline for crowds: tag as a programmer would hard-code it, in floats and flat arrays on one thread.
// It walks only straight lines and has no events, so it does less than npcsim.
//   plain_tag MAP NPCS CATCHERS TICKS
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <complex>
#include <random>
#include <string>
#include <vector>

#include "load/map_file.hpp"

namespace {

using Spot = std::complex<float>;
using npcsim::nav::Grid;

constexpr int kSquareSide = 8;
constexpr int kEscapeePause = 15;
constexpr int kCatcherPause = 5;
constexpr int kHeadStart = 150;

// Who stands in each square of the map, as lists that are threaded anew at every tick.
struct Squares {
  int across = 0;
  int down = 0;
  std::vector<int> first;
};

class Game {
 public:
  Game(Grid grid, std::size_t players, std::size_t catchers) : grid_(std::move(grid)) {
    std::minstd_rand dice(1);
    const auto roll = [&](int sides) { return static_cast<int>(dice() % static_cast<unsigned>(sides)); };
    while (spots_.size() < players) {
      const npcsim::Cell cell{roll(grid_.width()), roll(grid_.height())};
      if (grid_.open(cell)) spots_.emplace_back(static_cast<float>(cell.x) + 0.5F, static_cast<float>(cell.y) + 0.5F);
    }
    for (Squares& side : sides_) side = {grid_.width() / kSquareSide + 1, grid_.height() / kSquareSide + 1};
    std::ranges::sort(spots_, {}, [&](Spot spot) { return square_of(spot); });
    catching_.assign(players, 0);
    std::fill_n(catching_.begin(), catchers, 1);
    std::ranges::shuffle(catching_, dice);
    for (const char catcher : catching_) wakes_.push_back(roll(kEscapeePause) + kEscapeePause + catcher * kHeadStart);
    steps_.resize(players);
    stops_.resize(players);
    next_.resize(players);
  }

  void tick() {
    ++now_;
    for (Squares& side : sides_) side.first.assign(static_cast<std::size_t>(side.across) * side.down, -1);
    for (int player = 0; player < std::ssize(spots_); ++player) {
      next_[player] = std::exchange(sides_[catching_[player]].first[square_of(spots_[player])], player);
    }
    for (int player = 0; player < std::ssize(spots_); ++player) {
      if (wakes_[player] == now_) catching_[player] != 0 ? chase(player) : escape(player);
    }
    for (std::size_t player = 0; player < spots_.size(); ++player) {
      spots_[player] += steps_[player] * static_cast<float>(now_ < stops_[player]);
    }
  }

  long tags = 0;

 private:
  int square_of(Spot spot) const {
    return static_cast<int>(spot.imag()) / kSquareSide * sides_[0].across + static_cast<int>(spot.real()) / kSquareSide;
  }

  int nearest(const Squares& side, Spot from, float radius) const {
    const auto line = [](float at, int count) { return std::clamp(static_cast<int>(at) / kSquareSide, 0, count - 1); };
    int found = -1;
    float best = radius * radius;
    for (int y = line(from.imag() - radius, side.down); y <= line(from.imag() + radius, side.down); ++y) {
      for (int x = line(from.real() - radius, side.across); x <= line(from.real() + radius, side.across); ++x) {
        for (int other = side.first[y * side.across + x]; other >= 0; other = next_[other]) {
          if (const float squared = squared_length(spots_[other] - from); squared <= best) {
            best = squared;
            found = other;
          }
        }
      }
    }
    return found;
  }

  static float squared_length(Spot line) { return line.real() * line.real() + line.imag() * line.imag(); }

  bool clear(Spot from, Spot to) const {
    const int probes = static_cast<int>(std::sqrt(squared_length(to - from))) + 1;
    for (int probe = probes; probe > 0; --probe) {
      const Spot spot = from + (to - from) * (static_cast<float>(probe) / static_cast<float>(probes));
      if (spot.real() < 0 || spot.imag() < 0) return false;
      if (!grid_.open({static_cast<int>(spot.real()), static_cast<int>(spot.imag())})) return false;
    }
    return true;
  }

  bool head_for(int player, Spot goal, float cells_a_tick) {
    if (!clear(spots_[player], goal)) return false;
    const int ticks = static_cast<int>(std::sqrt(squared_length(goal - spots_[player])) / cells_a_tick) + 1;
    steps_[player] = (goal - spots_[player]) / static_cast<float>(ticks);
    stops_[player] = now_ + ticks;
    return true;
  }

  void escape(int player) {
    wakes_[player] += kEscapeePause;
    const Spot here = spots_[player];
    const int threat = nearest(sides_[1], here, 6);
    if (threat < 0 || !clear(here, spots_[threat])) return;
    const Spot gap = here == spots_[threat] ? Spot(1) : here - spots_[threat];
    const Spot away = gap * (2 / std::sqrt(squared_length(gap)));
    if (head_for(player, here + away, 0.1F)) return;
    for (int fifths = 1; fifths < 16; ++fifths) {
      const Spot turn = std::polar(1.0F, static_cast<float>(fifths) / 5);
      if (head_for(player, here + away * turn, 0.1F) || head_for(player, here + away * std::conj(turn), 0.1F)) return;
    }
  }

  void chase(int player) {
    wakes_[player] += kCatcherPause;
    int prey = -1;
    for (int radius = 4; prey < 0 && radius < 4 * npcsim::kMaxMapSide; radius *= 2) {
      prey = nearest(sides_[0], spots_[player], static_cast<float>(radius));
    }
    if (prey < 0) return;
    head_for(player, spots_[prey], 0.12F);
    if (catching_[prey] != 0 || squared_length(spots_[prey] - spots_[player]) > 1.21F) return;
    std::swap(catching_[prey], catching_[player]);
    wakes_[prey] = now_ + kHeadStart;
    ++tags;
  }

  Grid grid_;
  int now_ = 0;
  std::vector<Spot> spots_;
  std::vector<Spot> steps_;
  std::vector<int> stops_;  // the tick at which its walk ends
  std::vector<int> wakes_;
  std::vector<char> catching_;
  std::vector<int> next_;
  std::array<Squares, 2> sides_;  // escapees, catchers
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5) throw std::runtime_error("usage: plain_tag MAP NPCS CATCHERS TICKS");
  const std::size_t players = std::stoul(argv[2]);
  Game game(npcsim::load::load_map(argv[1]).walls, players, std::min(players, std::stoul(argv[3])));
  const int ticks = std::stoi(argv[4]);
  const auto start = std::chrono::steady_clock::now();
  for (int tick = 0; tick < ticks; ++tick) game.tick();
  const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - start;
  fmt::print("{{\"tags\": {}, \"tick_ms\": {}}}\n", game.tags, spent.count() / ticks);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
