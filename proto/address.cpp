// Reading addresses and token files.
#include "proto/address.hpp"

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <stdexcept>
#include <system_error>

namespace npcsim::proto {
namespace {

[[noreturn]] void refuse_address(std::string_view text, const std::string& cause) {
  throw std::invalid_argument("'" + std::string(text) + "' is not HOST:PORT: " + cause);
}

[[noreturn]] void refuse_token_file(const std::string& path, const std::string& cause) {
  throw std::invalid_argument(path + ": " + cause);
}

std::string read_start_of(const std::string& path, std::size_t max_bytes) {
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) refuse_token_file(path, "cannot read the token: " + std::generic_category().message(errno));
  std::string bytes(max_bytes, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  const int error = std::ferror(file) != 0 ? errno : 0;
  std::fclose(file);
  if (error != 0) refuse_token_file(path, "cannot read the token: " + std::generic_category().message(error));
  return bytes;
}

// A token that was saved as UTF-16 is taken as its ASCII characters.
std::string without_encoding_marks(std::string bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
  std::erase(bytes, '\0');
  return bytes.substr(2);
}

}  // namespace

Address parse_address(std::string_view text) {
  const bool bracketed = text.starts_with('[');
  const std::size_t host_end = text.find(bracketed ? ']' : ':');
  if (bracketed && host_end == std::string_view::npos) refuse_address(text, "the ']' is missing");
  const std::string_view host = bracketed ? text.substr(1, host_end - 1) : text.substr(0, host_end);
  const std::string_view rest = text.substr(host.size() + (bracketed ? 2 : 0));
  if (!host.empty() && host.find_first_not_of("0123456789") == std::string_view::npos && rest.empty()) {
    refuse_address(text, "a port alone is written :" + std::string(host));
  }
  if (rest.find(':', 1) != std::string_view::npos) refuse_address(text, "an IPv6 address goes in brackets: [::1]:7447");

  Address address;
  if (!host.empty()) address.host = host;
  if (rest.empty()) return address;
  const char* end = rest.data() + rest.size();
  const auto [stop, error] = std::from_chars(rest.data() + 1, end, address.port);
  if (rest[0] != ':' || error != std::errc() || stop != end) refuse_address(text, "the port must be from 0 to 65535");
  return address;
}

std::string to_string(const Address& address) {
  const bool ipv6 = address.host.find(':') != std::string::npos;
  return (ipv6 ? "[" + address.host + "]" : address.host) + ":" + std::to_string(address.port);
}

std::string read_token_file(const std::string& path) {
  constexpr std::string_view kBlanks = " \t\r\n";
  std::string token = without_encoding_marks(read_start_of(path, 4 * kMaxTokenBytes));
  token.erase(token.find_last_not_of(kBlanks) + 1);
  token.erase(0, token.find_first_not_of(kBlanks));
  if (token.empty()) refuse_token_file(path, "the token file is empty");
  if (token.size() > kMaxTokenBytes) {
    refuse_token_file(path, "a token has at most " + std::to_string(kMaxTokenBytes) + " bytes");
  }
  if (token.find('\n') != std::string::npos) refuse_token_file(path, "a token file has one line");
  return token;
}

}  // namespace npcsim::proto
