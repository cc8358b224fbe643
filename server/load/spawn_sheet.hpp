// A spreadsheet with one NPC a row.
#pragma once

#include <cstddef>
#include <memory>

#include "load/text_file.hpp"
#include "program/spawn_table.hpp"

namespace npcsim::load {

inline constexpr std::size_t kMaxSpawnSheetBytes = 128 * kMebibyte;
inline constexpr std::size_t kMaxSpawnSheetCells = 20'000'000;

// Throws InputError.
program::SpawnTable read_spawn_sheet(const std::shared_ptr<const SourceFile>& file);

}  // namespace npcsim::load
