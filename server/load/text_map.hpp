// Maps written as rows of characters: plain rows, and Moving AI's format. These throw InputError.
#pragma once

#include <cstdint>
#include <memory>

#include "core/source.hpp"
#include "nav/grid.hpp"

namespace npcsim::load {

// Either kind, told apart by its first line.
nav::Grid read_text_map(const std::shared_ptr<const SourceFile>& file);

// Plain rows inside another file.
nav::Grid read_map_rows(const SourceText& rows);

// Refuses a size that is empty or past the limit, before the memory is taken.
nav::Grid make_grid(std::int64_t width, std::int64_t height, bool all_open, const Location& where);

}  // namespace npcsim::load
