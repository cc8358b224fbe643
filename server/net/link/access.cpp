// The token check.
#include "net/link/access.hpp"

#include <array>

#include "proto/address.hpp"

namespace npcsim::net {
namespace {

// Always compares the longest token's worth of bytes, so the time tells neither the length nor where they differ.
bool same_token(std::string_view secret, std::string_view offered) {
  std::array<char, proto::kMaxTokenBytes> left{};
  std::array<char, proto::kMaxTokenBytes> right{};
  secret.copy(left.data(), left.size());
  offered.copy(right.data(), right.size());
  volatile std::size_t difference = secret.size() ^ offered.size();
  for (std::size_t at = 0; at < left.size(); ++at) {
    difference = difference | static_cast<unsigned char>(left[at] ^ right[at]);
  }
  return difference == 0 && !secret.empty();
}

}  // namespace

Role Access::role_of(std::string_view offered) const {
  const bool controls = same_token(token, offered);
  const bool watches = same_token(read_only_token, offered);
  if (controls || !needs_token()) return read_only ? Role::ReadOnly : Role::Controller;
  return watches ? Role::ReadOnly : Role::Refused;
}

}  // namespace npcsim::net
