// The file is a line with the width and the height, a line for each terrain's name, an empty line, and a byte a cell.
#include "load/grid_map.hpp"

#include <fmt/core.h>

#include <charconv>

#include "core/error.hpp"

namespace npcsim::load {
namespace {

std::string_view take_grid_line(std::string_view& rest) {
  const std::string_view line = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  return line;
}

std::int32_t grid_side(std::string_view digits) {
  std::int32_t side = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), side);
  return side;
}

}  // namespace

std::string write_grid_map(std::int32_t width, std::int32_t height, std::span<const std::uint8_t> cells,
                           std::span<const std::string> terrains) {
  std::string bytes = fmt::format("{} {}\n", width, height);
  for (const std::string& name : terrains) {
    if (name.empty() || name.find('\n') != std::string::npos) {
      throw InputError(fmt::format("'{}' is not the name of a terrain", name));
    }
    bytes += name + '\n';
  }
  bytes += '\n';
  return bytes.append(cells.begin(), cells.end());
}

MapDraft read_grid_map(std::string_view bytes, const MapChoice& choice) {
  const Location where{std::make_shared<const SourceFile>(SourceFile{std::string(kGridPath)})};
  const std::string_view size = take_grid_line(bytes);
  const std::int32_t width = grid_side(size);
  const std::int32_t height = grid_side(size.substr(size.find(' ') + 1));
  std::vector<nav::TerrainId> terrains;
  for (std::string_view name; !(name = take_grid_line(bytes)).empty();) {
    terrains.push_back(find_terrain(choice.terrains, {std::string(name), where}));
  }
  if (terrains.empty()) {
    terrains.assign(nav::kMaxTerrains, nav::kWall);
    terrains[0] = nav::kGround;
  }

  MapDraft draft(make_grid(width, height, true, where), choice.terrains);
  if (std::ssize(bytes) != std::ptrdiff_t{width} * height) {
    throw InputError(where, fmt::format("the map is {} by {}, but has {} cells", width, height, bytes.size()));
  }
  const char* next = bytes.data();
  for (Cell cell; cell.y < height; ++cell.y) {
    for (cell.x = 0; cell.x < width; ++cell.x) {
      const auto index = static_cast<unsigned char>(*next++);
      if (index >= terrains.size()) {
        throw InputError(where, fmt::format("cell ({}, {}) is {}, but only {} terrains are named", cell.x, cell.y,
                                            index, terrains.size()));
      }
      draft.paint(cell, terrains[index]);
    }
  }
  draft.settle();
  return draft;
}

}  // namespace npcsim::load
