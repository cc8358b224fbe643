/* The C interface of npcsim: load a scenario, step worlds of it, read them and change them. C99.
 *
 * Status    Every call that can fail returns an npcsim_status. After a failure, npcsim_last_error() has the cause,
 *           and nothing has changed, unless the call says otherwise.
 * Handles   A handle is a number that is never given twice, not an address. So a null or destroyed one is an error.
 * Memory    The library copies what it is given and owns what it gives. Each call says how long its results last.
 *           A world "advances" in npcsim_world_step, _restore, _reload, _set_param and _destroy.
 * Text      UTF-8, ended by a zero. Paths may have either slash.
 * Units     Places are in cells: x runs right and y down, and the centre of the first cell is (0.5, 0.5). Times are
 *           in seconds. A facing is in degrees, as in scenarios. A world rounds numbers and places to 1/65,536,
 *           and times to a microsecond.
 * Threads   Threads may share a scenario. One call at a time may use a world; a second, from another thread or from
 *           a callback, gets NPCSIM_ERROR_BUSY.
 * Growth    Later releases may add members to the end of the options, of npcsim_call, and of the three structs to
 *           which the library gives a single pointer. The other structs never change.
 */
#ifndef NPCSIM_H
#define NPCSIM_H

#include <stddef.h>
#include <stdint.h>

#ifndef NPCSIM_API
#if defined(_WIN32) && defined(NPCSIM_BUILDING_LIBRARY)
#define NPCSIM_API __declspec(dllexport)
#else
#define NPCSIM_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C. */

/* ---- Status ---- */

typedef int32_t npcsim_status;
enum {
  NPCSIM_OK = 0,
  NPCSIM_ERROR_REFUSED = 1,  /* a faulty scenario or save, an unknown name or id, a value that does not fit */
  NPCSIM_ERROR_ARGUMENT = 2, /* a null pointer, or options that their function for defaults did not fill */
  NPCSIM_ERROR_HANDLE = 3,   /* null, destroyed, or of another kind */
  NPCSIM_ERROR_BUFFER = 4,   /* too short; the count that is needed was written */
  NPCSIM_ERROR_BUSY = 5,     /* another call is using the world */
  NPCSIM_ERROR_RUN = 6,      /* the scenario's code or a native function failed as it ran */
  NPCSIM_ERROR_MEMORY = 7,
  NPCSIM_ERROR_INTERNAL = 8
};

/* Why this thread's last failed call failed, with the file and line if there are any. Lasts until its next failure. */
NPCSIM_API const char* npcsim_last_error(void);
/* The release, such as "1.1.0". Lasts for ever. */
NPCSIM_API const char* npcsim_version(void);

/* ---- Values ---- */

typedef struct npcsim_scenario npcsim_scenario;
typedef struct npcsim_world npcsim_world;

typedef uint32_t npcsim_id;       /* of an NPC: counted from 0 in spawn order, and never reused */
typedef uint16_t npcsim_state_id; /* an index into npcsim_description.states */
#define NPCSIM_NO_NPC ((npcsim_id)0xFFFFFFFFu)
#define NPCSIM_NO_STATE ((npcsim_state_id)0xFFFFu)

typedef struct npcsim_point {
  double x, y;
} npcsim_point;

typedef struct npcsim_cell {
  int32_t x, y;
} npcsim_cell;

typedef int32_t npcsim_type;
enum {
  NPCSIM_NIL = 0,      /* no NPC */
  NPCSIM_BOOLEAN = 1,  /* `number` is 0 or 1 */
  NPCSIM_NUMBER = 2,   /* `number` */
  NPCSIM_DURATION = 3, /* `number`, in seconds */
  NPCSIM_POINT = 4,    /* `point` */
  NPCSIM_NPC = 5,      /* `npc` */
  NPCSIM_NAME = 6      /* `name`: an enum's value, or text in quotes on its way to a native function */
};

/* A value of the scenario language. Only the member that its type names counts. All zeros is nil. */
typedef struct npcsim_value {
  npcsim_type type;
  npcsim_id npc;
  double number;
  npcsim_point point;
  const char* name;
} npcsim_value;

/* ---- Scenarios ---- */

/* Lasts for the call of the native function that is given it. */
typedef struct npcsim_call {
  npcsim_id npc; /* the caller; NPCSIM_NO_NPC in a question about the whole world */
  uint32_t tick;
  const npcsim_value* arguments;
  size_t argument_count;
} npcsim_call;

/* Fills `result`, which starts as nil, and returns 0. Any other return is a failure of the calling NPC's code, and
 * `result->name` may then say why. The library copies `result->name` as soon as the function has returned.
 * A world calls it from all its threads, in no set order. It must not leave by longjmp. */
typedef int32_t (*npcsim_function)(void* user, const npcsim_call* call, npcsim_value* result);

/* It replaces the entry of its name in [functions], if there is one. */
typedef struct npcsim_native {
  const char* name;
  npcsim_function function;
  void* user; /* must last as long as the scenario and every world that uses it */
} npcsim_native;

/* Gives the bytes of a file and returns 0, or returns anything else if there is no such file. `path` has forward
 * slashes and no "." or ".." that can be resolved. The library copies the bytes before it calls again or returns. */
typedef int32_t (*npcsim_file_reader)(void* user, const char* path, const void** bytes, size_t* size);

/* As `--set NAME=VALUE` gives it: the value is an expression, such as "5" or "300ms". */
typedef struct npcsim_param {
  const char* name;
  const char* value;
} npcsim_param;

/* A map as an array, row by row. */
typedef struct npcsim_grid {
  int32_t width, height;
  const uint8_t* cells;        /* width * height indices into `terrains` */
  const char* const* terrains; /* "ground", "wall" or names from [terrain]; if null, 0 is ground and all else wall */
  size_t terrain_count;
} npcsim_grid;

typedef struct npcsim_load_options {
  size_t size;      /* set by npcsim_load_defaults */
  const char* text; /* stands in for the main file, whose path then only says where other paths start */
  const npcsim_param* params;
  size_t param_count;
  const npcsim_native* natives;
  size_t native_count;
  npcsim_file_reader
      read_file; /* supplies every file but the built-in ones, in place of the disk; only during loading */
  void* read_file_user;
  const char* map;          /* a map file in place of the scenario's own, as `--map` */
  const npcsim_grid* grid;  /* or an array in its place */
  const char* level;        /* as `--level` */
  const char* const* walls; /* as `--walls` */
  size_t wall_count;
  int32_t rules; /* as `--rules`; 0 for the scenario's own */
} npcsim_load_options;

/* Fills `options` with the defaults, which are all null or 0. `size` is `sizeof *options`. */
NPCSIM_API npcsim_status npcsim_load_defaults(npcsim_load_options* options, size_t size);

/* `path` is a built-in's name, a .toml or .csv file, or a folder with a scenario.toml. `options` may be null.
 * The error lists all that is wrong. */
NPCSIM_API npcsim_status npcsim_scenario_load(const char* path, const npcsim_load_options* options,
                                              npcsim_scenario** scenario);
/* Its worlds go on. */
NPCSIM_API npcsim_status npcsim_scenario_destroy(npcsim_scenario* scenario);

/* A machine is a state without a parent. A state's children follow it, up to `end`. */
typedef struct npcsim_state {
  const char* name; /* starts with its machine's: "guard.patrol" */
  uint32_t color;   /* 0xRRGGBB */
  npcsim_state_id machine;
  npcsim_state_id parent; /* NPCSIM_NO_STATE for a machine */
  npcsim_state_id end;    /* one past the last state inside it */
} npcsim_state;

/* One of a machine's `vars` or fields, or of [world]. */
typedef struct npcsim_variable {
  const char* name;
  const char* const* values; /* of its enum, in written order, if the type is NPCSIM_NAME */
  size_t value_count;
  npcsim_type type;
  npcsim_state_id machine; /* NPCSIM_NO_STATE for one of [world] */
  uint8_t writable;
} npcsim_variable;

typedef struct npcsim_terrain {
  const char* name;
  uint8_t walk, see; /* for a machine with no view of its own */
} npcsim_terrain;

typedef struct npcsim_description {
  const char* name;
  double tick_seconds;
  int32_t width, height; /* of the map, in cells */
  const npcsim_state* states;
  size_t state_count;
  const npcsim_variable* variables;
  size_t variable_count;
  const npcsim_terrain* terrains;
  size_t terrain_count;
  const npcsim_param* params; /* with the values in force */
  size_t param_count;
  const char* const* events;
  size_t event_count;
  const char* const* warnings; /* doubtful readings of the map and of tables: "file:line:column: message" */
  size_t warning_count;
} npcsim_description;

/* Lasts until this handle is destroyed. */
NPCSIM_API npcsim_status npcsim_scenario_describe(npcsim_scenario* scenario, const npcsim_description** description);

/* ---- Worlds ---- */

typedef struct npcsim_world_options {
  size_t size;               /* set by npcsim_world_defaults */
  uint64_t seed;             /* 1 */
  uint32_t threads;          /* 1; changes the speed, never a result */
  int32_t halt_failing_npcs; /* 0; if 1, an NPC whose code fails is halted and reported, and the world goes on */
  int32_t list_transitions;  /* 1; if 0, npcsim_events has no transitions, and steps are a little quicker */
} npcsim_world_options;

/* Fills `options` with the defaults above. `size` is `sizeof *options`. */
NPCSIM_API npcsim_status npcsim_world_defaults(npcsim_world_options* options, size_t size);

/* Runs tick 0, which spawns the scenario's NPCs. `options` may be null. */
NPCSIM_API npcsim_status npcsim_world_create(npcsim_scenario* scenario, const npcsim_world_options* options,
                                             npcsim_world** world);
NPCSIM_API npcsim_status npcsim_world_destroy(npcsim_world* world);

/* Applies the waiting commands and runs one tick. After NPCSIM_ERROR_RUN, the world can be read and restored, but not
 * stepped or saved. */
NPCSIM_API npcsim_status npcsim_world_step(npcsim_world* world);

/* ---- Reading ---- */

/* The living NPCs, as the world's own arrays. Their order changes: keep ids, not indices. */
typedef struct npcsim_npcs {
  size_t count;
  const npcsim_id* ids;
  const npcsim_state_id* states; /* innermost; with regions, of the first */
  const int32_t* x;              /* in 1/NPCSIM_UNITS_IN_CELL of a cell */
  const int32_t* y;
} npcsim_npcs;
#define NPCSIM_UNITS_IN_CELL 65536

typedef struct npcsim_emit {
  const char* name;
  double value;
  npcsim_id npc;
} npcsim_emit;

typedef struct npcsim_transition {
  const char* cause; /* the event's name, "next", "after" or "script" */
  npcsim_id npc;
  npcsim_id sender; /* of the event, or NPCSIM_NO_NPC */
  npcsim_state_id from, to;
} npcsim_transition;

typedef struct npcsim_message {
  const char* text;
  npcsim_id npc;
} npcsim_message;

/* All that happened in the last tick. The lists are empty after a load, restore, reload or set_param. */
typedef struct npcsim_events {
  const npcsim_emit* emitted;
  size_t emitted_count;
  const npcsim_transition* transitions; /* in the order taken */
  size_t transition_count;
  const npcsim_id* born; /* in id order. One that lived for less than a tick is in `died` too */
  size_t born_count;
  const npcsim_id* died; /* in id order */
  size_t died_count;
  const npcsim_message* halted; /* under halt_failing_npcs: who failed, and why */
  size_t halted_count;
  const npcsim_message* printed; /* by scripts */
  size_t printed_count;
  const npcsim_cell* changed_cells; /* whose terrain changed */
  size_t changed_cell_count;
} npcsim_events;

/* These two last until the world advances. */
NPCSIM_API npcsim_status npcsim_world_npcs(npcsim_world* world, const npcsim_npcs** npcs);
NPCSIM_API npcsim_status npcsim_world_events(npcsim_world* world, const npcsim_events** events);

NPCSIM_API npcsim_status npcsim_world_tick(npcsim_world* world, uint32_t* tick);
/* Of the whole state, as `npcsim run` prints it in hexadecimal. Costs a pass over all NPCs. */
NPCSIM_API npcsim_status npcsim_world_hash(npcsim_world* world, uint64_t* hash);
/* A new handle, for you to destroy, of the rules in force. State ids follow these after a reload. */
NPCSIM_API npcsim_status npcsim_world_scenario(npcsim_world* world, npcsim_scenario** scenario);
/* The NPC's index in npcsim_npcs, or -1 if it is not alive. */
NPCSIM_API npcsim_status npcsim_world_find(npcsim_world* world, npcsim_id npc, int64_t* index);

/* In these two, `value->name` lasts until the next call with this world. */
/* A variable or field of the NPC, or with NPCSIM_NO_NPC one of [world]. */
NPCSIM_API npcsim_status npcsim_world_get(npcsim_world* world, npcsim_id npc, const char* name, npcsim_value* value);
/* An expression as that NPC would ask it, or with NPCSIM_NO_NPC as a metric would: "count(wolf)". */
NPCSIM_API npcsim_status npcsim_world_evaluate(npcsim_world* world, npcsim_id npc, const char* expression,
                                               npcsim_value* value);

/* These four fill a buffer of yours, which has room for `capacity` elements, and set `count` to the number needed.
 * If that is more, they write no element and return NPCSIM_ERROR_BUFFER. `buffer` may be null if `capacity` is 0. */
/* One value for each NPC, in the order of npcsim_npcs: a variable, a field such as "facing" or "speed", "position", or
 * "velocity" (in cells a second). A point takes two elements, x and y. A boolean is 0 or 1, an NPC its id, nil -1, and
 * a name its index in npcsim_variable.values. Where a machine lacks the variable, it is NaN. */
NPCSIM_API npcsim_status npcsim_world_read_column(npcsim_world* world, const char* name, double* buffer,
                                                  size_t capacity, size_t* count);
/* The waypoints that the NPC has still to walk. */
NPCSIM_API npcsim_status npcsim_world_read_route(npcsim_world* world, npcsim_id npc, npcsim_point* buffer,
                                                 size_t capacity, size_t* count);
/* The innermost state of each of the NPC's active regions, in written order. */
NPCSIM_API npcsim_status npcsim_world_read_states(npcsim_world* world, npcsim_id npc, npcsim_state_id* buffer,
                                                  size_t capacity, size_t* count);
/* Every cell, row by row, as an index into npcsim_description.terrains. */
NPCSIM_API npcsim_status npcsim_world_read_terrain(npcsim_world* world, uint8_t* buffer, size_t capacity,
                                                   size_t* count);

/* ---- Commands: checked at once, and applied in order when the next step begins ---- */

/* `state` is a machine or one of its states. Every command takes the new id at once; reading knows it after the step.
 * `npc` may be null. */
NPCSIM_API npcsim_status npcsim_world_spawn(npcsim_world* world, const char* state, const npcsim_point* place,
                                            npcsim_id* npc);
NPCSIM_API npcsim_status npcsim_world_remove(npcsim_world* world, npcsim_id npc);
/* Puts the NPC there, as `teleport` does. `facing` may be null, to leave it as it is; otherwise the machine needs one.
 */
NPCSIM_API npcsim_status npcsim_world_place(npcsim_world* world, npcsim_id npc, const npcsim_point* place,
                                            const double* facing);
/* While `controlled` is not 0, the NPC's own calls to move do nothing. Either change stops it. */
NPCSIM_API npcsim_status npcsim_world_take_over(npcsim_world* world, npcsim_id npc, int32_t controlled);
/* Sends the NPC along a route to `goal`, or stops it if that is null. */
NPCSIM_API npcsim_status npcsim_world_steer(npcsim_world* world, npcsim_id npc, const npcsim_point* goal);
NPCSIM_API npcsim_status npcsim_world_send(npcsim_world* world, npcsim_id npc, const char* event, double value);
/* `selector` is a machine, one of its states, or "any". */
NPCSIM_API npcsim_status npcsim_world_send_all(npcsim_world* world, const char* selector, const char* event,
                                               double value);
/* The same two, as if `sender` had sent the event: for what the player does to others. NPCSIM_NO_NPC is nobody. */
NPCSIM_API npcsim_status npcsim_world_send_as(npcsim_world* world, npcsim_id sender, npcsim_id npc, const char* event,
                                              double value);
NPCSIM_API npcsim_status npcsim_world_send_all_as(npcsim_world* world, npcsim_id sender, const char* selector,
                                                  const char* event, double value);
/* A variable or field of the NPC, or with NPCSIM_NO_NPC one of [world]. */
NPCSIM_API npcsim_status npcsim_world_set(npcsim_world* world, npcsim_id npc, const char* name,
                                          const npcsim_value* value);
NPCSIM_API npcsim_status npcsim_world_set_wall(npcsim_world* world, int32_t x, int32_t y, int32_t wall);
/* "ground" and "wall" always exist. */
NPCSIM_API npcsim_status npcsim_world_set_terrain(npcsim_world* world, int32_t x, int32_t y, const char* terrain);

/* ---- New rules: in force at once, for the NPCs as they are ---- */

/* `value` is an expression. It stays in force through reloads and saves. */
NPCSIM_API npcsim_status npcsim_world_set_param(npcsim_world* world, const char* name, const char* value);
/* States and variables are matched by name. */
NPCSIM_API npcsim_status npcsim_world_reload(npcsim_world* world, npcsim_scenario* scenario);

/* ---- Saves ---- */

/* All that is needed to go on, with the seed and the waiting commands. It holds the scenario's files too.
 * The bytes last until the world advances or is saved again. */
NPCSIM_API npcsim_status npcsim_world_save(npcsim_world* world, const void** bytes, size_t* size);
/* A new world that continues a save. If the scenario was edited since, the save is carried over as by a reload.
 * `options` may be null; its seed is not used. */
NPCSIM_API npcsim_status npcsim_world_load(npcsim_scenario* scenario, const npcsim_world_options* options,
                                           const void* bytes, size_t size, npcsim_world** world);
/* The same in place, under the world's present scenario. Its waiting commands give way to the save's. */
NPCSIM_API npcsim_status npcsim_world_restore(npcsim_world* world, const void* bytes, size_t size);

/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#ifdef __cplusplus
}
#endif

#endif
