// A variable or field by its name: of one NPC, or of all as numbers.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "sim/engine/engine.hpp"

namespace npcsim::sim {

std::optional<Value> read_named_value(const Engine& engine, Slot slot, std::string_view name);
std::size_t read_named_column(const Engine& engine, std::string_view name, std::span<double> buffer);

}  // namespace npcsim::sim
