// Errors in users' input, each with its place and cause. Our own bugs are assertions.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/ids.hpp"
#include "core/source.hpp"

namespace npcsim {

enum class Severity : std::uint8_t { Error, Warning };

struct Diagnostic {
  Location where;
  std::string message;
  Severity severity = Severity::Error;
};

// "file:line:column: message", then the source line and a caret where those are known. Safe for a terminal.
std::string to_string(const Diagnostic& diagnostic);

// By file and line, each once.
void sort_diagnostics(std::vector<Diagnostic>& diagnostics);

// Bad input. `what()` is every diagnostic, rendered.
class InputError : public std::runtime_error {
 public:
  explicit InputError(std::vector<Diagnostic> diagnostics);
  InputError(Location where, std::string message);
  explicit InputError(std::string message);

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

// A scenario's mistake that shows only when it runs. `npc` is kNoNpc if none was at fault.
class RunError : public InputError {
 public:
  RunError(Location where, const std::string& cause, Tick at_tick, NpcId of_npc, const std::string& state);

  Tick tick;
  NpcId npc;
};

// Collects problems, so that one pass can report them all.
class Diagnostics {
 public:
  static constexpr std::size_t kMaxErrors = 100;

  // Throws all errors so far at the kMaxErrors-th.
  void error(Location where, std::string message);
  void add(const InputError& failure);
  bool empty() const { return errors_.empty(); }
  // Throws them in the order of their files and lines, each once.
  void throw_if_any() const;

 private:
  std::vector<Diagnostic> errors_;
};

}  // namespace npcsim
