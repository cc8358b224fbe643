// Each target gives any bytes to one parser, and uses what comes out. It returns whether the input was accepted.
// A clear refusal is fine. Any other exception, a sanitizer's report, a hang or a huge allocation is a finding.
#pragma once

#include <string_view>

namespace npcsim::fuzz {

// As a block, a constant, a selector and a question to a running world.
bool code(std::string_view input);
// As a.toml. After form feeds come b.toml, table.csv and map.txt.
bool scenario(std::string_view input);
bool csv(std::string_view input);
// As a map of any format, and as a .scen file. After form feeds come tiles.tsx and object.tx.
bool map(std::string_view input);
// As the byte stream from a server, and as that from a client.
bool frames(std::string_view input);
bool recording(std::string_view input);
// As a save; or, unless it begins as one, as the message inside a save with sound checksums.
bool save(std::string_view input);

}  // namespace npcsim::fuzz
