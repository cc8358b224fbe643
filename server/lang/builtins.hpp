// The built-in functions of code blocks.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "lang/tree.hpp"

namespace npcsim::lang {

enum class Effect : std::uint8_t {
  Pure,     // allowed in constants
  Reads,    // the world
  Senses,   // from an NPC's point of view
  Changes,  // anything, be it only the count of random draws
  Totals,   // for observers alone
};

struct Builtin {
  std::string_view usage;
  Op op;
  StaticType result;
  Effect effect;
  // A letter an argument; those after | may be left out.
  //   n number           r radius, by default none     v event's value, by default 0
  //   p place            g place or nil                h place, by default here
  //   N NPC              e event                       q number or duration
  //   s selector         m machine or state            E expression over the selector
  //   ? the name of a place
  std::string_view arguments;

  constexpr std::string_view name() const { return usage.substr(0, usage.find('(')); }
};

inline constexpr auto kBuiltins = std::to_array<Builtin>({
    {"nearest(selector[, radius])", Op::Nearest, StaticType::Npc, Effect::Senses, "s|r"},
    {"nearest_visible(selector, radius)", Op::NearestVisible, StaticType::Npc, Effect::Senses, "sr"},
    {"count(selector[, radius])", Op::Count, StaticType::Number, Effect::Reads, "s|r"},
    {"distance(place)", Op::Distance, StaticType::Number, Effect::Senses, "p"},
    {"sees(place)", Op::Sees, StaticType::Boolean, Effect::Senses, "g"},
    {"is(npc, selector)", Op::Is, StaticType::Boolean, Effect::Reads, "Ns"},
    {"inside(\"name\"[, place])", Op::Sequence, StaticType::Boolean, Effect::Reads, "?|g"},
    {"moving()", Op::Moving, StaticType::Boolean, Effect::Senses, ""},
    {"arrived()", Op::Arrived, StaticType::Boolean, Effect::Senses, ""},

    {"cell(x, y)", Op::CellCentre, StaticType::Point, Effect::Pure, "nn"},
    {"point(x, y)", Op::MakePoint, StaticType::Point, Effect::Pure, "nn"},
    {"place(\"name\")", Op::Constant, StaticType::Point, Effect::Pure, "?"},
    {"random()", Op::Random, StaticType::Number, Effect::Changes, ""},
    {"chance(probability)", Op::Chance, StaticType::Boolean, Effect::Changes, "n"},
    {"min(a, b)", Op::Min, StaticType::Number, Effect::Pure, "qq"},
    {"max(a, b)", Op::Max, StaticType::Number, Effect::Pure, "qq"},
    {"abs(a)", Op::Abs, StaticType::Number, Effect::Pure, "q"},
    {"floor(number)", Op::Floor, StaticType::Number, Effect::Pure, "n"},

    {"go_to(place)", Op::GoTo, StaticType::Boolean, Effect::Changes, "g"},
    {"flee(place)", Op::Flee, StaticType::Boolean, Effect::Changes, "g"},
    {"wander(radius)", Op::Wander, StaticType::Boolean, Effect::Changes, "n"},
    {"stop()", Op::Stop, StaticType::Nothing, Effect::Changes, ""},

    {"raise(event[, value])", Op::Send, StaticType::Nothing, Effect::Changes, "e|v"},
    {"send(npc, event[, value])", Op::Send, StaticType::Nothing, Effect::Changes, "Ne|v"},
    {"broadcast(selector, radius, event[, value])", Op::Broadcast, StaticType::Nothing, Effect::Changes, "sre|v"},

    {"spawn(machine[, place])", Op::Spawn, StaticType::Nothing, Effect::Changes, "m|h"},
    {"despawn()", Op::Despawn, StaticType::Nothing, Effect::Changes, ""},
    {"block()", Op::Block, StaticType::Nothing, Effect::Changes, ""},
    {"unblock()", Op::Unblock, StaticType::Nothing, Effect::Changes, ""},

    {"entered(selector)", Op::Entered, StaticType::Number, Effect::Totals, "s"},
    {"sum(selector, expression)", Op::Sum, StaticType::Number, Effect::Totals, "sE"},
    {"mean(selector, expression)", Op::Mean, StaticType::Number, Effect::Totals, "sE"},
    {"lowest(selector, expression)", Op::Lowest, StaticType::Number, Effect::Totals, "sE"},
    {"highest(selector, expression)", Op::Highest, StaticType::Number, Effect::Totals, "sE"},
});

}  // namespace npcsim::lang
