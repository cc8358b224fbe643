// Helpers for users' text in messages.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace npcsim {

constexpr bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

// Spells out control characters other than tabs, so that the text cannot steer a terminal or forge a log line.
std::string printable(std::string_view text);

// "; did you mean 'nearest'?" for the closest of `known`, or nothing if none is close.
std::string suggestion(std::string_view name, std::span<const std::string> known);

}  // namespace npcsim
