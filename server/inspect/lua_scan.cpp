#include "inspect/lua_scan.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace npcsim::inspect {
namespace {

struct LuaToken {
  std::string_view text;  // a string's is without its quotes
  bool is_string = false;
  int line = 0;
  int column = 0;

  bool is(std::string_view spelling) const { return !is_string && text == spelling; }
};

bool is_word_byte(char byte) {
  return byte == '_' || (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

// The length of the "[==[" that the text starts with, or 0.
std::size_t long_bracket_length(std::string_view text) {
  const std::size_t second = text.find_first_not_of('=', 1);
  return text.starts_with('[') && second != std::string_view::npos && text[second] == '[' ? second + 1 : 0;
}

std::size_t length_through(std::string_view text, const std::string& ending) {
  return std::min(text.find(ending), text.size() - ending.size()) + ending.size();
}

// Of the comment, string, word or single byte that the text starts with.
std::size_t lexeme_length(std::string_view text) {
  const bool is_comment = text.starts_with("--");
  if (const std::size_t bracket = long_bracket_length(text.substr(is_comment ? 2 : 0)); bracket > 0) {
    return length_through(text, ']' + std::string(bracket - 2, '=') + ']');
  }
  if (is_comment) return length_through(text, "\n");
  if (text[0] != '"' && text[0] != '\'') {
    return std::max<std::size_t>(std::ranges::find_if_not(text, is_word_byte) - text.begin(), 1);
  }
  std::size_t at = 1;
  while (at < text.size() && text[at] != text[0]) at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

std::vector<LuaToken> read_tokens(std::string_view text) {
  std::vector<LuaToken> tokens;
  int line = 1;
  int column = 1;
  while (!text.empty()) {
    const bool is_shebang = line == 1 && column == 1 && text[0] == '#';
    const std::string_view lexeme = text.substr(0, is_shebang ? length_through(text, "\n") : lexeme_length(text));
    text.remove_prefix(lexeme.size());
    const std::size_t quote = lexeme[0] == '"' || lexeme[0] == '\'' ? 1 : long_bracket_length(lexeme);
    if (!is_shebang && !lexeme.starts_with("--") && lexeme[0] > ' ') {
      tokens.push_back(
          {lexeme.substr(quote, lexeme.size() - 2 * quote), quote > 0, line, column + static_cast<int>(quote)});
    }
    for (const char byte : lexeme) {
      line += static_cast<int>(byte == '\n');
      column = byte == '\n' ? 1 : column + static_cast<int>(!continues_character(byte));
    }
  }
  return tokens;
}

int change_of_depth(const LuaToken& token) {
  const auto is = [&](std::string_view spelling) { return token.is(spelling); };
  if (std::ranges::any_of(std::array{"(", "[", "{", "function", "if", "do", "repeat"}, is)) return 1;
  return std::ranges::any_of(std::array{")", "]", "}", "end", "until"}, is) ? -1 : 0;
}

class LuaScanner {
 public:
  LuaScanner(std::shared_ptr<const SourceFile> file, LuaScan& scan)
      : file_(std::move(file)), tokens_(read_tokens(file_->text)), scan_(scan) {}

  void run() {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      const LuaToken& token = tokens_[at];
      (token.is_string ? scan_.strings : scan_.names).emplace(token.text);
      const bool is_member =
          this->token(at - 1).is(":") || (this->token(at - 1).is(".") && !this->token(at - 2).is("."));
      if (!token.is_string && !is_member) scan_.bare_names.emplace(token.text);
      if (token.is("function") && open_.empty()) begin_function(at);
      if (token.is(",") && !open_.empty()) ++open_.back().argument;
      if (token.is_string && !open_.empty() && is_whole_argument(at)) note_argument(token, open_.back());
      const int change = change_of_depth(token);
      if (change > 0) open_.push_back({at});
      if (change < 0 && !open_.empty()) open_.pop_back();
      if (open_.empty()) function_ = {};
    }
  }

 private:
  // A bracket or block that has not closed yet.
  struct Opening {
    std::size_t at = 0;
    int argument = 0;
  };

  // Past either end there are only empty tokens.
  LuaToken token(std::size_t at) const { return at < tokens_.size() ? tokens_[at] : LuaToken(); }

  void begin_function(std::size_t at) {
    if (token(at - 1).is("local") || !token(at + 2).is("(")) return;
    function_ = token(at + 1).text;
    own_npc_ = token(at + 3).is(")") ? "self" : token(at + 3).text;
  }

  // One with an escape is left out, since its text is not its value.
  bool is_whole_argument(std::size_t at) const {
    return token(open_.back().at).is("(") && (token(at - 1).is("(") || token(at - 1).is(",")) &&
           (token(at + 1).is(")") || token(at + 1).is(",")) && token(at).text.find('\\') == std::string_view::npos;
  }

  // The first argument after the bracket at `at`, if it is a string.
  std::string_view first_string(std::size_t at) const {
    const bool is_whole = token(at + 2).is(",") || token(at + 2).is(")");
    return token(at).is("(") && token(at + 1).is_string && is_whole ? token(at + 1).text : "";
  }

  // Of an argument that is no more than a call such as nearest("bed", 5).
  std::string_view selector_of_choice(std::size_t at) const {
    if (!token(at).is("nearest") && !token(at).is("nearest_visible")) return {};
    std::size_t end = at + 1;
    for (int depth = change_of_depth(token(end)); depth > 0 && end < tokens_.size();)
      depth += change_of_depth(token(++end));
    return token(end + 1).is(",") ? first_string(at + 1) : "";
  }

  void note_argument(const LuaToken& literal, const Opening& call) {
    const bool is_method = token(call.at - 2).is(":");
    if (token(call.at - 2).is(".") && !token(call.at - 3).is(".")) return;
    const auto is = [&](std::string_view function, int argument) {
      return token(call.at - 1).is(function) && call.argument == argument && is_method == (function == "SetScriptName");
    };
    LuaLiteral found{std::string(literal.text), {file_, literal.line, literal.column}};
    if (is("raise", 0) || is("send", 1) || is("broadcast", 2)) {
      if (is("raise", 0)) found.own_move_of = function_;
      if (is("send", 1)) found.receivers = selector_of_choice(call.at + 1);
      if (is("broadcast", 2)) found.receivers = first_string(call.at);
      scan_.events.push_back(std::move(found));
    } else if (is("SetScriptName", 0) || is("set_state", 1)) {
      const bool is_own = is_method ? token(call.at - 3).is(own_npc_) && !token(call.at - 4).is(".")
                                    : token(call.at + 1).is(own_npc_) && token(call.at + 2).is(",");
      if (is_own) found.own_move_of = function_;
      scan_.states.push_back(std::move(found));
    }
  }

  std::shared_ptr<const SourceFile> file_;
  std::vector<LuaToken> tokens_;
  LuaScan& scan_;
  std::vector<Opening> open_;
  std::string_view function_;  // the global one being read
  std::string_view own_npc_;   // its first parameter
};

}  // namespace

LuaScan scan_scripts(const program::Scenario& scenario) {
  LuaScan scan;
  for (const std::shared_ptr<const SourceFile>& file : scenario.script_files) LuaScanner(file, scan).run();
  return scan;
}

}  // namespace npcsim::inspect
