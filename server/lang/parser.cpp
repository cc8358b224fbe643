#include "lang/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.hpp"
#include "lang/lexer.hpp"

namespace npcsim::lang {
namespace {

constexpr int kUnaryRank = 6;
constexpr std::string_view kLoopExample = "'for n = 1, 5 do ... end'";

// Lua's order; 0 for what is no binary operator.
int rank_of(const Token& token) {
  constexpr auto kRanks = std::to_array<std::pair<std::string_view, int>>({{"or", 1},
                                                                           {"and", 2},
                                                                           {"==", 3},
                                                                           {"~=", 3},
                                                                           {"!=", 3},
                                                                           {"<", 3},
                                                                           {"<=", 3},
                                                                           {">", 3},
                                                                           {">=", 3},
                                                                           {"+", 4},
                                                                           {"-", 4},
                                                                           {"*", 5},
                                                                           {"/", 5},
                                                                           {"%", 5}});
  for (const auto& [spelling, rank] : kRanks) {
    if (token.text == spelling) return rank;
  }
  return 0;
}

class Parser {
 public:
  explicit Parser(const SourceText& source, bool in_function = false)
      : source_(source), lexer_(source), token_(lexer_.next()), in_function_(in_function) {}

  // Whether the text starts as only a statement can: with a keyword, an assignment, or a call that more follows.
  bool at_statement() const {
    if (token_.kind == TokenKind::End || at("if") || at("local") || at(";") || at_loop()) return true;
    if (token_.kind != TokenKind::Name) return false;
    Parser ahead = *this;
    const bool is_call = ahead.suffixed().form == Form::Call;
    if (ahead.at_assignment()) return true;
    return is_call && (ahead.token_.kind == TokenKind::Name || ahead.at(";") || ahead.at("if") || ahead.at("local"));
  }

  Syntax block() {
    Syntax list = start(Form::Block, token_);
    while (!at_end_of_block()) {
      if (!accept(";")) adopt(list, statement());
    }
    return list;
  }

  Syntax argument() {
    const std::size_t begin = token_.offset;
    Syntax value = expression();
    if (!at("where")) return value;
    Syntax where = start(Form::Where, advance());
    adopt(where, std::move(value));
    adopt(where, expression());
    where.text = text_since(begin);
    return where;
  }

  void finish() const {
    if (at("=")) fail("'=' assigns; to compare, write '=='");
    if (token_.kind != TokenKind::End) fail(fmt::format("unexpected '{}'", token_.text));
  }

 private:
  Syntax statement() {
    if (at("if")) return conditional();
    if (accept("local")) {
      Syntax local = start(Form::Local, name());
      expect("=");
      adopt(local, expression());
      return local;
    }
    if (at_loop() && token_.text == "return") {
      if (!in_function_) fail("'return' belongs in [functions]; here, put the rest under an 'else'");
      if (loops_open_ > 0) fail("'return' cannot leave a loop; keep the result in a local, and return that after it");
      Syntax result = start(Form::Return, advance());
      if (!at_end_of_block() && !at(";")) adopt(result, expression());
      return result;
    }
    if (at_loop() && token_.text == "for") return loop();
    if (at_loop()) fail(fmt::format("code blocks have no '{}'; write {}, or a Lua script", token_.text, kLoopExample));
    if (at("/")) fail("unexpected '/'; a comment in code starts with --");
    if (token_.kind != TokenKind::Name) fail_expecting("a statement");
    Syntax target = suffixed();
    if (target.form == Form::Call) return target;
    if (!at_assignment()) fail_as_statement(target.text);
    Syntax assignment = start(Form::Assign, advance());
    adopt(assignment, std::move(target));
    adopt(assignment, expression());
    return assignment;
  }

  // Starts at `if` or `elseif`.
  Syntax conditional() {
    descend();
    Syntax choice = start(Form::If, advance());
    adopt(choice, expression());
    if (at("=")) finish();
    expect("then");
    adopt(choice, block());
    if (at("elseif")) {
      adopt(choice, conditional());
    } else {
      const bool has_else = accept("else");
      const bool nests_if = has_else && at("if");
      adopt(choice, has_else ? block() : Syntax{});
      if (nests_if && !at("end"))
        fail_expecting("'end'", "; 'else if' needs an 'end' of its own, and 'elseif' does not");
      expect("end");
    }
    --depth_;
    return choice;
  }

  // Starts at `for`.
  Syntax loop() {
    descend();
    advance();
    Syntax result = start(Form::For, name());
    if (!accept("="))
      fail_expecting("'='", fmt::format("; a loop counts, as in {}, and only Lua has lists", kLoopExample));
    adopt(result, expression());
    expect(",");
    adopt(result, expression());
    adopt(result, accept(",") ? expression() : Syntax{Form::Literal, "1", token_.offset, "1", Value::number(kOne)});
    if (token_.text != "do") fail_expecting("'do'");
    advance();
    ++loops_open_;
    adopt(result, block());
    --loops_open_;
    expect("end");
    --depth_;
    return result;
  }

  Syntax expression(int weakest_rank = 1) {
    descend();
    const std::size_t begin = token_.offset;
    Syntax left = at("not") || at("-") ? unary() : suffixed();
    for (int rank = rank_of(token_); rank >= weakest_rank; rank = rank_of(token_)) {
      left = wrap(Form::Binary, advance(), std::move(left));
      adopt(left, expression(rank + 1));
      left.text = text_since(begin);
    }
    --depth_;
    return left;
  }

  Syntax unary() {
    Syntax operation = start(Form::Unary, advance());
    adopt(operation, expression(kUnaryRank));
    operation.text = text_since(operation.offset);
    return operation;
  }

  Syntax suffixed() {
    const std::size_t begin = token_.offset;
    Syntax value = primary();
    while (accept(".")) {
      value = wrap(Form::Member, name(), std::move(value));
      value.text = text_since(begin);
      if (at("(")) fail(fmt::format("'{}' cannot be called; a function goes by its bare name", value.text));
    }
    return value;
  }

  Syntax primary() {
    if (accept("(")) {
      Syntax inner = expression();
      expect(")");
      return inner;
    }
    if (token_.kind == TokenKind::Literal) return start(Form::Literal, advance());
    if (token_.kind == TokenKind::String) {
      Syntax string = start(Form::String, advance());
      string.word = string.word.substr(1, string.word.size() - 2);
      return string;
    }
    if (token_.kind != TokenKind::Name) fail_expecting("a value");
    const Token word = advance();
    return accept("(") ? call(word) : start(Form::Name, word);
  }

  Syntax call(const Token& function) {
    Syntax result = start(Form::Call, function);
    if (!at(")")) adopt(result, argument());
    while (accept(",")) adopt(result, argument());
    expect(")");
    result.text = text_since(function.offset);
    return result;
  }

  static Syntax start(Form form, const Token& token) {
    return {form, token.text, token.offset, token.text, token.value};
  }

  Syntax wrap(Form form, const Token& token, Syntax first) const {
    Syntax outer = start(form, token);
    adopt(outer, std::move(first));
    return outer;
  }

  // Later passes recurse over the tree, which a long chain of operators makes deep without any brackets.
  void adopt(Syntax& parent, Syntax part) const {
    parent.height = std::max(parent.height, part.height + 1);
    check_nesting(parent.height);
    parent.parts.push_back(std::move(part));
  }

  void descend() { check_nesting(++depth_); }

  void check_nesting(int depth) const {
    if (depth > kMaxNesting) fail(fmt::format("code may nest at most {} deep", kMaxNesting));
  }

  // These words stay free as names, so they count only where no assignment follows.
  bool at_loop() const {
    if (token_.text != "for" && token_.text != "while" && token_.text != "repeat" && token_.text != "return")
      return false;
    return !Lexer(lexer_).next().text.ends_with('=');
  }

  bool at_assignment() const { return at("=") || at("+=") || at("-=") || at("*=") || at("/="); }

  bool at_end_of_block() const { return token_.kind == TokenKind::End || at("end") || at("else") || at("elseif"); }

  bool at(std::string_view symbol) const { return token_.kind == TokenKind::Symbol && token_.text == symbol; }

  Token advance() {
    taken_until_ = token_.offset + token_.text.size();
    return std::exchange(token_, lexer_.next());
  }

  bool accept(std::string_view symbol) {
    if (!at(symbol)) return false;
    advance();
    return true;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) fail_expecting(fmt::format("'{}'", symbol));
  }

  Token name() {
    if (token_.kind != TokenKind::Name) fail_expecting("a name");
    return advance();
  }

  std::string_view text_since(std::size_t begin) const {
    return std::string_view(source_.text).substr(begin, taken_until_ - begin);
  }

  [[noreturn]] void fail_as_statement(std::string_view target) const {
    const std::string_view rest = std::string_view(source_.text).substr(token_.offset);
    std::string advice;
    if (rest.starts_with("++")) advice = fmt::format("; write {} += 1", target);
    if (rest.starts_with("%=")) advice = fmt::format("; write {0} = {0} % ...", target);
    if (target == "break") advice = "; a loop takes all its turns, so put the rest under an 'if'";
    if (target == "elif" || target == "elsif") advice = "; did you mean 'elseif'?";
    fail_expecting(fmt::format("'=' or '(' after '{}'", target), advice);
  }

  [[noreturn]] void fail_expecting(std::string_view wanted, std::string_view advice = {}) const {
    if (token_.kind == TokenKind::End) fail(fmt::format("expected {}, but the code ends{}", wanted, advice));
    fail(fmt::format("expected {}, not '{}'{}", wanted, token_.text, advice));
  }

  [[noreturn]] void fail(std::string message) const {
    throw InputError(source_.locate(token_.kind == TokenKind::End ? taken_until_ : token_.offset), std::move(message));
  }

  const SourceText& source_;
  Lexer lexer_;
  Token token_;
  bool in_function_;
  std::size_t taken_until_ = 0;
  int depth_ = 0;
  int loops_open_ = 0;
};

}  // namespace

Syntax parse_block(const SourceText& source) {
  Parser parser(source);
  Syntax block = parser.block();
  parser.finish();
  return block;
}

Syntax parse_expression(const SourceText& source) {
  Parser parser(source);
  Syntax expression = parser.argument();
  parser.finish();
  return expression;
}

Syntax parse_function(const SourceText& source) {
  Parser parser(source, true);
  Syntax body = parser.at_statement() ? parser.block() : parser.argument();
  parser.finish();
  return body;
}

}  // namespace npcsim::lang
