// [[spawn]] rows. One with `objects` or a `table` becomes a rule for each object or row.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "program/builder.hpp"
#include "program/spawn_values.hpp"

namespace npcsim::program {
namespace {

CellBox clipped(CellBox area, const nav::Grid& walls) {
  return {{std::max(area.first.x, 0), std::max(area.first.y, 0)},
          {std::min(area.last.x, walls.width() - 1), std::min(area.last.y, walls.height() - 1)}};
}

// Counts no further than `enough`.
std::uint32_t count_room(const Program& program, StateId state, CellBox area, std::uint32_t enough) {
  const nav::TerrainTable& traits = program.machine_of(state).terrain;
  std::uint32_t room = 0;
  for (int y = area.first.y; y <= area.last.y && room < enough; ++y) {
    for (int x = area.first.x; x <= area.last.x && room < enough; ++x) {
      room += traits[program.scenario.map->terrain_at({x, y})].walk ? 1 : 0;
    }
  }
  return room;
}

std::string why_not_on(const Map& map, Cell cell) {
  if (!map.walls.contains(cell)) {
    return fmt::format("cell ({}, {}) is off the {} x {} map", cell.x, cell.y, map.walls.width(), map.walls.height());
  }
  const nav::TerrainId terrain = map.terrain_at(cell);
  return fmt::format("cell ({}, {}) is {}", cell.x, cell.y,
                     terrain == nav::kWall ? "a wall" : map.terrains[terrain].name);
}

// The one of these that is spelt so, or else the same but for letter case and spaces.
std::optional<StateId> find_loosely(const fsm::Table& table, const std::string& full_name) {
  const std::optional<StateId> exact = table.find_state(full_name);
  return exact ? exact : table.find_state(loose_name(full_name));
}

}  // namespace

class Builder::Spawner {
 public:
  Spawner(Builder& builder, const Spawn& spawn)
      : builder_(builder),
        program_(builder.program_),
        map_(*builder.scenario_.map),
        errors_(builder.errors_),
        spawn_(spawn),
        values_(builder.program_, [&builder](const SourceText& text, const lang::Wanted& wanted) {
          return builder.define_constant(text, wanted);
        }) {}

  void compile() {
    std::optional<StateId> state;
    if (!spawn_.machine.empty()) state = find_state(spawn_.machine, spawn_.state);
    if (state) action_for(*state);
    if (builder_.scenario_.lacks_map || (!state && !spawn_.machine.empty())) return;
    Origin origin{.where = spawn_.place.where.file ? spawn_.place.where : spawn_.where, .cell = spawn_.cell};
    if (!spawn_.place.empty() && !aim_at(spawn_.place, origin)) return;
    if (spawn_.table) {
      add_rows(state, origin);
    } else if (!spawn_.objects.empty()) {
      add_objects(state.value_or(0));
    } else {
      add_rule(state.value_or(0), count_for({}), origin, {});
    }
  }

 private:
  // Where some NPCs start: on a point, on a cell, in an area, or else anywhere.
  struct Origin {
    Location where;
    std::optional<Point> point;
    std::optional<Cell> cell;
    std::optional<CellBox> area;
    std::string area_name;
  };

  std::optional<StateId> find_state(const SourceText& machine, const SourceText& state) {
    const fsm::Table& table = program_.table();
    const auto find = [&](const std::string& name) {
      return spawn_.table ? find_loosely(table, name) : table.find_state(name);
    };
    const std::optional<StateId> root = find(machine.text);
    std::vector<std::string> known;
    if (!root || table.state(*root).parent != kNoState) {
      for (const fsm::Machine& each : builder_.scenario_.machines) known.push_back(each.name());
      errors_.error(machine.where,
                    fmt::format("no machine is called '{}'{}", machine.text, suggestion(machine.text, known)));
      return std::nullopt;
    }
    if (state.empty()) return root;
    const std::string& name = table.state(*root).full_name;
    if (const auto found = find(name + "." + state.text)) return found;
    for (StateId id = *root; id < table.state(*root).end; ++id) known.push_back(table.state(id).path);
    errors_.error(state.where,
                  fmt::format("machine '{}' has no state '{}'{}", name, state.text, suggestion(state.text, known)));
    return root;
  }

  const std::shared_ptr<const lang::Code>& action_for(StateId state) {
    std::shared_ptr<const lang::Code>& action = actions_[state];
    if (!action)
      action =
          std::make_shared<lang::Code>(lang::compile_block(builder_.context(lang::Mode::Act, state), spawn_.action));
    return action;
  }

  bool aim_at(const SourceText& name, Origin& origin) {
    const auto place = program_.symbols.places.find(name.text);
    if (place) {
      origin = {.where = name.where, .area = program_.symbols.place_cells[*place], .area_name = name.text};
    } else {
      errors_.error(name.where, program_.symbols.unknown_place(name.text));
    }
    return place.has_value();
  }

  // `count` may read these, before the params.
  std::uint32_t count_for(const lang::NamedList<lang::Symbol>& properties, const Location& owner = {}) {
    if (spawn_.count.empty()) return 1;
    lang::Context context = builder_.context(lang::Mode::Constant);
    context.properties = &properties;
    SourceText text = spawn_.count;
    if (owner.file) text.where.via = std::make_shared<const std::string>("for " + to_string(owner));
    const std::optional<lang::Symbol> count = lang::evaluate_constant(context, text, Type::Number);
    if (!count) return 0;
    if (count->value.bits < 0) {
      errors_.error(text.where,
                    fmt::format("count cannot be negative, but '{}' is {}", text.text, to_string(count->value)));
      return 0;
    }
    const auto whole = static_cast<std::uint64_t>(count->value.bits >> kFractionBits);
    return is_within_limit(whole) ? static_cast<std::uint32_t>(whole) : 0;
  }

  bool is_within_limit(std::uint64_t count) {
    if (builder_.spawned_ + count <= kMaxNpcs) return true;
    errors_.error(spawn_.count.empty() ? spawn_.where : spawn_.count.where,
                  fmt::format("this makes {} NPCs, and the limit is {}", builder_.spawned_ + count, kMaxNpcs));
    return false;
  }

  void add_rule(StateId state, std::uint32_t count, const Origin& origin, std::vector<Preset> presets) {
    if (!is_within_limit(count)) return;
    builder_.spawned_ += count;
    const std::optional<Cell> cell = origin.point ? cell_of(*origin.point) : origin.cell;
    std::optional<CellBox> area = cell ? CellBox{*cell, *cell} : origin.area;
    if (area) area = clipped(*area, map_.walls);
    const std::uint32_t needed = std::min(count, spawn_.distinct ? count : 1);
    const std::uint32_t room = count_room(
        program_, state, area.value_or(CellBox{{}, {map_.walls.width() - 1, map_.walls.height() - 1}}), needed);
    if (room == 0 && needed > 0) {
      const std::string lack =
          origin.area ? fmt::format("'{}' has no open cell", origin.area_name) : "the map has no open cell";
      errors_.error(origin.where, "this spawn has nowhere to stand: " + (cell ? why_not_on(map_, *cell) : lack));
    } else if (room < needed) {
      errors_.error(origin.where,
                    fmt::format("{} NPCs are to stand on distinct cells, but there are only {} here", count, room));
    }
    program_.spawns.push_back({spawn_.where, state, count, area, action_for(state), origin.point, std::move(presets),
                               spawn_.distinct, !std::exchange(has_rule_, true)});
  }

  void add_objects(StateId state) {
    std::vector<const MapObject*> exact;
    std::vector<const MapObject*> alike;
    std::set<std::string> known;
    const std::string& wanted = spawn_.objects.text;
    for (const MapObject& object : map_.objects) {
      if (object.name == wanted || object.kind == wanted) exact.push_back(&object);
      if (!exact.empty()) continue;
      if (loose_name(object.name) == loose_name(wanted) || loose_name(object.kind) == loose_name(wanted))
        alike.push_back(&object);
      known.insert({object.name, object.kind});
    }
    if (exact.empty() && alike.empty()) {
      errors_.error(spawn_.objects.where, fmt::format("no object of the map has the name or class '{}'{}", wanted,
                                                      suggestion(wanted, std::vector(known.begin(), known.end()))));
    }
    for (const MapObject* object : exact.empty() ? alike : exact) {
      add_rule(state,
               count_for(spawn_.count.empty() ? lang::NamedList<lang::Symbol>() : constants_of(*object), object->where),
               origin_of(*object, state), values_.of_object(*object, state, errors_));
    }
  }

  // A lone NPC starts in its object's middle, several anywhere in its area, and those of a line on its first point.
  Origin origin_of(const MapObject& object, StateId state) const {
    Origin origin{.where = object.where};
    const Cell middle = cell_of(object.position);
    if (object.area && !map_.points_of(*object.area).empty()) {
      origin.point = object.position;
    } else if (object.cells.first == object.cells.last) {
      origin.cell = object.cells.first;
    } else if (spawn_.count.empty() && count_room(program_, state, {middle, middle}, 1) == 1) {
      origin.cell = middle;
    } else {
      origin.area = object.cells;
      origin.area_name = object.name.empty() ? object.kind : object.name;
    }
    return origin;
  }

  void add_rows(std::optional<StateId> usual_state, const Origin& usual_origin) {
    const SpawnTable& table = *spawn_.table;
    const auto machines = table.find("machine");
    const auto states = table.find("state");
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const SourceText machine = text_at(row, machines);
      const SourceText inner = text_at(row, states);
      std::optional<StateId> state = usual_state;
      if (machine.empty() && !usual_state) {
        errors_.error(machine.where, "this row names no machine, and its [[spawn]] has none to fall back on");
      } else if (!machine.empty() || !inner.empty()) {
        state = find_state(machine.empty() ? spawn_.machine : machine, inner.empty() ? spawn_.state : inner);
      }
      Origin origin = usual_origin;
      if (!state || !place_row(row, origin)) continue;
      const std::uint32_t count = spawn_.count.empty() ? 1 : count_for(constants_of(table, row), table.where(row, 0));
      add_rule(*state, count, origin, values_.of_row(table, row, *state, errors_));
    }
    for (const SpawnTable::Column* column : values_.idle_columns(table, spawn_.count.text)) {
      program_.scenario.warnings.push_back(
          {column->title.where,
           fmt::format("the column '{}' fills nothing: no machine of these rows has such a variable",
                       column->title.text),
           Severity::Warning});
    }
  }

  SourceText text_at(std::size_t row, std::optional<std::size_t> column) const {
    if (!column) return {};
    return {std::string(spawn_.table->text(row, *column)), spawn_.table->where(row, *column)};
  }

  // False after an error.
  bool place_row(std::size_t row, Origin& origin) {
    const SourceText x = text_at(row, spawn_.table->find("x"));
    const SourceText y = text_at(row, spawn_.table->find("y"));
    const SourceText at = text_at(row, spawn_.table->find("at"));
    if (x.empty() && y.empty()) {
      const std::optional<Cell> cell = program_.symbols.places.find(at.text) ? std::nullopt : read_cell(at.text);
      if (cell) origin = {.where = at.where, .cell = cell};
      return at.empty() || cell || aim_at(at, origin);
    }
    const Location& where = x.empty() ? y.where : x.where;
    const std::optional<Point> point = read_point(x.text, y.text);
    if (point && at.empty()) {
      origin = {.where = where, .point = point};
    } else {
      errors_.error(where, point ? "a row is placed by 'x' and 'y' or by 'at', not by both"
                                 : "'x' and 'y' must both be numbers of cells, within the map");
    }
    return point && at.empty();
  }

  Builder& builder_;
  Program& program_;
  const Map& map_;
  Diagnostics& errors_;
  const Spawn& spawn_;
  SpawnValues values_;
  std::map<StateId, std::shared_ptr<const lang::Code>> actions_;
  bool has_rule_ = false;
};

void Builder::compile_spawn(const Spawn& spawn) { Spawner(*this, spawn).compile(); }

}  // namespace npcsim::program
