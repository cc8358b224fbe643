// The selector of a call, with its condition and its expression over the candidates.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/ids.hpp"
#include "lang/sieve.hpp"
#include "sim/store/slot.hpp"

namespace npcsim::sim {

// None of these may change anything, since how often and in what order they run is not defined.
class Criteria {
 public:
  virtual bool accepts(Slot candidate) = 0;
  virtual std::int64_t measure(Slot candidate) = 0;
  // In steps of World::WorkLimit, for one candidate.
  virtual std::int64_t cost() const { return 1; }

  // With a sieve, candidates can be judged in groups. A term that fails has the widest range.
  virtual const std::shared_ptr<const lang::Sieve>* sieve() const { return nullptr; }
  virtual void work_out_member_terms(Slot /*member*/, std::span<lang::Range> /*terms*/) {}
  virtual void work_out_asker_terms(std::span<lang::Range> /*terms*/) {}

  virtual ~Criteria() = default;
};

struct Selection {
  StateId state = lang::kAnyState;
  bool everyone = false;  // the asker is a candidate too
  Criteria* criteria = nullptr;
};

}  // namespace npcsim::sim
