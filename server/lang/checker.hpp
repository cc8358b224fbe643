// Type-checks a syntax tree and folds its constants. Its parts are in checker.cpp (statements and conversions),
// check_operators.cpp, check_names.cpp and check_calls.cpp.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/function_ref.hpp"
#include "lang/compiler.hpp"
#include "lang/parser.hpp"

namespace npcsim::lang {

struct Builtin;

class Checker {
 public:
  using enum StaticType;

  Checker(const Context& context, const SourceText& source)
      : context_(context), symbols_(context.symbols), source_(source), subject_(context.subject) {}

  // Reports what `step` throws, so that checking can go on with the next statement.
  void attempt(FunctionRef<void()> step);
  bool failed() const { return failed_; }
  std::size_t locals_needed() const { return locals_needed_; }

  Node statement(const Syntax& syntax);
  Node condition(const Syntax& syntax);
  Node typed(const Syntax& syntax, Type wanted);
  // Of any type known at load; an external function's result is taken for a number.
  Node settled(const Syntax& syntax);
  // A selector's condition, to run as each candidate.
  Node selector_as_subject(const Syntax& syntax, StateId& state);

 private:
  struct AlreadyReported {};
  struct LocalVariable {
    std::string_view name;
    StaticType type = StaticType::Nothing;  // Nothing if its definition was refused
    std::optional<std::size_t> machine;     // of the NPC that it was first given, where that is known
  };

  // checker.cpp
  Node block(const Syntax& syntax);
  Node declaration(const Syntax& syntax);
  Node conditional(const Syntax& syntax);
  Node expression(const Syntax& syntax);
  Node convert(Node value, StaticType wanted, const Syntax& syntax) const;
  Node truth_of(Node value, const Syntax& syntax) const;
  Node place(const Syntax& syntax, bool nil_is_nowhere);
  std::uint32_t declare(LocalVariable local, const Syntax& syntax);
  [[noreturn]] void fail(const Syntax& syntax, std::string message) const;
  [[noreturn]] void fail_type(const Syntax& syntax, std::string_view wanted, StaticType found) const;

  // check_operators.cpp
  Node unary(const Syntax& syntax);
  Node binary(const Syntax& syntax);
  Node both(const Syntax& syntax, Node left, Node right) const;
  Node either(const Syntax& syntax);
  Node equality(const Syntax& syntax, Node left, Node right) const;
  Node arithmetic(Op op, const Syntax& syntax, Node left, Node right) const;
  Node fold(Node node) const;

  // check_names.cpp
  Node name(const Syntax& syntax);
  std::string meant_by(std::string_view word) const;
  Node member(const Syntax& syntax);
  Node assignment(const Syntax& syntax);
  Node world_assignment(const Syntax& syntax);
  Node assigned_value(const Syntax& syntax, Node current);
  std::optional<Node> own_variable(const Syntax& syntax) const;
  std::optional<Node> variable_of(const Node& npc, const Syntax& syntax);
  std::optional<Node> property_of(const Node& npc, const Syntax& syntax);
  Node world_variable(const Syntax& syntax) const;
  std::optional<std::uint32_t> find_local(std::string_view name) const;
  bool is_world(const Syntax& syntax) const;
  std::optional<std::size_t> machine_of(std::optional<StateId> selector) const;
  std::optional<std::size_t> machine_of(const Node& npc) const;
  std::vector<std::string> names_in_scope() const;
  void need_world(const Syntax& syntax) const;
  Node self(const Syntax& syntax) const;

  // check_calls.cpp
  Node call(const Syntax& syntax);
  Node external_call(const Syntax& syntax, std::uint32_t function);
  void check_use(const Builtin& builtin, const Syntax& syntax) const;
  void add_argument(char kind, const Syntax& argument, Node& call);
  void add_default(char kind, const Syntax& syntax, Node& call) const;
  Node finish_call(const Syntax& syntax, Node call);
  std::uint32_t named_place(const Syntax& call) const;
  Node inside(const Syntax& syntax);
  StateId selected_state(const Syntax& syntax) const;
  void select(const Syntax& syntax, Node& call);
  Node event(const Syntax& syntax);

  const Context& context_;
  const Symbols& symbols_;
  const SourceText& source_;
  std::optional<StateId> subject_;
  std::vector<LocalVariable> locals_;
  std::size_t locals_needed_ = 0;
  bool in_filter_ = false;
  bool failed_ = false;
};

template <class... Operands>
Node make_node(Op op, StaticType type, const Syntax& syntax, std::int64_t immediate = 0, Operands... operands) {
  Node node{.op = op, .type = type, .immediate = immediate, .offset = syntax.offset};
  (node.operands.push_back(std::move(operands)), ...);
  return node;
}

inline Node make_constant(Value value, const Syntax& syntax) {
  return make_node(Op::Constant, to_static(value.type), syntax, value.bits);
}

// Keeps only one branch if the condition is a constant.
Node make_if(const Syntax& syntax, Node condition, Node then, Node otherwise);

std::string_view describe(StaticType type);

}  // namespace npcsim::lang
