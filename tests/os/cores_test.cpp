// CPU quotas, read from made-up cgroup folders.
#include "os/cores.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace npcsim::os {
namespace {

class Cgroups : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root_); }

  void put(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text;
  }

  std::optional<double> cores() const { return cgroup_cores(root_ / "membership", root_); }

 private:
  std::filesystem::path root_ = testing::TempDir() + "npcsim-cgroups-" + std::to_string(getpid());
};

TEST_F(Cgroups, WithoutFilesOrLimitsThereIsNoQuota) {
  EXPECT_EQ(cores(), std::nullopt);
  put("membership", "3:cpu,cpuacct:/\n0::/\n");
  put("cpu.max", "max 100000\n");
  put("cpu/cpu.cfs_quota_us", "-1\n");
  put("cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cores(), std::nullopt);
}

TEST_F(Cgroups, TheTightestOfAGroupAndItsParentsCounts) {
  put("membership", "0::/jobs/ours\n");
  put("cpu.max", "800000 100000\n");
  put("jobs/cpu.max", "150000 100000\n");
  put("jobs/ours/cpu.max", "400000 100000\n");
  put("jobs/theirs/cpu.max", "50000 100000\n");
  EXPECT_EQ(cores(), 1.5);
}

TEST_F(Cgroups, AContainerOnVersionOneSeesItsGroupAsTheRoot) {
  put("membership", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n");
  put("cpu/cpu.cfs_quota_us", "200000\n");
  put("cpu/cpu.cfs_period_us", "100000\n");
  put("cpu/other/cpu.cfs_quota_us", "100000\n");
  put("cpu/other/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cores(), 2.0);
}

}  // namespace
}  // namespace npcsim::os
