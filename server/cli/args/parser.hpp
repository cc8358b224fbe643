// Reads a command line against a command's Usage.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/args/usage.hpp"

namespace npcsim::cli {

enum class Parsed : std::uint8_t { Run, Help };

// Hands each value in `words` to its argument's reader, unless they ask for help. Throws InputError.
Parsed parse_arguments(std::string_view command, const Usage& usage, std::span<const std::string> words);

}  // namespace npcsim::cli
