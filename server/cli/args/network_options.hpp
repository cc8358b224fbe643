// The arguments that name a server. Both readers throw InputError.
#pragma once

#include <stdexcept>
#include <string>

#include "core/error.hpp"
#include "proto/address.hpp"

namespace npcsim::cli {

inline proto::Address read_address(const std::string& text) {
  try {
    return proto::parse_address(text);
  } catch (const std::invalid_argument& error) {
    throw InputError(error.what());
  }
}

// Empty if there is no path.
inline std::string read_token(const std::string& path) {
  try {
    return path.empty() ? "" : proto::read_token_file(path);
  } catch (const std::invalid_argument& error) {
    throw InputError(error.what());
  }
}

}  // namespace npcsim::cli
