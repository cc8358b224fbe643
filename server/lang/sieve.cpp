// Arithmetic on ranges. A result may be too wide, but never too narrow, and it notes every error that could occur.
#include "lang/sieve.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "lang/arithmetic.hpp"

namespace npcsim::lang {
namespace {

Range spanning(std::initializer_list<Int128> values) {
  const auto [low, high] = std::minmax(values);
  if (low < INT64_MIN || high > INT64_MAX) return {};
  return {static_cast<std::int64_t>(low), static_cast<std::int64_t>(high), false};
}

Range truth(bool always, bool ever) { return {always ? 1 : 0, ever ? 1 : 0, false}; }
Range opposite(Range test) { return truth(test.high == 0, test.low == 0); }

Range equality_of(Range a, Range b) {
  return truth(a.low == a.high && b.low == b.high && a.low == b.low, a.low <= b.high && b.low <= a.high);
}

// For an operation whose extremes lie at the ends of its operands.
Range by_corners(Range a, Range b, auto operation) {
  return spanning(
      {operation(a.low, b.low), operation(a.low, b.high), operation(a.high, b.low), operation(a.high, b.high)});
}

Range exact_or_unknown(Op op, Range a, Range b, Range c) {
  if (a.low != a.high || b.low != b.high || c.low != c.high) return {};
  try {
    return Range::exactly(evaluate_pure(op, {a.low, b.low, c.low}));
  } catch (const InputError&) {
    return {};
  }
}

// As though no operand could fail.
Range range_of(Op op, Range a, Range b, Range c) {
  switch (op) {
    case Op::Sequence: return b;
    case Op::Add: return spanning({Int128{a.low} + b.low, Int128{a.high} + b.high});
    case Op::Subtract: return spanning({Int128{a.low} - b.high, Int128{a.high} - b.low});
    case Op::Multiply: return by_corners(a, b, [](Int128 x, Int128 y) { return x * y >> kFractionBits; });
    case Op::Divide:
      if (b.low <= 0 && b.high >= 0) return {};
      return by_corners(a, b, [](Int128 x, Int128 y) { return divide_down(x * kOne, y); });
    case Op::Remainder:
      if (b.low > 0 && (a.low != a.high || b.low != b.high)) return {0, b.high - 1, false};
      break;
    case Op::Min: return {std::min(a.low, b.low), std::min(a.high, b.high), false};
    case Op::Max: return {std::max(a.low, b.low), std::max(a.high, b.high), false};
    case Op::Abs:
      return spanning(
          {std::max({Int128{0}, Int128{a.low}, -Int128{a.high}}), std::max<Int128>(-Int128{a.low}, a.high)});
    case Op::Floor: return {pure::floor(a.low), pure::floor(a.high), false};
    case Op::Clamp: return {pure::clamp(a.low, b.low, c.low), pure::clamp(a.high, b.high, c.high), false};
    case Op::Equal: return equality_of(a, b);
    case Op::NotEqual: return opposite(equality_of(a, b));
    case Op::Less: return truth(a.high < b.low, a.low < b.high);
    case Op::LessEqual: return truth(a.high <= b.low, a.low <= b.high);
    case Op::Greater: return truth(a.low > b.high, a.high > b.low);
    case Op::GreaterEqual: return truth(a.low >= b.high, a.high >= b.low);
    case Op::Not: return equality_of(a, Range::exactly(0));
    case Op::Exists: return opposite(equality_of(a, Range::exactly(kNilBits)));
    default: break;  // the rest are known only for single values
  }
  return exact_or_unknown(op, a, b, c);
}

Range choice_between(Range test, Range then, Range otherwise) {
  Range result{std::min(then.low, otherwise.low), std::max(then.high, otherwise.high),
               then.may_fail || otherwise.may_fail};
  if (test.low > 0) result = then;
  if (test.high == 0 && test.low == 0) result = otherwise;
  result.may_fail = result.may_fail || test.may_fail;
  return result;
}

}  // namespace

bool has_tight_range(Op op) {
  constexpr Range kSome{1, 2, false};
  return op != Op::Remainder && !range_of(op, kSome, kSome, kSome).may_fail;
}

Sieve::Verdict Sieve::judge(FunctionRef<Range(const Step&)> input) const {
  // Not cleared, for speed: each step reads only earlier ones.
  union Results {
    Results() {}
    std::array<Range, kMaxSteps> of;
  } results;
  Range* next = results.of.data();
  for (const Step& step : steps) {
    Range& result = *next++;
    if (step.source < Source::Unknown) {
      result = input(step);
    } else if (step.source == Source::Unknown) {
      result = step.a != 0 ? Range{0, 1, true} : Range{};
    } else if (const Range& a = results.of[step.a], &b = results.of[step.b], &c = results.of[step.c];
               step.op == Op::If) {
      result = choice_between(a, b, c);
    } else {
      result = range_of(step.op, a, b, c);
      result.may_fail = result.may_fail || a.may_fail || b.may_fail || c.may_fail;
    }
  }
  return {filter ? results.of[*filter] : Range::exactly(1), measure ? results.of[*measure] : Range::exactly(0)};
}

bool Sieve::has(Source source) const { return std::ranges::count(steps, source, &Step::source) > 0; }

std::optional<std::size_t> Sieve::measured_term() const {
  if (!measure || steps[*measure].source != Source::MemberTerm) return std::nullopt;
  return steps[*measure].a;
}

}  // namespace npcsim::lang
