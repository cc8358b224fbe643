// Reads a whole file or pipe.
#pragma once

#include <cstddef>
#include <string>

namespace npcsim {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;

namespace os {

// Throws InputError. A file larger than `max_bytes` is refused before it is read.
std::string read_bytes(const std::string& path, std::size_t max_bytes = 16 * kMebibyte);

}  // namespace os
}  // namespace npcsim
