#include "load/machine_section.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>
#include <utility>
#include <vector>

#include "core/text.hpp"
#include "lang/fields.hpp"
#include "load/names.hpp"
#include "load/rows.hpp"
#include "load/terrain_section.hpp"

namespace npcsim::load {
namespace {

// The first kStateKeyCount are any state's; the rest only a machine's.
constexpr auto kMachineKeys = std::to_array<std::string_view>(
    {"initial",  "resume",  "enter",  "exit",     "think",  "on",    "next",      "after",       "color",
     "parallel", "claim",   "show",   "vars",     "speed",  "table", "script",    "think_every", "extends",
     "capacity", "terrain", "radius", "pushable", "facing", "fov",   "turn_speed"});
constexpr std::size_t kStateKeyCount = 12;
// Those of format 1. A later key is never a table of its own, so a state may have its name.
constexpr auto kReservedKeys =
    std::to_array<std::string_view>({"initial", "resume", "enter", "exit", "think", "on", "next", "after", "color",
                                     "vars", "speed", "table", "script", "think_every"});

std::span<const std::string_view> keys_of(fsm::StateKey state) {
  return std::span(kMachineKeys).first(state == fsm::kRoot ? kMachineKeys.size() : kStateKeyCount);
}

bool is_among(std::span<const std::string_view> keys, std::string_view name) {
  return std::find(keys.begin(), keys.end(), name) != keys.end();
}

std::uint32_t read_color(const TomlValue& value) {
  const std::string& text = value.string().text;
  std::string digits = text.starts_with('#') ? text.substr(1) : "";
  if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
  std::uint32_t color = 0;
  if (digits.size() != 6 || std::from_chars(digits.data(), digits.data() + 6, color, 16).ptr != digits.data() + 6) {
    throw InputError(value.text.where, fmt::format("'{}' is not a colour; write one such as \"#4c9be8\"", text));
  }
  return color;
}

class MachineReader {
 public:
  MachineReader(fsm::Machine& machine, const SheetAnswers& answers, Diagnostics& errors)
      : machine_(machine), answers_(answers), errors_(errors) {
    for (const auto& answer : answers) table_events_.insert(answer.first.second);
  }

  // All states come first, so that a transition may lead to one further down the file.
  program::MachineSettings read(const TomlValue& section) {
    const TomlValue* sheet = section.find("table");
    inherits_sheet_ = sheet != nullptr && sheet->key.where.via != nullptr;
    add_states(section, fsm::kRoot);
    for (const auto& declared : tables_) {
      for (const TomlValue& entry : declared.second->items)
        attempt(errors_, [&] { read_entry(entry, declared.first); });
    }
    for (const auto& [state, table] : tables_) attempt(errors_, [&] { check_parallel(state, *table); });
    return std::move(settings_);
  }

 private:
  void add_states(const TomlValue& table, fsm::StateKey state) {
    tables_.emplace_back(state, &table);
    for (const TomlValue& entry : table.entries()) {
      if (!names_state(entry)) continue;
      attempt(errors_, [&] {
        const auto known = find_child(state, entry.key.text);
        add_states(entry, known ? *known : machine_.add_state(state, entry.key.text, entry.key.where));
      });
    }
  }

  // A table's states may be spelt here as in the spreadsheet.
  std::optional<fsm::StateKey> find_state(const std::string& path) const {
    if (path.empty()) return std::nullopt;
    const auto exact = machine_.find(path);
    if (exact || answers_.empty()) return exact;
    const auto alike = machine_.find(normalise_name(path));
    return alike == fsm::kRoot ? std::nullopt : alike;
  }

  // So may its events.
  std::string event_called(const std::string& name) const {
    if (table_events_.empty()) return name;
    std::string alike = normalise_name(name);
    return table_events_.contains(alike) ? alike : name;
  }

  std::optional<fsm::StateKey> find_child(fsm::StateKey parent, const std::string& name) const {
    if (name.find('.') != std::string::npos) return std::nullopt;
    return find_state(parent == fsm::kRoot ? name : machine_.path(parent) + "." + name);
  }

  void read_entry(const TomlValue& entry, fsm::StateKey state) {
    const std::string& key = entry.key.text;
    if (names_state(entry)) return;
    if (!is_among(kMachineKeys, key)) refuse_unknown(entry, state);
    const bool takes_table =
        key == "on" || key == "vars" || ((key == "next" || key == "after") && !entry.items.empty());
    if (entry.kind == TomlKind::Table && !takes_table) {
      throw InputError(entry.key.where, fmt::format("'{}' is a key of states, so it cannot name one", key));
    }
    if (!is_among(keys_of(state), key)) {
      throw InputError(entry.key.where,
                       fmt::format("'{}' belongs to the machine itself, not to one of its states", key));
    }
    read_behaviour(entry, machine_.behaviour(state));
    read_setting(entry);
    if (key == "show") read_show(entry, machine_.behaviour(state));
    if (key == "initial") read_initial(entry.string(), state);
    if (key == "next") read_transitions(entry, state, fsm::Trigger::Next);
    if (key == "after") read_transitions(entry, state, fsm::Trigger::After);
    if (key == "on") read_events(entry, state);
  }

  static void read_behaviour(const TomlValue& entry, fsm::StateActivity& behaviour) {
    const std::string& key = entry.key.text;
    if (key == "enter") behaviour.enter = entry.string();
    if (key == "exit") behaviour.exit = entry.string();
    if (key == "think") behaviour.think = entry.string();
    if (key == "resume") behaviour.resume = entry.boolean();
    if (key == "color") behaviour.color = read_color(entry);
    if (key == "parallel") behaviour.parallel = entry.boolean();
    if (key == "claim") behaviour.claim = entry.string();
  }

  void read_show(const TomlValue& entry, fsm::StateActivity& behaviour) {
    if (!entry.is_table()) entry.refuse("a table such as { bar = \"hp / 100\" }");
    check_keys(entry, {fsm::kShowKeys[0], fsm::kShowKeys[1], fsm::kShowKeys[2]}, errors_);
    std::ranges::transform(fsm::kShowKeys, behaviour.show.begin(),
                           [&](std::string_view key) { return entry.expression_at(key); });
  }

  void check_parallel(fsm::StateKey key, const TomlValue& table) const {
    const fsm::State& state = machine_.state(key);
    if (!state.behaviour.parallel) return;
    if (state.children.empty()) {
      throw InputError(table.require("parallel").key.where,
                       fmt::format("'{}' is parallel, but has no states inside it to be its regions", state.name));
    }
    if (!state.initial && !state.behaviour.resume) return;
    const TomlValue& wrong = table.require(state.initial ? "initial" : "resume");
    throw InputError(wrong.key.where,
                     fmt::format("all the regions of '{}' are active at once, so '{}' belongs in one of them",
                                 state.name, wrong.key.text));
  }

  void read_setting(const TomlValue& entry) {
    if (lang::find_stored_field(entry.key.text)) settings_.fields[entry.key.text] = entry.expression();
    if (entry.key.text == "terrain") settings_.terrain_changes = read_terrain_changes(entry, errors_);
    if (entry.key.text == "extends") settings_.extends = entry.string();
    if (entry.key.text != "vars") return;
    for (const TomlValue& variable : entry.entries()) settings_.vars.push_back(read_definition(variable, errors_));
  }

  [[noreturn]] void refuse_unknown(const TomlValue& entry, fsm::StateKey state) const {
    // `onn.seen = "x"` makes a state "onn", in which the key "seen" is what looks wrong.
    const fsm::State& holder = machine_.state(state);
    if (holder.parent && holder.parent != fsm::kRoot && machine_.state(*holder.parent).name == "terrain") {
      throw InputError(
          entry.key.where,
          fmt::format(
              "this makes a state called 'terrain'; for the machine's key, write terrain = {{ {} = {{ {} = ... }} }}",
              holder.name, entry.key.text));
    }
    if (is_among(kMachineKeys, holder.name) && state != fsm::kRoot) {
      throw InputError(entry.key.where,
                       fmt::format("this makes a state called '{0}', which has no key '{1}'; for the key "
                                   "'{0}', write {0} = {{ {1} = ... }}",
                                   holder.name, entry.key.text));
    }
    if (state != fsm::kRoot && holder.where.line == entry.key.where.line) {
      throw InputError(holder.where,
                       unknown_key_message({.key = {holder.name}}, keys_of(holder.parent.value_or(state))));
    }
    const char* hint = entry.kind == TomlKind::InlineTable ? " (an inline table is never a state)" : "";
    throw InputError(entry.key.where, unknown_key_message(entry, keys_of(state)) + hint);
  }

  void read_initial(const SourceText& name, fsm::StateKey state) {
    if (const auto child = find_child(state, name.text)) {
      machine_.set_initial(state, *child);
      return;
    }
    std::vector<std::string> children;
    for (const fsm::StateKey child : machine_.state(state).children) children.push_back(machine_.state(child).name);
    throw InputError(name.where, fmt::format("'{}' has no child state '{}'{}", machine_.state(state).name, name.text,
                                             hint_for(name.text, children)));
  }

  void read_events(const TomlValue& events, fsm::StateKey state) {
    if (!events.is_table()) events.refuse("a table of events, as in on.seen = \"chasing\"");
    for (const TomlValue& event : events.items) {
      const auto row = answers_.find({state, event_called(event.key.text)});
      if (row != answers_.end() && inherits_sheet_) drop_answers(state, row->first.second);
      if (row == answers_.end() || inherits_sheet_) {
        read_transitions(event, state, fsm::Trigger::Event);
        continue;
      }
      errors_.error(event.key.where,
                    fmt::format("the table already answers '{}' in '{}', at {}", event.key.text, machine_.path(state),
                                to_string(machine_.state(state).transitions[row->second].where)));
    }
  }

  void drop_answers(fsm::StateKey state, std::string_view event) {
    for (std::size_t index = machine_.state(state).transitions.size(); index-- > 0;) {
      if (machine_.state(state).transitions[index].event == event) machine_.remove_transition(state, index);
    }
  }

  void read_transitions(const TomlValue& value, fsm::StateKey state, fsm::Trigger trigger) {
    for (const TomlValue& item : value.one_or_many()) {
      fsm::Transition transition{.trigger = trigger,
                                 .event = trigger == fsm::Trigger::Event ? event_called(value.key.text) : "",
                                 .where = value.kind == TomlKind::List ? item.text.where : value.key.where};
      attempt(errors_, [&] {
        read_transition(item, transition);
        machine_.add_transition(state, std::move(transition));
      });
    }
  }

  void read_transition(const TomlValue& item, fsm::Transition& transition) {
    const bool is_timed = transition.trigger == fsm::Trigger::After;
    if (item.kind == TomlKind::String && !is_timed) {
      transition.target = find_target(item.text);
      return;
    }
    if (!item.is_table()) item.refuse(is_timed ? "a table with 'delay' or 'every'" : "a state, or { to, when, do }");
    const bool all_known = is_timed ? check_keys(item, {"delay", "every", "to", "when", "do"}, errors_)
                                    : check_keys(item, {"to", "when", "do", "score"}, errors_);
    if (const TomlValue* target = item.find("to")) transition.target = find_target(target->string());
    transition.guard = item.expression_at("when");
    transition.action = item.string_at("do");
    if (!is_timed) {
      transition.score = item.expression_at("score");
      return;
    }

    const TomlValue* every = item.find("every");
    const TomlValue* delay = item.find("delay");
    if (every == nullptr && delay == nullptr && !all_known) give_up();
    if ((every == nullptr) == (delay == nullptr))
      throw InputError(item.text.where, "'after' needs one of 'delay' and 'every'");
    if (every != nullptr) transition.trigger = fsm::Trigger::Every;
    transition.delay = (every != nullptr ? every : delay)->expression();
  }

  // A transition with an unknown target is kept without one, so that its code is still checked.
  std::optional<fsm::StateKey> find_target(const SourceText& path) const {
    if (const auto target = find_state(path.text)) return target;
    std::vector<std::string> paths;
    for (const fsm::StateKey state : machine_.states()) paths.push_back(machine_.path(state));
    errors_.error(path.where, fmt::format("the machine '{}' has no state '{}'{}", machine_.name(), path.text,
                                          hint_for(path.text, paths)));
    return std::nullopt;
  }

  static std::string hint_for(const std::string& name, const std::vector<std::string>& known) {
    if (is_among(kReservedKeys, name)) return fmt::format("; '{}' is a key of states, so it cannot name one", name);
    const std::string ending = "." + name;
    for (const std::string& path : known) {
      if (!path.empty() && (path.ends_with(ending) || name.ends_with("." + path))) {
        return fmt::format("; did you mean '{}'?", path);
      }
    }
    return suggestion(name, known);
  }

  fsm::Machine& machine_;
  const SheetAnswers& answers_;
  std::set<std::string_view> table_events_;
  bool inherits_sheet_ = false;
  Diagnostics& errors_;
  program::MachineSettings settings_;
  std::vector<std::pair<fsm::StateKey, const TomlValue*>> tables_;
};

}  // namespace

bool names_state(const TomlValue& entry) {
  return entry.kind == TomlKind::Table && !is_among(kReservedKeys, entry.key.text);
}

program::MachineSettings read_machine_section(const TomlValue& section, fsm::Machine& machine,
                                              const SheetAnswers& answers, Diagnostics& errors) {
  return MachineReader(machine, answers, errors).read(section);
}

}  // namespace npcsim::load
