// A scenario's files and what the host program adds, to and from the message Bundle of proto/recording.proto.
#pragma once

#include <string>
#include <string_view>

#include "save/rules.hpp"

namespace npcsim::save {

// A large file that it shares with `earlier` is only named.
std::string encode_bundle(const SharedBundle& bundle, const SharedBundle* earlier = nullptr);

// Throws Damage or InputError. Between ticks, a native function of the result is answered by its stand-in.
SharedBundle decode_bundle(std::string_view bytes, const SharedBundle* earlier = nullptr);

}  // namespace npcsim::save
