// Frames on a byte stream: a length (4 bytes, big-endian), then one message.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace google::protobuf {
class MessageLite;
}

namespace npcsim::proto {

inline constexpr std::uint32_t kProtocolVersion = 1;

inline constexpr std::size_t kMaxHelloBytes = 4096;
inline constexpr std::size_t kMaxClientFrameBytes = 65'536;
inline constexpr std::size_t kMaxServerFrameBytes = std::size_t{256} << 20;

// The other side sent what it must not. The connection is of no further use.
class ProtocolError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

void append_frame(std::string& stream, const google::protobuf::MessageLite& message);

// Puts frames together again, however the stream was cut. Its memory follows the bytes given, never a claimed length.
class FrameReader {
 public:
  explicit FrameReader(std::size_t max_frame_bytes) : max_frame_bytes_(max_frame_bytes) {}

  void set_limit(std::size_t max_frame_bytes) { max_frame_bytes_ = max_frame_bytes; }
  void append(std::string_view bytes);
  bool empty() const { return taken_ == buffer_.size(); }
  // The next whole frame's content, valid until `append`. Throws ProtocolError for a length past the limit.
  std::optional<std::string_view> next();
  // The same, parsed; false if no whole frame waits. Also throws if the frame is no such message.
  bool next(google::protobuf::MessageLite& message);

 private:
  std::size_t max_frame_bytes_;
  std::string buffer_;
  std::size_t taken_ = 0;
};

}  // namespace npcsim::proto
