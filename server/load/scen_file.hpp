// Route queries from a Moving AI .scen file.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "core/source.hpp"

namespace npcsim::load {

inline constexpr std::size_t kMaxScenBytes = std::size_t{256} << 20;

struct RouteQuery {
  Cell from;
  Cell to;
  Cell map_size;  // as the row states it
};

// These throw InputError.
std::vector<RouteQuery> read_scen(const std::shared_ptr<const SourceFile>& file);
std::vector<RouteQuery> load_scen(const std::string& path);

}  // namespace npcsim::load
