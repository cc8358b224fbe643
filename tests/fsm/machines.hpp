// Machines for tests, written as lists of paths and rows.
#pragma once

#include <initializer_list>
#include <string>

#include "fsm/machine.hpp"

namespace npcsim::fsm {

struct Row {
  std::string from;
  std::string event;
  std::string to;
  std::string guard = {};
};

inline StateKey key_of(const Machine& machine, const std::string& path) { return machine.find(path).value(); }

inline Machine make_machine(std::initializer_list<std::string> paths, std::initializer_list<Row> rows) {
  Machine machine("m");
  for (const std::string& path : paths) {
    const std::size_t dot = path.rfind('.');
    machine.add_state(dot == std::string::npos ? kRoot : key_of(machine, path.substr(0, dot)), path.substr(dot + 1));
  }
  for (const Row& row : rows) {
    machine.add_transition(key_of(machine, row.from),
                           {.event = row.event, .target = key_of(machine, row.to), .guard = {.text = row.guard}});
  }
  return machine;
}

inline Machine make_door() {
  return make_machine({"locked", "closed", "open"}, {{"locked", "key", "closed"},
                                                     {"closed", "key", "locked"},
                                                     {"closed", "hand", "open"},
                                                     {"open", "hand", "closed"}});
}

}  // namespace npcsim::fsm
