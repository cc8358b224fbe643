// Shortest paths of any length, by A* on the jump graph.
//
// It searches from the goal to the start, diagonal steps first, which finds the paths that take straight steps first
// when walked. It keeps every shortest one of those and chooses afterwards, so that neither the order of the search
// nor the quality of its estimates can change a route.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "nav/jump_graph.hpp"
#include "nav/landmarks.hpp"
#include "nav/steps.hpp"
#include "nav/walls.hpp"

namespace npcsim::nav {

class Search {
 public:
  struct Map {
    const Walls& walls;
    const JumpGraph& graph;
    const Landmarks& landmarks;
  };

  // For two different, connected cells. Gives the path's cost.
  Cost find(const Map& map, Cell from, Cell to, Turns& turns);

 private:
  using VisitId = std::uint32_t;
  static constexpr VisitId kGoal = 0;
  static constexpr VisitId kStart = 1;
  static constexpr std::uint32_t kNoTie = 0xFFFF'FFFF;

  struct Visit {
    Cost cost;  // to the goal
    JumpPoint point;
    PackedCell cell;
    VisitId next;       // towards the goal
    std::uint32_t tie;  // other such visits that cost the same
    bool waiting;
  };

  struct Tie {
    VisitId next;
    std::uint32_t tie;
  };

  void begin(const Map& map, Cell from, Cell to);
  void expand(const Map& map, VisitId id);
  void reach(const Map& map, JumpPoint point, Cell cell, VisitId next, Cost cost);
  bool improve(Visit& visit, VisitId next, Cost cost);
  void try_start(const Grid& grid, VisitId id);
  void choose_path(Turns& turns);
  void pass_cell(Cell cell);

  Cell start_;
  std::array<std::int32_t, 4> start_clearance_{};
  Landmarks::Distances start_bounds_{};
  std::vector<VisitId> visit_of_corner_;  // never cleared: an entry counts only if its visit names the corner
  std::vector<Visit> visits_;
  std::vector<Tie> ties_;
  std::vector<std::uint64_t> queue_;
  std::vector<VisitId> candidates_;
};

}  // namespace npcsim::nav
