// Mostly changes or repeats one message of the stream and frames it anew.
#include <vector>

#include "fuzz/libfuzzer/message_mutator.hpp"
#include "proto/framing.hpp"

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  using namespace npcsim;
  std::minstd_rand random(seed);
  std::vector<fuzz::AnyMessage> messages;
  try {
    proto::FrameReader reader(max_size);
    reader.append({reinterpret_cast<const char*>(data), size});
    for (fuzz::AnyMessage message; reader.next(message);) messages.push_back(message);
  } catch (const proto::ProtocolError&) {
    messages.clear();
  }
  if (messages.empty() || random() % 10 == 0) return LLVMFuzzerMutate(data, size, max_size);
  if (random() % 10 == 0) messages.push_back(messages[random() % messages.size()]);
  fuzz::mutate(messages[random() % messages.size()], random);
  std::string bytes;
  for (const fuzz::AnyMessage& message : messages) proto::append_frame(bytes, message);
  return fuzz::hand_over(bytes, data, max_size);
}
