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
#include "nav/heuristic.hpp"
#include "nav/jump_graph.hpp"
#include "nav/steps.hpp"

namespace npcsim::nav {

class Search {
 public:
  // For two different, connected cells. Gives the path's cost, or kNoWay if that is above `limit`.
  Cost find(const JumpGraph& graph, const Heuristic& heuristic, Cell from, Cell to, Cost limit, Turns& turns);
  // How many corners the last search reached.
  std::size_t work() const { return visits_.size(); }

  // A search that has gone on through the goal's whole region, and so knows the paths from everywhere.
  static Search field(const JumpGraph& graph, Cell goal);
  // The path that `find` would give to the field's goal. Nothing in a vast open space, where a search is quicker.
  std::optional<Cost> follow(const Search& field, const JumpGraph& graph, Cell from, Turns& turns);

  std::size_t memory_bytes() const;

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
  std::optional<VisitId> next_visit(const JumpGraph& graph, const Heuristic& heuristic);
  VisitId visit(const JumpPoint& point, VisitId next, Cost cost);
  bool improve(Visit& visit, VisitId next, Cost cost);
  void choose_path(const Search& tree, Cell cell, Turns& turns);
  void pass_cell(const Search& tree, Cell cell);

  // A visit's id plus first_serial_, which rises from search to search and so spares them clearing this.
  std::vector<std::uint32_t> serial_of_corner_;
  std::uint32_t first_serial_ = 1;
  std::vector<Visit> visits_;
  std::vector<Tie> ties_;
  std::vector<JumpPoint> scanned_;
  std::vector<VisitId> candidates_;
  std::vector<VisitId> batch_;  // taken from the queue, the next one last
  BucketQueue queue_;
};

}  // namespace npcsim::nav
