#include "calls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <new>

#include "core/text.hpp"

namespace npcsim::c {
namespace {

// Of a fixed size, so that reporting needs no memory and a thread leaves nothing to destroy.
thread_local std::array<char, 16'384> last_error;

npcsim_status report(npcsim_status status, std::string_view text) {
  std::size_t length = std::min(text.size(), last_error.size() - 1);
  while (length > 0 && length < text.size() && continues_character(text[length])) --length;
  last_error[text.copy(last_error.data(), length)] = '\0';
  return status;
}

}  // namespace

npcsim_status status_of_failure() noexcept {
  try {
    throw;
  } catch (const Misuse& misuse) {
    return report(misuse.status, misuse.what());
  } catch (const CodeError& error) {
    return report(NPCSIM_ERROR_RUN, error.what());
  } catch (const Error& error) {
    return report(NPCSIM_ERROR_REFUSED, error.what());
  } catch (const std::bad_alloc&) {
    return report(NPCSIM_ERROR_MEMORY, "there is not enough memory");
  } catch (const std::exception& error) {
    return report(NPCSIM_ERROR_INTERNAL, error.what());
  } catch (...) {
    return report(NPCSIM_ERROR_INTERNAL, "an exception of no known kind");
  }
}

void refuse_null(const char* name) { throw Misuse(NPCSIM_ERROR_ARGUMENT, fmt::format("'{}' is null", name)); }

void require_size(std::size_t size, std::size_t own, const char* defaults_function) {
  if (size == own) return;
  throw Misuse(NPCSIM_ERROR_ARGUMENT,
               fmt::format("the options' size is {}, not {}: give {} their sizeof, and use a library that is as new as "
                           "the header",
                           size, own, defaults_function));
}

void require_room(std::size_t needed, std::size_t capacity, std::size_t& count) {
  count = needed;
  if (needed <= capacity) return;
  throw Misuse(NPCSIM_ERROR_BUFFER, fmt::format("the buffer has room for {} elements, and needs {}", capacity, needed));
}

}  // namespace npcsim::c

const char* npcsim_last_error() { return npcsim::c::last_error.data(); }
const char* npcsim_version() { return NPCSIM_RELEASE; }
