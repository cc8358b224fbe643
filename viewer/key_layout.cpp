// Scancodes name the places of an American keyboard.
#include "key_layout.hpp"

#include <cctype>

namespace npcsim::viewer {
namespace {

constexpr std::string_view kPanLetters = "wasd";

bool is_ascii(SDL_Keycode name) { return name > 0 && name < 128; }

bool layout_is_latin() { return is_ascii(SDL_GetKeyFromScancode(SDL_SCANCODE_F)); }

char american_name(SDL_Scancode place) {
  if (place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z) return static_cast<char>('a' + (place - SDL_SCANCODE_A));
  if (place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_9) return static_cast<char>('1' + (place - SDL_SCANCODE_1));
  switch (place) {
    case SDL_SCANCODE_0: return '0';
    case SDL_SCANCODE_MINUS: return '-';
    case SDL_SCANCODE_EQUALS: return '=';
    case SDL_SCANCODE_LEFTBRACKET: return '[';
    case SDL_SCANCODE_RIGHTBRACKET: return ']';
    case SDL_SCANCODE_COMMA: return ',';
    case SDL_SCANCODE_PERIOD: return '.';
    case SDL_SCANCODE_SLASH: return '/';
    default: return 0;
  }
}

char with_shift(char name, const SDL_Keysym& key) {
  if ((key.mod & KMOD_SHIFT) == 0) return name;
  return name == ',' ? '<' : name == '.' ? '>' : name == '/' ? '?' : name;
}

bool is_pan_letter(char letter) { return kPanLetters.find(letter) != std::string_view::npos; }

}  // namespace

SDL_Keycode latin_name(const SDL_Keysym& key) {
  const char american = american_name(key.scancode);
  return !is_ascii(key.sym) && american != 0 ? american : key.sym;
}

char shortcut_of(const SDL_Keysym& key, std::string_view typed) {
  const char american = american_name(key.scancode);
  if (is_pan_letter(american)) return 0;
  if (typed.size() != 1 || (!layout_is_latin() && american != 0)) return with_shift(american, key);
  auto letter = static_cast<char>(std::tolower(typed[0]));
  if (!is_pan_letter(letter)) return letter;
  // On Colemak it takes two steps, since one of the four letters is in another's place.
  for (std::size_t step = 0; step < kPanLetters.size() && is_pan_letter(letter); ++step) {
    const SDL_Keycode name = SDL_GetKeyFromScancode(static_cast<SDL_Scancode>(SDL_SCANCODE_A + (letter - 'a')));
    letter = static_cast<char>(is_ascii(name) ? name : 0);
  }
  return with_shift(letter, key);
}

}  // namespace npcsim::viewer
