// Godot's values. What does not fit throws Failure, which a method turns into an error for the script.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine.hpp"

namespace npcsim::godot {

struct Failure : std::runtime_error {
  using runtime_error::runtime_error;
};

using Type = GDExtensionVariantType;
inline constexpr Type kAny = GDEXTENSION_VARIANT_TYPE_NIL;
inline constexpr Type kNil = GDEXTENSION_VARIANT_TYPE_NIL;
inline constexpr Type kBool = GDEXTENSION_VARIANT_TYPE_BOOL;
inline constexpr Type kInt = GDEXTENSION_VARIANT_TYPE_INT;
inline constexpr Type kFloat = GDEXTENSION_VARIANT_TYPE_FLOAT;
inline constexpr Type kString = GDEXTENSION_VARIANT_TYPE_STRING;
inline constexpr Type kStringName = GDEXTENSION_VARIANT_TYPE_STRING_NAME;
inline constexpr Type kVector2 = GDEXTENSION_VARIANT_TYPE_VECTOR2;
inline constexpr Type kVector2i = GDEXTENSION_VARIANT_TYPE_VECTOR2I;
inline constexpr Type kTransform2D = GDEXTENSION_VARIANT_TYPE_TRANSFORM2D;
inline constexpr Type kColor = GDEXTENSION_VARIANT_TYPE_COLOR;
inline constexpr Type kObject = GDEXTENSION_VARIANT_TYPE_OBJECT;
inline constexpr Type kCallable = GDEXTENSION_VARIANT_TYPE_CALLABLE;
inline constexpr Type kDictionary = GDEXTENSION_VARIANT_TYPE_DICTIONARY;
inline constexpr Type kArray = GDEXTENSION_VARIANT_TYPE_ARRAY;
inline constexpr Type kBytes = GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
inline constexpr Type kInt32s = GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY;
inline constexpr Type kInt64s = GDEXTENSION_VARIANT_TYPE_PACKED_INT64_ARRAY;
inline constexpr Type kFloat32s = GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY;
inline constexpr Type kFloat64s = GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT64_ARRAY;
inline constexpr Type kStrings = GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY;
inline constexpr Type kVector2s = GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY;

// As Godot's usual build, of single precision, lays them out.
struct Vector2 {
  float x, y;
};
struct Vector2i {
  std::int32_t x, y;
};
struct Transform2D {
  Vector2 x, y, origin;
};
struct Color {
  float red, green, blue, alpha;
};

// A String or a StringName, as Godot's functions take them.
class Text {
 public:
  Text(Type type, const char* text);
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;
  ~Text();

  void* get() const { return &data_; }

 private:
  Type type_;
  mutable std::uint64_t data_ = 0;
};

class Variant {
 public:
  Variant() = default;
  Variant(bool value) : Variant(kBool, &value) {}
  Variant(std::int64_t value) : Variant(kInt, &value) {}
  Variant(double value) : Variant(kFloat, &value) {}
  Variant(Vector2 value) : Variant(kVector2, &value) {}
  Variant(Vector2i value) : Variant(kVector2i, &value) {}
  Variant(Transform2D value) : Variant(kTransform2D, &value) {}
  Variant(Color value) : Variant(kColor, &value) {}
  Variant(const char* text) : Variant(kString, Text(kString, text).get()) {}
  // From a value of that type as Godot lays it out; with kAny, from a Variant.
  Variant(Type type, const void* value);
  Variant(const Variant& other) : Variant(kAny, other.get()) {}
  Variant(Variant&& other) noexcept : data_(std::exchange(other.data_, {})) {}
  Variant& operator=(Variant other) noexcept;
  ~Variant() { engine.variant_destroy(get()); }

  // As `Type(arguments)` in GDScript.
  static Variant make(Type type, std::initializer_list<Variant> arguments = {});
  static Variant dictionary(std::initializer_list<std::pair<const char*, Variant>> entries);
  static Variant packed(Type type, std::size_t size);

  void* get() const { return data_.data(); }
  Type type() const { return engine.variant_get_type(get()); }
  std::string type_name() const;
  // Replaces a value of that type as Godot lays it out.
  void write_to(Type type, void* value) const;

  // As that type, if GDScript would pass it for one. `what` names it in the error.
  Variant as(Type type, std::string_view what) const;

  // These take the type for granted.
  bool boolean() const { return plain<bool>(); }
  std::int64_t integer() const { return plain<std::int64_t>(); }
  double real() const { return plain<double>(); }
  Vector2 vector() const { return plain<Vector2>(); }
  Vector2i cell() const { return plain<Vector2i>(); }
  std::string text() const;
  std::size_t size() const { return static_cast<std::size_t>(call("size").integer()); }
  std::vector<Variant> items() const;
  std::vector<std::pair<std::string, Variant>> entries() const;
  void set(const Variant& key, const Variant& value);

  // Of a packed array, until it is changed or gone.
  template <class Element>
  std::span<Element> elements() const {
    const std::size_t count = size();
    return {count == 0 ? nullptr : static_cast<Element*>(first_element()), count};
  }

  Variant call(const char* method, std::initializer_list<Variant> arguments = {}) const;

 private:
  template <class Value>
  Value plain() const {
    Value value{};
    engine.get_variant_to_type_constructor(type())(&value, get());
    return value;
  }
  void* first_element() const;

  mutable std::array<std::uint64_t, 3> data_{};  // all zeros is null
};

// Calls a method that Godot knows by the hash of its signature. `object` is null for a static one.
Variant call_bound(const char* type, const char* method, std::int64_t hash, void* object,
                   std::initializer_list<Variant> arguments);

}  // namespace npcsim::godot
