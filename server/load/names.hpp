// Names as people type them into spreadsheets.
#pragma once

#include <string>
#include <string_view>

namespace npcsim::load {

// Lower case in any alphabet, accents composed, padding dropped, and one underscore for each run of spaces and hyphens:
// "PLAYER SEEN" is "player_seen". Text that is not UTF-8 is returned as it is.
std::string normalise_name(std::string_view text);

}  // namespace npcsim::load
