#include "lang/emitter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace npcsim::lang {
namespace {

class Emitter {
 public:
  Emitter(const Code& code, std::size_t locals, bool with_notes)
      : code_(code), free_(locals), with_notes_(with_notes) {}

  Bytecode finish(const Node& tree) && {
    routine(tree);
    return std::move(out_);
  }

 private:
  using Jumps = std::vector<std::size_t>;

  void routine(const Node& node) {
    const std::size_t mark = free_;
    add({.op = Op::Return, .in = {value(node)}}, node);
    free_ = mark;
  }

  // The register that holds the node's value, until the caller resets `free_`.
  Register value(const Node& node) {
    if (node.op == Op::Local && !with_notes_) return static_cast<Register>(node.immediate);
    if (free_ == kRegisters) {
      throw InputError(code_.locate(node.offset), fmt::format("code may hold at most {} values at once", kRegisters));
    }
    const auto result = static_cast<Register>(free_++);
    put(node, result);
    return result;
  }

  void put(const Node& node, Register result) {
    const std::size_t mark = free_;
    switch (node.op) {
      case Op::Local:
        add({.op = Op::Copy, .result = result, .in = {static_cast<Register>(node.immediate)}}, node);
        break;
      case Op::SetLocal: set_local(node); break;
      case Op::Sequence: sequence(node, result); break;
      case Op::If: choice(node, result); break;
      case Op::While: loop(node, result); break;
      default: operation(node, result);
    }
    if (with_notes_ && !node.label.empty())
      add({.op = Op::Note, .result = result, .in = {result}}, node).name = node.label;
    free_ = mark;
  }

  // Only the last step may write the result, which can be a local that the others read.
  void sequence(const Node& node, Register result) {
    for (const Node& step : node.operands) {
      const std::size_t mark = free_;
      if (&step == &node.operands.back() || node.type == StaticType::Nothing) {
        put(step, result);
      } else {
        value(step);
      }
      free_ = mark;
    }
  }

  // A value is written only by its last instruction, so it can go straight to a local that it also reads.
  void set_local(const Node& node) { put(node.operands[0], static_cast<Register>(node.immediate)); }

  void choice(const Node& node, Register result) {
    Jumps to_otherwise;
    branch(node.operands[0], false, to_otherwise);
    put(node.operands[1], result);
    const Node& otherwise = node.operands[2];
    Jumps to_end;
    if (otherwise.op != Op::Sequence || !otherwise.operands.empty()) jump(Op::Jump, 0, node, to_end);
    land(to_otherwise);
    put(otherwise, result);
    land(to_end);
  }

  // Values that change with each turn would explain nothing, so they get no notes.
  void loop(const Node& node, Register result) {
    const bool with_notes = std::exchange(with_notes_, false);
    const auto start = static_cast<std::int64_t>(out_.instructions.size());
    Jumps to_end;
    branch(node.operands[0], false, to_end);
    put(node.operands[1], result);
    add({.op = Op::Jump, .immediate = start}, node);
    land(to_end);
    with_notes_ = with_notes;
  }

  // Jumps if the condition is `sense`, and otherwise falls through.
  void branch(const Node& condition, bool sense, Jumps& taken) {
    const std::size_t mark = free_;
    if (condition.op == Op::Not) {
      branch(condition.operands[0], !sense, taken);
    } else if (condition.op == Op::If && is_constant(condition.operands[2], 0)) {
      short_circuit(condition.operands[0], condition.operands[1], false, sense, taken);
    } else if (condition.op == Op::If && is_constant(condition.operands[1], 1)) {
      short_circuit(condition.operands[0], condition.operands[2], true, sense, taken);
    } else {
      jump(sense ? Op::JumpIf : Op::JumpUnless, value(condition), condition, taken);
    }
    free_ = mark;
  }

  // `and` is decided by a false first half, `or` by a true one.
  void short_circuit(const Node& first, const Node& second, bool decisive, bool sense, Jumps& taken) {
    Jumps past;
    branch(first, decisive, decisive == sense ? taken : past);
    branch(second, sense, taken);
    land(past);
  }

  void operation(const Node& node, Register result) {
    std::vector<Register> operands;
    operands.reserve(node.operands.size());
    for (const Node& operand : node.operands) operands.push_back(value(operand));
    Instruction instruction{.op = node.op,
                            .result = result,
                            .has_criteria = !node.filter.empty() || !node.measure.empty(),
                            .everyone = node.everyone,
                            .immediate = node.immediate};
    std::copy_n(operands.begin(), std::min(operands.size(), kMaxOperands), instruction.in.begin());
    const std::uint32_t filter = node.filter.empty() ? 0 : subroutine(node.filter[0]);
    const std::uint32_t measure = node.measure.empty() ? 0 : subroutine(node.measure[0]);
    std::shared_ptr<const Sieve> sieve = instruction.has_criteria && node.op != Op::Is ? sieve_of(node) : nullptr;
    Site& site = add(instruction, node);
    site.operands = std::move(operands);
    site.filter = filter;
    site.measure = measure;
    site.candidate = static_cast<Register>(node.candidate);
    site.as_member = node.as_member;
    site.sieve = std::move(sieve);
    site.name = node.name;
    site.columns = node.columns;
  }

  // Terms repeat their query's code, so each level of nesting with a sieve doubles the size.
  std::shared_ptr<const Sieve> sieve_of(const Node& query) {
    constexpr int kDeepestSieve = 3;
    if (routines_open_ >= kDeepestSieve) return nullptr;
    auto sieve = std::make_shared<Sieve>(make_sieve(query));
    for (auto* terms : {&sieve->member_terms, &sieve->asker_terms}) {
      for (Sieve::Term& term : *terms) term.start = subroutine(term.code);
    }
    return sieve;
  }

  std::uint32_t subroutine(const Node& body) {
    Jumps past;
    jump(Op::Jump, 0, body, past);
    const auto start = static_cast<std::uint32_t>(out_.instructions.size());
    const bool with_notes = std::exchange(with_notes_, false);
    ++routines_open_;
    routine(body);
    --routines_open_;
    with_notes_ = with_notes;
    land(past);
    return start;
  }

  static bool is_constant(const Node& node, std::int64_t bits) {
    return node.op == Op::Constant && node.immediate == bits && node.label.empty();
  }

  void jump(Op op, Register condition, const Node& node, Jumps& jumps) {
    jumps.push_back(out_.instructions.size());
    add({.op = op, .in = {condition}}, node);
  }

  void land(const Jumps& jumps) {
    for (const std::size_t from : jumps) {
      out_.instructions[from].immediate = static_cast<std::int64_t>(out_.instructions.size());
    }
  }

  Site& add(Instruction instruction, const Node& node) {
    out_.instructions.push_back(instruction);
    return out_.sites.emplace_back(Site{.offset = node.offset, .type = node.type});
  }

  const Code& code_;
  std::size_t free_;
  bool with_notes_;
  int routines_open_ = 0;
  Bytecode out_;
};

}  // namespace

Bytecode emit(const Code& code, std::size_t locals, bool with_notes) {
  return Emitter(code, locals, with_notes).finish(code.tree);
}

}  // namespace npcsim::lang
