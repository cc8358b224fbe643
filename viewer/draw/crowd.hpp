// The NPCs in view. Each glides from where it is shown to where the last snapshot put it, unless it leapt there.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "draw/geometry.hpp"
#include "proto/codec.hpp"

namespace npcsim::viewer {

// How a snapshot follows the one before.
enum class Passage : std::uint8_t {
  SameTick,  // only the view changed: glides under way go on
  Onward,
  Jump,  // a seek or a new world: nothing glides
};

class Crowd {
 public:
  struct Member {
    std::uint32_t id = 0;
    std::uint32_t state = 0;
    Vec from;
    Vec to;
    double pace = 0;  // in cells a simulated second, between its last two snapshots
  };

  // `dots` are in id order, and their places times `unit` are in cells.
  // With the `simulated_seconds` since the last snapshot, one that was teleported or picked up does not glide.
  void update(std::span<const proto::Dot> dots, double unit, Passage passage, double now_seconds,
              double simulated_seconds = 0);
  void advance(double now_seconds);
  bool moving() const { return progress_ < 1; }

  std::span<const Member> members() const { return members_; }
  Vec place(const Member& member) const { return member.from + (member.to - member.from) * progress_; }
  std::optional<Vec> place_of(std::uint32_t id) const;

 private:
  std::vector<Member> members_;
  std::vector<Member> earlier_;  // kept for its memory
  double started_seconds_ = 0;
  double interval_seconds_ = 0.04;  // between snapshots, lately
  double progress_ = 1;
};

}  // namespace npcsim::viewer
