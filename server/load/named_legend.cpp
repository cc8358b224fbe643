#include "load/named_legend.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "load/names.hpp"

namespace npcsim::load {
namespace {

constexpr std::size_t kMostShown = 40;

}  // namespace

NamedLegend::NamedLegend(const MapChoice& choice) : choice_(choice) {
  for (const LegendEntry& entry : choice.legend) {
    if (!entries_.try_emplace(normalise_name(entry.key.text), Entry{&entry}).second && !choice.is_stand_in) {
      throw InputError(entry.key.where, fmt::format("the legend has '{}' twice, in two spellings", entry.key.text));
    }
  }
  for (std::size_t id = nav::kWall + 1; id < choice.terrains.size(); ++id) {
    terrains_.emplace(normalise_name(choice.terrains[id].name),
                      LegendEntry{.terrain = static_cast<nav::TerrainId>(id)});
  }
}

const LegendEntry* NamedLegend::find(std::string_view name) {
  if (entries_.empty() || name.empty() || name.size() > kMaxPlaceNameBytes) return nullptr;
  const auto found = entries_.find(normalise_name(name));
  if (found == entries_.end()) return nullptr;
  found->second.is_used = true;
  return found->second.entry;
}

const LegendEntry* NamedLegend::find_class(std::string_view name) {
  if (const LegendEntry* entry = find(name)) return entry;
  if (terrains_.empty() || name.empty() || name.size() > kMaxPlaceNameBytes) return nullptr;
  const auto found = terrains_.find(normalise_name(name));
  return found == terrains_.end() ? nullptr : &found->second;
}

bool NamedLegend::has_walls() const {
  return std::ranges::any_of(entries_, [&](const auto& keyed) {
    const nav::TerrainTraits& traits = choice_.terrains[keyed.second.entry->terrain].traits;
    return keyed.second.is_used && !traits.walk && !traits.see;
  });
}

void NamedLegend::warn_of_unused(MapDraft& draft) const {
  for (const auto& [key, use] : entries_) {
    if (use.is_used || choice_.is_stand_in) continue;
    draft.warn(use.entry->key.where, fmt::format("nothing in '{}' is called '{}', so this entry of the legend is idle",
                                                 choice_.path, use.entry->key.text));
  }
}

std::string walls_line(const std::vector<std::string>& names) {
  std::string list;
  for (std::size_t at = 0; at < std::min(names.size(), kMostShown); ++at)
    list += (at == 0 ? "" : ", ") + toml_string(names[at]);
  return fmt::format("walls = [{}{}]", list, names.size() > kMostShown ? ", ..." : "");
}

std::string quoted_list(const std::vector<std::string>& names) {
  std::string list;
  for (std::size_t at = 0; at < std::min(names.size(), kMostShown); ++at)
    list += fmt::format("{}'{}'", at == 0 ? "" : ", ", names[at]);
  return names.size() > kMostShown ? list + " and more" : list;
}

}  // namespace npcsim::load
