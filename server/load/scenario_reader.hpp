// Fills a Scenario from its main file, which is TOML or a transition table alone.
#pragma once

#include <memory>

#include "core/error.hpp"
#include "load/files.hpp"
#include "load/loader.hpp"

namespace npcsim::load {

inline constexpr std::size_t kMaxTableRowsInAll = 500'000;

// Mistakes go to `errors` as long as reading can go on, and throw InputError when it cannot.
// Returns whether every file was read and every name is there, so that compiling makes sense.
bool read_scenario(const std::shared_ptr<const SourceFile>& file, const Request& request, Files& files,
                   program::Scenario& scenario, Diagnostics& errors, MapMemory* memory);

}  // namespace npcsim::load
