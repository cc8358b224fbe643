// What the user can ask of a server, in plain terms. A refusal goes to the session's journal.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace npcsim::proto {
class Breakpoint;
class Command;
}  // namespace npcsim::proto

namespace npcsim::viewer {

class Session;

class Controls {
 public:
  explicit Controls(Session& session) : session_(session) {}

  void toggle_pause();
  // Pauses, and goes forward or back.
  void step(int ticks);
  // Pauses first.
  void seek(std::uint32_t tick);
  // Has the server run that many ticks up to the present one again.
  void look_back(std::uint32_t ticks);
  // Stops the server's seek at the tick that it has reached.
  void cancel_seek();
  // Cancels a long seek if a later one waits for it, so that scrubbing follows the mouse.
  void skip_outdated_seek();
  void set_speed(double speed);

  void send_event(std::uint32_t npc, const std::string& event, double value);
  void send_event(const std::string& selector, const std::string& event, double value);
  void set_variable(std::uint32_t npc, const std::string& name, const std::string& expression);
  void set_world_variable(const std::string& name, const std::string& expression);
  void set_param(const std::string& name, const std::string& value);
  void spawn(const std::string& state, double x, double y);
  void remove(std::uint32_t npc);
  void set_wall(int x, int y, bool wall);
  void set_terrain(int x, int y, const std::string& terrain);
  void take_over(std::uint32_t npc, bool controlled);
  void steer(std::uint32_t npc, double x, double y);
  void stop(std::uint32_t npc);
  // A change applies in the next tick. So, if changes were accepted while paused, this steps once to show them.
  void show_changes();

  void add_breakpoint(const proto::Breakpoint& breakpoint);
  void remove_breakpoint(std::uint32_t id);
  // Removes a breakpoint like this one, or else adds it.
  void toggle_breakpoint(const proto::Breakpoint& breakpoint);

  void select(const std::string& selector, std::function<void(const std::vector<std::uint32_t>&)> on_found);
  void evaluate(const std::string& expression, std::uint32_t npc, std::function<void(const std::string&)> on_value);

 private:
  void pause();
  void ask_to_cancel_seek();
  void change(const proto::Command& command);

  Session& session_;
  std::uint32_t sought_tick_ = 0;
  bool unseen_changes_ = false;
};

}  // namespace npcsim::viewer
