// Seeks run a slice at a time, with clients' requests in between.
#include <fmt/core.h>

#include "net/host/host.hpp"
#include "net/snapshot/describe.hpp"

namespace npcsim::net {
namespace {

constexpr Micros kSeekSlice = 20'000;
// A seek that is over by then shows nobody the ticks that it passes.
constexpr Micros kFirstSeekSlice = 100'000;
constexpr Micros kSeekReportInterval = 200'000;

}  // namespace

void Host::begin_seek(Seeking::Purpose purpose, ClientId client, Tick target) {
  const Micros now = clock_();
  run_.begin_seek(target);
  seeking_ = {purpose, client, run_.world().tick(), target, now + kSeekReportInterval};
  try {
    if (run_.seek_on(target, [&] { return clock_() >= now + kFirstSeekSlice; })) leave_seek();
  } catch (const InputError&) {
    seeking_.reset();
    throw;
  }
}

// Gives whether the world is already back at the tick before the failed one.
bool Host::recover(ClientId client) {
  begin_seek(Seeking::Purpose::Recovery, client, run_.sound_tick());
  return !seeking_;
}

void Host::continue_seek() {
  const Micros now = clock_();
  try {
    if (run_.seek_on(seeking_->target, [&] { return clock_() >= now + kSeekSlice; })) return end_seek();
  } catch (const InputError& error) {
    if (seeking_->purpose == Seeking::Purpose::Opening) throw;
    return end_seek(error.what());
  }
  if (now < seeking_->next_report) return;
  seeking_->next_report = now + kSeekReportInterval;
  proto::SeekProgress& progress = *status_.mutable_seeking();
  progress.set_first_tick(seeking_->first);
  progress.set_tick(run_.world().tick());
  progress.set_target_tick(seeking_->target);
  status_changed_ = true;
}

// Half a recovery would leave the next command to drop ticks that nobody asked to drop.
void Host::cancel_seek() {
  if (!seeking_ || seeking_->purpose == Seeking::Purpose::Recovery) return;
  end_seek(fmt::format("the seek was cancelled at tick {}", run_.world().tick()));
}

void Host::end_seek(const std::string& error) {
  const Seeking seeking = *seeking_;
  leave_seek();
  if (!audience_.clients().contains(seeking.client)) return;
  // After a recovery, the request that needed it is served again.
  if (seeking.purpose == Seeking::Purpose::Recovery && error.empty()) return;
  proto::Reply reply;
  reply.set_error(as_utf8(error));
  complete(seeking.client, std::move(reply));
}

void Host::leave_seek() {
  const Seeking::Purpose purpose = seeking_->purpose;
  seeking_.reset();
  run_.end_seek();
  status_changed_ |= status_.has_seeking();
  status_.clear_seeking();
  clear_halt();
  set_paused(status_.paused());
  if (purpose != Seeking::Purpose::Opening) return;
  options_.observe(run_.world());
  pass_on_prints();
}

}  // namespace npcsim::net
