// What the library's tests share.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <npcsim/types.hpp>
#include <string_view>

namespace npcsim::test {

inline void expect_error(const std::function<void()>& call, std::string_view cause) {
  try {
    call();
    ADD_FAILURE() << "no error about: " << cause;
  } catch (const Error& error) {
    EXPECT_NE(std::string_view(error.what()).find(cause), std::string_view::npos) << error.what();
  }
}

}  // namespace npcsim::test
