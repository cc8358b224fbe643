// The map that was last read, for loading the same scenario again after an edit that leaves its map alone.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "load/loader.hpp"

namespace npcsim::load {

class Files;
struct Sections;

class MapMemory {
 public:
  // As `read_map_section`. If the map's settings and files are as they were last time, it is the very same map.
  void read_map(const Sections& sections, const Request& request, Files& files, program::Scenario& scenario,
                Diagnostics& errors);

 private:
  struct MapFile {
    std::string path;
    std::size_t hash = 0;
  };

  bool files_are_unchanged(Files& files) const;

  Request request_;
  std::string settings_;
  std::vector<MapFile> files_;

  std::shared_ptr<const program::Map> map_;
  std::string walls_taken_;
  std::vector<Diagnostic> warnings_;
};

}  // namespace npcsim::load
