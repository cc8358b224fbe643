// Type-checks a syntax tree and folds its constants. Its parts are in checker.cpp (statements and conversions),
// and in the files named check_*.cpp.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/function_ref.hpp"
#include "lang/builtins.hpp"
#include "lang/compiler.hpp"
#include "lang/parser.hpp"

namespace npcsim::lang {

class Checker {
 public:
  using enum StaticType;

  // `code` has the source, and gets the text of the functions that it calls.
  Checker(const Context& context, Code& code)
      : context_(context), symbols_(context.symbols), code_(code), scope_{context.subject} {}

  // Reports what `step` throws, so that checking can go on with the next statement.
  void attempt(FunctionRef<void()> step);
  bool failed() const { return failures_ > 0; }
  std::size_t locals_needed() const { return locals_needed_; }

  Node statement(const Syntax& syntax);
  Node condition(const Syntax& syntax);
  Node typed(const Syntax& syntax, Type wanted);
  Node of_enum(const Syntax& syntax, std::uint32_t wanted) { return as_enum(expression(syntax), wanted, syntax); }
  Node with_known_enum(Node value, std::string_view variable, const Syntax& syntax) const;
  // Of any type known at load; an external function's result is taken for a number.
  Node settled(const Syntax& syntax);
  // A selector's condition, to run as each candidate.
  Node selector_as_subject(const Syntax& syntax, StateId& state);

 private:
  struct AlreadyReported {};
  struct LocalVariable {
    std::string_view name;
    StaticType type = StaticType::Nothing;  // Nothing if its definition was refused
    std::uint32_t enumeration = 0;
    std::optional<StateId> selected;  // by the selector that first gave it an NPC, where that is known
    bool is_sure = false;             // it still has that NPC
    bool is_counter = false;          // of a loop

    // A function's parameter may stand for a simple value, or for an argument that is no value.
    std::optional<Node> same_as;
    const Syntax* argument = nullptr;
    std::size_t callers_locals = 0;
  };

  struct Scope {
    std::optional<StateId> subject;
    std::optional<std::uint32_t> stand_in;  // the local that `self` means, in a measure without `it`
    bool in_filter = false;
    bool is_subjects_filter = false;  // the condition of `for` or `to`, which runs as each candidate
    std::size_t first_own_local = 0;  // of the function being inlined
    int inlined_depth = 0;
    std::vector<std::pair<std::size_t, std::size_t>> hidden_locals;  // from and up to
  };

  // checker.cpp
  Node block(const Syntax& syntax);
  Node declaration(const Syntax& syntax);
  Node conditional(const Syntax& syntax);
  Node expression(const Syntax& syntax);
  Node convert(Node value, StaticType wanted, const Syntax& syntax) const;
  Node truth_of(Node value, const Syntax& syntax) const;
  Node place(const Syntax& syntax, bool nil_is_nowhere);
  LocalVariable local_for(std::string_view name, const Node& value) const;
  std::uint32_t declare(LocalVariable local, const Syntax& syntax);
  void warn(const Syntax& syntax, std::string message) const;
  [[noreturn]] void fail(const Syntax& syntax, std::string message) const;
  [[noreturn]] void fail_type(const Syntax& syntax, std::string_view wanted, StaticType found) const;

  // check_operators.cpp
  Node unary(const Syntax& syntax);
  Node binary(const Syntax& syntax);
  Node both(const Syntax& syntax, Node left, Node right) const;
  Node either(const Syntax& syntax);
  Node equality(const Syntax& syntax, Node left, Node right) const;
  Node arithmetic(Op op, const Syntax& syntax, Node left, Node right) const;
  std::optional<Node> point_arithmetic(Op op, const Syntax& syntax, Node& left, Node& right) const;
  Node first_that_holds(const Syntax& syntax, Node left, Node right);
  Node fold(Node node) const;

  // check_names.cpp
  Node name(const Syntax& syntax);
  std::string meant_by(std::string_view word) const;
  Node member(const Syntax& syntax);
  Node assignment(const Syntax& syntax);
  void need_to_act(const Syntax& syntax, std::string_view what) const;
  Node world_assignment(const Syntax& syntax);
  Node assigned_value(const Syntax& syntax, Node current);
  std::optional<Node> own_variable(const Syntax& syntax) const;
  std::optional<Node> variable_of(const Node& npc, const Syntax& syntax);
  std::optional<Node> property_of(const Node& npc, const Syntax& syntax);
  Node world_variable(const Syntax& syntax) const;
  std::optional<std::uint32_t> find_local(std::string_view name) const;
  // Whether a local, a param or a variable of any machine is called so.
  bool is_variable(std::string_view name) const;
  bool is_world(const Syntax& syntax) const;
  std::optional<std::size_t> machine_of(std::optional<StateId> selector) const;
  std::optional<std::size_t> machine_of(const Node& npc) const;
  std::optional<StateId> selected_by(const Node& npc) const;
  bool is_sure(const Node& npc) const;
  void warn_if_lacking(const Node& npc, const Node& field, const Syntax& syntax) const;
  std::vector<std::string> names_in_scope() const;
  void need_world(const Syntax& syntax) const;
  Node self(const Syntax& syntax) const;

  // check_calls.cpp
  Node call(const Syntax& syntax);
  Node external_call(const Syntax& syntax, std::uint32_t function);
  bool takes_in_everyone(const Builtin& builtin, const Syntax& syntax) const;
  void check_use(const Builtin& builtin, const Syntax& syntax) const;
  void add_argument(Argument kind, const Syntax& argument, Node& call);
  void add_default(const Parameter& parameter, const Syntax& syntax, Node& call) const;
  void settle_quantities(const Syntax& syntax, Node& call) const;
  Node finish_call(const Syntax& syntax, Node call);

  // check_selectors.cpp
  std::string dotted_name(const Syntax& syntax);
  StateId selected_state(const Syntax& syntax);
  // With `as_subject`, the conditions run as each candidate.
  void select(const Syntax& syntax, Node& call, bool as_subject = false);
  void add_condition(const Syntax& where, Node& call);
  Node with_candidate(const Syntax& syntax, Node& call, FunctionRef<Node()> check);
  void add_measure(const Syntax& argument, Node& call);
  bool keeps_outer_it(const Node& call) const;
  void note_if_slow(const Builtin& builtin, const Node& call);
  std::string plain_name(const Syntax& syntax, std::string_view of_what);
  Node event(const Syntax& syntax, const Node& call);
  Node emitted_name(const Syntax& syntax);
  Node area_or_value(const Syntax& syntax);
  Node area(const Syntax& syntax, const Node& call);
  void refuse_bare_place(const Syntax& syntax, std::string_view function) const;

  // check_inlining.cpp
  // Null unless it is a call of one of [functions].
  const UserFunction* function_called_by(const Syntax& syntax) const;
  void begin_call(const Syntax& call, const UserFunction& function);
  void with_body(const Syntax& call, const UserFunction& function, FunctionRef<void(const Syntax&)> use);
  Node inline_call(const Syntax& call, const UserFunction& function);
  void inline_selector(const Syntax& call, const UserFunction& function, FunctionRef<void(const Syntax&)> use);
  void bind_parameter(const UserFunction::Input& parameter, const Syntax& argument, std::size_t callers_locals,
                      Node& settings);
  Node inline_body(const Syntax& body);
  Node without_returns(std::vector<Node> steps, const Node& model, const Syntax& body);
  void deepen(const Syntax& syntax, int levels);
  void count_inlined(const Syntax& call, std::size_t size);
  // The parameter that this names, if it stands for an argument that is no value.
  const LocalVariable* bound_name(const Syntax& syntax) const;
  // Uses that argument, or else the syntax itself.
  void with_argument(const Syntax& syntax, FunctionRef<void(const Syntax&)> use);

  // check_loops.cpp
  Node loop(const Syntax& syntax);
  void doubt_locals_assigned_in(const Syntax& syntax);

  // check_enums.cpp
  std::optional<Node> enum_value(const Syntax& syntax) const;
  std::optional<Node> qualified_enum_value(const Syntax& syntax) const;
  void refuse_unknown_enum_value(const Syntax& syntax);
  Node as_enum(Node value, std::uint32_t wanted, const Syntax& syntax) const;
  void unify(std::span<Node* const> values) const;

  const Context& context_;
  const Symbols& symbols_;
  Code& code_;
  Scope scope_;
  std::vector<LocalVariable> locals_;
  std::size_t locals_needed_ = 0;
  std::size_t inlined_ = 0;
  std::size_t failures_ = 0;
};

template <class... Operands>
Node make_node(Op op, StaticType type, const Syntax& syntax, std::int64_t immediate = 0, Operands... operands) {
  Node node{.op = op, .type = type, .immediate = immediate, .offset = syntax.offset};
  (node.operands.push_back(std::move(operands)), ...);
  return node;
}

inline Node make_constant(const Value& value, const Syntax& syntax) {
  return make_node(Op::Constant, to_static(value.type), syntax, value.bits);
}

// A node that gives the value of a symbol.
inline Node typed_like(const Symbol& symbol, Node node) {
  node.type = to_static(symbol.value.type);
  node.enumeration = symbol.enumeration;
  return node;
}

// Keeps only one branch if the condition is a constant.
Node make_if(const Syntax& syntax, Node condition, Node then, Node otherwise);

std::string_view describe(StaticType type);
// Its text in quotes, or "this" if it has none.
std::string quoted(const Syntax& syntax);

}  // namespace npcsim::lang
