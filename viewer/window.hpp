// The SDL window. It shows a canvas, and hands its input to Dear ImGui, all in pixels.
#pragma once

#include <SDL_keyboard.h>

#include <array>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "draw/canvas.hpp"

struct SDL_Cursor;
struct SDL_Renderer;
struct SDL_Texture;
struct SDL_Window;
union SDL_Event;

namespace npcsim::viewer {

class Window {
 public:
  // The size is in points. Throws std::runtime_error with the cause.
  Window(int width, int height, std::optional<double> scale);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  // Hands over one frame's worth of input, and says whether there was any, or a key is held.
  bool take_input();
  bool closed() const { return closed_; }
  bool minimized() const;
  Box pixels() const;
  // Pixels a point.
  double scale() const;
  void present(const Canvas& canvas, const std::string& title);

 private:
  double pixels_per_unit() const;
  int take(const SDL_Event& event);
  void move_pointer(int x, int y) const;

  std::optional<double> scale_;
  double desktop_scale_ = 1;
  SDL_Window* window_ = nullptr;
  SDL_Renderer* renderer_ = nullptr;
  SDL_Texture* texture_ = nullptr;
  Box texture_size_;
  std::array<SDL_Cursor*, 3> cursors_{};
  std::string title_;
  std::set<int> held_keys_;
  SDL_Keysym last_key_{};  // the text that it types comes in an event of its own
  int frames_to_hold_ = 0;
  bool closed_ = false;
};

}  // namespace npcsim::viewer
