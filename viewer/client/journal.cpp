// Keeping the journal short and harmless.
#include "client/journal.hpp"

#include <utility>

namespace npcsim::viewer {

std::string printable(std::string_view text) {
  constexpr std::size_t kMaxBytes = 2000;
  std::string shown;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool continues = (byte & 0xc0) == 0x80;
    if (shown.size() >= kMaxBytes + (continues ? 3 : 0)) return shown + "...";
    if (continues && byte < 0xa0 && shown.ends_with('\xc2')) {  // U+0080 to U+009F are controls too
      shown.back() = '?';
    } else {
      shown += (byte < ' ' && letter != '\n' && letter != '\t') || byte == 0x7f ? '?' : letter;
    }
  }
  return shown;
}

void Journal::add(Entry entry) {
  entry.text = printable(entry.text);
  if (!entries_.empty() && entries_.back().text == entry.text) {
    entry.times += entries_.back().times;
    entries_.pop_back();
  }
  entries_.push_back(std::move(entry));
  if (entries_.size() > kMaxEntries) entries_.pop_front();
}

}  // namespace npcsim::viewer
