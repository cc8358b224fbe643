// A frame's header has a checksum of its own, so that a damaged length is not taken for a file that was cut.
#include "replay/frames.hpp"

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>

#include "replay/recording.hpp"

namespace npcsim::replay {
namespace {

constexpr std::size_t kWordBytes = 4;
constexpr std::size_t kSizeOffset = 2;
constexpr std::size_t kChecksumOffset = 6;
constexpr int kCompressionLevel = 1;
// More than a frame of hashes alone, which cannot be compressed.
constexpr std::size_t kWorthCompressingBytes = 450;

// Keeps a small file from unpacking into a huge one. A message that would shrink further is stored as it is.
std::size_t largest_unpacked(std::size_t packed_bytes) {
  constexpr std::size_t kAlwaysAllowedBytes = std::size_t{16} << 20;
  constexpr std::size_t kMaxRatio = 1000;
  return std::clamp(packed_bytes * kMaxRatio, kAlwaysAllowedBytes, kMaxMessageBytes);
}

std::uint32_t checksum(std::string_view bytes) {
  return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

void append_word(std::string& bytes, std::uint32_t word) {
  for (std::size_t byte = 0; byte < kWordBytes; ++byte) bytes += static_cast<char>(word >> (8 * byte));
}

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  for (std::size_t byte = 0; byte < kWordBytes; ++byte) {
    word |= std::uint32_t{static_cast<unsigned char>(bytes[offset + byte])} << (8 * byte);
  }
  return word;
}

bool ends_with_its_checksum(std::string_view bytes) {
  const std::size_t covered = bytes.size() - kWordBytes;
  return checksum(bytes.substr(0, covered)) == word_at(bytes, covered);
}

// Whether it did.
bool compress_if_useful(std::string& bytes) {
  if (bytes.size() < kWorthCompressingBytes) return false;
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size = ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), kCompressionLevel);
  if (ZSTD_isError(size) != 0 || size >= bytes.size() || bytes.size() > largest_unpacked(size)) return false;
  packed.resize(size);
  bytes = std::move(packed);
  return true;
}

std::string decompress(std::string_view packed) {
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN) throw Damage("it cannot be unpacked");
  if (size > largest_unpacked(packed.size())) {
    throw Damage(fmt::format("it unpacks to {} bytes, and the limit is {}", size, largest_unpacked(packed.size())));
  }
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) != size) {
    throw Damage("it cannot be unpacked");
  }
  return bytes;
}

}  // namespace

void StoredFrame::parse(google::protobuf::MessageLite& message) const {
  const bool parsed = compressed ? message.ParseFromString(decompress(payload)) : message.ParseFromString(payload);
  if (!parsed) throw Damage("its message is malformed");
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
  std::string payload = message.SerializeAsString();
  const bool compressed = compress_if_useful(payload);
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
