// Finds a table with a row for each state and a column for each event in a spreadsheet's CSV.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/source.hpp"

namespace npcsim::load {

// A row's filled cells, as names, by column.
using MatrixCells = std::map<std::size_t, SourceText>;

struct SheetMatrix {
  struct Row {
    SourceText state;
    MatrixCells next;  // each lies under an event
  };

  MatrixCells events;
  std::vector<Row> rows;
};

// Nothing if the sheet has another shape. Throws InputError if it has this one, but a fault or two readings.
std::optional<SheetMatrix> find_matrix(const std::shared_ptr<const SourceFile>& file, char separator);

}  // namespace npcsim::load
