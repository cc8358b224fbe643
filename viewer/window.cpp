// Dear ImGui sees only the state of each button and key at the start of a frame. So events are handed over a few
// at a time, and even the quickest click or keystroke lasts a frame.
#include "window.hpp"

#include <SDL.h>
#include <imgui.h>

#include <cfloat>
#include <stdexcept>
#include <utility>

#include "draw/imgui_versions.hpp"
#include "key_layout.hpp"
#include "x11_scale.hpp"

namespace npcsim::viewer {
namespace {

constexpr std::array<std::pair<SDL_Keycode, ImGuiKey>, 21> kNamedKeys = {{
    {SDLK_TAB, ImGuiKey_Tab},
    {SDLK_LEFT, ImGuiKey_LeftArrow},
    {SDLK_RIGHT, ImGuiKey_RightArrow},
    {SDLK_UP, ImGuiKey_UpArrow},
    {SDLK_DOWN, ImGuiKey_DownArrow},
    {SDLK_HOME, ImGuiKey_Home},
    {SDLK_END, ImGuiKey_End},
    {SDLK_INSERT, ImGuiKey_Insert},
    {SDLK_DELETE, ImGuiKey_Delete},
    {SDLK_BACKSPACE, ImGuiKey_Backspace},
    {SDLK_RETURN, ImGuiKey_Enter},
    {SDLK_KP_ENTER, ImGuiKey_Enter},
    {SDLK_ESCAPE, ImGuiKey_Escape},
    {SDLK_a, ImGuiKey_A},
    {SDLK_c, ImGuiKey_C},
    {SDLK_v, ImGuiKey_V},
    {SDLK_x, ImGuiKey_X},
    {SDLK_y, ImGuiKey_Y},
    {SDLK_z, ImGuiKey_Z},
    {SDLK_F1, kKeyHelp},
    {SDLK_HELP, kKeyHelp},
}};
constexpr std::array<std::pair<SDL_Scancode, ImGuiKey>, 4> kPlacedKeys = {{
    {SDL_SCANCODE_W, kKeyNorth},
    {SDL_SCANCODE_A, kKeyWest},
    {SDL_SCANCODE_S, kKeySouth},
    {SDL_SCANCODE_D, kKeyEast},
}};

template <class Thing>
Thing* required(Thing* made) {
  if (made == nullptr) throw std::runtime_error(std::string("cannot open a window: ") + SDL_GetError());
  return made;
}

void start_sdl() {
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  const bool started = SDL_Init(SDL_INIT_VIDEO) == 0;
  const std::string_view driver = started ? SDL_GetCurrentVideoDriver() : "";
  const bool unseen = (driver == "offscreen" || driver == "dummy") && SDL_getenv("SDL_VIDEODRIVER") == nullptr;
  if (!started || unseen) {
    throw std::runtime_error("there is no display to open a window on; --screenshot FILE.png needs none");
  }
  if (driver != "wayland") {  // a finished picture gains nothing from OpenGL, which is slow where it is emulated
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, "software");
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  }
}

void connect_clipboard(ImGuiIO& io) {
  io.SetClipboardTextFn = [](void*, const char* text) { SDL_SetClipboardText(text); };
  io.GetClipboardTextFn = [](void*) {
    static std::unique_ptr<char, void (*)(void*)> text(nullptr, SDL_free);
    text.reset(SDL_GetClipboardText());
    return static_cast<const char*>(text.get());
  };
}

// The end of a drag must be seen while the button is still down.
bool release_is_next() {
  SDL_Event next;
  return SDL_PeepEvents(&next, 1, SDL_PEEKEVENT, SDL_MOUSEMOTION, SDL_MOUSEBUTTONUP) == 1 &&
         next.type == SDL_MOUSEBUTTONUP;
}

// True if ImGui can tell the difference.
bool take_key(const SDL_KeyboardEvent& event, std::set<int>& held) {
  give_modifiers((event.keysym.mod & KMOD_CTRL) != 0, (event.keysym.mod & KMOD_SHIFT) != 0);
  const bool down = event.type == SDL_KEYDOWN;
  bool changed = false;
  const auto give = [&](ImGuiKey key) {
    changed |= down ? held.insert(key).second : held.erase(key) > 0;
    give_key(key, down);
  };
  for (const auto& [name, key] : kNamedKeys) {
    if (name == latin_name(event.keysym)) give(key);
  }
  for (const auto& [place, key] : kPlacedKeys) {
    if (place == event.keysym.scancode) give(key);
  }
  return changed;
}

}  // namespace

Window::Window(int width, int height, std::optional<double> scale) : scale_(scale) {
  start_sdl();
  if (std::string_view(SDL_GetCurrentVideoDriver()) == "x11") desktop_scale_ = x11_scale();
  Vec size = Vec{static_cast<double>(width), static_cast<double>(height)} * scale.value_or(desktop_scale_);
  if (SDL_Rect room; SDL_GetDisplayUsableBounds(0, &room) == 0) {
    size = {std::min<double>(size.x, room.w), std::min<double>(size.y, room.h)};
  }
  window_ = required(SDL_CreateWindow("npcsim", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, round_int(size.x),
                                      round_int(size.y), SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
  renderer_ = required(SDL_CreateRenderer(window_, -1, 0));
  cursors_ = {SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_ARROW), SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_IBEAM),
              SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_SIZENS)};
  connect_clipboard(ImGui::GetIO());
}

Window::~Window() {
  for (SDL_Cursor* cursor : cursors_) SDL_FreeCursor(cursor);
  SDL_DestroyRenderer(renderer_);
  SDL_DestroyWindow(window_);
  SDL_Quit();
}

bool Window::take_input() {
  frames_to_hold_ = std::max(frames_to_hold_ - 1, 0);
  if (frames_to_hold_ > 0) return true;
  bool any = false;
  for (SDL_Event event; frames_to_hold_ == 0 && SDL_PollEvent(&event) != 0; any = true) frames_to_hold_ = take(event);
  return any || !held_keys_.empty();
}

// Gives the number of frames that must pass before the next event.
int Window::take(const SDL_Event& event) {
  constexpr int kFramesToFocus = 4;  // a shortcut may give a text box the keyboard
  ImGuiIO& io = ImGui::GetIO();
  switch (event.type) {
    case SDL_QUIT: closed_ = true; return 1;
    case SDL_MOUSEMOTION: move_pointer(event.motion.x, event.motion.y); return release_is_next() ? 1 : 0;
    case SDL_MOUSEWHEEL: give_wheel({-event.wheel.preciseX, event.wheel.preciseY}); return 0;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: {
      constexpr std::array kButtons = {ImGuiMouseButton_Left, ImGuiMouseButton_Middle, ImGuiMouseButton_Right};
      if (event.button.button < SDL_BUTTON_LEFT || event.button.button > SDL_BUTTON_RIGHT) return 0;
      move_pointer(event.button.x, event.button.y);
      give_button(kButtons[event.button.button - SDL_BUTTON_LEFT], event.type == SDL_MOUSEBUTTONDOWN);
      return 2;
    }
    case SDL_KEYDOWN:
      last_key_ = event.key.keysym;
      closed_ |= latin_name(last_key_) == SDLK_q && (event.key.keysym.mod & KMOD_CTRL) != 0;
      return take_key(event.key, held_keys_) ? 1 : 0;
    case SDL_KEYUP: return take_key(event.key, held_keys_) ? 1 : 0;
    case SDL_TEXTINPUT:
      if (io.WantTextInput) {
        io.AddInputCharactersUTF8(event.text.text);
        return 1;
      }
      if (const char shortcut = shortcut_of(std::exchange(last_key_, {}), event.text.text); shortcut != 0) {
        io.AddInputCharacter(static_cast<unsigned char>(shortcut));
        return kFramesToFocus;
      }
      return 0;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_LEAVE && !ImGui::IsAnyMouseDown()) give_pointer({-FLT_MAX, -FLT_MAX});
      return 0;
    default: return 0;
  }
}

void Window::move_pointer(int x, int y) const {
  give_pointer({static_cast<float>(x * pixels_per_unit()), static_cast<float>(y * pixels_per_unit())});
}

bool Window::minimized() const { return (SDL_GetWindowFlags(window_) & SDL_WINDOW_MINIMIZED) != 0; }

Box Window::pixels() const {
  Box box;
  SDL_GetRendererOutputSize(renderer_, &box.right, &box.bottom);
  return box;
}

double Window::pixels_per_unit() const {
  int width = 0;
  SDL_GetWindowSize(window_, &width, nullptr);
  return std::max(pixels().size().x / std::max(width, 1), 1.0);
}

double Window::scale() const { return scale_.value_or(desktop_scale_ * std::round(pixels_per_unit() * 4) / 4); }

void Window::present(const Canvas& canvas, const std::string& title) {
  if (canvas.bounds().empty()) return;
  if (std::exchange(texture_size_, canvas.bounds()) != canvas.bounds()) {
    if (texture_ != nullptr) SDL_DestroyTexture(texture_);
    texture_ = required(SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                                          canvas.width(), canvas.height()));
  }
  SDL_UpdateTexture(texture_, nullptr, canvas.row(0), canvas.width() * static_cast<int>(sizeof(Color)));
  SDL_RenderCopy(renderer_, texture_, nullptr, nullptr);
  SDL_RenderPresent(renderer_);
  if (std::exchange(title_, title) != title) SDL_SetWindowTitle(window_, title.c_str());
  const ImGuiMouseCursor wanted = ImGui::GetMouseCursor();
  SDL_Cursor* cursor = cursors_[wanted == ImGuiMouseCursor_TextInput ? 1 : wanted == ImGuiMouseCursor_ResizeNS ? 2 : 0];
  if (cursor != nullptr && cursor != SDL_GetCursor()) SDL_SetCursor(cursor);
}

}  // namespace npcsim::viewer
