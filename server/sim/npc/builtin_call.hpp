// Calls the method of Actor that a row of lang/builtin_list.hpp names, with its operands as the types that it takes.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "lang/arithmetic.hpp"
#include "lang/builtins.hpp"
#include "sim/npc/actor.hpp"

namespace npcsim::sim {

template <class Method>
struct MethodCall;

template <class Result, class... Parameters>
struct MethodCall<Result (Actor::*)(Parameters...) const> : MethodCall<Result (Actor::*)(Parameters...)> {};

template <class Result, class... Parameters>
struct MethodCall<Result (Actor::*)(Parameters...)> {
  template <class Parameter>
  static constexpr bool kIsSelection = std::is_same_v<Parameter, const Selection&>;
  static constexpr bool kSelects = (kIsSelection<Parameters> || ...);
  static constexpr std::size_t kOperands = sizeof...(Parameters) - (kSelects ? 1 : 0);

  // `operand(n)` gives the bits of the nth, in which an NPC is its slot. So does the result.
  template <auto kMethod>
  [[gnu::always_inline]] static std::int64_t run(Actor& actor, const Selection& selection, const auto& operand) {
    return run<kMethod>(actor, selection, operand, std::index_sequence_for<Parameters...>());
  }

 private:
  template <auto kMethod, std::size_t... kAt>
  [[gnu::always_inline]] static std::int64_t run(Actor& actor, const Selection& selection, const auto& operand,
                                                 std::index_sequence<kAt...> /*places*/) {
    if constexpr (std::is_void_v<Result>) {
      (actor.*kMethod)(argument<Parameters, kAt>(selection, operand)...);
      return 0;
    } else if constexpr (std::is_same_v<Result, Point>) {
      return pack_point((actor.*kMethod)(argument<Parameters, kAt>(selection, operand)...));
    } else {
      return (actor.*kMethod)(argument<Parameters, kAt>(selection, operand)...);
    }
  }

  template <class Parameter, std::size_t kAt>
  [[gnu::always_inline]] static Parameter argument(const Selection& selection, const auto& operand) {
    constexpr std::array kAreSelections{kIsSelection<Parameters>...};
    constexpr std::size_t kNumber = kAt - std::count(kAreSelections.begin(), kAreSelections.begin() + kAt, true);
    if constexpr (kIsSelection<Parameter>) {
      return selection;  // NOLINT(bugprone-return-const-ref-from-parameter): it outlives the whole call
    } else if constexpr (std::is_same_v<Parameter, Point>) {
      return unpack_point(operand(kNumber));
    } else {
      return static_cast<Parameter>(operand(kNumber));
    }
  }
};

// For any built-in function or computed field. The interpreter has a quicker way.
std::int64_t call_builtin(Actor& actor, lang::Op op, const Selection& selection, const lang::Operands& operands);

}  // namespace npcsim::sim
