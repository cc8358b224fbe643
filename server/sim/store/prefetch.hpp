// Prefetches memory into the cache. Many independent reads in a row take little longer than one.
#pragma once

namespace npcsim::sim {

// A real read, because processors drop prefetch hints that come this fast.
template <class Word>
void prefetch(Word word) {
  [[maybe_unused]] const volatile Word kept = word;
}

}  // namespace npcsim::sim
