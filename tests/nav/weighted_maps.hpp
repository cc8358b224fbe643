// Reads the weighted maps of the test data and their queries, for tests and benchmarks.
#pragma once

#include <zlib.h>

#include <array>
#include <fstream>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "nav/ground.hpp"

namespace npcsim::nav {

struct WeightedMap {
  Grid walls;
  std::vector<TerrainId> cells;
  TerrainTable traits{TerrainTraits{}, kWallTraits};

  Ground ground() const { return {walls, cells, traits}; }
};

struct WeightedQuery {
  Cell from;
  Cell to;
  double cost = 0;
};

// A Moving AI map, which may be gzipped. `costs` is like ".=2,W=3"; other letters are walls.
inline WeightedMap read_weighted_map(const std::string& path, const std::string& costs) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw std::runtime_error("cannot open " + path);
  std::stringstream text;
  std::array<char, 65'536> buffer{};
  for (int size = 0; (size = gzread(file.get(), buffer.data(), buffer.size())) > 0;) text.write(buffer.data(), size);

  WeightedMap map;
  std::array<TerrainId, 256> terrain_of{};
  terrain_of.fill(kWall);
  std::string word;
  for (std::istringstream list(costs); std::getline(list, word, ',');) {
    terrain_of[static_cast<unsigned char>(word.at(0))] = static_cast<TerrainId>(map.traits.size());
    map.traits.push_back({.cost = static_cast<std::uint16_t>(std::stoi(word.substr(2)) * kUnitCost)});
  }
  Cell size;
  text >> word >> word >> word >> size.y >> word >> size.x >> word;
  map.walls = Grid(size.x, size.y);
  for (Cell cell; cell.y < size.y; ++cell.y) {
    text >> word;
    for (cell.x = 0; cell.x < size.x; ++cell.x) {
      map.cells.push_back(terrain_of[static_cast<unsigned char>(word.at(static_cast<std::size_t>(cell.x)))]);
      map.walls.set_open(cell, map.cells.back() != kWall);
    }
  }
  return map;
}

inline std::vector<WeightedQuery> read_weighted_queries(const std::string& path) {
  std::ifstream file(path);
  std::string word;
  if (!std::getline(file, word)) throw std::runtime_error("cannot read " + path);
  std::vector<WeightedQuery> queries;
  for (WeightedQuery query;
       file >> word >> word >> word >> word >> query.from.x >> query.from.y >> query.to.x >> query.to.y >> query.cost;)
    queries.push_back(query);
  return queries;
}

}  // namespace npcsim::nav
