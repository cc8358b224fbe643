// A frame's header has a checksum of its own, so that a damaged length is not taken for a file that was cut.
#include "replay/frames.hpp"

#include <fmt/core.h>

#include "replay/recording.hpp"

namespace npcsim::replay {
namespace {

using save::append_word;
using save::checksum;
using save::ends_with_its_checksum;
using save::word_at;

constexpr std::size_t kSizeOffset = 2;
constexpr std::size_t kChecksumOffset = 6;

}  // namespace

std::string StoredFrame::message_bytes() const { return compressed ? save::decompress(payload) : payload; }

void StoredFrame::parse(google::protobuf::MessageLite& message) const {
  if (!message.ParseFromString(message_bytes())) throw Damage("its message is malformed");
}

std::string preamble(std::uint32_t format) {
  std::string bytes(kMagic);
  append_word(bytes, format);
  append_word(bytes, checksum(bytes));
  return bytes;
}

void check_preamble(const os::File& file) {
  const auto refuse = [&](std::string_view why) { throw InputError(fmt::format("'{}' {}", file.path(), why)); };
  if (!file.is_regular()) refuse("is not a regular file, which a recording must be to be read");
  const std::string bytes = file.read(0, kPreambleBytes);
  if (!kMagic.starts_with(bytes.substr(0, kMagic.size()))) {
    refuse("is not a recording, or is damaged at byte 0: it does not begin as one does");
  }
  if (bytes.size() < kPreambleBytes) refuse(fmt::format("is cut at byte {}, before its first tick", bytes.size()));
  if (!ends_with_its_checksum(bytes)) refuse("is damaged at byte 0: its preamble's checksum is wrong");
  if (const std::uint32_t format = word_at(bytes, kMagic.size()); format == 0 || format > kNewestRecordingFormat) {
    refuse(fmt::format("is in recording format {}, and this release reads formats 1 to {}: it needs a newer npcsim",
                       format, kNewestRecordingFormat));
  }
}

std::string make_frame(FrameKind kind, const google::protobuf::MessageLite& message) {
  if (message.ByteSizeLong() > kMaxMessageBytes) {
    throw os::WriteError(fmt::format("a part of the recording is over the limit of {} bytes", kMaxMessageBytes));
  }
  return make_frame(kind, message.SerializeAsString());
}

std::string make_frame(FrameKind kind, std::string payload) {
  const bool compressed = save::compress_if_useful(payload);
  std::string frame{static_cast<char>(kind), static_cast<char>(compressed)};
  append_word(frame, static_cast<std::uint32_t>(payload.size()));
  append_word(frame, checksum(payload));
  append_word(frame, checksum(frame));
  return frame + payload;
}

std::optional<StoredFrame> read_frame(const os::File& file, std::uint64_t offset) {
  const std::string header = file.read(offset, kFrameHeaderBytes);
  if (header.size() < kFrameHeaderBytes) return std::nullopt;
  if (!ends_with_its_checksum(header)) throw Damage("its header's checksum is wrong");
  const std::uint32_t size = word_at(header, kSizeOffset);
  if (size > kMaxMessageBytes) throw Damage(fmt::format("it is over the limit of {} bytes", kMaxMessageBytes));
  StoredFrame frame{static_cast<FrameKind>(header[0]), header[1] != 0, file.read(offset + kFrameHeaderBytes, size)};
  if (frame.payload.size() < size) return std::nullopt;
  if (checksum(frame.payload) != word_at(header, kChecksumOffset)) throw Damage("its checksum is wrong");
  return frame;
}

}  // namespace npcsim::replay
