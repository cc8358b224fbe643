// What Godot calls: registers the class NpcWorld, and passes its calls on. A failure in one becomes an error for the
// script.
#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

#include "world.hpp"

namespace npcsim::godot {
namespace {

constexpr const char* kClass = "NpcWorld";
constexpr std::int64_t kNotificationHash = 4023243586;
constexpr std::int64_t kPostInitialize = 0;
constexpr std::uint32_t kUsageDefault = 6;
constexpr std::uint32_t kUsageNilIsVariant = 1U << 17U;

class Instance {
 public:
  // Gives what the script gets in place of a result.
  Variant fail(const Method& method, const char* cause) {
    engine.print_error(cause, method.name, kClass, 0, 0);
    const std::lock_guard lock(mutex_);
    error_ = cause;
    return method.result == kInt ? Variant(std::int64_t{-1}) : Variant::make(method.result);
  }

  std::string error() {
    const std::lock_guard lock(mutex_);
    return error_;
  }

  World world;
  std::atomic_flag busy;

 private:
  std::mutex mutex_;
  std::string error_;
};
// Shared with each call under way, since a callback may drop the last reference to the NpcWorld.
using SharedInstance = std::shared_ptr<Instance>;

std::vector<Method> registered;

// `argument(index)` gives those that the script wrote.
template <class Argument>
Variant run(const Method& method, void* object, std::size_t count, Argument argument) {
  const SharedInstance instance = *static_cast<SharedInstance*>(object);
  if (method.run == nullptr) return instance->error().c_str();
  if (instance->busy.test_and_set()) {
    return instance->fail(method,
                          "this NpcWorld is busy: another thread is using it, or this is one of its own functions");
  }
  Variant result;
  try {
    std::vector<Variant> arguments;
    for (const Parameter& parameter : method.parameters) {
      const std::size_t index = arguments.size();
      if (index >= count && !parameter.otherwise) throw Failure(std::string(parameter.name) + " is missing");
      arguments.push_back(index < count ? argument(index).as(parameter.type, parameter.name) : *parameter.otherwise);
    }
    if (count > arguments.size()) throw Failure("there are too many arguments");
    result = method.run(instance->world, arguments);
    if (method.result == kBool && result.type() == kNil) result = true;
  } catch (const std::exception& failure) {
    result = instance->fail(method, failure.what());
  }
  instance->busy.clear();
  return result;
}

void call_with_variants(void* user, void* object, const GDExtensionConstVariantPtr* arguments, GDExtensionInt count,
                        void* result, GDExtensionCallError* error) {
  error->error = GDEXTENSION_CALL_OK;
  run(*static_cast<const Method*>(user), object, static_cast<std::size_t>(count), [&](std::size_t index) {
    return Variant(kAny, arguments[index]);
  }).write_to(kAny, result);
}

// Typed GDScript calls this way, with every argument.
void call_with_values(void* user, void* object, const GDExtensionConstTypePtr* arguments, void* result) {
  const Method& method = *static_cast<const Method*>(user);
  const Variant value = run(method, object, method.parameters.size(), [&](std::size_t index) {
    return Variant(method.parameters[index].type, arguments[index]);
  });
  if (result != nullptr) value.write_to(method.result, result);
}

void register_method(Method& method) {
  std::deque<Text> texts;
  const auto text = [&](Type type, const char* letters) { return texts.emplace_back(type, letters).get(); };
  const auto property = [&](const char* name, Type type) -> GDExtensionPropertyInfo {
    return {type, text(kStringName, name), text(kStringName, ""),
            0,    text(kString, ""),       kUsageDefault | (type == kAny ? kUsageNilIsVariant : 0)};
  };
  std::vector<GDExtensionPropertyInfo> parameters;
  std::vector<void*> defaults;
  for (const Parameter& parameter : method.parameters) {
    parameters.push_back(property(parameter.name, parameter.type));
    if (parameter.otherwise) defaults.push_back(parameter.otherwise->get());
  }
  std::vector<GDExtensionClassMethodArgumentMetadata> metadata(parameters.size());
  GDExtensionPropertyInfo result = property("", method.result);
  const GDExtensionClassMethodInfo info{.name = text(kStringName, method.name),
                                        .method_userdata = &method,
                                        .call_func = call_with_variants,
                                        .ptrcall_func = call_with_values,
                                        .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                        .has_return_value = 1,
                                        .return_value_info = &result,
                                        .argument_count = static_cast<std::uint32_t>(parameters.size()),
                                        .arguments_info = parameters.data(),
                                        .arguments_metadata = metadata.data(),
                                        .default_argument_count = static_cast<std::uint32_t>(defaults.size()),
                                        .default_arguments = defaults.data()};
  engine.classdb_register_extension_class_method(engine.library, text(kStringName, kClass), &info);
}

void* create_instance(void* /*user*/, GDExtensionBool notify) {
  void* object = engine.classdb_construct_object2(Text(kStringName, "RefCounted").get());
  engine.object_set_instance(object, Text(kStringName, kClass).get(), new SharedInstance(std::make_shared<Instance>()));
  if (notify != 0) call_bound("Object", "notification", kNotificationHash, object, {kPostInitialize, false});
  return object;
}

void initialize(void* /*user*/, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  const GDExtensionClassCreationInfo5 info{
      .is_exposed = 1,
      .create_instance_func = create_instance,
      .free_instance_func = [](void* /*user*/, void* instance) { delete static_cast<SharedInstance*>(instance); }};
  engine.classdb_register_extension_class5(engine.library, Text(kStringName, kClass).get(),
                                           Text(kStringName, "RefCounted").get(), &info);
  registered.push_back({"get_error", kString});  // without a function, since it must answer while the world is busy
  add_running_methods(registered);
  add_reading_methods(registered);
  add_command_methods(registered);
  add_drawing_methods(registered);
  for (Method& method : registered) register_method(method);
}

void deinitialize(void* /*user*/, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  engine.classdb_unregister_extension_class(engine.library, Text(kStringName, kClass).get());
  registered.clear();
}

}  // namespace
}  // namespace npcsim::godot

extern "C" GDExtensionBool npcsim_godot_start(GDExtensionInterfaceGetProcAddress find,
                                              GDExtensionClassLibraryPtr library,
                                              GDExtensionInitialization* initialization) {
  using npcsim::godot::engine;
  bool complete = true;
#define NPCSIM_FIND(name, type)                                            \
  engine.name = reinterpret_cast<GDExtensionInterface##type>(find(#name)); \
  complete = complete && engine.name != nullptr;
  NPCSIM_GODOT_FUNCTIONS(NPCSIM_FIND)
#undef NPCSIM_FIND
  engine.library = library;
  *initialization = {GDEXTENSION_INITIALIZATION_SCENE, nullptr, npcsim::godot::initialize, npcsim::godot::deinitialize};
  return complete ? 1 : 0;
}
