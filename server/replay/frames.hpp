// A recording's container: a preamble, then frames that each carry one checksummed, perhaps compressed message.
#pragma once

#include <google/protobuf/message_lite.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "os/file.hpp"
#include "save/packing.hpp"

namespace npcsim::replay {

inline constexpr std::string_view kMagic = "\x89NPCREC\n";
inline constexpr std::size_t kPreambleBytes = 16;
inline constexpr std::size_t kFrameHeaderBytes = 14;
inline constexpr std::uint32_t kMaxTicksInFrame = 64;

// Readers pass over kinds that they do not know.
enum class FrameKind : std::uint8_t { Start = 1, Ticks = 2, Checkpoint = 3, End = 4 };

using save::Damage;
using save::kMaxMessageBytes;

struct StoredFrame {
  FrameKind kind = FrameKind::Start;
  bool compressed = false;
  std::string payload;

  std::uint64_t size() const { return kFrameHeaderBytes + payload.size(); }
  // These throw Damage.
  std::string message_bytes() const;
  void parse(google::protobuf::MessageLite& message) const;
};

std::string preamble(std::uint32_t format = 1);
// Throws InputError unless the file is a recording in a format that this release reads.
void check_preamble(const os::File& file);

// Throws os::WriteError if the message is too large.
std::string make_frame(FrameKind kind, const google::protobuf::MessageLite& message);
// The same for an encoded message that is within the limit.
std::string make_frame(FrameKind kind, std::string payload);
// Nothing if the file ends before the frame does. Throws Damage.
std::optional<StoredFrame> read_frame(const os::File& file, std::uint64_t offset);

}  // namespace npcsim::replay
