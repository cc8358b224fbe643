// How values, code and errors cross between the public interface and the engine.
#pragma once

#include <npcsim/machine.hpp>
#include <npcsim/scenario.hpp>
#include <npcsim/types.hpp>
#include <string>
#include <system_error>

#include "core/error.hpp"
#include "core/value.hpp"
#include "fsm/machine.hpp"
#include "program/program.hpp"
#include "save/rules.hpp"

namespace npcsim {

struct Machine::Parts {
  fsm::Machine machine;
  program::MachineSettings settings;
};

struct Scenario::Parts {
  save::CompiledRules rules;
};

namespace api {

// The engine's exceptions are not public, so each leaves as an Error.
template <class Body>
decltype(auto) reporting_errors(const Body& body) {
  try {
    return body();
  } catch (const RunError& failure) {
    throw CodeError(failure.what());
  } catch (const InputError& failure) {
    throw Error(failure.what());
  } catch (const std::system_error& failure) {
    throw Error(failure.what());
  }
}

// Each throws Error for what a world cannot hold.
Fixed to_number(double number);
Point to_point(Vec2 place);
Value to_value(const Datum& datum);

Datum to_datum(Value value);

// Code that came from no file. Messages call its place `<origin>`.
SourceText code_from(const std::string& origin, std::string code);

// Throws Error for a number that is no state.
const fsm::StateRow& row_of(const fsm::Table& table, StateId state);

}  // namespace api
}  // namespace npcsim
