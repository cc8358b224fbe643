#include "save/packing.hpp"

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>

namespace npcsim::save {
namespace {

constexpr int kCompressionLevel = 1;
// More than a recording's frame of hashes alone, which cannot be compressed.
constexpr std::size_t kWorthCompressingBytes = 450;

// Keeps a small file from unpacking into a huge one. A message that would shrink further is stored as it is.
std::size_t largest_unpacked(std::size_t packed_bytes) {
  constexpr std::size_t kAlwaysAllowedBytes = std::size_t{16} << 20;
  constexpr std::size_t kMaxRatio = 1000;
  return std::clamp(packed_bytes * kMaxRatio, kAlwaysAllowedBytes, kMaxMessageBytes);
}

}  // namespace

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

}  // namespace npcsim::save
