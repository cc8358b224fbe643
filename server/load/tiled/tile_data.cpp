#include "load/tiled/tile_data.hpp"

#define ZLIB_CONST
#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <array>
#include <charconv>
#include <memory>
#include <new>
#include <vector>

namespace npcsim::load::tiled {
namespace {

using Block = std::array<unsigned char, 4096>;

constexpr std::uint8_t kNotBase64 = 0xFF;
constexpr auto kBase64Values = [] {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> values{};
  values.fill(kNotBase64);
  for (std::size_t at = 0; at < kDigits.size(); ++at)
    values[static_cast<unsigned char>(kDigits[at])] = static_cast<std::uint8_t>(at);
  return values;
}();

constexpr bool is_white(char byte) { return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r'; }

class TileDecoder {
 public:
  TileDecoder(const Element& layer, const Element& holder, std::size_t count, TileSink sink)
      : layer_(layer), holder_(holder), count_(count), sink_(sink) {}

  void run() {
    const std::string_view encoding = layer_.text("encoding");
    const std::string_view compression = layer_.text("compression");
    if (encoding.empty() || encoding == "csv") {
      read_csv();
    } else if (encoding != "base64") {
      refuse(fmt::format("has the unknown encoding '{}'", encoding));
    } else if (compression.empty()) {
      add_bytes(from_base64());
    } else if (compression == "zlib" || compression == "gzip") {
      read_zlib(from_base64());
    } else if (compression == "zstd") {
      read_zstd(from_base64());
    } else {
      refuse(fmt::format("has the unknown compression '{}'", compression));
    }
    if (seen_ < count_ || partial_bytes_ != 0) refuse(fmt::format("has {} tiles where {} belong", seen_, count_));
    flush();
  }

 private:
  void read_csv() {
    const char* at = holder_.data.data();
    const char* end = at + holder_.data.size();
    const auto skip_white = [&] {
      while (at != end && is_white(*at)) ++at;
    };
    for (skip_white(); at != end; skip_white()) {
      Gid tile = 0;
      const auto [after, error] = std::from_chars(at, end, tile);
      if (error != std::errc()) refuse(fmt::format("has something other than a tile's id after {} tiles", seen_));
      add(tile);
      at = after;
      if (end - at >= 2 && at[0] == '.' && at[1] == '0') at += 2;  // as tools that know only real numbers write it
      skip_white();
      if (at != end && *at == ',') ++at;
    }
  }

  std::vector<unsigned char> from_base64() const {
    std::vector<unsigned char> bytes;
    bytes.reserve(holder_.data.size() / 4 * 3);
    unsigned bits = 0;
    int bit_count = 0;
    for (const char digit : holder_.data) {
      const std::uint8_t value = kBase64Values[static_cast<unsigned char>(digit)];
      if (value == kNotBase64 && (digit == '=' || is_white(digit))) continue;
      if (value == kNotBase64) refuse("is not valid base64");
      bits = (bits & 0xFF) << 6 | value;
      bit_count += 6;
      if (bit_count < 8) continue;
      bit_count -= 8;
      bytes.push_back(static_cast<unsigned char>(bits >> bit_count));
    }
    return bytes;
  }

  void read_zlib(std::span<const unsigned char> packed) {
    constexpr int kZlibOrGzip = MAX_WBITS + 32;
    z_stream stream{.next_in = packed.data(), .avail_in = static_cast<uInt>(packed.size())};
    if (inflateInit2(&stream, kZlibOrGzip) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);
    Block block{};
    for (int status = Z_OK; status != Z_STREAM_END;) {
      stream.next_out = block.data();
      stream.avail_out = static_cast<uInt>(block.size());
      status = inflate(&stream, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END) refuse_packed(stream.msg != nullptr ? stream.msg : "cut short");
      add_bytes(std::span(block).first(block.size() - stream.avail_out));
    }
  }

  void read_zstd(std::span<const unsigned char> packed) {
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (!context) throw std::bad_alloc();
    ZSTD_inBuffer input{packed.data(), packed.size(), 0};
    Block block{};
    for (std::size_t wanted = 1; wanted != 0 || input.pos < input.size;) {
      ZSTD_outBuffer output{block.data(), block.size(), 0};
      wanted = ZSTD_decompressStream(context.get(), &output, &input);
      if (ZSTD_isError(wanted) != 0) refuse_packed(ZSTD_getErrorName(wanted));
      if (wanted != 0 && output.pos == 0 && input.pos == input.size) refuse_packed("cut short");
      add_bytes(std::span(block).first(output.pos));
    }
  }

  // Four to a tile, the lowest first.
  void add_bytes(std::span<const unsigned char> bytes) {
    for (const unsigned char byte : bytes) {
      partial_ = partial_ >> 8 | Gid{byte} << 24;
      partial_bytes_ = (partial_bytes_ + 1) % sizeof(Gid);
      if (partial_bytes_ == 0) add(partial_);
    }
  }

  void add(Gid tile) {
    if (seen_++ == count_) refuse(fmt::format("has more than the {} tiles that belong there", count_));
    waiting_[waiting_count_++] = tile;
    if (waiting_count_ == waiting_.size()) flush();
  }

  void flush() {
    sink_(std::span(waiting_).first(waiting_count_));
    waiting_count_ = 0;
  }

  [[noreturn]] void refuse_packed(const char* cause) const {
    refuse(fmt::format("has damaged {} data: {}", layer_.text("compression"), cause));
  }

  [[noreturn]] void refuse(const std::string& fault) const {
    holder_.refuse(
        fmt::format("{}the layer '{}' {}", &holder_ == &layer_ ? "" : "this chunk of ", layer_.text("name"), fault));
  }

  const Element& layer_;
  const Element& holder_;
  std::size_t count_;
  TileSink sink_;
  std::size_t seen_ = 0;
  Gid partial_ = 0;
  std::size_t partial_bytes_ = 0;
  std::array<Gid, 256> waiting_{};
  std::size_t waiting_count_ = 0;
};

}  // namespace

void decode_tiles(const Element& layer, const Element& holder, std::size_t count, TileSink sink) {
  TileDecoder(layer, holder, count, sink).run();
}

}  // namespace npcsim::load::tiled
