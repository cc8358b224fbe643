#include "script/pattern_cost.hpp"

#include <cctype>
#include <vector>

namespace npcsim::script {
namespace {

constexpr std::size_t kNoMatch = std::string_view::npos;
constexpr int kDeepestBacktrack = 200;  // where Lua calls a pattern too complex

enum class ItemKind : std::uint8_t { Character, Open, Close, Repeat, Balanced, Frontier, End, Malformed };

struct PatternItem {
  ItemKind kind = ItemKind::Malformed;
  std::string_view text;  // a character, class or set; or the two ends of a Balanced
  char repetition = 0;    // one of * + - ?
  std::size_t capture = 0;
};

bool in_class(unsigned char letter, unsigned char name) {
  int found = 0;
  switch (std::tolower(name)) {
    case 'a': found = std::isalpha(letter); break;
    case 'c': found = std::iscntrl(letter); break;
    case 'd': found = std::isdigit(letter); break;
    case 'g': found = std::isgraph(letter); break;
    case 'l': found = std::islower(letter); break;
    case 'p': found = std::ispunct(letter); break;
    case 's': found = std::isspace(letter); break;
    case 'u': found = std::isupper(letter); break;
    case 'w': found = std::isalnum(letter); break;
    case 'x': found = std::isxdigit(letter); break;
    case 'z': found = static_cast<int>(letter == 0); break;
    default: return letter == name;
  }
  return (found != 0) != (std::isupper(name) != 0);
}

bool in_set(unsigned char letter, std::string_view members) {
  const bool wanted = !members.starts_with('^');
  members.remove_prefix(wanted ? 0 : 1);
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(members[at]); };
  while (!members.empty()) {
    const bool is_class = members[0] == '%';
    const bool is_range = !is_class && members.size() > 2 && members[1] == '-';
    if (is_class && members.size() == 1) return (letter == ']') == wanted;
    if (is_class ? in_class(letter, byte(1)) : letter >= byte(0) && letter <= byte(is_range ? 2 : 0)) return wanted;
    members.remove_prefix(1 + (is_class ? 1 : 0) + (is_range ? 2 : 0));
  }
  return !wanted;
}

bool accepts(std::string_view single, char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  if (single[0] == '[') return in_set(byte, single.substr(1, single.size() - 2));
  if (single[0] == '%') return in_class(byte, static_cast<unsigned char>(single[1]));
  return single[0] == '.' || single[0] == letter;
}

// The length of the character, class or set that the pattern starts with; 0 if it is cut short.
std::size_t single_length(std::string_view pattern) {
  if (pattern[0] == '%') return pattern.size() > 1 ? 2 : 0;
  if (pattern[0] != '[') return 1;
  const std::size_t first = pattern.starts_with("[^") ? 2 : 1;
  for (std::size_t at = first; at < pattern.size(); at += pattern[at] == '%' ? 2 : 1) {
    if (pattern[at] == ']' && at > first) return at + 1;
  }
  return 0;
}

class PatternReader {
 public:
  explicit PatternReader(std::string_view pattern) : rest_(pattern) {}

  std::vector<PatternItem> read_all() {
    std::vector<PatternItem> items;
    while (!rest_.empty() && (items.empty() || items.back().kind != ItemKind::Malformed)) items.push_back(read_item());
    return items;
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  PatternItem read_item() {
    if (rest_[0] == '(' || rest_[0] == ')') return read_bracket();
    if (rest_ == "$") return {ItemKind::End, take(1)};
    if (rest_.starts_with("%b"))
      return rest_.size() < 4 ? PatternItem() : PatternItem{ItemKind::Balanced, take(4).substr(2)};
    if (rest_.starts_with("%f")) {
      const std::size_t length = rest_.starts_with("%f[") ? single_length(rest_.substr(2)) : 0;
      return length == 0 ? PatternItem() : PatternItem{ItemKind::Frontier, take(2 + length).substr(2)};
    }
    if (rest_.size() > 1 && rest_[0] == '%' && rest_[1] >= '0' && rest_[1] <= '9') {
      const auto capture = static_cast<std::size_t>(take(2)[1] - '1');
      return capture < captures_ ? PatternItem{.kind = ItemKind::Repeat, .capture = capture} : PatternItem();
    }
    const std::size_t length = single_length(rest_);
    if (length == 0) return {};
    PatternItem item{ItemKind::Character, take(length)};
    if (!rest_.empty() && std::string_view("*+-?").find(rest_[0]) != std::string_view::npos)
      item.repetition = take(1)[0];
    return item;
  }

  PatternItem read_bracket() {
    if (take(1) == "(") {
      open_.push_back(captures_++);
      return {.kind = ItemKind::Open, .capture = open_.back()};
    }
    if (open_.empty()) return {};
    const std::size_t capture = open_.back();
    open_.pop_back();
    return {.kind = ItemKind::Close, .capture = capture};
  }

  std::string_view rest_;
  std::size_t captures_ = 0;
  std::vector<std::size_t> open_;
};

class Rehearsal {
 public:
  Rehearsal(std::string_view text, std::string_view pattern, std::uint64_t limit)
      : text_(text), items_(PatternReader(pattern).read_all()), captures_(items_.size()), limit_(limit) {}

  std::uint64_t steps() const { return steps_; }
  bool over() const { return malformed_ || steps_ > limit_; }

  // Where a match of the items from `item` on ends, if it starts at `at`.
  std::size_t match(std::size_t item, std::size_t at, int depth = 0) {
    malformed_ = malformed_ || depth > kDeepestBacktrack;
    for (++steps_; item < items_.size() && at != kNoMatch && !over(); ++item, ++steps_) {
      const PatternItem& wanted = items_[item];
      if (wanted.repetition == 0) {
        at = pass(item, at);
      } else if (accepts_at(wanted, at)) {
        return match_repeated(item, at, depth + 1);
      } else if (wanted.repetition == '+') {
        return kNoMatch;
      }
    }
    return over() ? kNoMatch : at;
  }

 private:
  struct Capture {
    std::size_t start = 0;
    std::size_t end = kNoMatch;  // none for `()`, which captures a position
  };

  bool accepts_at(const PatternItem& item, std::size_t at) {
    steps_ += 1 + item.text.size() / 8;
    return at < text_.size() && accepts(item.text, text_[at]);
  }

  std::size_t match_repeated(std::size_t item, std::size_t at, int depth) {
    const PatternItem& wanted = items_[item];
    std::size_t end = at;
    if (wanted.repetition == '-') {
      for (;; ++end) {
        const std::size_t found = match(item + 1, end, depth);
        if (found != kNoMatch || over() || !accepts_at(wanted, end)) return found;
      }
    }
    for (++end; wanted.repetition != '?' && !over() && accepts_at(wanted, end);) ++end;
    for (const std::size_t shortest = wanted.repetition == '+' ? at + 1 : at;; --end) {
      // Lua goes no deeper to leave out an optional character.
      const std::size_t found = match(item + 1, end, wanted.repetition == '?' && end == at ? depth - 1 : depth);
      if (found != kNoMatch || over() || end == shortest) return found;
    }
  }

  std::size_t pass(std::size_t item, std::size_t at) {
    const PatternItem& wanted = items_[item];
    switch (wanted.kind) {
      case ItemKind::Character: return accepts_at(wanted, at) ? at + 1 : kNoMatch;
      case ItemKind::Open: captures_[wanted.capture] = {at}; break;
      case ItemKind::Close:
        captures_[wanted.capture].end = items_[item - 1].kind == ItemKind::Open ? kNoMatch : at;
        break;
      case ItemKind::Repeat: return pass_repeat(captures_[wanted.capture], at);
      case ItemKind::Balanced: return pass_balanced(wanted.text[0], wanted.text[1], at);
      case ItemKind::Frontier: return at_frontier(wanted.text, at) ? at : kNoMatch;
      case ItemKind::End: return at == text_.size() ? at : kNoMatch;
      case ItemKind::Malformed: malformed_ = true; break;
    }
    return at;
  }

  bool at_frontier(std::string_view set, std::size_t at) {
    steps_ += set.size() / 4;
    return !accepts(set, at == 0 ? '\0' : text_[at - 1]) && accepts(set, at < text_.size() ? text_[at] : '\0');
  }

  std::size_t pass_repeat(Capture capture, std::size_t at) {
    if (capture.end == kNoMatch) return kNoMatch;
    const std::string_view earlier = text_.substr(capture.start, capture.end - capture.start);
    steps_ += earlier.size() / 16;
    return text_.substr(at).starts_with(earlier) ? at + earlier.size() : kNoMatch;
  }

  std::size_t pass_balanced(char opening, char closing, std::size_t at) {
    if (at == text_.size() || text_[at] != opening) return kNoMatch;
    for (std::size_t open = 1; ++at < text_.size(); ++steps_) {
      if (text_[at] == closing && --open == 0) return at + 1;
      if (text_[at] == opening && opening != closing) ++open;
    }
    return kNoMatch;
  }

  std::string_view text_;
  std::vector<PatternItem> items_;
  std::vector<Capture> captures_;
  std::uint64_t limit_;
  std::uint64_t steps_ = 0;
  bool malformed_ = false;
};

}  // namespace

PatternCost pattern_cost(std::string_view text, std::size_t start, std::string_view pattern, Search search,
                         std::uint64_t limit) {
  constexpr std::uint64_t kStepsToReadCharacter = 4;
  PatternCost cost{.steps = pattern.size() * kStepsToReadCharacter};
  if (cost.steps > limit) return cost;
  const bool anchored = search != Search::Iterate && pattern.starts_with('^');
  Rehearsal rehearsal(text, pattern.substr(anchored ? 1 : 0), limit);
  std::size_t last_end = kNoMatch;
  for (std::size_t at = start; at <= text.size() && !rehearsal.over();) {
    const std::size_t end = rehearsal.match(0, at);
    const bool found = end != kNoMatch && end != last_end;
    if (found) {
      ++cost.matches;
      last_end = end;
    }
    if (anchored || (found && search == Search::First)) break;
    at = found ? end : at + 1;
  }
  cost.steps += rehearsal.steps();
  return cost;
}

}  // namespace npcsim::script
