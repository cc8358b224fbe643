// A machine's states and transitions from a spreadsheet: a list of state, event and next state, or a matrix.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "fsm/machine.hpp"

namespace npcsim::load {

inline constexpr std::size_t kMaxSheetRows = 100'000;

// For each state and event that a row answers, its place among that state's transitions.
using SheetAnswers = std::map<std::pair<fsm::StateKey, std::string>, std::size_t>;

// Adds the rows to `machine`. A bad row goes to `errors`; a file that cannot be read on throws InputError.
// A list that may be meant as a matrix gets a warning.
SheetAnswers read_sheet(const std::shared_ptr<const SourceFile>& file, fsm::Machine& machine, Diagnostics& errors,
                        std::vector<Diagnostic>& warnings);

}  // namespace npcsim::load
