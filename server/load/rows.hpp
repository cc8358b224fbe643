// The rows of [[spawn]], [[input]] and [[expect]], and named values. A row with a mistake is reported and left out.
#pragma once

#include <optional>

#include "load/files.hpp"
#include "load/toml_value.hpp"
#include "program/scenario.hpp"

namespace npcsim::load {

std::optional<program::Spawn> read_spawn(const TomlValue& row, Files& files, Diagnostics& errors);
std::optional<program::Input> read_input(const TomlValue& row, Diagnostics& errors);
std::optional<program::Expect> read_expect(const TomlValue& row, Diagnostics& errors);

// A bad value is reported and read as 0, so that the name's uses are not reported too.
program::Definition read_definition(const TomlValue& entry, Diagnostics& errors);

}  // namespace npcsim::load
