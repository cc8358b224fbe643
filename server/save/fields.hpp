// Protobuf's wire format without its runtime. The schemas are in proto/, and the codecs here use their numbers.
#pragma once

#include <bit>
#include <cstdint>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/function_ref.hpp"
#include "save/packing.hpp"

namespace npcsim::save {

using Writer = protozero::pbf_writer;

// One field of a message. Asking for another type than it has throws Damage.
class Field {
 public:
  explicit Field(protozero::pbf_reader& reader);

  std::uint32_t number() const { return number_; }
  std::uint64_t uint64() const { return bits_of(protozero::pbf_wire_type::varint); }
  std::uint32_t uint32() const { return static_cast<std::uint32_t>(uint64()); }
  std::int64_t sint64() const { return protozero::decode_zigzag64(uint64()); }
  std::int32_t sint32() const { return protozero::decode_zigzag32(uint32()); }
  bool boolean() const { return uint64() != 0; }
  std::uint64_t fixed64() const { return bits_of(protozero::pbf_wire_type::fixed64); }
  double real() const { return std::bit_cast<double>(fixed64()); }
  std::string_view bytes() const;
  std::string text() const { return std::string(bytes()); }

  // These add the numbers of a packed list: unsigned, with zigzag signs, or of four bytes each.
  template <class Number>
  void append_varints(std::vector<Number>& list) const {
    append_each(list, [](std::uint64_t bits) { return narrow<Number>(bits); });
  }
  template <class Number>
  void append_zigzags(std::vector<Number>& list) const {
    append_each(list, [](std::uint64_t bits) { return narrow<Number>(protozero::decode_zigzag64(bits)); });
  }
  template <class Number>
  void append_words(std::vector<Number>& list) const {
    using Words = protozero::const_fixed_iterator<Number>;
    const std::string_view packed = bytes();
    if (packed.size() % sizeof(Number) != 0) refuse();
    const char* const first = packed.data();
    list.insert(list.end(), Words(first), Words(first + packed.size()));
  }

 private:
  [[noreturn]] static void refuse();
  std::uint64_t bits_of(protozero::pbf_wire_type wanted) const;

  template <class Number>
  static Number narrow(auto wide) {
    if (static_cast<Number>(wide) != wide) refuse();
    return static_cast<Number>(wide);
  }

  template <class Number>
  void append_each(std::vector<Number>& list, auto convert) const {
    const std::string_view packed = bytes();
    const char* const end = packed.data() + packed.size();
    for (const char* next = packed.data(); next != end;) list.push_back(convert(protozero::decode_varint(&next, end)));
  }

  std::uint32_t number_;
  protozero::pbf_wire_type type_;
  std::uint64_t bits_ = 0;
  std::string_view bytes_;
};

// Throws Damage. A field that `visit` does not know is simply passed over.
void read_fields(std::string_view message, FunctionRef<void(const Field&)> visit);

std::string write_fields(FunctionRef<void(Writer&)> write);
// Even an empty message is written, since its presence may count.
inline void add_message(Writer& writer, std::uint32_t number, FunctionRef<void(Writer&)> write) {
  writer.add_message(number, write_fields(write));
}

// The message Pair.
void add_pair(Writer& writer, std::uint32_t number, const std::string& name, const std::string& value);
std::pair<std::string, std::string> read_pair(const Field& field);

}  // namespace npcsim::save
