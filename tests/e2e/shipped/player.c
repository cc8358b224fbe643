/* Drives a shipped library by lines of "VERB ARGUMENT" on standard input, which unlike a command line are UTF-8 on
 * Windows too. It prints each hash that is asked for, and each error. */
#include <inttypes.h>
#include <locale.h>
#include <npcsim.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static npcsim_world* world;
static npcsim_world_options options;

static npcsim_status open_world(const char* path) {
  npcsim_scenario* scenario = NULL;
  npcsim_status status = npcsim_scenario_load(path, NULL, &scenario);
  if (status != NPCSIM_OK) return status;
  npcsim_world_destroy(world);
  status = npcsim_world_create(scenario, &options, &world);
  npcsim_scenario_destroy(scenario);
  return status;
}

static npcsim_status step(int ticks) {
  npcsim_status status = NPCSIM_OK;
  while (ticks-- > 0 && status == NPCSIM_OK) status = npcsim_world_step(world);
  return status;
}

static npcsim_status print_hash(void) {
  uint64_t hash = 0;
  const npcsim_status status = npcsim_world_hash(world, &hash);
  if (status == NPCSIM_OK) printf("%016" PRIx64 "\n", hash);
  return status;
}

static npcsim_status save(const char* path) {
  const void* bytes = NULL;
  size_t size = 0;
  const npcsim_status status = npcsim_world_save(world, &bytes, &size);
  FILE* file = fopen(path, "wb");
  if (file == NULL || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) exit(1);
  return status;
}

static npcsim_status restore(const char* path) {
  static char bytes[1 << 22];
  FILE* file = fopen(path, "rb");
  if (file == NULL) exit(1);
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  return npcsim_world_restore(world, bytes, size);
}

static npcsim_status obey(const char* verb, const char* argument) {
  if (strcmp(verb, "open") == 0) return open_world(argument);
  if (strcmp(verb, "step") == 0) return step(atoi(argument));
  if (strcmp(verb, "hash") == 0) return print_hash();
  if (strcmp(verb, "save") == 0) return save(argument);
  if (strcmp(verb, "restore") == 0) return restore(argument);
  if (strcmp(verb, "destroy") == 0) return npcsim_world_destroy(world);
  if (strcmp(verb, "threads") == 0) {
    options.threads = (uint32_t)atoi(argument);
  } else if (strcmp(verb, "locale") != 0 || setlocale(LC_ALL, argument) == NULL) {
    exit(1);
  }
  return NPCSIM_OK;
}

int main(void) {
  char line[4096];
  npcsim_world_defaults(&options, sizeof options);
  while (fgets(line, sizeof line, stdin) != NULL) {
    const char* verb = strtok(line, " \n");
    const npcsim_status status = obey(verb, strtok(NULL, "\n"));
    if (status != NPCSIM_OK) printf("error %d: %s\n", (int)status, npcsim_last_error());
  }
  return 0;
}
