// The legend of a map whose parts have names. Letter case and the marks between words do not count.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "load/map_draft.hpp"

namespace npcsim::load {

class NamedLegend {
 public:
  explicit NamedLegend(const MapChoice& choice);

  // Null if it has no such key.
  const LegendEntry* find(std::string_view name);
  // The same, but one of the scenario's own terrains needs no entry.
  const LegendEntry* find_class(std::string_view name);
  bool is_empty() const { return entries_.empty() && terrains_.empty(); }
  // Whether an entry stops feet and sight, and so tells where walls are.
  bool has_walls() const;
  // Warns of each key that was never looked for.
  void warn_of_unused(MapDraft& draft) const;

 private:
  struct Entry {
    const LegendEntry* entry = nullptr;
    bool is_used = false;
  };

  const MapChoice& choice_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, LegendEntry> terrains_;
};

// `walls = ["a", "b"]`
std::string walls_line(const std::vector<std::string>& names);
// 'a', 'b'
std::string quoted_list(const std::vector<std::string>& names);
// The name that `--walls` takes for no walls at all.
inline constexpr std::string_view kNoWalls = "none";

}  // namespace npcsim::load
