// Who may connect, and what they may do.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "net/limits.hpp"

namespace npcsim::net {

enum class Role : std::uint8_t { Refused, ReadOnly, Controller };

struct Access {
  std::string token;  // with neither of the two, anyone may connect
  std::string read_only_token;
  bool read_only = false;        // for every client
  bool open_to_network = false;  // the user's leave to listen beyond loopback without a token
  std::size_t max_clients = kDefaultMaxClients;
  std::string_view how_to_protect = "give --token-file FILE, or --no-token to let anyone in";

  bool needs_token() const { return !token.empty() || !read_only_token.empty(); }
  // Takes the same time whatever the tokens are.
  Role role_of(std::string_view offered) const;
};

}  // namespace npcsim::net
