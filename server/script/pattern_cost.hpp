// Lua's string patterns can backtrack for hours, out of reach of any hook.
// So each search is first rehearsed here, where its steps are counted.
#pragma once

#include <cstdint>
#include <string_view>

namespace npcsim::script {

enum class Search : std::uint8_t {
  First,    // find and match
  Replace,  // gsub
  Iterate,  // gmatch, to which a leading `^` is a plain character
};

struct PatternCost {
  std::uint64_t steps = 0;
  std::uint64_t matches = 0;
};

// Gives up soon after `limit` steps. A malformed pattern ends the count where Lua would raise its error.
PatternCost pattern_cost(std::string_view text, std::size_t start, std::string_view pattern, Search search,
                         std::uint64_t limit);

}  // namespace npcsim::script
