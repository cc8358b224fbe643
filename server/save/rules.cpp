// Shares and compiles rules.
#include "save/rules.hpp"

#include <algorithm>

namespace npcsim::save {

void SharedBundle::add(const std::string& path, std::string content, const SharedBundle* earlier) {
  if (earlier != nullptr && earlier->files.contains(path) && *earlier->files.at(path) == content) {
    files.emplace(path, earlier->files.at(path));
    return;
  }
  own_bytes += content.size();
  files.emplace(path, std::make_shared<const std::string>(std::move(content)));
}

bool SharedBundle::has_same_content(const load::Bundle& bundle) const {
  return request == bundle.request && std::ranges::equal(files, bundle.files, [](const auto& own, const auto& other) {
           return own.first == other.first && *own.second == other.second;
         });
}

SharedBundle::operator load::Bundle() const {
  load::Bundle bundle{request};
  for (const auto& [path, content] : files) bundle.files.emplace(path, *content);
  return bundle;
}

std::shared_ptr<const SharedBundle> share(load::Bundle bundle, const SharedBundle* earlier, load::Natives natives) {
  const auto shared =
      std::make_shared<SharedBundle>(SharedBundle{.request = std::move(bundle.request), .natives = std::move(natives)});
  for (auto& [path, content] : bundle.files) shared->add(path, std::move(content), earlier);
  return shared;
}

CompiledRules compile(const Rules& rules, const CompiledRules& like, load::MapMemory* memory) {
  if (rules == like.rules) return like;
  load::Settings settings = rules.bundle->request.settings;
  settings.insert(settings.end(), rules.params.begin(), rules.params.end());
  program::Scenario scenario = rules.bundle == like.rules.bundle
                                   ? like.program->scenario
                                   : load::load_bundle(*rules.bundle, rules.bundle->natives, memory).scenario;
  return {rules, program::compile(load::with_settings(std::move(scenario), settings))};
}

Rules with_param(Rules rules, const std::string& name, const std::string& value) {
  std::erase_if(rules.params, [&](const auto& param) { return param.first == name; });
  rules.params.emplace_back(name, value);
  return rules;
}

CompiledRules keeping_params(const CompiledRules& rules, const load::Settings& params) {
  Rules kept = rules.rules;
  for (const auto& [name, value] : params) {
    if (rules.program->symbols.params.find(name)) kept = with_param(std::move(kept), name, value);
  }
  return compile(kept, rules);
}

}  // namespace npcsim::save
