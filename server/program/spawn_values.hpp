// The starting values that a map's object or a table's row gives to its NPCs.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lang/compiler.hpp"
#include "program/program.hpp"

namespace npcsim::program {

// In lower case, with underscores for spaces.
std::string loose_name(std::string_view name);
// "3, 4", also in brackets.
std::optional<Cell> read_cell(std::string_view text);
std::optional<Point> read_point(std::string_view x, std::string_view y);

// Its numbers and booleans, for a spawn's `count`.
lang::NamedList<lang::Symbol> constants_of(const MapObject& object);
lang::NamedList<lang::Symbol> constants_of(const SpawnTable& table, std::size_t row);

class SpawnValues {
 public:
  // Works out a constant, and reports its errors.
  using Evaluator = std::function<std::optional<lang::Symbol>(const SourceText&, const lang::Wanted&)>;

  SpawnValues(Program& program, Evaluator evaluate) : program_(program), evaluate_(std::move(evaluate)) {}

  std::vector<Preset> of_object(const MapObject& object, StateId state, Diagnostics& errors);
  std::vector<Preset> of_row(const SpawnTable& table, std::size_t row, StateId state, Diagnostics& errors);
  // Those that have neither placed nor filled anything so far, and that `count` does not mention.
  std::vector<const SpawnTable::Column*> idle_columns(const SpawnTable& table, std::string_view count) const;

 private:
  // A variable, or a stored field that has a key.
  struct Target {
    Preset preset;
    std::string name;
    Type type = Type::Number;
    std::uint32_t enumeration = 0;
  };

  const std::optional<Target>& target_of(StateId state, const std::string& name);
  void add_text(const Target& target, const SourceText& text, std::vector<Preset>& presets, Diagnostics& errors);
  void add_place(const Target& target, PlaceId place, const Location& where, std::vector<Preset>& presets,
                 Diagnostics& errors);
  std::optional<std::int64_t> read_plainly(const Target& target, const std::string& text) const;

  Program& program_;
  Evaluator evaluate_;
  std::map<std::pair<std::size_t, std::string>, std::optional<Target>> targets_;  // by machine and name
  std::set<std::size_t> used_columns_;
};

}  // namespace npcsim::program
