// The names that a scenario gives to its code, and what its code does with them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/geometry.hpp"
#include "core/source.hpp"
#include "core/value.hpp"
#include "fsm/table.hpp"
#include "lang/tree.hpp"

namespace npcsim::lang {

// A list that can also be searched by name.
template <class Entry>
class NamedList {
 public:
  std::uint32_t add(Entry entry) {
    numbers_.emplace(entry.name, entries_.size());
    entries_.push_back(std::move(entry));
    return static_cast<std::uint32_t>(entries_.size() - 1);
  }
  std::optional<std::uint32_t> find(std::string_view name) const {
    const auto found = numbers_.find(name);
    return found == numbers_.end() ? std::nullopt : std::optional(found->second);
  }
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    all.reserve(entries_.size());
    for (const Entry& entry : entries_) all.push_back(entry.name);
    return all;
  }

  const Entry& operator[](std::size_t number) const { return entries_[number]; }
  std::size_t size() const { return entries_.size(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

 private:
  std::vector<Entry> entries_;
  std::map<std::string, std::uint32_t, std::less<>> numbers_;
};

struct Name {
  std::string name;
};

// A param or place with its value, a world variable with its first value, or an NPC's variable with its type.
struct Symbol {
  std::string name;
  Value value;
  Location where;
};

struct Symbols {
  fsm::Table table;
  NamedList<Symbol> params;
  NamedList<Symbol> world;
  NamedList<Symbol> places;
  std::vector<CellBox> place_cells;                     // for each of `places`
  std::set<std::string, std::less<>> ambiguous_places;  // names that several objects share; not in `places`
  std::vector<NamedList<Symbol>> vars;                  // by machine; the nth lives in column kFirstVarColumn + n
  NamedList<Name> functions;

  // A selector's state, or kAnyState. Inside a machine its own states come first.
  std::optional<StateId> find_selector(std::string_view name, std::optional<std::size_t> machine) const;
  // "no machine or state is called 'x'; did you mean 'y'?"
  std::string unknown_selector(std::string_view name, std::optional<std::size_t> machine) const;
  // Why `places` lacks this name.
  std::string unknown_place(std::string_view name) const;
};

struct Usage {
  struct Sending {
    EventId event = kNoEvent;
    Location where;
  };

  // A call whose one argument is known at load.
  struct ConstantCall {
    Op op = Op::GoTo;
    std::int64_t argument = 0;
    Location where;
  };

  NamedList<Name> events;  // by EventId: the table's, then those that nothing answers
  std::vector<Sending> sendings;
  std::vector<ConstantCall> constant_calls;                   // of go_to and chance
  std::set<std::pair<std::size_t, std::uint32_t>> vars_read;  // machine and column
  std::set<std::uint32_t> shared_columns;                     // read from another NPC while a tick runs
  std::set<std::uint32_t> world_read;
  std::set<std::uint32_t> params_read;
  std::set<StateId> spawned;  // by `spawn()`

  EventId note_sending(const std::string& event, const Location& where);
};

}  // namespace npcsim::lang
