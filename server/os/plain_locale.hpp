// Lua compares strings and writes numbers by the thread's locale, which a host program may have set.
#pragma once

#include <clocale>

namespace npcsim::os {

#ifdef _WIN32
// There the DLL never uses the locale at all: see packaging/library/plain_locale.c.
class [[maybe_unused]] PlainLocale {};
#else
// While it lives, this thread has the "C" locale.
class PlainLocale {
 public:
  PlainLocale() {
    static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
    previous_ = uselocale(plain);
  }
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;
  ~PlainLocale() { uselocale(previous_); }

 private:
  locale_t previous_;
};
#endif

}  // namespace npcsim::os
