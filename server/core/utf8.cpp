#include "core/utf8.hpp"

#include <utf8cpp/utf8.h>

#include <algorithm>

namespace npcsim {

std::size_t valid_utf8_size(std::string_view text) {
  // A large map is all ASCII, which is quicker to pass over than to decode.
  const auto start = std::find_if(text.begin(), text.end(), [](char byte) { return (byte & 0x80) != 0; });
  return static_cast<std::size_t>(utf8::find_invalid(start, text.end()) - text.begin());
}

std::string mend_utf8(std::string_view text, std::string_view stand_in) {
  std::string mended;
  for (std::size_t valid = valid_utf8_size(text); valid < text.size(); valid = valid_utf8_size(text)) {
    mended.append(text.substr(0, valid)).append(stand_in);
    text.remove_prefix(valid + 1);
  }
  return mended.append(text);
}

}  // namespace npcsim
