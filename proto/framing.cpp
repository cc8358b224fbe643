// Writing and reading frames.
#include "proto/framing.hpp"

#include <google/protobuf/message_lite.h>
#include <google/protobuf/stubs/common.h>

#include <tuple>

#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <absl/log/globals.h>
#else
#include <google/protobuf/stubs/logging.h>
#endif

namespace npcsim::proto {
namespace {

constexpr std::size_t kLengthBytes = 4;

// Protobuf would write its own complaint about a string that is not UTF-8.
bool parse_quietly(std::string_view frame, google::protobuf::MessageLite& message) {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
#else
  const google::protobuf::LogSilencer silencer;
#endif
  return message.ParseFromArray(frame.data(), static_cast<int>(frame.size()));
}

}  // namespace

void append_frame(std::string& stream, const google::protobuf::MessageLite& message) {
  const std::size_t length = message.ByteSizeLong();
  for (int shift = 24; shift >= 0; shift -= 8) stream.push_back(static_cast<char>(length >> shift));
  const std::size_t start = stream.size();
  stream.resize(start + length);
  std::ignore = message.SerializeWithCachedSizesToArray(reinterpret_cast<std::uint8_t*>(stream.data() + start));
}

void FrameReader::append(std::string_view bytes) {
  buffer_.erase(0, taken_);
  taken_ = 0;
  buffer_.append(bytes);
}

std::optional<std::string_view> FrameReader::next() {
  const std::string_view rest = std::string_view(buffer_).substr(taken_);
  if (rest.size() < kLengthBytes) return std::nullopt;
  std::size_t length = 0;
  for (const char byte : rest.substr(0, kLengthBytes)) length = length << 8 | static_cast<unsigned char>(byte);
  if (length > max_frame_bytes_) {
    throw ProtocolError("a frame of " + std::to_string(length) + " bytes is past the limit of " +
                        std::to_string(max_frame_bytes_));
  }
  if (rest.size() < kLengthBytes + length) return std::nullopt;
  taken_ += kLengthBytes + length;
  return rest.substr(kLengthBytes, length);
}

bool FrameReader::next(google::protobuf::MessageLite& message) {
  const std::optional<std::string_view> frame = next();
  if (!frame) return false;
  if (!parse_quietly(*frame, message))
    throw ProtocolError("a frame is not a valid " + std::string(message.GetTypeName()));
  return true;
}

}  // namespace npcsim::proto
