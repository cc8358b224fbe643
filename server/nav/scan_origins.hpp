// Runs the scans of scanner.hpp backwards, to learn which of them a changed cell affects.
#pragma once

#include "core/function_ref.hpp"
#include "nav/steps.hpp"
#include "nav/walls.hpp"

namespace npcsim::nav {

// Calls `found(cell, heading)`, perhaps repeatedly, for each jump point whose scan comes to `cell` or a neighbour of
// it. A scan decides nothing from farther than one cell away, so no other scan has changed with that cell.
// Gives up, with false, if the cell lies in so vast an open space that this would take long.
bool for_each_scan_origin(const Walls& walls, Cell cell, FunctionRef<void(Cell, Direction)> found);

// The same for the scans that pass over this very cell, which is open.
bool for_each_scan_over(const Walls& walls, Cell cell, FunctionRef<void(Cell, Direction)> found);

}  // namespace npcsim::nav
