// Loads scenarios and maps from files held in memory, and renders the results for comparing.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <utility>

#include "load/loader.hpp"
#include "load/map_file.hpp"

namespace npcsim::load {

using FileSet = std::map<std::string, std::string>;

inline program::Scenario scenario_of(const std::string& text, FileSet files = {}, const std::string& path = "s.toml") {
  files[path] = text;
  return load_bundle({{path}, std::move(files)}).scenario;
}

inline program::Map map_of(const std::string& text, const std::string& layer = "", FileSet bundle = {}) {
  bundle["m"] = text;
  Files files(bundle, Files::Reach::BundleOnly);
  return load_map(files, {.path = "m", .layer = {layer}});
}

// Rows of '.' and '#', joined by '/'.
inline std::string rows_of(const nav::Grid& grid) {
  std::string rows;
  for (int y = 0; y < grid.height(); ++y) {
    if (y > 0) rows += '/';
    for (int x = 0; x < grid.width(); ++x) rows += grid.open({x, y}) ? '.' : '#';
  }
  return rows;
}

// "state event next" for each transition that has a target, joined by '/'.
inline std::string transitions_of(const fsm::Machine& machine) {
  std::string text;
  for (const fsm::StateKey state : machine.states()) {
    for (const fsm::Transition& transition : machine.state(state).transitions) {
      if (!transition.target) continue;
      text += (text.empty() ? "" : "/") + machine.path(state) + " " + transition.event + " " +
              machine.path(*transition.target);
    }
  }
  return text;
}

// One line of "place: message" for each error.
template <class Action>
std::string errors_of(const Action& action) {
  std::string lines;
  try {
    action();
  } catch (const InputError& failure) {
    for (const Diagnostic& error : failure.diagnostics()) lines += to_string(error.where) + ": " + error.message + "\n";
  }
  return lines;
}

inline testing::AssertionResult says(const std::string& errors, const std::string& part) {
  if (errors.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "wanted \"" << part << "\" in:\n" << errors;
}

inline std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t done = 0; done < times; ++done) all += text;
  return all;
}

inline std::string as_utf16(std::u16string_view text, bool big_endian = false) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit & 0xFF);
    bytes += static_cast<char>(big_endian ? unit & 0xFF : unit >> 8);
  }
  return bytes;
}

}  // namespace npcsim::load
