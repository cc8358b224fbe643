// Every operator, built-in function and computed field, listed once. The opcodes, the checker, constant folding, the
// interpreter, Lua and Lua's annotations are all made from these rows. builtins.hpp explains the columns.
#pragma once

// clang-format off

// ROW(opcode, function in lang::pure)
#define NPCSIM_OPERATORS(ROW) \
  ROW(Add, add) ROW(Subtract, subtract) ROW(Multiply, multiply) ROW(Divide, divide) ROW(Remainder, remainder) \
  ROW(Equal, equal) ROW(NotEqual, not_equal) \
  ROW(Less, less) ROW(LessEqual, less_equal) ROW(Greater, greater) ROW(GreaterEqual, greater_equal) \
  ROW(Not, negate) ROW(Exists, exists) ROW(PointX, point_x) ROW(PointY, point_y) \
  ROW(AddPoints, add_points) ROW(SubtractPoints, subtract_points) \
  ROW(ScalePoint, scale_point) ROW(ScaleByPoint, scale_by_point) ROW(DividePoint, divide_point)

// ROW(opcode, name and function in lang::pure, result, summary, parameters...)
#define NPCSIM_PURE_FUNCTIONS(ROW) \
  ROW(CellCentre, cell, Point, "The centre of a cell.", number("x"), number("y")) \
  ROW(MakePoint, point, Point, "Exactly that point.", number("x"), number("y")) \
  ROW(Min, min, Number, "The lesser.", quantity("a"), quantity("b")) \
  ROW(Max, max, Number, "The greater.", quantity("a"), quantity("b")) \
  ROW(Abs, abs, Number, "Without its sign.", quantity("a")) \
  ROW(Floor, floor, Number, "The whole number at or below it.", number("number")) \
  ROW(Round, round, Number, "The nearest whole number, halves up.", number("number")) \
  ROW(Clamp, clamp, Number, "Held between the two.", quantity("a"), quantity("low"), quantity("high")) \
  ROW(Sqrt, sqrt, Number, "The square root, rounded down.", number("number")) \
  ROW(Sin, sin, Number, "The sine of an angle in degrees.", number("degrees")) \
  ROW(Cos, cos, Number, "The cosine of an angle in degrees.", number("degrees")) \
  ROW(Length, length, Number, "Its distance from (0, 0), rounded up.", kPoint) \
  ROW(Angle, angle, Number, "In degrees from +x toward +y, from 0 up to 360.", kPoint) \
  ROW(Direction, direction, Point, "The point of length 1 at that angle.", number("degrees")) \
  ROW(Rotate, rotate, Point, "Turned round (0, 0), from +x toward +y.", kPoint, number("degrees"))

// ROW(opcode, name and method of sim::Actor, result, effect, cost in Lua, summary, parameters...)
#define NPCSIM_NPC_FUNCTIONS(ROW) \
  ROW(Nearest, nearest, Npc, Senses, Look, "The nearest such NPC in a straight line, or nil.", \
      kSelector, maybe(kRadius)) \
  ROW(NearestVisible, nearest_visible, Npc, Senses, Look, "The nearest that it sees, or nil.", kSelector, kRadius) \
  ROW(Count, count, Number, Gathers, Search, "How many there are.", kSelector, maybe(kRadius)) \
  ROW(Distance, distance, Number, Senses, Free, "The straight distance, rounded up.", kPlace) \
  ROW(Sees, sees, Boolean, Senses, Look, "Whether it is within `fov`, with a clear line to it.", kPlaceOrNil) \
  ROW(Is, is, Boolean, Reads, Free, "Whether the selector selects that NPC.", kNpc, kSelector) \
  ROW(Inside, inside, Boolean, Reads, Free, "Whether this NPC, or that place, is in a cell of the named area.", \
      kArea, maybe(kPlaceOrNil)) \
  ROW(Moving, moving, Boolean, Senses, Free, "Whether it has a route.") \
  ROW(Arrived, arrived, Boolean, Senses, Free, "Whether the last move asked for was walked to its end.") \
  ROW(Stuck, stuck, Boolean, Senses, Free, "Whether its body has made no headway for three seconds.") \
  ROW(NamedPlace, place, Point, Pure, Free, "The centre of a named place.", kArea) \
  ROW(NamedArea, area, Enum, Pure, Free, "A named place as a value; by default the whole map.", \
      maybe(kArea, static_cast<std::int64_t>(hash_text(kWholeMap)))) \
  ROW(Waypoint, waypoint, Point, Reads, Free, "A line's nth point, from 0 and wrapping round.", kLine, number("n")) \
  ROW(Waypoints, waypoints, Number, Reads, Free, "How many points a line has.", kLine) \
  \
  ROW(Terrain, terrain, Enum, Reads, Free, "The kind of ground here, or at that place.", maybe(kPlace)) \
  ROW(Reachable, reachable, Boolean, Senses, Look, "Whether there is a route to it.", kPlaceOrNil) \
  ROW(RouteCost, route_cost, Number, Senses, Search, "The cheapest path's cost; 10^12 if there is none.", kPlaceOrNil) \
  ROW(NearestByRoute, nearest_by_route, Npc, Senses, Search, "The one with the cheapest path within the limit.", \
      kSelector, kLimit) \
  ROW(WallsBetween, walls_between, Number, Senses, Look, "How many cells that stop sight lie between.", kPlace) \
  \
  ROW(Entered, entered, Number, Observes, Free, "How often that state has been entered.", kSelector) \
  ROW(Sum, sum, Number, Gathers, Search, "The sum over them.", kSelector, kMeasure, maybe(kRadius)) \
  ROW(Mean, mean, Number, Gathers, Search, "The mean over them.", kSelector, kMeasure, maybe(kRadius)) \
  ROW(Lowest, lowest, Number, Gathers, Search, "The least value among them.", kSelector, kMeasure, maybe(kRadius)) \
  ROW(Highest, highest, Number, Gathers, Search, "The greatest value among them.", \
      kSelector, kMeasure, maybe(kRadius)) \
  ROW(Least, least, Npc, Senses, Search, "The one with the least value, then the nearest; or nil.", \
      kSelector, kMeasure, maybe(kRadius)) \
  ROW(Most, most, Npc, Senses, Search, "The one with the greatest value, then the nearest; or nil.", \
      kSelector, kMeasure, maybe(kRadius)) \
  ROW(Pick, pick, Npc, Changes, Search, "One at random, each as likely; or nil.", kSelector, maybe(kRadius)) \
  \
  ROW(Free, free, Boolean, Reads, Free, "Whether that NPC has room for another claim.", kNpc) \
  ROW(Claims, claims, Number, Reads, Free, "How many hold that NPC or wait for it.", kNpc) \
  ROW(PlaceInLine, place_in_line, Number, Senses, Free, "0 while holding, 1 for the next, -1 if it asks for none.") \
  \
  ROW(Random, random, Number, Changes, Free, "From low up to, but not including, high; by default 0 and 1.", \
      maybe(quantity("low")), maybe(quantity("high"), kOne)) \
  ROW(Chance, chance, Boolean, Changes, Free, "True with that probability.", number("probability")) \
  \
  ROW(GoTo, go_to, Boolean, Changes, Search, "Takes the route there. False if there is no way.", kPlaceOrNil) \
  ROW(Flee, flee, Boolean, Changes, Search, "Goes two cells away from the place.", kPlaceOrNil) \
  ROW(Wander, wander, Boolean, Changes, Search, "Goes to a random point within the radius of a centre, or of here.", \
      number("radius"), maybe(kCentre)) \
  ROW(WanderIn, wander_in, Boolean, Changes, Search, "Goes to a random point of the area; also wander(area).", kArea) \
  ROW(GoNear, go_near, Boolean, Changes, Search, "Like go_to, or else to the nearest cell that it can reach.", \
      kPlaceOrNil) \
  ROW(Stop, stop, Nothing, Changes, Queue, "Drops the route.") \
  ROW(Face, face, Nothing, Changes, Queue, "Turns toward the place, until its next move.", kPlaceOrNil) \
  ROW(Teleport, teleport, Boolean, Changes, Queue, "Puts it there in this tick. False if it cannot stand there.", \
      kPlaceOrNil) \
  ROW(Attach, attach, Boolean, Changes, Queue, "That NPC carries this one from now on.", kNpc, maybe(kOffset)) \
  ROW(Detach, detach, Nothing, Changes, Queue, "It is no longer carried.") \
  \
  ROW(Raise, raise, Nothing, Changes, Queue, "Sends an event to this NPC.", kEvent, maybe(kValue)) \
  ROW(Send, send, Nothing, Changes, Queue, "Sends an event to that NPC.", kNpc, kEvent, maybe(kValue)) \
  ROW(Broadcast, broadcast, Nothing, Changes, Search, "Sends an event to every other such NPC within the radius.", \
      kSelector, kRadius, kEvent, maybe(kValue)) \
  ROW(Emit, emit, Nothing, Changes, Queue, "Tells the game, and no NPC.", kEmitted, maybe(kValue)) \
  \
  ROW(Spawn, spawn, Nothing, Changes, Look, "Adds an NPC at the next tick.", kMachine, maybe(kPlace), maybe(kValue)) \
  ROW(Despawn, despawn, Nothing, Changes, Queue, "Removes this NPC.") \
  ROW(Block, block, Nothing, Changes, Queue, "Holds the cell that it stands in, which stops routes and sight.") \
  ROW(SetTerrain, set_terrain, Nothing, Changes, Queue, "Changes the ground there.", kPlaceOrNil, kKind) \
  ROW(Unblock, unblock, Nothing, Changes, Queue, "Lets that cell go.")

// Fields that are worked out, and cannot be set. Stored ones are in fields.hpp.
// A method that takes a Selection gets the state whose code asks, or in which the NPC was selected.
// ROW(opcode, method of sim::Actor, name, type, summary)
#define NPCSIM_COMPUTED_FIELDS(ROW) \
  ROW(IdOf, id_number, id, Number, "Counts from 0 in spawn order.") \
  ROW(XOf, x_of, x, Number, "In cells.") \
  ROW(YOf, y_of, y, Number, "In cells.") \
  ROW(PlaceOf, place_of, here, Point, "Its position.") \
  ROW(Velocity, velocity, velocity, Point, "Its movement in the last tick, in cells a second.") \
  ROW(TimeInState, time_in_state, time_in_state, Duration, "Since it entered its innermost state.") \
  ROW(Claimed, claimed, claimed, Npc, "The NPC that it holds by a state's claim.") \
  ROW(Controlled, controlled, controlled, Boolean, "Whether a client has taken it over.")

// clang-format on
