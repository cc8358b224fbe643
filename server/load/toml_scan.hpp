// A quick pass over TOML text before toml++ parses it. It refuses what would crash or stall that parser, and finds
// where strings begin, which the parser gives only as a line and a column.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/source.hpp"

namespace npcsim::load {

inline constexpr std::size_t kMaxTomlNesting = 32;
inline constexpr std::size_t kMaxTomlKeyParts = 100;
inline constexpr std::size_t kMaxTomlDots = 200'000;
inline constexpr std::size_t kMaxTomlValues = 500'000;

// The opening quote of each string, in order. Throws InputError.
std::vector<SourceText::Anchor> scan_toml(const std::shared_ptr<const SourceFile>& file);

// Gives `value`, which is what the string at `quote` stands for, the place of each of its characters.
void place_string(SourceText& value, const SourceText::Anchor& quote);

}  // namespace npcsim::load
