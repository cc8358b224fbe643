#include "script/scripts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "script/lua_host.hpp"
#include "sim/extension.hpp"

namespace npcsim::script {
namespace {

// One worker's functions: the host program's, then Lua's.
class ScriptExtension final : public sim::Extension {
 public:
  ScriptExtension(std::unique_ptr<sim::Extension> natives, std::size_t native_count, const std::vector<Script>& scripts)
      : natives_(std::move(natives)), native_count_(native_count), host_(scripts) {}

  Value call(sim::Actor& actor, std::uint32_t function, std::span<const Value> arguments) override {
    if (function < native_count_) return natives_->call(actor, function, arguments);
    // The sandbox has one budget and one set of globals for a call, so a second cannot begin inside it.
    if (is_running_) throw InputError("an entry of [functions] that a script calls cannot call a script again");
    is_running_ = true;
    const std::unique_ptr<bool, void (*)(bool*)> at_end(&is_running_, [](bool* running) { *running = false; });
    return host_.call(actor, function - native_count_, arguments);
  }

  SourceText definition_of(std::uint32_t function) const override {
    if (function < native_count_) return {};
    const Function& defined = host_.functions()[function - native_count_];
    return {defined.name, defined.where};
  }

 private:
  std::unique_ptr<sim::Extension> natives_;
  std::size_t native_count_;
  LuaHost host_;
  bool is_running_ = false;
};

bool may_be_classic(const Script& script) {
  const std::string& text = script.file->text;
  return script.machine || text.find("GetCatcher") != std::string::npos || text.find("SetCatcher") != std::string::npos;
}

void add_catcher(program::Scenario& scenario) {
  const auto is_catcher = [](const program::Definition& variable) { return variable.name.text == "catcher"; };
  if (std::ranges::none_of(scenario.world, is_catcher)) scenario.world.push_back({{"catcher"}, {"nil"}});
}

void add_function(program::Scenario& scenario, const Function& function) {
  const auto number = static_cast<std::uint32_t>(scenario.functions.size());
  if (function.machine) {
    fsm::Machine& machine = scenario.machines[*function.machine];
    std::optional<fsm::StateKey> state = machine.find(function.name);
    if (!state) state = machine.add_state(fsm::kRoot, function.name, function.where);
    machine.behaviour(*state).think_function = number;
    scenario.functions.emplace_back();
    return;
  }
  const bool taken = std::ranges::find(scenario.functions, function.name) != scenario.functions.end();
  if (taken && function.where.file) {
    throw InputError(function.where, fmt::format("the function '{}' is defined twice", function.name));
  }
  // A classic call gives way to a user's function of the same name.
  scenario.functions.push_back(taken ? std::string() : function.name);
}

}  // namespace

void attach_scripts(program::Scenario& scenario, std::vector<Script> scripts) {
  if (scripts.empty()) return;
  const LuaHost host(scripts);
  const std::size_t native_count = scenario.functions.size();
  for (const Function& function : host.functions()) add_function(scenario, function);
  for (const Script& script : scripts) {
    const auto is_its_state = [&](const Function& function) { return function.machine == script.machine; };
    if (script.machine && std::ranges::none_of(host.functions(), is_its_state)) {
      throw InputError({script.file}, "a machine's script needs a global function for each state, and this has none");
    }
    if (may_be_classic(script)) add_catcher(scenario);
    scenario.script_files.push_back(script.file);
  }
  scenario.script_output = host.printed_while_loading();
  scenario.has_scripts = true;
  scenario.make_extension = [natives = std::move(scenario.make_extension), native_count, all = std::move(scripts)] {
    return std::make_unique<ScriptExtension>(natives ? natives() : nullptr, native_count, all);
  };
}

}  // namespace npcsim::script
