// Cuts code into tokens.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/source.hpp"
#include "core/value.hpp"

namespace npcsim::lang {

// A Symbol is punctuation or a keyword.
enum class TokenKind : std::uint8_t { Name, Symbol, Literal, String, End };

struct Token {
  TokenKind kind = TokenKind::End;
  std::string_view text;  // as written, a string's quotes included
  std::size_t offset = 0;
  Value value;  // a Literal's
};

class Lexer {
 public:
  explicit Lexer(const SourceText& source) : source_(source), text_(source.text) {}

  // Throws InputError at what is no token.
  Token next();

 private:
  void skip_blanks_and_comments();
  Token read_word();
  Token read_number();
  Token read_string();
  Token read_punctuation();
  Token take(TokenKind kind, std::size_t end, Value value = {});

  const SourceText& source_;
  std::string_view text_;
  std::size_t at_ = 0;
};

// Whether code can use this as the name of a variable.
bool is_name(std::string_view text);

}  // namespace npcsim::lang
