// The places of keys in ImGuiIO::KeysDown: an ImGuiKey is its own place, and these follow.
#pragma once

#include <imgui.h>

namespace npcsim::viewer {

// The first four are where W, A, S and D are on an American keyboard, whatever is printed on them.
enum ExtraKey { kKeyNorth = ImGuiKey_COUNT, kKeyWest, kKeySouth, kKeyEast, kKeyHelp };

}  // namespace npcsim::viewer
