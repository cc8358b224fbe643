#include "load/map_memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "load/map_file.hpp"
#include "load/map_section.hpp"

namespace npcsim::load {
namespace {

// The file counts because paths are relative to it. Lines do not, so an edit above the map keeps it.
void spell_map_setting(const TomlValue& value, std::string& text) {
  const auto& file = value.text.where.file;
  text += fmt::format("{} {} {} {} [", static_cast<int>(value.kind), toml_string(value.key.text),
                      toml_string(value.text.text), toml_string(file ? file->path : ""));
  for (const TomlValue& item : value.items) spell_map_setting(item, text);
  text += ']';
}

std::string spell_map_settings(const Sections& sections, int rules) {
  std::string text = fmt::format("rules {} map ", rules);
  if (sections.map != nullptr) spell_map_setting(*sections.map, text);
  text += " places ";
  for (const TomlValue* place : sections.places) spell_map_setting(*place, text);
  text += " terrains ";
  for (const TomlValue* terrain : sections.terrains) spell_map_setting(*terrain, text);
  return text;
}

}  // namespace

void MapMemory::read_map(const Sections& sections, const Request& request, Files& files, program::Scenario& scenario,
                         Diagnostics& errors) {
  std::string settings = spell_map_settings(sections, scenario.rules);
  // A map that is written in the scenario itself is small, and its marks name their lines.
  if (!files_.empty() && request == request_ && settings == settings_ && files_are_unchanged(files)) {
    for (const MapFile& file : files_) files.read_bytes(file.path, {}, kMaxMapBytes);  // they count toward the limits
    scenario.map = map_;
    scenario.walls_taken = walls_taken_;
    scenario.warnings.insert(scenario.warnings.end(), warnings_.begin(), warnings_.end());
    return;
  }

  const std::size_t earlier_reads = files.paths_read().size();
  const auto earlier_warnings = std::ssize(scenario.warnings);
  read_map_section(sections, request, files, scenario, errors);
  if (!errors.empty() || !scenario.map) return;
  request_ = request;
  settings_ = std::move(settings);
  files_.clear();
  for (const std::string& path : std::span(files.paths_read()).subspan(earlier_reads)) {
    files_.push_back({path, std::hash<std::string>()(files.peek(path, kMaxMapBytes))});
  }
  map_ = scenario.map;
  walls_taken_ = scenario.walls_taken;
  warnings_.assign(scenario.warnings.begin() + earlier_warnings, scenario.warnings.end());
}

// It stops at the first that differs, so it fetches no file that reading the map would not.
bool MapMemory::files_are_unchanged(Files& files) const {
  try {
    return std::ranges::all_of(files_, [&](const MapFile& file) {
      return std::hash<std::string>()(files.peek(file.path, kMaxMapBytes)) == file.hash;
    });
  } catch (const InputError&) {
    return false;  // reading the map gives the error, with its place
  }
}

}  // namespace npcsim::load
