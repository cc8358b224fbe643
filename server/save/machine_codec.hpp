// A machine that the host program made, to and from the message Machine of proto/recording.proto.
// It holds what the library's Machine can express.
#pragma once

#include <string>
#include <string_view>

#include "load/loader.hpp"

namespace npcsim::save {

std::string encode_machine(const load::NativeMachine& made);
// Throws Damage or InputError.
load::NativeMachine decode_machine(std::string_view bytes);

}  // namespace npcsim::save
