// Opening, stepping, saving, new rules and the debugger.
#include <npcsim_debug.h>

#include <algorithm>

#include "values.hpp"
#include "world.hpp"

// Null unless the debug library has taken the usual one's place. There is none for Windows.
#ifndef _WIN32
#pragma weak npcsim_world_record
#pragma weak npcsim_world_listen
#pragma weak npcsim_world_serve
#define NPCSIM_IF_LINKED(function) &function
#else
#define NPCSIM_IF_LINKED(function) static_cast<decltype(&function)>(nullptr)
#endif

namespace npcsim::godot {
namespace {

template <class Function>
Function* debugger(Function* function) {
  if (function == nullptr) throw Failure("this needs the debug library in the place of the add-on's libnpcsim.so");
  return function;
}

const char* null_if_empty(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

Variant open(World& world, Method::Arguments given) {
  world.open(given[0].text(), given[1]);
  return {};
}

Variant reload(World& world, Method::Arguments given) {
  world.reload(given[0].text(), given[1]);
  return {};
}

Variant close(World& world, Method::Arguments /*given*/) {
  world.close();
  return {};
}

Variant step(World& world, Method::Arguments /*given*/) {
  world.step();
  return {};
}

Variant set_param(World& world, Method::Arguments given) {
  check(npcsim_world_set_param(world.handle(), given[0].text().c_str(), to_expression(given[1]).c_str()));
  world.changed();
  return {};
}

Variant save(World& world, Method::Arguments /*given*/) {
  const void* bytes = nullptr;
  std::size_t size = 0;
  check(npcsim_world_save(world.handle(), &bytes, &size));
  Variant saved = Variant::packed(kBytes, size);
  std::copy_n(static_cast<const char*>(bytes), size, saved.elements<char>().data());
  return saved;
}

Variant restore(World& world, Method::Arguments given) {
  const std::span bytes = given[0].elements<const char>();
  check(npcsim_world_restore(world.handle(), bytes.empty() ? "" : bytes.data(), bytes.size()));
  world.changed();
  return {};
}

Variant record(World& world, Method::Arguments given) {
  check(debugger(NPCSIM_IF_LINKED(npcsim_world_record))(world.handle(), null_if_empty(given[0].text())));
  return {};
}

Variant listen(World& world, Method::Arguments given) {
  const std::string address = given[0].text();
  std::uint16_t port = 0;
  check(debugger(NPCSIM_IF_LINKED(npcsim_world_listen))(world.handle(), null_if_empty(address),
                                                        null_if_empty(given[1].text()), &port));
  world.listening = !address.empty();
  return std::int64_t{port};
}

Variant serve(World& world, Method::Arguments /*given*/) {
  auto* const function = debugger(NPCSIM_IF_LINKED(npcsim_world_serve));
  world.changed();
  check(function(world.handle()));
  return {};
}

}  // namespace

void add_running_methods(std::vector<Method>& methods) {
  const std::vector<Parameter> scenario{{"path", kString}, {"options", kDictionary, Variant::make(kDictionary)}};
  methods.insert(methods.end(),
                 {
                     {"open", kBool, scenario, open},
                     {"reload", kBool, scenario, reload},
                     {"close", kBool, {}, close},
                     {"is_open", kBool, {}, [](World& world, Method::Arguments) -> Variant { return world.is_open(); }},
                     {"step", kBool, {}, step},
                     {"set_param", kBool, {{"name", kString}, {"value", kAny}}, set_param},
                     {"save", kBytes, {}, save},
                     {"restore", kBool, {{"save", kBytes}}, restore},
                     {"record", kBool, {{"path", kString}}, record},
                     {"listen", kInt, {{"address", kString}, {"token", kString, ""}}, listen},
                     {"serve", kBool, {}, serve},
                 });
}

}  // namespace npcsim::godot
