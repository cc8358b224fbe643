// What a key means for the viewer's shortcuts, on any keyboard layout.
#pragma once

#include <SDL_keyboard.h>

#include <string_view>

namespace npcsim::viewer {

// The key's own name, or on a layout without Latin letters the one that it has on an American keyboard.
SDL_Keycode latin_name(const SDL_Keysym& key);

// The shortcut's character for the key that typed this text, or 0.
// The keys in the places of W, A, S and D only pan. What they would type goes to the keys that have those letters.
char shortcut_of(const SDL_Keysym& key, std::string_view typed);

}  // namespace npcsim::viewer
