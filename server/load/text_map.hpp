// Maps written as rows of characters: plain rows, and Moving AI's format. These throw InputError.
#pragma once

#include <memory>

#include "load/map_draft.hpp"

namespace npcsim::load {

// Either kind, told apart by its first line.
MapDraft read_text_map(const std::shared_ptr<const SourceFile>& file, const MapChoice& choice);

// Plain rows inside another file.
MapDraft read_map_rows(const SourceText& rows, const MapChoice& choice);

}  // namespace npcsim::load
