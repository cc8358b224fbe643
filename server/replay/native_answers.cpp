#include "replay/native_answers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sim/npc/actor.hpp"

namespace npcsim::replay {
namespace {

std::uint64_t hash_call(const sim::Actor& actor, std::uint32_t function, std::span<const Value> arguments) {
  std::uint64_t hash = hash_text(actor.program().scenario.functions[function]);
  hash = combine(hash, pair_words(actor.tick(), actor.id_of(actor.self())));
  for (const Value& argument : arguments) {
    hash = combine(combine(hash, static_cast<std::uint64_t>(argument.type)), static_cast<std::uint64_t>(argument.bits));
  }
  return hash;
}

}  // namespace

Value AnswerCollector::call(const sim::Actor& actor, std::uint32_t function, std::span<const Value> arguments,
                            FunctionRef<Value()> native) {
  const std::uint64_t call = hash_call(actor, function, arguments);
  try {
    Value value = native();
    add({call, value});
    return value;
  } catch (const InputError& error) {
    add({call, {}, error.diagnostics().front().message});
    throw;
  }
}

std::vector<NativeAnswer> AnswerCollector::take() {
  std::vector<NativeAnswer> all = std::exchange(answers_, {});
  std::ranges::stable_sort(all, {}, &NativeAnswer::call);
  std::vector<NativeAnswer> needed;
  for (std::size_t at = 0; at < all.size(); ++at) {
    const bool ends_call = at + 1 == all.size() || all[at + 1].call != all[at].call;
    needed.push_back(std::move(all[at]));
    while (ends_call && needed.size() > 1 && needed.back() == needed[needed.size() - 2]) needed.pop_back();
  }
  return needed;
}

void AnswerCollector::add(NativeAnswer answer) {
  const std::lock_guard lock(mutex_);
  answers_.push_back(std::move(answer));
}

Value AnswerPlayer::call(const sim::Actor& actor, std::uint32_t function, std::span<const Value> arguments,
                         FunctionRef<Value()> /*native*/) {
  const std::uint64_t call = hash_call(actor, function, arguments);
  const std::span<const NativeAnswer> known = std::ranges::equal_range(answers_, call, {}, &NativeAnswer::call);
  if (known.empty()) {
    throw InputError(fmt::format("'{}' is a function of the game's, and the recording has no answer to this call",
                                 actor.program().scenario.functions[function]));
  }
  std::size_t turn = 0;
  if (known.size() > 1) {
    const std::lock_guard lock(mutex_);
    turn = std::min(times_called_[call]++, known.size() - 1);
  }
  const NativeAnswer& answer = known[turn];
  if (answer.error) throw InputError(*answer.error);
  return answer.value;
}

}  // namespace npcsim::replay
