// Encodes and decodes rules and inputs.
#include "replay/input_codec.hpp"

#include "replay/command_codec.hpp"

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

void encode_bundle(const load::Bundle& bundle, stored::Bundle& message) {
  message.set_scenario(bundle.request.scenario);
  encode_pairs(bundle.request.settings, *message.mutable_settings());
  if (bundle.request.map) message.set_map(*bundle.request.map);
  if (bundle.request.layer) message.set_layer(*bundle.request.layer);
  encode_pairs(bundle.files, *message.mutable_files());
}

load::Bundle decode_bundle(const stored::Bundle& message) {
  load::Bundle bundle{.request = {message.scenario(), decode_settings(message.settings())}};
  if (message.has_map()) bundle.request.map = message.map();
  if (message.has_layer()) bundle.request.layer = message.layer();
  for (const stored::Pair& file : message.files()) bundle.files.emplace(file.name(), file.value());
  return bundle;
}

}  // namespace

void encode(const Rules& rules, const Rules& before, stored::Rules& message) {
  if (rules.bundle != before.bundle) encode_bundle(*rules.bundle, *message.mutable_bundle());
  encode_pairs(rules.params, *message.mutable_params());
}

void encode(Tick tick, const TickInputs& inputs, const Rules& before, stored::TickInputs& message) {
  message.set_tick(tick);
  const Rules* last = &before;
  for (const Rules& rules : inputs.rule_changes) {
    encode(rules, *last, *message.add_rule_changes());
    last = &rules;
  }
  for (const sim::Command& command : inputs.commands) encode(command, *message.add_commands());
}

Rules decode(const stored::Rules& message, const Rules& before) {
  Rules rules{before.bundle, decode_settings(message.params())};
  if (message.has_bundle()) rules.bundle = std::make_shared<const load::Bundle>(decode_bundle(message.bundle()));
  if (!rules.bundle) throw InputError("it holds no scenario");
  return rules;
}

TickInputs decode(const stored::TickInputs& message, const Rules& before) {
  TickInputs inputs;
  for (const stored::Rules& rules : message.rule_changes()) {
    inputs.rule_changes.push_back(decode(rules, inputs.rule_changes.empty() ? before : inputs.rule_changes.back()));
  }
  for (const proto::Command& command : message.commands()) inputs.commands.push_back(decode(command));
  return inputs;
}

}  // namespace npcsim::replay
