// Keeps the server told of what the user looks at, and asks now and then for the chart and the world's values.
#pragma once

#include <optional>
#include <string>

#include "ui/workspace.hpp"

namespace npcsim::viewer {

class Feed {
 public:
  void update(Workspace& workspace);
  // All that is on the screen has been asked for.
  bool up_to_date() const { return up_to_date_; }

 private:
  // A question that is asked again when the world has changed, but not too often.
  struct Poll {
    std::optional<std::uint64_t> asked_about;
    double next_seconds = 0;
    bool due(std::uint64_t moment, double now_seconds, double interval_seconds);
  };

  void update_view(Workspace& workspace);
  void look_back(Workspace& workspace);
  void poll(Workspace& workspace);

  std::uint32_t visit_ = 0;
  std::uint64_t scene_version_ = 0;
  Box area_;
  std::string last_view_;
  proto::View accepted_view_;
  double next_view_seconds_ = 0;
  bool up_to_date_ = false;
  Poll chart_;
  Poll summary_;
};

}  // namespace npcsim::viewer
