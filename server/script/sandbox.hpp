// One Lua state, and the budgets that hold a script in.
// Every count starts afresh with each call, and leaves out whatever earlier calls could change.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/function_ref.hpp"
#include "script/block_pool.hpp"
#include "script/lua_api.hpp"

namespace npcsim::sim {
class Actor;
}

namespace npcsim::script {

// Lua would catch a C++ exception and lose its message. Its own errors are no std::exception, and pass through.
template <class Body>
int translating_exceptions(lua_State* lua, const Body& body) {
  try {
    return body();
  } catch (const InputError& failure) {
    lua_pushstring(lua, failure.diagnostics().front().message.c_str());
  } catch (const std::exception& failure) {
    lua_pushstring(lua, failure.what());
  }
  return lua_error(lua);
}

// The call under way, as built-in functions see it.
struct Call {
  sim::Actor* actor = nullptr;  // none while a file's top level runs
  NpcId self = kNoNpc;
  bool left_scratch = false;  // there are globals or traversals to forget
  double exponent = 0;        // between the two halves of a rewritten `^`
  std::vector<std::string> printed_while_loading;
};

class Sandbox {
 public:
  static constexpr int kMaxInstructions = 10'000'000;
  static constexpr std::uint64_t kMaxSteps = 10'000'000;           // of work inside built-in functions
  static constexpr std::size_t kMaxBytes = std::size_t{64} << 20;  // of tables, functions and long strings made

  // The nth file's chunk is called "=scriptN", from 1.
  explicit Sandbox(std::vector<std::shared_ptr<const SourceFile>> files);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  static Sandbox& of(lua_State* lua) { return **static_cast<Sandbox**>(lua_getextraspace(lua)); }
  lua_State* lua() const { return lua_; }
  Call& call() { return call_; }

  // Both give `body` an empty stack, and turn a Lua error into an InputError, at `fallback` if no line is known.
  void run_trusted(FunctionRef<void()> body, const Location& fallback = {});
  void run_on_budget(FunctionRef<void()> body, const Location& fallback);
  // The same, but quicker, for a function and its arguments that are already on the stack.
  void call_on_budget(int arguments, const Location& fallback);

  // Whether the last error came of using up a budget, or the stack.
  bool ran_away() const { return ran_away_; }

  // Of the last call on a budget, in steps of sim::World::WorkLimit. Only while `metered`.
  std::int64_t work_done() const;

  // Raises a Lua error, which no script can catch, once the steps are spent.
  void charge(std::uint64_t steps) {
    if (steps > steps_left_) run_out_of_steps();
    steps_left_ -= steps;
  }

  // Tables and Lua functions are numbered as they are made, which stands in for their addresses.
  static std::uint64_t serial_of(const void* object);
  std::uint64_t take_serial() { return next_serial_++; }
  // From now on, every call numbers its own from the same start.
  void end_loading() { first_serial_of_call_ = next_serial_; }
  bool outlasts_call(std::uint64_t serial) const { return serial < first_serial_of_call_.value_or(0); }

  int point_metatable = LUA_NOREF;  // in Lua's registry
  bool metered = false;

 private:
  static void* allocate(void* sandbox, void* block, std::size_t old_size, std::size_t size);
  static constexpr int kInstructionsMeteredTogether = 100;  // divides kMaxInstructions

  static void count_instructions(lua_State* lua, lua_Debug* event);
  static void run_out_of_instructions(lua_State* lua, lua_Debug* event);
  static int note_error(lua_State* lua);

  void push_body(FunctionRef<void()>& body);
  void call_pushed(int arguments, const Location& fallback);
  [[noreturn]] void throw_failure(int status, const Location& fallback);
  bool may_allocate(int type, std::size_t size);
  void run_out_of_steps();
  void stop(const char* cause, bool stack_is_sound = true);
  Location running_line() const;
  Location script_line(std::string_view chunk, int line) const;
  Diagnostic read_error(std::string_view message) const;
  void collect_if_due();

  std::vector<std::shared_ptr<const SourceFile>> files_;
  BlockPool pool_;
  lua_State* lua_ = nullptr;
  Call call_;
  bool on_budget_ = false;
  bool stopped_ = false;
  bool ran_away_ = false;
  Diagnostic error_;
  std::uint64_t steps_left_ = UINT64_MAX;
  std::uint64_t steps_spent_ = 0;
  int instructions_left_ = 0;
  std::size_t bytes_left_ = 0;
  std::size_t heap_bytes_ = 0;
  std::size_t heap_at_start_ = 0;
  std::size_t collect_at_bytes_ = 0;
  std::uint64_t next_serial_ = 1;
  std::optional<std::uint64_t> first_serial_of_call_;
};

}  // namespace npcsim::script
