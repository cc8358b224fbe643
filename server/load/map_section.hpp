// A scenario's `map` and `[places]`, with the request's own map and layer in their stead where it has them.
#pragma once

#include <memory>
#include <span>

#include "load/files.hpp"
#include "load/loader.hpp"
#include "load/toml_value.hpp"

namespace npcsim::load {

// Without a map, a scenario has a small open one. Null if the map cannot be read.
std::shared_ptr<const program::Map> read_map_section(const TomlValue* section, std::span<const TomlValue* const> places,
                                                     const Request& request, Files& files, Diagnostics& errors);

}  // namespace npcsim::load
