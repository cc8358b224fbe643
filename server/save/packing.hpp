// Checksums and compression, for saves and recordings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace npcsim::save {

inline constexpr std::size_t kWordBytes = 4;
inline constexpr std::size_t kMaxMessageBytes = std::size_t{1} << 30;

// What is wrong with some stored bytes. Whoever catches it knows where they are.
struct Damage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// CRC-32.
std::uint32_t checksum(std::string_view bytes);
bool ends_with_its_checksum(std::string_view bytes);

// Little-endian.
void append_word(std::string& bytes, std::uint32_t word);
std::uint32_t word_at(std::string_view bytes, std::size_t offset);

// Gives whether it did.
bool compress_if_useful(std::string& bytes);
// Throws Damage.
std::string decompress(std::string_view packed);

}  // namespace npcsim::save
