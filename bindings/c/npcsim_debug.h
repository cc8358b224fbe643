/* Recording a game, and letting the viewer attach to it. These calls are only in libnpcsim_debug, which also has all of
 * npcsim.h: a game links or loads it in place of libnpcsim. */
#ifndef NPCSIM_DEBUG_H
#define NPCSIM_DEBUG_H

#include "npcsim.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Records the world from now on, with the answers of its native functions, for `npcsim replay`. The file is complete
 * once the world is destroyed, or this is called again. A null `path` only ends the recording. After
 * npcsim_world_restore it goes on in NAME-2.npcrec, and so on. */
NPCSIM_API npcsim_status npcsim_world_record(npcsim_world* world, const char* path);

/* Lets viewers and other clients attach, by the rules of `npcsim serve`: an address beyond loopback needs a token.
 * `address` is "HOST:PORT", where port 0 picks a free one; null stops listening. `token` and `port` may be null.
 * Clients are answered during npcsim_world_step and npcsim_world_serve. While one holds the world paused, a step waits.
 */
NPCSIM_API npcsim_status npcsim_world_listen(npcsim_world* world, const char* address, const char* token,
                                             uint16_t* port);
/* Answers clients without a step, as a paused game should each frame. It never waits. The world advances in it. */
NPCSIM_API npcsim_status npcsim_world_serve(npcsim_world* world);

#ifdef __cplusplus
}
#endif

#endif
