// Seeks run a slice at a time, with clients' requests in between.
#include <fmt/core.h>

#include "net/host/host.hpp"
#include "net/snapshot/describe.hpp"
#include "replay/recording.hpp"

namespace npcsim::net {
namespace {

constexpr Micros kSeekSlice = 20'000;
// A seek that is over by then shows nobody the ticks that it passes.
constexpr Micros kFirstSeekSlice = 100'000;
constexpr Micros kSeekReportInterval = 200'000;

}  // namespace

void Host::begin_seek(Seeking::Purpose purpose, ClientId client, Tick target, Tick run_up) {
  const Micros now = clock_();
  const Tick first = run_.timeline().first_tick();
  const bool in_reach = target >= first && target <= run_.timeline().last_tick();
  const bool keeps_halt = run_up > 0 && status_.halt().tick() == target && !run_.timeline().failed();
  run_.begin_seek(in_reach ? target - std::min(run_up, target - first) : target);
  seeking_ = {purpose, client, run_.world().tick(), target, now + kSeekReportInterval, keeps_halt};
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
  const bool keeps_halt = seeking_->keeps_halt && run_.world().tick() == seeking_->target;
  seeking_.reset();
  run_.end_seek();
  status_changed_ |= status_.has_seeking();
  status_.clear_seeking();
  if (!keeps_halt) clear_halt();
  set_paused(status_.paused());
  const bool at_breach = options_.played && options_.played->breach() && !run_.changed() &&
                         run_.world().tick() == options_.played->last_tick();
  if (at_breach && status_.paused() && !status_.has_halt()) halt_at_end();
  if (purpose != Seeking::Purpose::Opening) return;
  options_.observe(run_.world());
  pass_on_prints();
}

}  // namespace npcsim::net
