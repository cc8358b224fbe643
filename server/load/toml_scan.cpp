#include "load/toml_scan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <string_view>

#include "core/error.hpp"
#include "core/text.hpp"
#include "load/text_file.hpp"

namespace npcsim::load {
namespace {

struct TomlCursor {
  std::string_view text;
  SourceText::Anchor at{0, 1, 1};

  std::string_view rest() const { return text.substr(at.offset); }
  bool done() const { return at.offset == text.size(); }
  char peek() const { return done() ? '\0' : text[at.offset]; }

  void advance(std::size_t bytes = 1) {
    for (const char byte : text.substr(at.offset, bytes)) {
      ++at.offset;
      if (byte == '\n') {
        ++at.line;
        at.column = 1;
      } else if (!continues_character(byte)) {
        ++at.column;
      }
    }
  }

  std::string_view take_opening_quote() {
    const bool is_triple = rest().starts_with(R"(""")") || rest().starts_with("'''");
    const std::string_view quote = rest().substr(0, is_triple ? 3 : 1);
    advance(quote.size());
    return quote;
  }
};

class TomlScanner {
 public:
  explicit TomlScanner(const std::shared_ptr<const SourceFile>& file) : file_(file), cursor_{file->text} {}

  std::vector<SourceText::Anchor> run() {
    while (!cursor_.done()) {
      const char byte = cursor_.peek();
      if (byte == '"' || byte == '\'') {
        skip_string();
      } else if (byte == '#') {
        cursor_.advance(cursor_.rest().find('\n'));
      } else {
        check(byte);
        cursor_.advance();
      }
    }
    return std::move(strings_);
  }

 private:
  void skip_string() {
    count(values_, kMaxTomlValues, "keys and values in a file");
    strings_.push_back(cursor_.at);
    const std::string_view quote = cursor_.take_opening_quote();
    const bool is_triple = quote.size() == 3;
    while (!cursor_.done() && !cursor_.rest().starts_with(quote)) {
      if (!is_triple && cursor_.peek() == '\n') {
        has_open_string_ = true;
        return;
      }
      cursor_.advance(quote[0] == '"' && cursor_.peek() == '\\' ? 2 : 1);
    }
    cursor_.advance(quote.size());
    // Up to two quotes of the string's own may stand just before its closing three.
    for (int extra = 0; extra < 2 && is_triple && cursor_.peek() == quote[0]; ++extra) cursor_.advance();
  }

  void check(char byte) {
    if (static_cast<unsigned char>(byte) >= 0x80) {
      refuse(fmt::format("TOML allows {} only inside straight quotes (\"...\"), in a name too",
                         describe_character(cursor_.rest())));
    }
    check_brackets(byte);
    if (byte == '.') count(dots_in_key_, kMaxTomlKeyParts - 1, "dots in a key");
    if (byte == '.') count(dots_, kMaxTomlDots, "dots in a file's keys and numbers");
    if (byte == '=' || byte == ',' || byte == '[') count(values_, kMaxTomlValues, "keys and values in a file");
    if (byte == '=' || byte == ',' || byte == '\n') dots_in_key_ = 0;
  }

  void check_brackets(char byte) {
    if (byte == '[' || byte == '{') open_brackets_ += byte;
    if ((byte == ']' || byte == '}') && !open_brackets_.empty()) open_brackets_.pop_back();
    if (open_brackets_.size() > kMaxTomlNesting) {
      refuse(fmt::format("more than the limit of {} nested lists and tables", kMaxTomlNesting));
    }
    if (byte == '\n' && open_brackets_.ends_with('{') && !has_open_string_) {
      refuse("a table in { } must stay on one line in TOML; close it here, or give it a [header] of its own");
    }
  }

  void count(std::size_t& counter, std::size_t limit, const char* what) const {
    if (++counter > limit) refuse(fmt::format("more than the limit of {} {}", limit, what));
  }

  [[noreturn]] void refuse(const std::string& message) const {
    throw InputError({file_, cursor_.at.line, cursor_.at.column}, message);
  }

  std::shared_ptr<const SourceFile> file_;
  TomlCursor cursor_;
  std::vector<SourceText::Anchor> strings_;
  std::string open_brackets_;
  bool has_open_string_ = false;  // the parser will report that, which is the first fault
  std::size_t dots_in_key_ = 0;
  std::size_t dots_ = 0;
  std::size_t values_ = 0;
};

// Moves past a backslash and what belongs to it, and returns how many bytes of the value that stood for.
std::size_t skip_escape(TomlCursor& cursor) {
  cursor.advance();
  const char kind = cursor.peek();
  if (kind == ' ' || kind == '\t' || kind == '\n') {
    cursor.advance(cursor.rest().find_first_not_of(" \t\n"));
    return 0;
  }
  cursor.advance();
  if (kind != 'u' && kind != 'U') return 1;
  const std::string_view digits = cursor.rest().substr(0, kind == 'u' ? 4 : 8);
  cursor.advance(digits.size());
  unsigned character = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), character, 16);
  if (character < 0x800) return character < 0x80 ? 1 : 2;
  return character < 0x1'0000 ? 3 : 4;
}

}  // namespace

std::vector<SourceText::Anchor> scan_toml(const std::shared_ptr<const SourceFile>& file) {
  return TomlScanner(file).run();
}

void place_string(SourceText& value, const SourceText::Anchor& quote) {
  TomlCursor cursor{value.where.file->text, quote};
  const std::string_view opening = cursor.take_opening_quote();
  if (opening.size() == 3 && cursor.peek() == '\n') cursor.advance();
  value.where.line = cursor.at.line;
  value.where.column = cursor.at.column;
  if (opening[0] == '\'') return;
  for (std::size_t offset = 0; offset < value.text.size() && !cursor.done();) {
    if (cursor.peek() != '\\') {
      cursor.advance();
      ++offset;
      continue;
    }
    offset += skip_escape(cursor);
    value.anchors.push_back({offset, cursor.at.line, cursor.at.column});
    if (offset == 0) value.where = {value.where.file, cursor.at.line, cursor.at.column};
  }
}

}  // namespace npcsim::load
