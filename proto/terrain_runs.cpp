#include "proto/terrain_runs.hpp"

#include "proto/framing.hpp"

namespace npcsim::proto {
namespace {

constexpr std::size_t kMostListed = 128;
constexpr std::size_t kMostRepeated = 129;
constexpr std::size_t kRepeatBias = 126;

}  // namespace

std::string encode_terrain_runs(std::span<const std::uint8_t> cells) {
  const auto starts_run = [&](std::size_t at) {
    return at + 2 < cells.size() && cells[at] == cells[at + 1] && cells[at] == cells[at + 2];
  };
  std::string runs;
  for (std::size_t first = 0, end = 1; first < cells.size(); first = end++) {
    if (starts_run(first)) {
      while (end < cells.size() && end - first < kMostRepeated && cells[end] == cells[first]) ++end;
      runs += static_cast<char>(end - first + kRepeatBias);
      runs += static_cast<char>(cells[first]);
    } else {
      while (end < cells.size() && end - first < kMostListed && !starts_run(end)) ++end;
      runs += static_cast<char>(end - first - 1);
      for (const std::uint8_t cell : cells.subspan(first, end - first)) runs += static_cast<char>(cell);
    }
  }
  return runs;
}

std::vector<std::uint8_t> decode_terrain_runs(std::string_view runs, std::size_t count) {
  std::vector<std::uint8_t> cells;
  while (!runs.empty()) {
    const std::size_t head = static_cast<unsigned char>(runs[0]);
    const bool listed = head < kMostListed;
    const std::size_t length = listed ? head + 1 : head - kRepeatBias;
    const std::size_t bytes = listed ? length : 1;
    if (bytes >= runs.size() || length > count - cells.size()) break;
    if (listed) {
      cells.insert(cells.end(), runs.begin() + 1, runs.begin() + 1 + static_cast<std::ptrdiff_t>(length));
    } else {
      cells.insert(cells.end(), length, static_cast<std::uint8_t>(runs[1]));
    }
    runs.remove_prefix(1 + bytes);
  }
  if (!runs.empty() || cells.size() != count) throw ProtocolError("the server sent terrain that does not fit the map");
  return cells;
}

}  // namespace npcsim::proto
