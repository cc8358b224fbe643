#include "lang/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.hpp"
#include "lang/advice.hpp"

namespace npcsim::lang {
namespace {

constexpr auto kKeywords =
    std::to_array<std::string_view>({"and", "or", "not", "if", "then", "elseif", "else", "end", "local", "where"});
constexpr auto kPunctuation =
    std::to_array<std::string_view>({"==", "~=", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "+", "-",
                                     "*",  "/",  "%",  "<",  ">",  "=",  "(",  ")",  ",",  ";", "."});
constexpr auto kUnits = std::to_array<std::pair<std::string_view, Micros>>(
    {{"ms", 1000}, {"s", kMicrosPerSecond}, {"min", 60 * kMicrosPerSecond}, {"h", 3600 * kMicrosPerSecond}});
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

// Every character past ASCII counts as a letter, so names may be in any alphabet.
bool is_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
         static_cast<unsigned char>(byte) >= 0x80;
}

std::size_t end_of_word(std::string_view text, std::size_t at) {
  while (at < text.size() && (is_letter(text[at]) || is_digit(text[at])) &&
         !text.substr(at).starts_with(kNoBreakSpace)) {
    ++at;
  }
  return at;
}

}  // namespace

Token Lexer::next() {
  skip_blanks_and_comments();
  if (at_ == text_.size()) return take(TokenKind::End, at_);
  const char first = text_[at_];
  if (is_letter(first)) return read_word();
  if (is_digit(first) || (first == '.' && at_ + 1 < text_.size() && is_digit(text_[at_ + 1]))) return read_number();
  return first == '"' || first == '\'' ? read_string() : read_punctuation();
}

void Lexer::skip_blanks_and_comments() {
  while (true) {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    if (text_.substr(at_).starts_with(kNoBreakSpace)) {
      at_ += kNoBreakSpace.size();
    } else if (text_.substr(at_).starts_with("--")) {
      at_ = std::min(text_.find('\n', at_), text_.size());
    } else {
      return;
    }
  }
}

Token Lexer::read_word() {
  const std::size_t end = end_of_word(text_, at_);
  const std::string_view word = text_.substr(at_, end - at_);
  if (word == "true" || word == "false") return take(TokenKind::Literal, end, Value::boolean(word == "true"));
  if (word == "nil") return take(TokenKind::Literal, end, Value::nil());
  return take(std::ranges::count(kKeywords, word) > 0 ? TokenKind::Symbol : TokenKind::Name, end);
}

Token Lexer::read_number() {
  const std::size_t digits_end = std::min(text_.find_first_not_of("0123456789.", at_), text_.size());
  const std::size_t end = end_of_word(text_, digits_end);
  const std::string_view suffix = text_.substr(digits_end, end - digits_end);
  const auto* unit = std::ranges::find(kUnits, suffix, &decltype(kUnits)::value_type::first);
  if (!suffix.empty() && unit == kUnits.end()) {
    throw InputError(source_.locate(digits_end),
                     fmt::format("unknown unit '{}'; a duration ends in ms, s, min or h", suffix));
  }
  const auto amount = parse_decimal(text_.substr(at_, digits_end - at_), suffix.empty() ? kOne : unit->second);
  if (!amount) {
    throw InputError(source_.locate(at_),
                     fmt::format("'{}' is malformed, or too large for 64 bits", text_.substr(at_, end - at_)));
  }
  return take(TokenKind::Literal, end, suffix.empty() ? Value::number(*amount) : Value::duration(*amount));
}

Token Lexer::read_string() {
  const std::size_t close = text_.find_first_of(text_[at_] == '"' ? "\"\n" : "'\n", at_ + 1);
  if (close == std::string_view::npos || text_[close] == '\n') {
    throw InputError(source_.locate(at_), "this quote is not closed on its line");
  }
  return take(TokenKind::String, close + 1);
}

Token Lexer::read_punctuation() {
  for (const std::string_view mark : kPunctuation) {
    if (text_.substr(at_).starts_with(mark)) return take(TokenKind::Symbol, at_ + mark.size());
  }
  const std::string_view stray = text_.substr(at_, 1);
  throw InputError(source_.locate(at_), fmt::format("unexpected '{}'{}", stray, advice_on_character(stray)));
}

Token Lexer::take(TokenKind kind, std::size_t end, Value value) {
  const std::size_t start = std::exchange(at_, end);
  return {kind, text_.substr(start, end - start), start, std::move(value)};
}

bool is_name(std::string_view text) {
  if (text.empty() || !is_letter(text.front())) return false;
  const SourceText source{std::string(text)};
  const Token token = Lexer(source).next();
  return token.kind == TokenKind::Name && token.text.size() == text.size();
}

}  // namespace npcsim::lang
