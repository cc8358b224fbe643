// A scenario as a plain value: what the files say, with its code still text. `compile` checks it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/geometry.hpp"
#include "core/source.hpp"
#include "fsm/machine.hpp"
#include "nav/prepared_map.hpp"
#include "program/map.hpp"
#include "program/spawn_table.hpp"

namespace npcsim::sim {
class Extension;
}

namespace npcsim::program {

// The newest that this release knows.
inline constexpr int kScenarioFormat = 1;
inline constexpr int kRulesVersion = 2;

// Every value is the text of an expression: a loader writes TOML's 5, 1.5 and true as "5", "1.5" and "true".
struct Definition {
  SourceText name;
  SourceText value;
};

// What a machine has beside its states. Each value is worked out for each NPC as it spawns.
struct MachineSettings {
  std::vector<Definition> vars;
  std::map<std::string, SourceText, std::less<>> fields;  // the keys of lang::kStoredFields
  SourceText extends;                                     // all that it inherits is written out already
  std::vector<TerrainChange> terrain_changes;
  std::vector<nav::TerrainTraits> terrain;  // the map's with those changes; empty without any
};

struct EnumDefinition {
  SourceText name;
  std::vector<SourceText> values;
};

struct Spawn {
  Location where;
  SourceText machine;
  SourceText count;
  SourceText state;
  SourceText action;
  std::optional<Cell> cell;
  SourceText place;                         // without `cell` too, `place.where` says where `at` was written
  SourceText objects;                       // the name or class of the map's objects to spawn on
  std::shared_ptr<const SpawnTable> table;  // if it has a column 'machine', `machine` may be empty
  bool distinct = false;
};

struct Input {
  Location where;
  SourceText at;
  SourceText to;  // a selector or an id
  SourceText event;
  SourceText value;
};

enum class ExpectKind : std::uint8_t { Always, Never, Eventually };

struct Expect {
  Location where;
  std::string name;
  ExpectKind kind = ExpectKind::Always;
  SourceText condition;
  SourceText within;
  SourceText whenever;
  SourceText subjects;  // the key `for`
};

// Makes one worker's own host of the external functions.
using ExtensionFactory = std::function<std::unique_ptr<sim::Extension>()>;

struct Scenario {
  std::string name;
  Location where;
  int format = 1;
  int rules = 1;
  SourceText tick;
  std::shared_ptr<const Map> map;
  nav::PreparedMap prepared;         // filled by the first world of this scenario or of a copy, for all of them
  std::string walls_taken;           // what in the map's file blocks, in words; empty if there was no choice
  std::vector<Diagnostic> warnings;  // of doubtful readings, for every command to show
  bool lacks_map = false;            // `map` stands in for one that could not be read, so that the rest can be checked
  std::vector<std::string> unread_names;  // under a misspelt key; using one adds no second error
  std::vector<EnumDefinition> enums;
  std::vector<Definition> code_functions;  // [functions]
  std::vector<Definition> params;
  std::vector<Definition> overrides;  // of params, as `--set` gives them; the last of a name counts
  std::vector<Definition> world;
  std::vector<fsm::Machine> machines;
  std::vector<MachineSettings> settings;  // one for each machine
  std::vector<Spawn> spawns;
  std::vector<Input> inputs;
  std::vector<Expect> expects;
  std::vector<Definition> metrics;

  // Lua and native functions, by number. Code blocks call them by name; one without a name is a state's alone.
  std::vector<std::string> functions;
  std::uint32_t native_count = 0;  // these come first
  ExtensionFactory make_extension;
  bool has_scripts = false;  // a script may read any variable of any NPC
  std::vector<std::shared_ptr<const SourceFile>> script_files;
  std::vector<std::string> script_output;  // what their top levels printed
};

}  // namespace npcsim::program
