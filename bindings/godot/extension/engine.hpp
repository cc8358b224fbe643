// The few functions of Godot's extension interface that the add-on uses.
#pragma once

#include <gdextension_interface.h>

namespace npcsim::godot {

// X(name in Godot, type after "GDExtensionInterface")
#define NPCSIM_GODOT_FUNCTIONS(X)                                                 \
  X(classdb_construct_object2, ClassdbConstructObject2)                           \
  X(classdb_get_method_bind, ClassdbGetMethodBind)                                \
  X(classdb_register_extension_class5, ClassdbRegisterExtensionClass5)            \
  X(classdb_register_extension_class_method, ClassdbRegisterExtensionClassMethod) \
  X(classdb_unregister_extension_class, ClassdbUnregisterExtensionClass)          \
  X(get_variant_from_type_constructor, GetVariantFromTypeConstructor)             \
  X(get_variant_to_type_constructor, GetVariantToTypeConstructor)                 \
  X(object_method_bind_call, ObjectMethodBindCall)                                \
  X(object_set_instance, ObjectSetInstance)                                       \
  X(packed_byte_array_operator_index, PackedByteArrayOperatorIndex)               \
  X(packed_float32_array_operator_index, PackedFloat32ArrayOperatorIndex)         \
  X(packed_float64_array_operator_index, PackedFloat64ArrayOperatorIndex)         \
  X(packed_int32_array_operator_index, PackedInt32ArrayOperatorIndex)             \
  X(packed_int64_array_operator_index, PackedInt64ArrayOperatorIndex)             \
  X(packed_vector2_array_operator_index, PackedVector2ArrayOperatorIndex)         \
  X(print_error, PrintError)                                                      \
  X(string_name_new_with_utf8_chars, StringNameNewWithUtf8Chars)                  \
  X(string_new_with_utf8_chars_and_len2, StringNewWithUtf8CharsAndLen2)           \
  X(string_to_utf8_chars, StringToUtf8Chars)                                      \
  X(variant_call, VariantCall)                                                    \
  X(variant_can_convert_strict, VariantCanConvertStrict)                          \
  X(variant_construct, VariantConstruct)                                          \
  X(variant_destroy, VariantDestroy)                                              \
  X(variant_get_indexed, VariantGetIndexed)                                       \
  X(variant_get_keyed, VariantGetKeyed)                                           \
  X(variant_get_ptr_destructor, VariantGetPtrDestructor)                          \
  X(variant_get_ptr_internal_getter, GetVariantGetInternalPtrFunc)                \
  X(variant_get_type, VariantGetType)                                             \
  X(variant_get_type_name, VariantGetTypeName)                                    \
  X(variant_new_copy, VariantNewCopy)                                             \
  X(variant_set_keyed, VariantSetKeyed)

struct Engine {
#define NPCSIM_MEMBER(name, type) GDExtensionInterface##type name = nullptr;
  NPCSIM_GODOT_FUNCTIONS(NPCSIM_MEMBER)
#undef NPCSIM_MEMBER
  GDExtensionClassLibraryPtr library = nullptr;
};

// Filled once, before Godot calls anything else.
inline Engine engine;

}  // namespace npcsim::godot
