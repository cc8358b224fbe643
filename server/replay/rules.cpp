// Compiles rules.
#include "replay/rules.hpp"

namespace npcsim::replay {

CompiledRules compile(const Rules& rules, const CompiledRules& like) {
  if (rules == like.rules) return like;
  load::Settings settings = rules.bundle->request.settings;
  settings.insert(settings.end(), rules.params.begin(), rules.params.end());
  program::Scenario scenario =
      rules.bundle == like.rules.bundle ? like.program->scenario : load::load_bundle(*rules.bundle).scenario;
  return {rules, program::compile(load::with_settings(std::move(scenario), settings))};
}

Rules with_param(Rules rules, const std::string& name, const std::string& value) {
  std::erase_if(rules.params, [&](const auto& param) { return param.first == name; });
  rules.params.emplace_back(name, value);
  return rules;
}

}  // namespace npcsim::replay
