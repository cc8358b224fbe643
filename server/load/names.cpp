#include "load/names.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <vector>

namespace npcsim::load {
namespace {

using Characters = std::vector<utf8proc_int32_t>;

constexpr auto kComposed = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE);

bool is_blank(utf8proc_int32_t character) {
  return character == '\t' || character == '\n' || character == '\r' ||
         utf8proc_category(character) == UTF8PROC_CATEGORY_ZS;
}

bool is_invisible(utf8proc_int32_t character) {
  return character == 0xFEFF || character == 0x200B || character == 0xAD;
}

bool separates_words(utf8proc_int32_t character) {
  return is_blank(character) || utf8proc_category(character) == UTF8PROC_CATEGORY_PD;
}

Characters join_words(const Characters& letters) {
  Characters joined;
  bool in_gap = false;
  for (auto at = std::find_if_not(letters.begin(), letters.end(), is_blank); at != letters.end(); ++at) {
    const bool separates = separates_words(*at);
    if (!separates || !in_gap) joined.push_back(separates ? '_' : utf8proc_tolower(*at));
    in_gap = separates;
  }
  return joined;
}

// Greek has one capital sigma, but a small one of its own for the end of a word.
void fix_final_sigmas(Characters& letters) {
  for (std::size_t at = 1; at < letters.size(); ++at) {
    const bool ends_word = at + 1 == letters.size() || utf8proc_islower(letters[at + 1]) == 0;
    if (letters[at] == U'σ' && ends_word && letters[at - 1] != '_') letters[at] = U'ς';
  }
}

}  // namespace

std::string normalise_name(std::string_view text) {
  constexpr std::size_t kMostPartsPerByte = 2;
  Characters letters(text.size() * kMostPartsPerByte);
  const auto room = static_cast<utf8proc_ssize_t>(letters.size());
  auto count = utf8proc_decompose(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                  static_cast<utf8proc_ssize_t>(text.size()), letters.data(), room, kComposed);
  if (count < 0 || count > room) return std::string(text);
  letters.resize(static_cast<std::size_t>(utf8proc_normalize_utf32(letters.data(), count, kComposed)));
  std::erase_if(letters, is_invisible);
  while (!letters.empty() && is_blank(letters.back())) letters.pop_back();
  letters = join_words(letters);
  fix_final_sigmas(letters);

  // This encodes in place, and needs room for a final zero.
  count = static_cast<utf8proc_ssize_t>(letters.size());
  letters.push_back(0);
  const auto size = utf8proc_reencode(letters.data(), count, kComposed);
  return {reinterpret_cast<const char*>(letters.data()), static_cast<std::size_t>(size)};
}

}  // namespace npcsim::load
