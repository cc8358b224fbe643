// The C interface: its results, and that no mistake of a host's harms it.
#include <gtest/gtest.h>
#include <npcsim.h>

#include <array>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr const char* kKennel = R"toml(
enums.mood = ["calm", "cross"]
world = { pause = "250ms" }
[machine.dog]
vars = { mood = "calm", got = 0 }
[machine.dog.idle]
on.call = { to = "busy", do = "got = ask('why', self, value); emit(woof, got); go_to(cell(3, 1))" }
[machine.dog.busy]
[[spawn]]
machine = "dog"
at = [0, 1]
)toml";

testing::AssertionResult fails_with(npcsim_status status, npcsim_status wanted, const std::string& cause) {
  const std::string error = npcsim_last_error();
  if (status == wanted && error.find(cause) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << status << ": " << error;
}

class C : public testing::Test {
 protected:
  // `ask` gets the fixture as its user's pointer.
  void start(npcsim_function ask, bool halts = false) {
    const npcsim_native native{"ask", ask, this};
    const std::array<std::uint8_t, 8> cells{0, 1, 0, 0, 0, 0, 0, 0};
    const npcsim_grid grid{4, 2, cells.data(), nullptr, 0};
    npcsim_load_options load;
    ASSERT_EQ(npcsim_load_defaults(&load, sizeof load), NPCSIM_OK);
    load.text = kKennel;
    load.natives = &native;
    load.native_count = 1;
    load.grid = &grid;
    ASSERT_EQ(npcsim_scenario_load("kennel.toml", &load, &scenario_), NPCSIM_OK) << npcsim_last_error();
    npcsim_world_options options;
    ASSERT_EQ(npcsim_world_defaults(&options, sizeof options), NPCSIM_OK);
    options.halt_failing_npcs = halts ? 1 : 0;
    ASSERT_EQ(npcsim_world_create(scenario_, &options, &world_), NPCSIM_OK);
    ASSERT_EQ(npcsim_world_send(world_, 0, "call", 20), NPCSIM_OK);
  }
  void TearDown() override {
    npcsim_world_destroy(world_);
    npcsim_scenario_destroy(scenario_);
  }

  static std::int32_t doubling(void* /*user*/, const npcsim_call* call, npcsim_value* result) {
    EXPECT_TRUE(call->npc == 0 && call->tick == 1 && call->argument_count == 3);
    EXPECT_STREQ(call->arguments[0].name, "why");
    EXPECT_EQ(call->arguments[1].type, NPCSIM_NPC);
    *result = {.type = NPCSIM_NUMBER, .number = 2 * call->arguments[2].number};
    return 0;
  }

  npcsim_scenario* scenario_ = nullptr;
  npcsim_world* world_ = nullptr;
};

TEST_F(C, TellsWhatHappened) {
  start(doubling);
  ASSERT_EQ(npcsim_world_set_wall(world_, 2, 0, 1), NPCSIM_OK);
  const npcsim_events* events = nullptr;
  ASSERT_EQ(npcsim_world_events(world_, &events), NPCSIM_OK);
  EXPECT_EQ(events->born_count, 1U);
  ASSERT_EQ(npcsim_world_step(world_), NPCSIM_OK);
  ASSERT_EQ(npcsim_world_events(world_, &events), NPCSIM_OK);
  const npcsim_description* about = nullptr;
  ASSERT_EQ(npcsim_scenario_describe(scenario_, &about), NPCSIM_OK);

  ASSERT_TRUE(events->emitted_count == 1 && events->transition_count == 1 && events->changed_cell_count == 1);
  EXPECT_EQ(events->born_count, 0U);
  EXPECT_STREQ(events->emitted[0].name, "woof");
  EXPECT_EQ(events->emitted[0].value, 40);
  EXPECT_STREQ(events->transitions[0].cause, "call");
  EXPECT_STREQ(about->states[events->transitions[0].to].name, "dog.busy");
  EXPECT_EQ(events->transitions[0].sender, NPCSIM_NO_NPC);
  EXPECT_EQ(events->changed_cells[0].x, 2);
  EXPECT_EQ(about->tick_seconds, 0.02);
  EXPECT_STREQ(about->variables[3].values[1], "cross");
}

TEST_F(C, ReadsAndSetsValues) {
  start(doubling);
  const npcsim_value cross{.type = NPCSIM_NAME, .name = "cross"};
  const npcsim_value pause{.type = NPCSIM_DURATION, .number = 1.1};
  ASSERT_EQ(npcsim_world_set(world_, 0, "mood", &cross), NPCSIM_OK);
  ASSERT_EQ(npcsim_world_set(world_, NPCSIM_NO_NPC, "pause", &pause), NPCSIM_OK);
  ASSERT_EQ(npcsim_world_step(world_), NPCSIM_OK);
  npcsim_value value;
  ASSERT_EQ(npcsim_world_get(world_, 0, "mood", &value), NPCSIM_OK);
  EXPECT_STREQ(value.name, "cross");
  ASSERT_EQ(npcsim_world_get(world_, NPCSIM_NO_NPC, "pause", &value), NPCSIM_OK);
  EXPECT_TRUE(value.type == NPCSIM_DURATION && value.number == 1.1);
  ASSERT_EQ(npcsim_world_evaluate(world_, 0, "got + count(dog)", &value), NPCSIM_OK);
  EXPECT_EQ(value.number, 41);

  const npcsim_npcs* npcs = nullptr;
  ASSERT_EQ(npcsim_world_npcs(world_, &npcs), NPCSIM_OK);
  EXPECT_TRUE(npcs->count == 1 && 2 * npcs->y[0] == 3 * NPCSIM_UNITS_IN_CELL);
  std::size_t count = 0;
  npcsim_point goal;
  ASSERT_EQ(npcsim_world_read_route(world_, 0, &goal, 1, &count), NPCSIM_OK);
  EXPECT_EQ(goal.x, 3.5);
  npcsim_state_id state = 0;
  ASSERT_EQ(npcsim_world_read_states(world_, 0, &state, 1, &count), NPCSIM_OK);
  EXPECT_EQ(state, npcs->states[0]);
  std::int64_t index = 0;
  ASSERT_EQ(npcsim_world_find(world_, 5, &index), NPCSIM_OK);
  EXPECT_EQ(index, -1);
}

TEST_F(C, AShortBufferIsLeftAloneAndItsSizeIsTold) {
  start(doubling);
  std::size_t count = 0;
  std::array<double, 2> numbers{-7, -7};
  EXPECT_TRUE(fails_with(npcsim_world_read_column(world_, "position", numbers.data(), 1, &count), NPCSIM_ERROR_BUFFER,
                         "room for 1 elements, and needs 2"));
  EXPECT_TRUE(count == 2 && numbers[0] == -7);
  ASSERT_EQ(npcsim_world_read_column(world_, "position", numbers.data(), 2, &count), NPCSIM_OK);
  EXPECT_EQ(numbers, (std::array{0.5, 1.5}));
  EXPECT_EQ(npcsim_world_read_terrain(world_, nullptr, 0, &count), NPCSIM_ERROR_BUFFER);
  std::vector<std::uint8_t> cells(count);
  ASSERT_EQ(npcsim_world_read_terrain(world_, cells.data(), cells.size(), &count), NPCSIM_OK);
  EXPECT_EQ(cells, (std::vector<std::uint8_t>{0, 1, 0, 0, 0, 0, 0, 0}));
}

TEST_F(C, AWrongHandleIsNamed) {
  start(doubling);
  EXPECT_TRUE(fails_with(npcsim_world_step(nullptr), NPCSIM_ERROR_HANDLE, "the world's handle is null"));
  EXPECT_TRUE(
      fails_with(npcsim_world_step(reinterpret_cast<npcsim_world*>(scenario_)), NPCSIM_ERROR_HANDLE, "another kind"));
  EXPECT_TRUE(fails_with(npcsim_world_step(reinterpret_cast<npcsim_world*>(this)), NPCSIM_ERROR_HANDLE, "never given"));
  ASSERT_EQ(npcsim_scenario_destroy(scenario_), NPCSIM_OK);
  EXPECT_TRUE(
      fails_with(npcsim_world_reload(world_, scenario_), NPCSIM_ERROR_HANDLE, "scenario's handle has been destroyed"));
  EXPECT_EQ(npcsim_world_step(world_), NPCSIM_OK);
  ASSERT_EQ(npcsim_world_destroy(world_), NPCSIM_OK);
  EXPECT_TRUE(fails_with(npcsim_world_step(world_), NPCSIM_ERROR_HANDLE, "destroyed"));
  EXPECT_TRUE(fails_with(npcsim_world_destroy(world_), NPCSIM_ERROR_HANDLE, "destroyed"));
}

TEST_F(C, EveryNullPointerIsNamed) {
  start(doubling);
  npcsim_value value{};
  const npcsim_value nameless{.type = NPCSIM_NAME};
  const npcsim_point place{0.5, 0.5};
  std::size_t count = 0;
  npcsim_world* other = nullptr;
  int call = 0;
  const auto expect_null = [&](npcsim_status status) {
    EXPECT_TRUE(fails_with(status, NPCSIM_ERROR_ARGUMENT, "is null")) << "call " << call;
    ++call;
  };
  expect_null(npcsim_load_defaults(nullptr, sizeof(npcsim_load_options)));
  expect_null(npcsim_world_defaults(nullptr, sizeof(npcsim_world_options)));
  expect_null(npcsim_scenario_load(nullptr, nullptr, &scenario_));
  expect_null(npcsim_scenario_load("tag", nullptr, nullptr));
  expect_null(npcsim_scenario_describe(scenario_, nullptr));
  expect_null(npcsim_world_create(scenario_, nullptr, nullptr));
  expect_null(npcsim_world_npcs(world_, nullptr));
  expect_null(npcsim_world_events(world_, nullptr));
  expect_null(npcsim_world_tick(world_, nullptr));
  expect_null(npcsim_world_hash(world_, nullptr));
  expect_null(npcsim_world_scenario(world_, nullptr));
  expect_null(npcsim_world_find(world_, 0, nullptr));
  expect_null(npcsim_world_get(world_, 0, nullptr, &value));
  expect_null(npcsim_world_get(world_, 0, "got", nullptr));
  expect_null(npcsim_world_evaluate(world_, 0, nullptr, &value));
  expect_null(npcsim_world_read_column(world_, "got", nullptr, 5, &count));
  expect_null(npcsim_world_read_column(world_, nullptr, nullptr, 0, &count));
  expect_null(npcsim_world_read_route(world_, 0, nullptr, 0, nullptr));
  expect_null(npcsim_world_read_states(world_, 0, nullptr, 1, &count));
  expect_null(npcsim_world_read_terrain(world_, nullptr, 100, &count));
  expect_null(npcsim_world_spawn(world_, nullptr, &place, nullptr));
  expect_null(npcsim_world_spawn(world_, "dog", nullptr, nullptr));
  expect_null(npcsim_world_place(world_, 0, nullptr, nullptr));
  expect_null(npcsim_world_send(world_, 0, nullptr, 0));
  expect_null(npcsim_world_send_all(world_, nullptr, "call", 0));
  expect_null(npcsim_world_set(world_, 0, "got", nullptr));
  expect_null(npcsim_world_set(world_, 0, "mood", &nameless));
  expect_null(npcsim_world_set_terrain(world_, 0, 0, nullptr));
  expect_null(npcsim_world_set_param(world_, "a", nullptr));
  expect_null(npcsim_world_save(world_, nullptr, &count));
  expect_null(npcsim_world_load(scenario_, nullptr, nullptr, 9, &other));
  expect_null(npcsim_world_restore(world_, nullptr, 9));
  EXPECT_EQ(npcsim_world_step(world_), NPCSIM_OK);
}

TEST_F(C, WrongValuesAreNamed) {
  start(doubling);
  const npcsim_value odd{.type = 99};
  const npcsim_value endless{.type = NPCSIM_DURATION, .number = 1e300};
  const npcsim_world_options unfilled{};
  npcsim_world* other = nullptr;
  EXPECT_TRUE(fails_with(npcsim_world_remove(world_, 9), NPCSIM_ERROR_REFUSED, "there is no NPC 9"));
  EXPECT_TRUE(fails_with(npcsim_world_set(world_, 0, "got", &odd), NPCSIM_ERROR_ARGUMENT, "99 is not the type"));
  EXPECT_TRUE(fails_with(npcsim_world_set(world_, 0, "think_every", &endless), NPCSIM_ERROR_REFUSED, "seconds"));
  EXPECT_TRUE(fails_with(npcsim_world_set_wall(world_, INT32_MAX, 0, 1), NPCSIM_ERROR_REFUSED, ""));
  EXPECT_TRUE(
      fails_with(npcsim_world_create(scenario_, &unfilled, &other), NPCSIM_ERROR_ARGUMENT, "npcsim_world_defaults"));
  EXPECT_TRUE(fails_with(npcsim_world_restore(world_, "a save?", 7), NPCSIM_ERROR_REFUSED, "not a save"));
  EXPECT_EQ(other, nullptr);
}

TEST_F(C, AMissingFileOfThePackIsNamed) {
  npcsim_load_options load;
  ASSERT_EQ(npcsim_load_defaults(&load, sizeof load), NPCSIM_OK);
  load.read_file = [](void* /*user*/, const char* path, const void** bytes, std::size_t* size) {
    *bytes = "map = 'cave.txt'\n[machine.m]";
    *size = 28;
    return std::string(path) == "ai/main.toml" ? 0 : 1;
  };
  EXPECT_TRUE(fails_with(npcsim_scenario_load("ai/main.toml", &load, &scenario_), NPCSIM_ERROR_REFUSED,
                         "'ai/cave.txt' is not among the host's files"));
}

TEST_F(C, ACallbackThatFailsHaltsItsNpc) {
  start(
      [](void* /*user*/, const npcsim_call* /*call*/, npcsim_value* result) {
        result->name = "the oracle is out";
        return 1;
      },
      true);
  ASSERT_EQ(npcsim_world_step(world_), NPCSIM_OK);
  const npcsim_events* events = nullptr;
  ASSERT_EQ(npcsim_world_events(world_, &events), NPCSIM_OK);
  ASSERT_EQ(events->halted_count, 1U);
  EXPECT_NE(std::string(events->halted[0].text).find("'ask' failed: the oracle is out"), std::string::npos);
}

TEST_F(C, ACallbackThatThrowsStopsOnlyTheRun) {
  start([](void* /*user*/, const npcsim_call* /*call*/, npcsim_value* /*result*/) -> std::int32_t { throw 7; });
  EXPECT_TRUE(fails_with(npcsim_world_step(world_), NPCSIM_ERROR_RUN, "'ask' threw an exception"));
  EXPECT_TRUE(fails_with(npcsim_world_step(world_), NPCSIM_ERROR_RUN, "'ask' threw an exception"));
  npcsim_value value;
  EXPECT_EQ(npcsim_world_get(world_, 0, "got", &value), NPCSIM_OK);
}

TEST_F(C, NeitherACallbackNorASecondThreadGetsIntoABusyWorld) {
  static npcsim_world* running = nullptr;
  start([](void* user, const npcsim_call* call, npcsim_value* result) {
    EXPECT_TRUE(fails_with(npcsim_world_step(running), NPCSIM_ERROR_BUSY, "middle of another call"));
    std::thread([] { EXPECT_EQ(npcsim_world_destroy(running), NPCSIM_ERROR_BUSY); }).join();
    return doubling(user, call, result);
  });
  running = world_;
  ASSERT_EQ(npcsim_world_step(world_), NPCSIM_OK);
  npcsim_value value;
  ASSERT_EQ(npcsim_world_get(world_, 0, "got", &value), NPCSIM_OK);
  EXPECT_EQ(value.number, 40);
}

}  // namespace
