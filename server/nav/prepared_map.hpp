// What has been prepared for a map, so that all worlds on it do that work once.
#pragma once

#include <memory>

#include "nav/grid.hpp"

namespace npcsim::nav {

class CostGrid;
class FirstCosts;
class FirstWalls;

// Empty until it is asked. It finds things by their content, so it cannot be out of date. Copies share everything, and
// any thread may call anything.
class PreparedMap {
 public:
  PreparedMap();

  std::shared_ptr<const FirstWalls> first_walls(const Grid& walls) const;
  std::shared_ptr<const FirstCosts> first_costs(CostGrid costs) const;

 private:
  struct Shelf;
  std::shared_ptr<Shelf> shelf_;
};

}  // namespace npcsim::nav
