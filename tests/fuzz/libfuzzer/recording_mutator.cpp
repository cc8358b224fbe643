// Mostly changes one frame's message and writes its checksums anew, so that the reader goes on to decode it.
#include <optional>
#include <vector>

#include "fuzz/libfuzzer/message_mutator.hpp"
#include "replay/frames.hpp"

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  using namespace npcsim;
  std::minstd_rand random(seed);
  std::string bytes(data, data + size);
  std::vector<std::pair<std::size_t, replay::StoredFrame>> frames;
  try {
    const os::File file("", bytes);
    std::size_t offset = replay::kPreambleBytes;
    while (const std::optional<replay::StoredFrame> frame = replay::read_frame(file, offset)) {
      frames.emplace_back(offset, *frame);
      offset += frame->size();
    }
    if (frames.empty() || random() % 10 == 0) return LLVMFuzzerMutate(data, size, max_size);
    const auto& [start, old_frame] = frames[random() % frames.size()];
    // Now and then another frame takes its place, which disturbs their order.
    const replay::StoredFrame& frame = random() % 20 == 0 ? frames[random() % frames.size()].second : old_frame;
    fuzz::AnyMessage message;
    frame.parse(message);
    fuzz::mutate(message, random);
    bytes.replace(start, old_frame.size(), replay::make_frame(frame.kind, message));
    return fuzz::hand_over(bytes, data, max_size);
  } catch (const replay::Damage&) {
    return LLVMFuzzerMutate(data, size, max_size);
  }
}
