#include "msm_monsters.hpp"

#include <boost/msm/back/state_machine.hpp>
#include <boost/msm/front/state_machine_def.hpp>

namespace npcsim::bench {
namespace {

template <Mood>
struct MsmState : boost::msm::front::state<> {};
template <Input>
struct MsmEvent {};

// With the two options that Boost's manual names for speed.
struct MsmFront : boost::msm::front::state_machine_def<MsmFront> {
  using no_exception_thrown = int;
  using no_message_queue = int;
  using initial_state = MsmState<Uncaring>;

  template <std::size_t N>
  using Row = _row<MsmState<kRows[N].from>, MsmEvent<kRows[N].input>, MsmState<kRows[N].to>>;
  using transition_table =
      boost::mpl::vector<Row<0>, Row<1>, Row<2>, Row<3>, Row<4>, Row<5>, Row<6>, Row<7>, Row<8>, Row<9>, Row<10>>;

  template <class Back, class Event>
  void no_transition(const Event& /*event*/, Back& /*machine*/, int /*state*/) {}
};
using MsmMonster = boost::msm::back::state_machine<MsmFront>;

void give(MsmMonster& monster, std::uint16_t input) {
  switch (input) {
    case Seen: monster.process_event(MsmEvent<Seen>()); break;
    case Attacks: monster.process_event(MsmEvent<Attacks>()); break;
    case Gone: monster.process_event(MsmEvent<Gone>()); break;
    case Healed: monster.process_event(MsmEvent<Healed>()); break;
    default: monster.process_event(MsmEvent<Hurt>()); break;
  }
}

}  // namespace

struct MsmMonsters::Machines {
  std::vector<MsmMonster> all;
};

MsmMonsters::MsmMonsters(std::size_t count) : machines_(std::make_unique<Machines>()) {
  machines_->all.resize(count);
  for (MsmMonster& monster : machines_->all) monster.start();
}

MsmMonsters::~MsmMonsters() = default;

void MsmMonsters::step(const std::vector<std::uint16_t>& inputs) {
  const std::uint16_t* input = inputs.data();
  for (MsmMonster& monster : machines_->all) give(monster, *input++);
}

int MsmMonsters::mood_of(std::size_t monster) const { return machines_->all[monster].current_state()[0]; }

}  // namespace npcsim::bench
