#include "handles.hpp"

#include <fmt/core.h>

#include <unordered_map>

namespace npcsim::c {
namespace {

struct Tables {
  std::mutex mutex;
  std::uintptr_t last_number = 0;
  std::unordered_map<std::uintptr_t, std::shared_ptr<HeldScenario>> scenarios;
  std::unordered_map<std::uintptr_t, std::unique_ptr<HeldWorld>> worlds;
};

// Never destroyed, since a host may still destroy its handles while the process ends.
Tables& tables() {
  static Tables& all = *new Tables;
  return all;
}

template <class Handle>
Handle* add_to(auto& table, auto held) {
  const std::lock_guard lock(tables().mutex);
  const std::uintptr_t number = ++tables().last_number;
  table.emplace(number, std::move(held));
  return reinterpret_cast<Handle*>(number);  // NOLINT(performance-no-int-to-ptr): it is never followed
}

// The mutex must be locked.
auto entry_of(auto& table, const void* handle, const char* kind) {
  const auto number = reinterpret_cast<std::uintptr_t>(handle);
  if (const auto found = table.find(number); found != table.end()) return found;
  const char* cause = "has been destroyed";
  if (number == 0) {
    cause = "is null";
  } else if (number > tables().last_number) {
    cause = "was never given out";
  } else if (tables().scenarios.contains(number) || tables().worlds.contains(number)) {
    cause = "is of another kind";
  }
  throw Misuse(NPCSIM_ERROR_HANDLE, fmt::format("the {}'s handle {}", kind, cause));
}

HeldWorld& claim(HeldWorld& held) {
  if (!held.in_use.exchange(true, std::memory_order_acquire)) return held;
  throw Misuse(NPCSIM_ERROR_BUSY,
               "the world is in the middle of another call: neither a callback nor a second thread may use it");
}

HeldWorld& find_and_claim(npcsim_world* handle) {
  const std::lock_guard lock(tables().mutex);
  return claim(*entry_of(tables().worlds, handle, "world")->second);
}

}  // namespace

npcsim_scenario* add_scenario(const Scenario& scenario) {
  return add_to<npcsim_scenario>(tables().scenarios, std::make_shared<HeldScenario>(scenario));
}

std::shared_ptr<HeldScenario> find_scenario(npcsim_scenario* handle) {
  const std::lock_guard lock(tables().mutex);
  return entry_of(tables().scenarios, handle, "scenario")->second;
}

// In both of these, the object goes after the mutex is unlocked.
void destroy_scenario(npcsim_scenario* handle) {
  std::unique_lock lock(tables().mutex);
  const auto taken = tables().scenarios.extract(entry_of(tables().scenarios, handle, "scenario"));
  lock.unlock();
}

void destroy_world(npcsim_world* handle) {
  std::unique_lock lock(tables().mutex);
  const auto entry = entry_of(tables().worlds, handle, "world");
  claim(*entry->second);
  const auto taken = tables().worlds.extract(entry);
  lock.unlock();
}

npcsim_world* add_world(World world) {
  return add_to<npcsim_world>(tables().worlds, std::make_unique<HeldWorld>(std::move(world)));
}

WorldInUse::WorldInUse(npcsim_world* handle) : held_(find_and_claim(handle)) {}

}  // namespace npcsim::c
