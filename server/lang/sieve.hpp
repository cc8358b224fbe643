// A query's condition and measure, taken apart so that whole groups of candidates can be judged at once.
// Its terms are the largest parts that depend on the candidate alone, or not on the candidate at all. Its steps
// combine them again, on ranges of values instead of single ones.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/function_ref.hpp"
#include "lang/tree.hpp"

namespace npcsim::lang {

// Holds every value that an expression can have over a group of candidates. Both ends are inside.
struct Range {
  std::int64_t low = INT64_MIN;
  std::int64_t high = INT64_MAX;
  bool may_fail = true;

  static Range exactly(std::int64_t value) { return {value, value, false}; }
  bool is_exact() const { return low == high && !may_fail; }
  friend bool operator==(const Range&, const Range&) = default;
};

struct Sieve {
  static constexpr std::size_t kMaxMemberTerms = 8;
  static constexpr std::size_t kMaxSteps = 64;

  struct Term {
    Node code;
    bool as_member = false;  // it runs as the candidate, not with the candidate as `it`
    bool in_filter = false;
    bool is_key = false;      // candidates are looked up by it, so they are best grouped by its value
    std::uint32_t start = 0;  // of its routine in the bytecode
  };

  // Only the first four need anything but earlier steps.
  enum class Source : std::uint8_t { MemberTerm, AskerTerm, Distance, Sight, Unknown, Operation };

  struct Step {
    Source source = Source::Unknown;
    Op op = Op::Constant;
    std::uint8_t a = 0;  // a term's number, or earlier steps
    std::uint8_t b = 0;
    std::uint8_t c = 0;
  };

  struct Verdict {
    Range filter;
    Range measure;
  };

  // `input` gives the range of each step that is no operation.
  Verdict judge(FunctionRef<Range(const Step&)> input) const;
  bool has(Source source) const;
  // The member term that is the whole measure, if one is.
  std::optional<std::size_t> measured_term() const;

  std::vector<Term> member_terms;
  std::vector<Term> asker_terms;
  std::vector<Step> steps;
  std::optional<std::uint8_t> filter;  // the steps that give these two
  std::optional<std::uint8_t> measure;
  bool reads_third_parties = false;  // a member term reads NPCs other than the candidate, and one may be the asker
  bool is_opaque = false;            // ranges say little, so a query may have to try every candidate
};

// Whether a narrower range of operands gives a narrower result.
bool has_tight_range(Op op);

// For a call that has a filter or a measure.
Sieve make_sieve(const Node& query);

}  // namespace npcsim::lang
