/* Usage: session FOLDER [WRITTEN [READ]]. Plays the session of FOLDER/scenario.toml through C, and prints its hash.
 * It writes its save to the file WRITTEN, and goes on from the file READ in place of its own. */
#include <inttypes.h>
#include <npcsim.h>
#include <stdio.h>
#include <stdlib.h>

static void check(npcsim_status status) {
  if (status == NPCSIM_OK) return;
  fprintf(stderr, "%s\n", npcsim_last_error());
  exit(1);
}

static void step(npcsim_world* world, int ticks) {
  while (ticks-- > 0) check(npcsim_world_step(world));
}

static npcsim_scenario* load(const char* folder, const char* name) {
  char path[4096];
  npcsim_scenario* scenario;
  snprintf(path, sizeof path, "%s/%s", folder, name);
  check(npcsim_scenario_load(path, NULL, &scenario));
  return scenario;
}

static FILE* open_file(const char* path, const char* mode) {
  FILE* file = fopen(path, mode);
  if (file != NULL) return file;
  perror(path);
  exit(1);
}

int main(int count, char** arguments) {
  static char other_save[1 << 16];
  const double facing = 90;
  npcsim_scenario *scenario, *edited;
  npcsim_world_options options;
  npcsim_world *world, *loaded;
  npcsim_id thief;
  const void* save;
  size_t size;
  uint64_t hash;
  if (count < 2) return 2;

  scenario = load(arguments[1], "scenario.toml");
  check(npcsim_world_defaults(&options, sizeof options));
  options.seed = 7;
  check(npcsim_world_create(scenario, &options, &world));
  check(npcsim_world_spawn(world, "thief", &(npcsim_point){2.5, 2.5}, &thief));
  check(npcsim_world_take_over(world, thief, 1));
  check(npcsim_world_place(world, thief, &(npcsim_point){3.25, 8.5}, &facing));
  step(world, 20);

  check(npcsim_world_steer(world, thief, &(npcsim_point){20.5, 10.5}));
  check(npcsim_world_send(world, 0, "whistle", 3));
  check(npcsim_world_send_all(world, "guard", "whistle", 1));
  step(world, 30);

  check(npcsim_world_set_wall(world, 12, 6, 1));
  check(npcsim_world_set_terrain(world, 5, 5, "mud"));
  check(npcsim_world_set(world, thief, "gold", &(npcsim_value){.type = NPCSIM_NUMBER, .number = 12.5}));
  check(npcsim_world_set(world, NPCSIM_NO_NPC, "alarm", &(npcsim_value){.type = NPCSIM_NUMBER, .number = 2}));
  check(npcsim_world_set_param(world, "sight", "7"));
  step(world, 30);

  check(npcsim_world_send(world, thief, "loot", 4));
  check(npcsim_world_save(world, &save, &size));
  if (count > 2) {
    FILE* file = open_file(arguments[2], "wb");
    if (fwrite(save, 1, size, file) != size || fclose(file) != 0) return 1;
  }
  if (count > 3) {
    FILE* file = open_file(arguments[3], "rb");
    size = fread(other_save, 1, sizeof other_save, file);
    save = other_save;
    fclose(file);
  }
  check(npcsim_world_load(scenario, NULL, save, size, &loaded));
  step(world, 10);
  check(npcsim_world_destroy(world));
  step(loaded, 40);

  edited = load(arguments[1], "edited.toml");
  check(npcsim_world_reload(loaded, edited));
  check(npcsim_world_remove(loaded, 1));
  step(loaded, 70);

  check(npcsim_world_hash(loaded, &hash));
  printf("%016" PRIx64 "\n", hash);
  check(npcsim_world_destroy(loaded));
  check(npcsim_scenario_destroy(scenario));
  check(npcsim_scenario_destroy(edited));
  return 0;
}
