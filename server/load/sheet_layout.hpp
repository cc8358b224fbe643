// Finds the transition table in a spreadsheet's CSV: its separator, header and columns.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>

#include "load/csv.hpp"

namespace npcsim::load {

// The columns of the state, the event and the next state.
using SheetColumns = std::array<std::size_t, 3>;

struct SheetLayout {
  char separator = ',';
  bool has_header = false;
  int first_line = 1;  // of the header, or else of the first transition; titles lie above
  SheetColumns columns{0, 1, 2};
  std::size_t width = 3;  // no row has a cell past this
};

SheetLayout find_layout(const std::shared_ptr<const SourceFile>& file);

// If the record is a header.
std::optional<SheetColumns> header_columns(const CsvRecord& record);

// An empty row or a comment.
bool says_nothing(const CsvRecord& record);

}  // namespace npcsim::load
