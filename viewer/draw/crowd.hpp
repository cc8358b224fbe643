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
    float radius = 0;  // of its body, in cells
    bool faces = false;
    float from_angle = 0;  // in radians, at most half a turn from the next
    float to_angle = 0;
  };

  // `dots` are in id order, and their places times `unit` are in cells.
  // Those who `leapt`, in id order too, do not glide.
  void update(std::span<const proto::Dot> dots, double unit, Passage passage, double now_seconds,
              std::span<const std::uint32_t> leapt = {});
  void advance(double now_seconds);
  bool moving() const { return progress_ < 1; }

  std::span<const Member> members() const { return members_; }
  Vec place(const Member& member) const { return member.from + (member.to - member.from) * progress_; }
  double angle(const Member& member) const {
    return member.from_angle + (member.to_angle - member.from_angle) * progress_;
  }
  const Member* find(std::uint32_t id) const;
  std::optional<Vec> place_of(std::uint32_t id) const;

 private:
  std::vector<Member> members_;
  std::vector<Member> earlier_;  // kept for its memory
  double started_seconds_ = 0;
  double interval_seconds_ = 0.04;  // between snapshots, lately
  double progress_ = 1;
};

}  // namespace npcsim::viewer
