// Changes a Protobuf message at any depth and keeps its lengths right. Blind changes would rarely get past them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>

#include "proto/wire.pb.h"

// libFuzzer's own blind change.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace npcsim::fuzz {

// Having no fields of its own, it carries those of any message unchanged.
using AnyMessage = proto::Ping;

void mutate(AnyMessage& message, std::minstd_rand& random);

// Puts `bytes` in libFuzzer's buffer, and gives their size.
std::size_t hand_over(const std::string& bytes, std::uint8_t* data, std::size_t max_size);

}  // namespace npcsim::fuzz
