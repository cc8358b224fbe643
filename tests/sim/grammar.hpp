// The code that random scenarios are written in.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/random_scenario.hpp"

namespace npcsim::sim::test {

// {name} stands for any of that name's choices. The first choices alone must lead to an end.
using Grammar = std::map<std::string, std::vector<std::string>>;

// It leaves {state}, {event}, {sending}, {column} and {row} to its user.
Grammar code_grammar();
// The [enums] and [functions] that it uses.
extern const char* const kGrammarDefinitions;

std::string expand(Dice& dice, const Grammar& grammar, const std::string& pattern, int depth = 0);

}  // namespace npcsim::sim::test
