// What a user gives to reach a server: its address and its token.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace npcsim::proto {

inline constexpr std::size_t kMaxTokenBytes = 1024;

struct Address {
  std::string host = "127.0.0.1";  // a name or a number, without brackets
  std::uint16_t port = 7447;
};

// "host:port", "[::1]:port", or either part alone: "host", ":port". Throws std::invalid_argument with the cause.
Address parse_address(std::string_view text);
std::string to_string(const Address& address);

// The file's one line, without a byte-order mark or the blanks round it. Throws std::invalid_argument with the cause.
std::string read_token_file(const std::string& path);

}  // namespace npcsim::proto
