// One [machine.NAME] table: its states, blocks, transitions and settings.
#pragma once

#include "load/sheet.hpp"
#include "load/toml_value.hpp"
#include "program/scenario.hpp"

namespace npcsim::load {

// Whether this entry of a machine or state is a state inside it, and not one of its keys.
bool names_state(const TomlValue& entry);

// `machine` already holds the states of its `table` or `script`, and `answers` says what the table's rows answer.
program::MachineSettings read_machine_section(const TomlValue& section, fsm::Machine& machine,
                                              const SheetAnswers& answers, Diagnostics& errors);

}  // namespace npcsim::load
