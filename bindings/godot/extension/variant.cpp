#include "variant.hpp"

#include <cstring>

namespace npcsim::godot {
namespace {

std::vector<const void*> addresses_of(std::initializer_list<Variant> values) {
  std::vector<const void*> addresses;
  for (const Variant& value : values) addresses.push_back(value.get());
  return addresses;
}

std::string name_of_type(Type type) {
  const Text name(kString, "");
  engine.variant_get_type_name(type, name.get());
  return Variant(kString, name.get()).text();
}

void require_called(const GDExtensionCallError& error, std::string_view what) {
  switch (error.error) {
    case GDEXTENSION_CALL_OK: return;
    case GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS:
    case GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS:
      throw Failure(std::string(what) + " takes another number of arguments");
    case GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT:
      throw Failure(std::string(what) + " takes another type as argument " + std::to_string(error.argument + 1));
    default: throw Failure(std::string(what) + " cannot be called: it does not exist, or its object was freed");
  }
}

}  // namespace

Text::Text(Type type, const char* text) : type_(type) {
  if (type == kStringName) {
    engine.string_name_new_with_utf8_chars(get(), text);
  } else {
    engine.string_new_with_utf8_chars_and_len2(get(), text, static_cast<GDExtensionInt>(std::strlen(text)));
  }
}

Text::~Text() { engine.variant_get_ptr_destructor(type_)(get()); }

Variant::Variant(Type type, const void* value) {
  if (type == kAny) {
    engine.variant_new_copy(get(), value);
  } else {
    engine.get_variant_from_type_constructor(type)(get(), const_cast<void*>(value));
  }
}

Variant& Variant::operator=(Variant other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

Variant Variant::make(Type type, std::initializer_list<Variant> arguments) {
  Variant made;
  GDExtensionCallError error{};
  engine.variant_construct(type, made.get(), addresses_of(arguments).data(), static_cast<int>(arguments.size()),
                           &error);
  require_called(error, "a constructor");
  return made;
}

Variant Variant::dictionary(std::initializer_list<std::pair<const char*, Variant>> entries) {
  Variant made = make(kDictionary);
  for (const auto& [key, value] : entries) made.set(key, value);
  return made;
}

Variant Variant::packed(Type type, std::size_t size) {
  Variant made = make(type);
  if (made.call("resize", {static_cast<std::int64_t>(size)}).integer() != 0) throw std::bad_alloc();
  return made;
}

std::string Variant::type_name() const { return name_of_type(type()); }

void Variant::write_to(Type type, void* value) const {
  if (type == kAny) {
    engine.variant_destroy(value);
    engine.variant_new_copy(value, get());
    return;
  }
  if (const auto destroy = engine.variant_get_ptr_destructor(type)) destroy(value);
  engine.get_variant_to_type_constructor(type)(value, get());
}

Variant Variant::as(Type wanted, std::string_view what) const {
  if (wanted == kAny || type() == wanted) return *this;
  // Godot would also cut 2.5 to 2, and take a number for a boolean.
  const bool loses = wanted == kBool || wanted == kInt || wanted == kVector2i || wanted == kObject || type() == kBool;
  if (loses || !engine.variant_can_convert_strict(type(), wanted))
    throw Failure(std::string(what) + " must be " + name_of_type(wanted) + ", not " + type_name());
  return make(wanted, {*this});
}

std::string Variant::text() const {
  const void* string = engine.variant_get_ptr_internal_getter(kString)(get());
  std::string bytes(static_cast<std::size_t>(engine.string_to_utf8_chars(string, nullptr, 0)), '\0');
  engine.string_to_utf8_chars(string, bytes.data(), std::ssize(bytes));
  return bytes;
}

std::vector<Variant> Variant::items() const {
  std::vector<Variant> all(size());
  GDExtensionBool valid = 0;
  GDExtensionBool beyond = 0;
  for (std::size_t index = 0; index < all.size(); ++index)
    engine.variant_get_indexed(get(), static_cast<GDExtensionInt>(index), all[index].get(), &valid, &beyond);
  return all;
}

std::vector<std::pair<std::string, Variant>> Variant::entries() const {
  std::vector<std::pair<std::string, Variant>> all;
  for (const Variant& key : call("keys").items()) {
    all.emplace_back(key.as(kString, "a key").text(), Variant());
    GDExtensionBool valid = 0;
    engine.variant_get_keyed(get(), key.get(), all.back().second.get(), &valid);
  }
  return all;
}

void Variant::set(const Variant& key, const Variant& value) {
  GDExtensionBool valid = 0;
  engine.variant_set_keyed(get(), key.get(), value.get(), &valid);
}

void* Variant::first_element() const {
  void* array = engine.variant_get_ptr_internal_getter(type())(get());
  switch (type()) {
    case kBytes: return engine.packed_byte_array_operator_index(array, 0);
    case kInt32s: return engine.packed_int32_array_operator_index(array, 0);
    case kInt64s: return engine.packed_int64_array_operator_index(array, 0);
    case kFloat32s: return engine.packed_float32_array_operator_index(array, 0);
    case kFloat64s: return engine.packed_float64_array_operator_index(array, 0);
    case kVector2s: return engine.packed_vector2_array_operator_index(array, 0);
    default: throw Failure(type_name() + " is not a packed array of numbers");
  }
}

Variant Variant::call(const char* method, std::initializer_list<Variant> arguments) const {
  Variant result;
  GDExtensionCallError error{};
  engine.variant_call(get(), Text(kStringName, method).get(), addresses_of(arguments).data(), std::ssize(arguments),
                      result.get(), &error);
  require_called(error, type() == kCallable ? "the Callable" : method);
  return result;
}

Variant call_bound(const char* type, const char* method, std::int64_t hash, void* object,
                   std::initializer_list<Variant> arguments) {
  const auto* bound =
      engine.classdb_get_method_bind(Text(kStringName, type).get(), Text(kStringName, method).get(), hash);
  if (bound == nullptr) throw Failure(std::string("this Godot has no ") + type + "." + method);
  Variant result;
  GDExtensionCallError error{};
  engine.object_method_bind_call(bound, object, addresses_of(arguments).data(), std::ssize(arguments), result.get(),
                                 &error);
  require_called(error, method);
  return result;
}

}  // namespace npcsim::godot
