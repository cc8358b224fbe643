#include "save/fields.hpp"

namespace npcsim::save {

Field::Field(protozero::pbf_reader& reader) : number_(reader.tag()), type_(reader.wire_type()) {
  using enum protozero::pbf_wire_type;
  if (type_ == length_delimited) {
    const protozero::data_view view = reader.get_view();
    bytes_ = {view.data(), view.size()};
  } else if (type_ == varint) {
    bits_ = reader.get_uint64();
  } else {
    bits_ = type_ == fixed32 ? reader.get_fixed32() : reader.get_fixed64();
  }
}

std::string_view Field::bytes() const {
  if (type_ != protozero::pbf_wire_type::length_delimited) refuse();
  return bytes_;
}

void Field::refuse() { throw Damage("its message is malformed"); }

std::uint64_t Field::bits_of(protozero::pbf_wire_type wanted) const {
  if (type_ != wanted) refuse();
  return bits_;
}

void read_fields(std::string_view message, FunctionRef<void(const Field&)> visit) {
  try {
    for (protozero::pbf_reader reader(message.data(), message.size()); reader.next();) visit(Field(reader));
  } catch (const protozero::exception&) {
    throw Damage("its message is malformed");
  }
}

std::string write_fields(FunctionRef<void(Writer&)> write) {
  std::string bytes;
  Writer writer(bytes);
  write(writer);
  return bytes;
}

void add_pair(Writer& writer, std::uint32_t number, const std::string& name, const std::string& value) {
  add_message(writer, number, [&](Writer& pair) {
    pair.add_bytes(1, name);
    pair.add_bytes(2, value);
  });
}

std::pair<std::string, std::string> read_pair(const Field& field) {
  std::pair<std::string, std::string> pair;
  read_fields(field.bytes(), [&](const Field& part) {
    if (part.number() == 1) pair.first = part.text();
    if (part.number() == 2) pair.second = part.text();
  });
  return pair;
}

}  // namespace npcsim::save
