// A small table is held in vector registers and read by byte shuffles; a large one is read cell by cell.
#include "fsm/batch.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <map>
#include <string>

#include "core/error.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fsm/batch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace npcsim::fsm::HWY_NAMESPACE {

// Steps whole vectors, and returns how many machines that was.
std::size_t shuffle_step([[maybe_unused]] std::span<const std::uint8_t> cells, [[maybe_unused]] StateId state_count,
                         [[maybe_unused]] EventId event_count, [[maybe_unused]] std::span<StateId> states,
                         [[maybe_unused]] const EventId* events) {
  std::size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<std::uint16_t> words;
  const hn::Repartition<std::uint8_t, decltype(words)> bytes;
  const auto sixteen = hn::Set(words, 16);
  for (; done + hn::Lanes(words) <= states.size(); done += hn::Lanes(words)) {
    const auto state = hn::LoadU(words, states.data() + done);
    const auto event = hn::LoadU(words, events + done);
    const auto known = hn::And(hn::Lt(state, hn::Set(words, state_count)), hn::Lt(event, hn::Set(words, event_count)));
    auto cell = hn::IfThenElse(known, hn::Add(hn::Mul(state, hn::Set(words, event_count)), event),
                               hn::Set(words, static_cast<std::uint16_t>(cells.size())));
    const auto within_shuffle = hn::BitCast(bytes, hn::And(cell, hn::Set(words, 15)));
    auto next = state;
    for (std::size_t first = 0; first < cells.size(); first += 16, cell = hn::Sub(cell, sixteen)) {
      const auto found = hn::BitCast(words, hn::TableLookupBytes(hn::LoadDup128(bytes, &cells[first]), within_shuffle));
      next = hn::IfThenElse(hn::Lt(cell, sixteen), hn::And(found, hn::Set(words, 0xFF)), next);
    }
    hn::StoreU(next, words, states.data() + done);
  }
#endif
  return done;
}

}  // namespace npcsim::fsm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace npcsim::fsm {
namespace {

constexpr std::size_t kMaxShuffledCells = 128;

void refuse_memory_and_guards(const Machine& machine) {
  for (const StateKey key : machine.states()) {
    const State& state = machine.state(key);
    if (state.behaviour.resume) throw InputError(state.where, "a batch cannot step a machine that uses 'resume'");
    for (const Transition& transition : state.transitions) {
      if (transition.trigger != Trigger::Event || transition.guard.empty()) continue;
      throw InputError(transition.where, "a batch cannot step a machine with a guard on '" + transition.event + "'");
    }
  }
}

}  // namespace

HWY_EXPORT(shuffle_step);

// Numbers the combinations of regions' states, as transitions come upon them.
class Batch::Combiner {
 public:
  Combiner(Batch& batch, std::span<const Machine> machines) : batch_(batch), machines_(machines) {
    for (StateId id = 0; const StateRow& row : batch.table_.states()) ids_[{row.machine, row.key}] = id++;
  }

  StateId entering(StateId state) {
    const StateRow& row = batch_.table_.state(state);
    return number_of(row.machine, machines_[row.machine].configuration_with({&row.key, 1}));
  }

  StateId after(StateId number, const std::string& event) {
    const std::vector<StateId> states = batch_.states_of(number);
    Machine::Configuration before(states.size());
    std::ranges::transform(states, before.begin(), [&](StateId state) { return batch_.table_.state(state).key; });
    const std::size_t machine = batch_.table_.state(states.front()).machine;
    return number_of(machine, machines_[machine].configuration_after(before, event));
  }

 private:
  StateId number_of(std::size_t machine, const Machine::Configuration& keys) {
    std::vector<StateId> states(keys.size());
    std::ranges::transform(keys, states.begin(), [&](StateKey key) { return ids_.at({machine, key}); });
    if (states.size() == 1) return states.front();
    const auto [found, is_new] = numbers_.try_emplace(states, static_cast<StateId>(batch_.state_count_));
    if (!is_new) return found->second;
    ++batch_.state_count_;
    if (batch_.state_count_ > Table::kMaxStates || batch_.state_count_ * batch_.event_count_ > Table::kMaxCells) {
      throw InputError(machines_[machine].state(kRoot).where,
                       "the regions of '" + machines_[machine].name() + "' combine in too many ways for a batch");
    }
    batch_.combinations_.push_back(std::move(states));
    return found->second;
  }

  Batch& batch_;
  std::span<const Machine> machines_;
  std::map<std::pair<std::size_t, StateKey>, StateId> ids_;
  std::map<std::vector<StateId>, StateId> numbers_;
};

Batch::Batch(std::span<const Machine> machines)
    : table_(machines), state_count_(table_.states().size()), event_count_(table_.events().size()) {
  for (const Machine& machine : machines) refuse_memory_and_guards(machine);
  Combiner combiner(*this, machines);
  for (StateId state = 0; state < table_.states().size(); ++state) entering_.push_back(combiner.entering(state));
  next_.reserve(state_count_ * event_count_);
  for (std::size_t state = 0; state < state_count_; ++state) {
    const StateId current = state < entering_.size() ? entering_[state] : static_cast<StateId>(state);
    const bool has_regions = current >= entering_.size();
    for (std::size_t event = 0; event < event_count_; ++event) {
      const TransitionId answer = has_regions ? kNoTransition : table_.answer(current, static_cast<EventId>(event));
      const StateId target = answer == kNoTransition ? kNoState : table_.transition(answer).target;
      const StateId plain_next = target == kNoState ? current : entering_[target];
      next_.push_back(has_regions ? combiner.after(current, table_.events()[event]) : plain_next);
    }
  }
  if (next_.size() > kMaxShuffledCells) return;
  next_bytes_.resize((next_.size() + 15) / 16 * 16);
  std::copy(next_.begin(), next_.end(), next_bytes_.begin());
}

std::vector<StateId> Batch::states_of(StateId number) const {
  return number < entering_.size() ? std::vector{number} : combinations_[number - entering_.size()];
}

void Batch::step(std::span<StateId> states, std::span<const EventId> events) const {
  assert(states.size() == events.size());
  std::size_t done = 0;
  if (!next_bytes_.empty()) {
    done = HWY_DYNAMIC_DISPATCH(shuffle_step)(next_bytes_, static_cast<StateId>(state_count_),
                                              static_cast<EventId>(event_count_), states, events.data());
  }
  for (; done < states.size(); ++done) states[done] = output(states[done], events[done]);
}

void Batch::step(std::span<StateId> states, EventId event) const {
  std::array<EventId, 1024> events;
  events.fill(event);
  while (!states.empty()) {
    const std::size_t count = std::min(states.size(), events.size());
    step(states.first(count), std::span(events).first(count));
    states = states.subspan(count);
  }
}

}  // namespace npcsim::fsm
#endif
