// Tells a matrix from a list of transitions where a sheet would pass for either, as one with two events does.
#pragma once

#include <cstdint>
#include <memory>

#include "load/sheet_layout.hpp"

namespace npcsim::load {

enum class SheetShape : std::uint8_t {
  Unremarkable,  // nothing speaks against a list
  Doubtful,      // it reads as a list, but may be meant as a matrix
  Matrix,
  TurnedMatrix,  // a row for each event, and a column for each state
};

SheetShape judge_shape(const std::shared_ptr<const SourceFile>& file, const SheetLayout& layout);

}  // namespace npcsim::load
