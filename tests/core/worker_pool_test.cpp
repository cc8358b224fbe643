#include "core/worker_pool.hpp"

#include <gtest/gtest.h>

#include <latch>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace npcsim {
namespace {

TEST(WorkerPool, RunsEachJobOnceAndGivesNoTwoThreadsOneNumber) {
  for (const unsigned threads : {0U, 1U, 2U, 9U}) {
    WorkerPool pool(threads);
    for (std::size_t count = 0; count < 60; ++count) {
      std::vector<int> runs(count);
      std::vector<std::size_t> by_worker(pool.size());
      pool.run(count, [&](std::size_t job, unsigned worker) {
        ++runs.at(job);
        ++by_worker.at(worker);
      });
      ASSERT_EQ(runs, std::vector<int>(count, 1));
      ASSERT_EQ(std::reduce(by_worker.begin(), by_worker.end()), count);
    }
  }
}

TEST(WorkerPool, AllItsThreadsWorkAtOnce) {
  WorkerPool pool(3);
  std::latch all_started(3);
  std::vector<int> jobs(3);
  pool.run(3, [&](std::size_t /*job*/, unsigned worker) {
    ++jobs.at(worker);
    all_started.arrive_and_wait();
  });
  EXPECT_EQ(jobs, std::vector<int>(3, 1));
}

TEST(WorkerPool, PassesAJobsExceptionOnAndStaysUsable) {
  WorkerPool pool(3);
  const auto failing = [](std::size_t job, unsigned /*worker*/) {
    if (job % 7 == 3) throw std::runtime_error("job");
  };
  EXPECT_THROW(pool.run(50, failing), std::runtime_error);
  EXPECT_NO_THROW(pool.run(3, failing));
}

}  // namespace
}  // namespace npcsim
