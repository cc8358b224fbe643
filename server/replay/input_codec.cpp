// Encodes and decodes rules and inputs.
#include "replay/input_codec.hpp"

#include "replay/command_codec.hpp"

namespace npcsim::replay {
namespace {

// Smaller files are written again, which keeps most recordings in format 1.
constexpr std::size_t kLargeFileBytes = 65'536;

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

void encode_bundle(const SharedBundle& bundle, const SharedBundle* earlier, stored::Bundle& message) {
  message.set_scenario(bundle.request.scenario);
  encode_pairs(bundle.request.settings, *message.mutable_settings());
  if (bundle.request.map) message.set_map(*bundle.request.map);
  if (bundle.request.layer) message.set_layer(*bundle.request.layer);
  for (const std::string& name : bundle.request.walls) message.add_walls(name);
  message.set_name(bundle.request.name);
  if (bundle.request.level) message.set_level(*bundle.request.level);
  if (bundle.request.rules) message.set_rules(*bundle.request.rules);
  for (const auto& [path, content] : bundle.files) {
    if (earlier != nullptr && content->size() >= kLargeFileBytes && earlier->files.contains(path) &&
        earlier->files.at(path) == content) {
      message.add_unchanged_files(path);
    } else {
      stored::Pair& file = *message.add_files();
      file.set_name(path);
      file.set_value(*content);
    }
  }
}

SharedBundle decode_bundle(const stored::Bundle& message, const SharedBundle* earlier) {
  SharedBundle bundle{.request = {message.scenario(), decode_settings(message.settings())}};
  if (message.has_map()) bundle.request.map = message.map();
  if (message.has_layer()) bundle.request.layer = message.layer();
  bundle.request.walls.assign(message.walls().begin(), message.walls().end());
  bundle.request.name = message.name();
  if (message.has_level()) bundle.request.level = message.level();
  if (message.has_rules()) bundle.request.rules = message.rules();
  for (const stored::Pair& file : message.files()) bundle.add(file.name(), file.value(), earlier);
  for (const std::string& path : message.unchanged_files()) {
    if (earlier == nullptr || !earlier->files.contains(path)) throw InputError("it refers to a file that it lacks");
    bundle.files.emplace(path, earlier->files.at(path));
  }
  return bundle;
}

}  // namespace

void encode(const Rules& rules, const Rules& before, stored::Rules& message, Unchanged unchanged) {
  const SharedBundle* earlier = unchanged == Unchanged::LeftOut ? before.bundle.get() : nullptr;
  if (rules.bundle != before.bundle) encode_bundle(*rules.bundle, earlier, *message.mutable_bundle());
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
}

Rules decode(const stored::Rules& message, const Rules& before) {
  Rules rules{before.bundle, decode_settings(message.params())};
  if (message.has_bundle()) {
    rules.bundle = std::make_shared<const SharedBundle>(decode_bundle(message.bundle(), before.bundle.get()));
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
  return inputs;
}

}  // namespace npcsim::replay
