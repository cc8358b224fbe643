// Where the server's log lines go.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace npcsim::net {

enum class Level : std::uint8_t { Info, Warning, Failure };

// Called from both of the server's threads.
using Log = std::function<void(Level, std::string_view text)>;

}  // namespace npcsim::net
