// Garbage is collected between calls and never in one, so no script can tell when.
#include "script/sandbox.hpp"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <new>
#include <utility>

#include "os/plain_locale.hpp"

namespace npcsim::script {
namespace {

constexpr int kErrorHandlerIndex = 1;  // it stays at the bottom of the stack
constexpr std::string_view kScriptChunk = "script";
constexpr std::string_view kLibraryChunk = "library";
constexpr const char* kOutOfMemory = "the script needs more than the 64 MiB of memory that one call may use";
// Lua shares strings of up to 40 bytes, so whether one is allocated depends on earlier calls.
constexpr std::size_t kLargestSharedString = 24 + 40 + 1;
// Tables' slots cannot be told from Lua's own stack, which outlasts calls. The instruction budget bounds them,
// except where a script copies `...` over and over; this stops that.
constexpr std::size_t kMaxHeapGrowth = std::size_t{512} << 20;
constexpr std::size_t kGarbageAllowance = std::size_t{256} << 10;

struct alignas(std::max_align_t) BlockHeader {
  std::uint64_t serial;
};

int leading_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

int run_body(lua_State* lua) {
  const auto& body = *static_cast<const FunctionRef<void()>*>(lua_touserdata(lua, 1));
  lua_pop(lua, 1);
  return translating_exceptions(lua, [&] {
    body();
    return 0;
  });
}

}  // namespace

Sandbox::Sandbox(std::vector<std::shared_ptr<const SourceFile>> files) : files_(std::move(files)) {
  lua_ = lua_newstate(allocate, this);
  if (lua_ == nullptr) throw std::bad_alloc();
  *static_cast<Sandbox**>(lua_getextraspace(lua_)) = this;
  lua_gc(lua_, LUA_GCSTOP);
  lua_pushcfunction(lua_, note_error);
}

Sandbox::~Sandbox() { lua_close(lua_); }

void Sandbox::push_body(FunctionRef<void()>& body) {
  lua_pushcfunction(lua_, run_body);
  lua_pushlightuserdata(lua_, &body);
}

void Sandbox::run_trusted(FunctionRef<void()> body, const Location& fallback) {
  push_body(body);
  call_pushed(1, fallback);
}

void Sandbox::run_on_budget(FunctionRef<void()> body, const Location& fallback) {
  push_body(body);
  call_on_budget(1, fallback);
}

void Sandbox::call_on_budget(int arguments, const Location& fallback) {
  collect_if_due();
  on_budget_ = true;
  steps_left_ = kMaxSteps;
  bytes_left_ = kMaxBytes;
  heap_at_start_ = heap_bytes_;
  next_serial_ = first_serial_of_call_.value_or(next_serial_);
  instructions_left_ = kMaxInstructions;
  lua_sethook(lua_, count_instructions, LUA_MASKCOUNT, metered ? kInstructionsMeteredTogether : kMaxInstructions);
  call_pushed(arguments, fallback);
}

void Sandbox::call_pushed(int arguments, const Location& fallback) {
  const os::PlainLocale locale;
  const int status = lua_pcall(lua_, arguments, 0, kErrorHandlerIndex);
  lua_sethook(lua_, nullptr, 0, 0);
  on_budget_ = false;
  steps_spent_ = kMaxSteps - std::exchange(steps_left_, UINT64_MAX);
  if (status != LUA_OK || stopped_) throw_failure(status, fallback);
}

void Sandbox::throw_failure(int status, const Location& fallback) {
  lua_settop(lua_, kErrorHandlerIndex);
  Diagnostic failure = std::exchange(error_, {});
  if (failure.message.empty()) failure.message = status == LUA_ERRMEM ? "out of memory" : "stack overflow";
  ran_away_ = std::exchange(stopped_, false) || failure.message.starts_with("stack overflow");
  throw InputError(failure.where.file ? failure.where : fallback, std::move(failure.message));
}

void Sandbox::collect_if_due() {
  if (heap_bytes_ < collect_at_bytes_) return;
  lua_gc(lua_, LUA_GCCOLLECT);
  collect_at_bytes_ = 2 * heap_bytes_ + kGarbageAllowance;
}

std::uint64_t Sandbox::serial_of(const void* object) { return (static_cast<const BlockHeader*>(object) - 1)->serial; }

// For a new block, `old_size` is the type of the object, or 0.
void* Sandbox::allocate(void* sandbox, void* block, std::size_t old_size, std::size_t size) {
  Sandbox& self = *static_cast<Sandbox*>(sandbox);
  BlockHeader* header = block == nullptr ? nullptr : static_cast<BlockHeader*>(block) - 1;
  const int type = block == nullptr ? static_cast<int>(old_size) : 0;
  const std::size_t held = block == nullptr ? 0 : old_size;
  if (size == 0) {
    self.heap_bytes_ -= held;
    if (header != nullptr) self.pool_.release(header, sizeof(BlockHeader) + held);
    return nullptr;
  }
  if (self.on_budget_ && size > held && !self.may_allocate(type, size)) return nullptr;
  header = static_cast<BlockHeader*>(self.pool_.resize(header, sizeof(BlockHeader) + size));
  if (header == nullptr) return nullptr;
  self.heap_bytes_ += size - held;
  if (type == LUA_TTABLE || type == LUA_TFUNCTION) header->serial = self.take_serial();
  return header + 1;
}

bool Sandbox::may_allocate(int type, std::size_t size) {
  const bool counted = type != 0 && (type != LUA_TSTRING || size > kLargestSharedString);
  if (size > (counted ? bytes_left_ : kMaxBytes)) {
    stop(kOutOfMemory);
    return false;
  }
  if (heap_bytes_ + size > heap_at_start_ + kMaxHeapGrowth) {
    stop(kOutOfMemory, /*stack_is_sound=*/type != 0);  // this block may be the stack itself, on the move
    return false;
  }
  if (counted) bytes_left_ -= size;
  return true;
}

// From here on every instruction fails, so neither `pcall` nor a closing handler can carry on.
void Sandbox::stop(const char* cause, bool stack_is_sound) {
  if (std::exchange(stopped_, true)) return;
  error_ = {stack_is_sound ? running_line() : Location(), cause};
  lua_sethook(lua_, run_out_of_instructions, LUA_MASKCOUNT, 1);
}

void Sandbox::count_instructions(lua_State* lua, lua_Debug* event) {
  of(lua).instructions_left_ -= lua_gethookcount(lua);
  if (of(lua).instructions_left_ <= 0) run_out_of_instructions(lua, event);
}

std::int64_t Sandbox::work_done() const {
  constexpr int kInstructionsPerStep = 4;
  const int most_instructions = kMaxInstructions - instructions_left_ + kInstructionsMeteredTogether;
  return most_instructions / kInstructionsPerStep + static_cast<std::int64_t>(std::min(steps_spent_, kMaxSteps));
}

void Sandbox::run_out_of_instructions(lua_State* lua, lua_Debug* /*event*/) {
  of(lua).stop("the script ran more than 10,000,000 instructions in one call; is this an endless loop?");
  lua_pushnil(lua);
  lua_error(lua);
}

void Sandbox::run_out_of_steps() {
  steps_left_ = 0;
  stop("the script asked built-in functions for more than 10,000,000 steps in one call; is this an endless loop?");
  lua_pushnil(lua_);
  lua_error(lua_);
}

int Sandbox::note_error(lua_State* lua) {
  Sandbox& self = of(lua);
  if (self.stopped_) return 1;
  if (luaL_getmetafield(lua, 1, "__tostring") != LUA_TNIL) {
    lua_pushvalue(lua, 1);
    if (lua_pcall(lua, 1, 1, 0) == LUA_OK && lua_type(lua, -1) == LUA_TSTRING) lua_replace(lua, 1);
    if (self.stopped_) return 1;
  }
  self.error_ = self.read_error(
      lua_isstring(lua, 1) != 0 ? lua_tostring(lua, 1)
                                : lua_pushfstring(lua, "the script raised a %s as an error", luaL_typename(lua, 1)));
  return 1;
}

// Lua starts most messages with "chunk:line: ". A line of the library is no use to a script's author.
Diagnostic Sandbox::read_error(std::string_view message) const {
  constexpr std::size_t kLongestShown = 2000;
  Location where = running_line();
  while (message.starts_with(kScriptChunk) || message.starts_with(kLibraryChunk)) {
    const std::size_t colon = message.find(':');
    const std::size_t end = message.find(": ");
    if (end == std::string_view::npos || colon == end) break;
    if (Location named = script_line(message, leading_number(message.substr(colon + 1))); named.file) {
      where = std::move(named);
    }
    message.remove_prefix(end + 2);
  }
  return {std::move(where),
          message.empty() ? "the script raised an error" : std::string(message.substr(0, kLongestShown))};
}

Location Sandbox::script_line(std::string_view chunk, int line) const {
  if (!chunk.starts_with(kScriptChunk)) return {};
  const auto number = static_cast<std::size_t>(leading_number(chunk.substr(kScriptChunk.size())));
  if (number == 0 || number > files_.size()) return {};
  return {files_[number - 1], std::max(line, 0)};
}

Location Sandbox::running_line() const {
  constexpr int kDeepestSearched = 1000;
  lua_Debug frame;
  for (int level = 0; level < kDeepestSearched && lua_getstack(lua_, level, &frame) != 0; ++level) {
    lua_getinfo(lua_, "Sl", &frame);
    if (Location where = script_line(frame.short_src, frame.currentline); where.file) return where;
  }
  return {};
}

}  // namespace npcsim::script
