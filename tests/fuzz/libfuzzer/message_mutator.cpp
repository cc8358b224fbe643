#include "fuzz/libfuzzer/message_mutator.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <array>
#include <vector>

namespace npcsim::fuzz {
namespace {

using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

// Offsets of a field that has a length: an inner message, a string or a packed list.
struct SizedField {
  std::size_t length = 0;
  std::size_t content = 0;
  std::size_t end = 0;
};

// None if the bytes are no message.
std::vector<SizedField> sized_fields(const std::string& bytes) {
  CodedInputStream input(reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size()));
  const auto position = [&] { return static_cast<std::size_t>(input.CurrentPosition()); };
  std::vector<SizedField> fields;
  while (const std::uint32_t tag = input.ReadTag()) {
    const std::size_t start = position();
    int size = 0;
    if (WireFormatLite::GetTagWireType(tag) != WireFormatLite::WIRETYPE_LENGTH_DELIMITED) {
      if (!WireFormatLite::SkipField(&input, tag)) return {};
    } else if (input.ReadVarintSizeAsInt(&size) && input.Skip(size)) {
      fields.push_back({start, position() - static_cast<std::size_t>(size), position()});
    } else {
      return {};
    }
  }
  return fields;
}

std::string mutated(std::string bytes, std::minstd_rand& random) {
  const std::vector<SizedField> fields = sized_fields(bytes);
  if (fields.empty() || random() % 4 == 0) {
    constexpr std::size_t kRoomToGrow = 32;
    const std::size_t size = bytes.size();
    bytes.resize(size + kRoomToGrow);
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
    return bytes;
  }
  const SizedField field = fields[random() % fields.size()];
  const std::string content = mutated(bytes.substr(field.content, field.end - field.content), random);
  std::array<std::uint8_t, 10> length{};
  std::uint8_t* length_end = CodedOutputStream::WriteVarint64ToArray(content.size(), length.data());
  return bytes.replace(field.length, field.end - field.length, std::string(length.data(), length_end) + content);
}

}  // namespace

void mutate(AnyMessage& message, std::minstd_rand& random) {
  const std::string original = message.SerializeAsString();
  while (!message.ParseFromString(mutated(original, random))) {
  }
}

std::size_t hand_over(const std::string& bytes, std::uint8_t* data, std::size_t max_size) {
  const std::size_t size = std::min(bytes.size(), max_size);
  std::copy_n(bytes.begin(), size, data);
  return size;
}

}  // namespace npcsim::fuzz
