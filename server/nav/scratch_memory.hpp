// What a Scratch holds. Only this layer looks inside.
#pragma once

#include "nav/cheapest_first.hpp"
#include "nav/scratch.hpp"
#include "nav/search.hpp"
#include "nav/weighted/search.hpp"
#include "nav/weighted/straightener.hpp"

namespace npcsim::nav {

struct Scratch::Memory {
  Search search;
  WeightedSearch weighted_search;
  WeightedStraightener straightener;
  CheapestFirst cheapest_first;
  Turns turns;
};

}  // namespace npcsim::nav
