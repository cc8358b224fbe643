// Measures landmarks one at a time, so that the work can be spread over many searches.
#pragma once

#include <cstddef>
#include <memory>

#include "nav/landmarks.hpp"
#include "nav/layout.hpp"

namespace npcsim::nav {

class LandmarkSurvey {
 public:
  // The layout must never have changed, and must outlive the survey.
  explicit LandmarkSurvey(const Layout& layout);
  ~LandmarkSurvey();

  std::size_t measured() const;
  // Up to Landmarks::kCount times.
  void measure_next();
  // By the ids of `numbering`, which may be the corners of other walls.
  Landmarks result(const Corners& numbering) const;

 private:
  struct Progress;

  const Layout& layout_;
  std::unique_ptr<Progress> progress_;
};

}  // namespace npcsim::nav
