// What a scenario consists of, for a game that sets up its sprites, menus or checks from it.
#pragma once

#include <cstdint>
#include <npcsim/types.hpp>
#include <optional>
#include <string>
#include <vector>

namespace npcsim {

enum class ValueType { Boolean, Number, Duration, Point, Npc, Name };

struct Description {
  // A machine is a state without a parent. A state's children follow it, up to `end`.
  struct State {
    std::string name;
    StateId machine = 0;
    std::optional<StateId> parent{};
    StateId end = 0;
    std::uint32_t color = 0;  // 0xRRGGBB
  };
  struct Variable {
    std::string name;
    std::optional<StateId> machine{};  // none for one of [world]
    ValueType type = ValueType::Number;
    bool writable = true;
    std::vector<std::string> values{};  // of its enum, in written order
  };
  struct Terrain {
    std::string name;
    bool walk = true;
    bool see = true;
  };
  struct Param {
    std::string name;
    std::string value;  // in force, as an expression
  };

  std::string name;
  int width = 0;  // of the map, in cells
  int height = 0;
  std::vector<State> states{};  // by StateId
  std::vector<Variable> variables{};
  std::vector<Terrain> terrains{};
  std::vector<Param> params{};
  std::vector<std::string> events{};
};

}  // namespace npcsim
