// Shortest paths of any length, by A* on the jump graph.
//
// It searches from the goal to the start, diagonal steps first, which finds the paths that take straight steps first
// when walked. It keeps every shortest one of those and chooses afterwards, so that neither the order of the search
// nor the quality of its estimates can change a route.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "nav/bucket_queue.hpp"
#include "nav/jump_graph.hpp"
#include "nav/landmarks.hpp"
#include "nav/steps.hpp"

namespace npcsim::nav {

class Search {
 public:
  // For two different, connected cells. Gives the path's cost.
  Cost find(const JumpGraph& graph, const Landmarks& landmarks, Cell from, Cell to, Turns& turns);

 private:
  using VisitId = std::uint32_t;
  static constexpr VisitId kGoal = 0;
  static constexpr VisitId kStart = 1;
  static constexpr std::uint32_t kNoTie = 0xFFFF'FFFF;

  struct Visit {
    Cost cost;  // to the goal
    JumpPoint point;
    VisitId next;                // towards the goal
    std::uint32_t tie = kNoTie;  // other such visits that cost the same
    bool waiting = true;

    Cell cell() const { return point.cell.unpacked(); }
  };

  struct Tie {
    VisitId next;
    std::uint32_t tie;
  };

  void begin(const JumpGraph& graph, Cell from, Cell to);
  std::optional<VisitId> next_visit();
  VisitId visit(const JumpPoint& point, VisitId next, Cost cost);
  bool improve(Visit& visit, VisitId next, Cost cost);
  void choose_path(Turns& turns);
  void pass_cell(Cell cell);

  // A visit's id plus first_serial_, which rises from search to search and so spares them clearing this.
  std::vector<std::uint32_t> serial_of_corner_;
  std::uint32_t first_serial_ = 1;
  std::vector<Visit> visits_;
  std::vector<Tie> ties_;
  std::vector<JumpPoint> scanned_;
  std::vector<VisitId> candidates_;
  BucketQueue queue_;
};

}  // namespace npcsim::nav
