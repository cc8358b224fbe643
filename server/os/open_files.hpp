// The limit on a process's open files and sockets.
#pragma once

#include <cstdint>

namespace npcsim::os {

// Raises it to `wanted`, or as far as the system allows. Gives the limit that then holds.
std::uint64_t raise_open_file_limit(std::uint64_t wanted);

}  // namespace npcsim::os
