// Text that should be UTF-8 but may not be, such as a file's name.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace npcsim {

// The number of bytes before the first that is not UTF-8.
std::size_t valid_utf8_size(std::string_view text);

// With `stand_in` for each byte that is not UTF-8.
std::string mend_utf8(std::string_view text, std::string_view stand_in);

}  // namespace npcsim
