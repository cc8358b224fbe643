// The monster's moods as Boost.MSM machines. In a file of its own because Boost 1.74's MSM does not compile as C++20.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace npcsim::bench {

enum Mood : std::uint8_t { Uncaring, Annoyed, Mad, Rage, Berserk, MoodCount };
enum Input : std::uint8_t { Seen, Attacks, Gone, Healed, Hurt, InputCount };  // in order of first mention

struct MoodRow {
  Mood from;
  Input input;
  Mood to;
};

inline constexpr std::array<MoodRow, 11> kRows{{{Uncaring, Seen, Annoyed},
                                                {Uncaring, Attacks, Mad},
                                                {Annoyed, Gone, Uncaring},
                                                {Annoyed, Attacks, Rage},
                                                {Annoyed, Healed, Uncaring},
                                                {Mad, Hurt, Rage},
                                                {Mad, Healed, Uncaring},
                                                {Rage, Hurt, Berserk},
                                                {Rage, Healed, Annoyed},
                                                {Berserk, Hurt, Berserk},
                                                {Berserk, Healed, Rage}}};

class MsmMonsters {
 public:
  explicit MsmMonsters(std::size_t count);
  ~MsmMonsters();

  // One input for each monster.
  void step(const std::vector<std::uint16_t>& inputs);
  int mood_of(std::size_t monster) const;

 private:
  struct Machines;
  std::unique_ptr<Machines> machines_;
};

}  // namespace npcsim::bench
