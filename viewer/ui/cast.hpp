// A scene's states as a tree, and how each is drawn.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "draw/shapes.hpp"
#include "proto/world.pb.h"

namespace npcsim::viewer {

class Cast {
 public:
  struct Row {
    std::uint32_t state = 0;
    std::uint32_t root = 0;
    int depth = 0;
  };

  // What was hidden stays hidden, by name.
  void learn(const proto::Scene& scene);
  void count(const proto::Snapshot& snapshot);
  // With all the states inside it.
  void toggle_hidden(const proto::Scene& scene, std::uint32_t state);

  // By state.
  std::span<const Look> looks() const { return looks_; }
  // Each state, followed by those inside it.
  std::span<const Row> rows() const { return rows_; }
  // How much of an NPC is in that state, if parallel regions divide it evenly.
  double share(std::uint32_t state) const { return shares_[state]; }
  std::uint64_t npcs() const { return npcs_; }
  // Rises when the states, or which are hidden, change.
  std::uint64_t version() const { return version_; }

 private:
  std::vector<Look> looks_;
  std::vector<Row> rows_;
  std::vector<double> shares_;
  std::set<std::string> hidden_;
  std::uint64_t npcs_ = 0;
  std::uint64_t version_ = 0;
};

// Whether `state` is `outer`, or inside it.
bool is_within(const proto::Scene& scene, std::uint32_t state, std::uint32_t outer);

}  // namespace npcsim::viewer
