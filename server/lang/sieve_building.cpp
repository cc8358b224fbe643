// Finds a query's terms and steps.
#include <algorithm>
#include <map>

#include "lang/arithmetic.hpp"
#include "lang/builtins.hpp"
#include "lang/sieve.hpp"

namespace npcsim::lang {
namespace {

using Source = Sieve::Source;

struct Needs {
  bool member = false;
  bool asker = false;
  bool outer_local = false;
  bool inner_local = false;  // one that the condition declares outside this part of it
  bool third_party = false;
};

bool needs_asker(const Node& node) {
  if (const Builtin* builtin = find_builtin(node.op)) {
    return builtin->effect == Effect::Senses || (builtin->effect == Effect::Gathers && !node.everyone);
  }
  return node.op == Op::Self || node.op == Op::Sender || node.op == Op::EventValue || node.op == Op::Var ||
         node.op == Op::Call;
}

bool same_code(const Node& a, const Node& b) {
  return a.op == b.op && a.immediate == b.immediate && a.columns == b.columns && a.everyone == b.everyone &&
         a.as_member == b.as_member && a.candidate == b.candidate &&
         std::ranges::equal(a.operands, b.operands, same_code) && std::ranges::equal(a.filter, b.filter, same_code) &&
         std::ranges::equal(a.measure, b.measure, same_code);
}

class SieveBuilder {
 public:
  explicit SieveBuilder(const Node& query) : query_(query) {}

  Sieve build() && {
    if (!query_.filter.empty()) sieve_.filter = root(query_.filter[0]);
    in_filter_ = false;
    if (!query_.measure.empty()) {
      sieve_.measure = query_.as_member ? measure_as_member(query_.measure[0]) : root(query_.measure[0]);
    }
    return std::move(sieve_);
  }

 private:
  struct TooLarge {};

  std::uint8_t root(const Node& node) {
    const Sieve before = sieve_;
    try {
      return step(node, false, false);
    } catch (const TooLarge&) {
      sieve_ = before;
      return unknown(node);
    }
  }

  std::uint8_t measure_as_member(const Node& node) {
    const Needs needs = needs_of(node);
    if (needs.outer_local || sieve_.member_terms.size() == Sieve::kMaxMemberTerms) return unknown(node);
    sieve_.member_terms.push_back({.code = node, .as_member = true});
    return add({.source = Source::MemberTerm, .a = static_cast<std::uint8_t>(sieve_.member_terms.size() - 1)});
  }

  // `negated` is under an odd number of `not`s; `looked_up` is inside a test that few values pass.
  std::uint8_t step(const Node& node, bool negated, bool looked_up) {
    // Room is kept for an operation's own step, and for the two roots.
    if (++steps_begun_ > Sieve::kMaxSteps - 2) throw TooLarge{};
    const Needs needs = needs_of(node);
    if (node.type == StaticType::Dynamic) return unknown(node);
    if (!needs.inner_local && !needs.member) return asker_term(node);
    if (!needs.inner_local && !needs.asker && !needs.outer_local) return member_term(node, needs, looked_up);
    if (node.op == Op::Local && aliases_.contains(node.immediate)) return aliases_[node.immediate];
    if (node.op == Op::Sequence) return sequence(node, negated, looked_up);
    if ((node.op == Op::Distance || node.op == Op::Sees) && is_members_place(node.operands[0])) {
      return add({node.op == Op::Distance ? Source::Distance : Source::Sight});
    }
    if (node.op != Op::If && !is_pure(node.op)) return unknown(node);

    if (node.op != Op::If && !has_tight_range(node.op)) sieve_.is_opaque = true;
    looked_up = looked_up || node.op == Op::Abs || node.op == (negated ? Op::NotEqual : Op::Equal);
    std::array<std::uint8_t, 3> parts{};
    for (std::size_t at = 0; at < parts.size(); ++at) {
      parts[at] =
          at < node.operands.size() ? step(node.operands[at], negated != (node.op == Op::Not), looked_up) : parts[0];
    }
    return add({Source::Operation, node.op, parts[0], parts[1], parts[2]});
  }

  // Locals that are set and then used, as an inlined function's parameters are.
  std::uint8_t sequence(const Node& node, bool negated, bool looked_up) {
    if (node.operands.empty()) return unknown(node);
    const std::span<const Node> settings = std::span(node.operands).first(node.operands.size() - 1);
    if (!std::ranges::all_of(settings, [](const Node& part) { return part.op == Op::SetLocal; })) return unknown(node);
    const std::map<std::int64_t, std::uint8_t> outer_aliases = aliases_;
    std::vector<std::uint8_t> values;
    for (const Node& setting : settings) {
      ++steps_begun_;
      values.push_back(step(setting.operands[0], false, true));
      aliases_[setting.immediate] = values.back();
    }
    std::uint8_t result = step(node.operands.back(), negated, looked_up);
    aliases_ = outer_aliases;
    for (const std::uint8_t value : values) result = add({Source::Operation, Op::Sequence, value, result, result});
    return result;
  }

  std::uint8_t member_term(const Node& node, const Needs& needs, bool looked_up) {
    std::vector<Sieve::Term>& terms = sieve_.member_terms;
    auto term = std::ranges::find_if(terms, [&](const Sieve::Term& known) { return same_code(known.code, node); });
    // One that is used twice is usually held between two bounds.
    if (term != terms.end() && in_filter_) looked_up = true;
    if (term == terms.end()) {
      if (terms.size() == Sieve::kMaxMemberTerms) throw TooLarge{};
      term = terms.insert(term, {.code = node, .in_filter = in_filter_});
    }
    term->is_key = term->is_key || (looked_up && in_filter_);
    sieve_.reads_third_parties = sieve_.reads_third_parties || needs.third_party;
    return add({.source = Source::MemberTerm, .a = static_cast<std::uint8_t>(term - terms.begin())});
  }

  std::uint8_t asker_term(const Node& node) {
    sieve_.asker_terms.push_back({node});
    return add({.source = Source::AskerTerm, .a = static_cast<std::uint8_t>(sieve_.asker_terms.size() - 1)});
  }

  std::uint8_t unknown(const Node& node) {
    sieve_.is_opaque = true;
    return add({.source = Source::Unknown, .a = node.type == StaticType::Boolean});
  }

  std::uint8_t add(Sieve::Step added) {
    sieve_.steps.push_back(added);
    return static_cast<std::uint8_t>(sieve_.steps.size() - 1);
  }

  bool is_members_place(const Node& node) const {
    return (node.op == Op::PlaceOf || node.op == Op::PlaceOrNowhere) && node.operands[0].op == Op::Local &&
           node.operands[0].immediate == query_.candidate;
  }

  Needs needs_of(const Node& node) const {
    Needs needs;
    std::vector<std::int64_t> declared;
    gather_needs(node, declared, needs);
    return needs;
  }

  // Locals are numbered as they are declared, so those of the code round the query come before its candidate.
  void gather_needs(const Node& node, std::vector<std::int64_t>& declared, Needs& needs) const {
    if (node.op == Op::Local && node.immediate <= query_.candidate) {
      (node.immediate == query_.candidate ? needs.member : needs.outer_local) = true;
    } else if (node.op == Op::Local && std::ranges::count(declared, node.immediate) == 0) {
      needs.inner_local = true;
    }
    needs.asker = needs.asker || needs_asker(node);
    needs.third_party = needs.third_party || node.op == Op::ToNpc || node.op == Op::Claimed || node.everyone;
    const std::size_t declared_outside = declared.size();
    for (const Node& operand : node.operands) {
      gather_needs(operand, declared, needs);
      if (node.op == Op::If) declared.resize(declared_outside);
    }
    if (node.op == Op::SetLocal) declared.push_back(node.immediate);
    if (!node.filter.empty() || !node.measure.empty()) declared.push_back(node.candidate);
    for (const Node& filter : node.filter) gather_needs(filter, declared, needs);
    const bool asker_outside = needs.asker;
    for (const Node& measure : node.measure) gather_needs(measure, declared, needs);
    if (node.as_member) needs.asker = asker_outside;
  }

  const Node& query_;
  Sieve sieve_;
  std::map<std::int64_t, std::uint8_t> aliases_;  // the step that each inner local holds
  std::size_t steps_begun_ = 0;
  bool in_filter_ = true;
};

}  // namespace

Sieve make_sieve(const Node& query) { return SieveBuilder(query).build(); }

}  // namespace npcsim::lang
