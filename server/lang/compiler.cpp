#include "lang/compiler.hpp"

#include <utility>

#include "lang/checker.hpp"
#include "lang/emitter.hpp"

namespace npcsim::lang {
namespace {

template <class Step>
Code compile_with(const Context& context, const SourceText& source, Step check) {
  Code code{source};
  Checker checker(context, code);
  checker.attempt([&] {
    code.tree = check(checker);
    if (checker.failed()) return;
    code.plain = emit(code, checker.locals_needed(), false);
    if (code.tree.type != StaticType::Nothing) code.noted = emit(code, checker.locals_needed(), true);
  });
  return checker.failed() ? Code{} : code;
}

}  // namespace

Code compile_block(const Context& context, const SourceText& source) {
  if (source.empty()) return {};
  Code code = compile_with(context, source, [&](Checker& checker) { return checker.statement(parse_block(source)); });
  const bool does_nothing = code.tree.op == Op::Sequence && code.tree.operands.empty();
  return does_nothing ? Code{} : code;
}

Code compile_expression(const Context& context, const SourceText& source, const Wanted& wanted) {
  return compile_with(context, source, [&](Checker& checker) {
    const Syntax syntax = parse_expression(source);
    if (wanted.type == Type::Boolean) return checker.condition(syntax);
    if (wanted.type == Type::Enum) return checker.of_enum(syntax, wanted.enumeration);
    if (wanted.type) return checker.typed(syntax, *wanted.type);
    Node value = checker.settled(syntax);
    return wanted.variable.empty() ? value : checker.with_known_enum(std::move(value), wanted.variable, syntax);
  });
}

std::optional<Selector> compile_selector(const Context& context, const SourceText& source) {
  Selector selector;
  selector.filter = compile_with(context, source, [&](Checker& checker) {
    return checker.selector_as_subject(parse_expression(source), selector.state);
  });
  if (selector.filter.empty()) return std::nullopt;
  if (selector.filter.tree.op == Op::Constant && selector.filter.tree.immediate != 0) selector.filter = {};
  return selector;
}

std::optional<Symbol> evaluate_constant(const Context& context, const SourceText& source, const Wanted& wanted) {
  const Code code = compile_expression(context, source, wanted);
  if (code.empty()) return std::nullopt;
  if (code.tree.op == Op::Constant) {
    return Symbol{std::string(wanted.variable), context.symbols.value_of(code.type(), code.tree.immediate),
                  source.where, code.tree.enumeration};
  }
  context.errors.error(source.where, "this must be a constant");
  return std::nullopt;
}

}  // namespace npcsim::lang
