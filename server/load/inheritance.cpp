#include "load/inheritance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "load/machine_section.hpp"
#include "load/toml_scan.hpp"

namespace npcsim::load {
namespace {

// Gives the number of values.
std::size_t mark_inherited(TomlValue& value, const std::shared_ptr<const std::string>& via) {
  value.key.where.via = value.text.where.via = via;
  std::size_t count = 1;
  for (TomlValue& item : value.items) count += mark_inherited(item, via);
  return count;
}

// In a state, inner states merge in turn, and events, variables and terrains are replaced one by one.
void overlay(TomlValue& inherited, const TomlValue& own, bool is_state) {
  inherited.key = own.key;
  inherited.text = own.text;
  std::map<std::string, std::size_t, std::less<>> places;
  for (const TomlValue& item : inherited.items) places.emplace(item.key.text, places.size());
  for (const TomlValue& entry : own.items) {
    const auto place = places.find(entry.key.text);
    if (place == places.end() || (is_state && names_state(entry) != names_state(inherited.items[place->second]))) {
      inherited.items.push_back(entry);
      continue;
    }
    TomlValue& same = inherited.items[place->second];
    const std::string& key = entry.key.text;
    const bool lists_names = key == "on" || key == "vars" || key == "terrain";
    if (is_state && (names_state(entry) || (lists_names && entry.is_table() && same.is_table()))) {
      overlay(same, entry, names_state(entry));
    } else {
      same = entry;
    }
  }
}

class Heredity {
 public:
  explicit Heredity(Sections& sections) : sections_(sections) {
    for (const TomlValue* machine : sections.machines) written_[machine->key.text] = machine;
  }

  const TomlValue* in_full(const TomlValue& machine) {
    const TomlValue* extends = machine.is_table() ? machine.find("extends") : nullptr;
    if (extends == nullptr || names_state(*extends)) return &machine;
    if (const auto known = full_.find(&machine); known != full_.end()) {
      if (known->second == nullptr) give_up();
      return known->second;
    }
    const std::size_t outer = open_.size();
    try {
      open_.push_back(machine.key.text);
      const TomlValue* full = merge(machine, extends->string());
      open_.resize(outer);
      return full_[&machine] = full;
    } catch (const InputError&) {
      open_.resize(outer);
      full_[&machine] = nullptr;
      throw;
    }
  }

 private:
  const TomlValue* merge(const TomlValue& machine, const SourceText& base_name) {
    const TomlValue* base = in_full(find_base(base_name));
    const auto depth = depths_[base_name.text] + 1;
    depths_[machine.key.text] = depth;
    if (depth > kMaxInheritanceDepth) refuse_depth(base_name);
    if (values_ > kMaxTomlValues) {
      throw InputError(base_name.where,
                       fmt::format("with all that they inherit, the machines pass the limit of {} keys "
                                   "and values",
                                   kMaxTomlValues));
    }
    TomlValue& full = sections_.documents.emplace_back(*base);
    values_ += mark_inherited(full, std::make_shared<const std::string>(fmt::format(
                                        "inherited by '{}' at {}", machine.key.text, to_string(base_name.where))));
    overlay(full, machine, true);
    return &full;
  }

  const TomlValue& find_base(const SourceText& name) const {
    if (const auto start = std::ranges::find(open_, name.text); start != open_.end()) {
      throw InputError(name.where, fmt::format("these machines extend each other in a cycle: {} -> {}",
                                               fmt::join(start, open_.end(), " -> "), name.text));
    }
    if (open_.size() > kMaxInheritanceDepth) refuse_depth(name);
    if (const auto base = written_.find(name.text); base != written_.end()) return *base->second;
    std::vector<std::string> known;
    known.reserve(written_.size());
    for (const auto& [each, section] : written_) known.push_back(each);
    throw InputError(name.where, fmt::format("no machine of the scenario's files is called '{}'{}", name.text,
                                             suggestion(name.text, known)));
  }

  [[noreturn]] static void refuse_depth(const SourceText& name) {
    throw InputError(name.where, fmt::format("machines may extend each other at most {} deep", kMaxInheritanceDepth));
  }

  Sections& sections_;
  std::map<std::string, const TomlValue*> written_;
  std::map<const TomlValue*, const TomlValue*> full_;  // null once it has failed
  std::map<std::string, std::size_t> depths_;
  std::vector<std::string> open_;
  std::size_t values_ = 0;
};

}  // namespace

void write_out_inheritance(Sections& sections, Diagnostics& errors) {
  Heredity heredity(sections);
  Sections::Entries machines;
  for (const TomlValue* machine : sections.machines) {
    sections.complete &= attempt(errors, [&] { machines.push_back(heredity.in_full(*machine)); });
  }
  sections.machines = std::move(machines);
}

}  // namespace npcsim::load
