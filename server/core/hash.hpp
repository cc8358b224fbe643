// Hashing and random draws. Users pin results that depend on every bit here.
#pragma once

#include <cstdint>
#include <string_view>

namespace npcsim {

// The SplitMix64 finaliser.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58'476D'1CE4'E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D0'49BB'1331'11EB;
  return bits ^ (bits >> 31);
}

constexpr std::uint64_t combine(std::uint64_t hash, std::uint64_t word) {
  return scramble((hash + 0x9E37'79B9'7F4A'7C15) ^ word);
}

constexpr std::uint64_t pair_words(std::uint32_t high, std::uint32_t low) { return std::uint64_t{high} << 32 | low; }

constexpr std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = 0;
  for (const char letter : text) hash = combine(hash, static_cast<unsigned char>(letter));
  return hash;
}

// Separate streams keep the engine's own draws from shifting those of a scenario's code.
enum class Stream : std::uint8_t { Code, SpawnCell, FirstThink, Claim };

constexpr std::uint64_t draw_bits(std::uint64_t seed, Stream stream, std::uint32_t npc, std::uint32_t tick,
                                  std::uint32_t draws) {
  return combine(combine(scramble(seed), pair_words(npc, tick)), pair_words(static_cast<std::uint32_t>(stream), draws));
}

// Spreads random bits over 0 to bound - 1.
constexpr std::uint64_t draw_below(std::uint64_t bits, std::uint64_t bound) {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(bits) * bound >> 64);
}

}  // namespace npcsim
