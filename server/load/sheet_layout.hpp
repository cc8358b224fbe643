// Finds the transition table in a spreadsheet's CSV: its separator, header and columns.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "load/csv.hpp"

namespace npcsim::load {

inline constexpr std::size_t kMaxSheetName = 1024;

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

// The place in SheetColumns of the column that has this title, which is a normalised name.
std::optional<std::size_t> role_of_title(std::string_view title);

// Of a matrix's titles: "State" or "State \ Event", and "Notes".
bool titles_states(std::string_view title);
bool titles_notes(std::string_view title);

// Throws InputError if a cell is too long to be a name.
void check_name_length(std::string_view text, const Location& where);

// If the record is a header.
std::optional<SheetColumns> header_columns(const CsvRecord& record);

// An empty row or a comment.
bool says_nothing(const CsvRecord& record);

}  // namespace npcsim::load
