// Inputs, expectations and metrics.
#include <fmt/core.h>

#include "program/builder.hpp"

namespace npcsim::program {

void Builder::compile_input(const Input& input) {
  InputRule rule{.where = input.where, .tick = constant_ticks(input.at).value_or(0)};
  if (!input.to.empty() && input.to.text.find_first_not_of("-0123456789") == std::string::npos) {
    const std::optional<std::int64_t> id = parse_decimal(input.to.text, 1);
    if (!id || *id >= kNoNpc) errors_.error(input.to.where, fmt::format("{} is no NPC's id", input.to.text));
    rule.id = static_cast<NpcId>(id.value_or(0));
  } else {
    rule.receivers = lang::compile_selector(context(lang::Mode::Observe), input.to).value_or(lang::Selector{});
  }
  rule.event = program_.usage.note_sending(input.event.text, input.event.where, rule.receivers.state);
  if (!input.value.empty()) rule.value = constant(input.value, Type::Number).value_or(Value{}).bits;
  program_.inputs.push_back(std::move(rule));
}

void Builder::compile_expectation(const Expect& expect) {
  Expectation expectation{.where = expect.where, .name = expect.name, .kind = expect.kind};
  std::optional<StateId> subject;
  if (!expect.subjects.empty()) {
    expectation.subjects = lang::compile_selector(context(lang::Mode::Observe), expect.subjects);
    subject = expectation.subjects ? expectation.subjects->state : lang::kAnyState;
  }
  const lang::Context observing = context(lang::Mode::Observe, subject);
  expectation.condition = lang::compile_expression(observing, expect.condition, Type::Boolean);
  if (!expect.whenever.empty())
    expectation.whenever = lang::compile_expression(observing, expect.whenever, Type::Boolean);
  if (!expect.within.empty()) expectation.within = constant_ticks(expect.within);
  program_.expectations.push_back(std::move(expectation));
}

void Builder::compile_metric(const Definition& metric) {
  lang::Code value = lang::compile_expression(context(lang::Mode::Observe), metric.value);
  if (!value.empty() && value.type() != Type::Number && value.type() != Type::Duration &&
      value.type() != Type::Boolean) {
    errors_.error(metric.value.where,
                  fmt::format("a metric is a number, a duration or a boolean, not {}", describe(value.type())));
  }
  program_.metrics.push_back({metric.name.text, std::move(value)});
}

std::optional<Tick> Builder::constant_ticks(const SourceText& text) {
  const std::optional<Value> duration = constant(text, Type::Duration);
  if (!duration) return std::nullopt;
  if (duration->bits < 0) errors_.error(text.where, "this time cannot be negative");
  return program_.ticks_in(duration->bits);
}

}  // namespace npcsim::program
