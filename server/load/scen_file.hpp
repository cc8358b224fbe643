// Route queries from a Moving AI .scen file.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/geometry.hpp"

namespace npcsim::load {

inline constexpr std::size_t kMaxScenBytes = std::size_t{256} << 20;

struct RouteQuery {
  Cell from;
  Cell to;
  Cell map_size;  // as the row states it
};

// Throws InputError.
std::vector<RouteQuery> load_scen(const std::string& path);

}  // namespace npcsim::load
