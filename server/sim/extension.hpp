// How Lua and native functions plug in. Each worker has an Extension of its own, made when first needed.
#pragma once

#include <cstdint>
#include <span>

#include "core/function_ref.hpp"
#include "core/source.hpp"
#include "core/value.hpp"

namespace npcsim::sim {

class Actor;

class Extension {
 public:
  virtual ~Extension() = default;

  // Runs one of Scenario::functions. The result may depend on the arguments and the actor alone, never on earlier
  // calls. An InputError stops the run; the engine adds the tick and NPC, and the calling line if it has no place.
  virtual Value call(Actor& actor, std::uint32_t function, std::span<const Value> arguments) = 0;
  // Its name and where it is written, for a profile. Empty for a native function.
  virtual SourceText definition_of(std::uint32_t /*function*/) const { return {}; }
};

// Stands between a world and its native functions, to record their answers or to give recorded ones.
class NativeTap {
 public:
  virtual ~NativeTap() = default;

  // From any worker. `native` makes the real call.
  virtual Value call(const Actor& actor, std::uint32_t function, std::span<const Value> arguments,
                     FunctionRef<Value()> native) = 0;
};

}  // namespace npcsim::sim
