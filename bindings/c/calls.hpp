// What every C call does: check its pointers, and turn each exception into a status and a text.
#pragma once

#include <npcsim/types.hpp>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "npcsim.h"

namespace npcsim::c {

// A mistake that only C can make.
struct Misuse : std::runtime_error {
  Misuse(npcsim_status kind, const std::string& cause) : std::runtime_error(cause), status(kind) {}
  npcsim_status status;
};

// Of the exception that is being handled. It also sets the last error.
npcsim_status status_of_failure() noexcept;

template <class Body>
npcsim_status guarded(const Body& body) noexcept {
  try {
    body();
    return NPCSIM_OK;
  } catch (...) {
    return status_of_failure();
  }
}

[[noreturn]] void refuse_null(const char* name);

template <class Target>
Target& required(Target* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
  return *pointer;
}

inline const char* text_of(const char* text, const char* name) { return &required(text, name); }

// An empty list may be null.
template <class Element>
std::span<Element> list_of(Element* first, std::size_t count, const char* name) {
  if (count > 0 && first == nullptr) refuse_null(name);
  return {first, count};
}

// `size` must be what this release's header gives, since none was ever smaller.
void require_size(std::size_t size, std::size_t own, const char* defaults_function);

// Tells the count, and refuses a buffer that is too short.
void require_room(std::size_t needed, std::size_t capacity, std::size_t& count);

}  // namespace npcsim::c
