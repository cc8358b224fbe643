// The latest things that the user should hear of: the server's notices, refusals, and halts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

namespace npcsim::viewer {

// A server's text, cut to a length that can be shown, and with nothing in it that a terminal would obey.
std::string printable(std::string_view text);

class Journal {
 public:
  static constexpr std::size_t kMaxEntries = 200;

  enum class Level : std::uint8_t { Info, Warning, Failure };

  struct Entry {
    Level level = Level::Info;
    std::uint32_t tick = 0;
    std::string text;
    double seconds = 0;  // when it last came
    std::size_t times = 1;
  };

  void add(Entry entry);
  // Oldest first.
  const std::deque<Entry>& entries() const { return entries_; }

 private:
  std::deque<Entry> entries_;
};

}  // namespace npcsim::viewer
