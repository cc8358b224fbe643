// Encodes and decodes rules and inputs.
#include "replay/input_codec.hpp"

#include <algorithm>

#include "replay/command_codec.hpp"
#include "save/bundle_codec.hpp"
#include "save/command_codec.hpp"

namespace npcsim::replay {
namespace {

using StoredPairs = google::protobuf::RepeatedPtrField<stored::Pair>;

void encode_pairs(const auto& pairs, StoredPairs& field) {
  for (const auto& [name, value] : pairs) {
    stored::Pair& pair = *field.Add();
    pair.set_name(name);
    pair.set_value(value);
  }
}

load::Settings decode_settings(const StoredPairs& field) {
  load::Settings settings;
  for (const stored::Pair& pair : field) settings.emplace_back(pair.name(), pair.value());
  return settings;
}

void encode_answer(const NativeAnswer& answer, stored::Answer& message) {
  message.set_call(answer.call);
  message.set_value(save::encode_value(answer.value));
  if (answer.error) message.set_error(*answer.error);
}

NativeAnswer decode_answer(const stored::Answer& message) {
  return {message.call(), save::decode_value(message.value()),
          message.has_error() ? std::optional(message.error()) : std::nullopt};
}

}  // namespace

void encode(const Rules& rules, const Rules& before, stored::Rules& message, Unchanged unchanged) {
  const SharedBundle* earlier = unchanged == Unchanged::LeftOut ? before.bundle.get() : nullptr;
  if (rules.bundle != before.bundle)
    message.mutable_bundle()->ParseFromString(save::encode_bundle(*rules.bundle, earlier));
  encode_pairs(rules.params, *message.mutable_params());
}

void encode(Tick tick, const TickInputs& inputs, const Rules& before, stored::TickInputs& message,
            Unchanged unchanged) {
  message.set_tick(tick);
  const Rules* last = &before;
  for (const Rules& rules : inputs.rule_changes) {
    encode(rules, *last, *message.add_rule_changes(), unchanged);
    last = &rules;
  }
  for (const sim::Command& command : inputs.commands) encode(command, *message.add_commands());
  for (const NativeAnswer& answer : inputs.answers) encode_answer(answer, *message.add_answers());
}

Rules decode(const stored::Rules& message, const Rules& before) {
  Rules rules{before.bundle, decode_settings(message.params())};
  if (message.has_bundle()) {
    rules.bundle = std::make_shared<const SharedBundle>(
        save::decode_bundle(message.bundle().SerializeAsString(), before.bundle.get()));
  }
  if (!rules.bundle) throw InputError("it holds no scenario");
  return rules;
}

TickInputs decode(const stored::TickInputs& message, const Rules& before) {
  TickInputs inputs;
  for (const stored::Rules& rules : message.rule_changes()) {
    inputs.rule_changes.push_back(decode(rules, inputs.rule_changes.empty() ? before : inputs.rule_changes.back()));
  }
  for (const proto::Command& command : message.commands()) inputs.commands.push_back(decode(command));
  for (const stored::Answer& answer : message.answers()) inputs.answers.push_back(decode_answer(answer));
  if (!std::ranges::is_sorted(inputs.answers, {}, &NativeAnswer::call))
    throw InputError("its answers are out of order");
  return inputs;
}

}  // namespace npcsim::replay
