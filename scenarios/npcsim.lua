---@meta
-- What npcsim gives to scripts, for completion in editors that use the Lua language server.
-- `npcsim manual --format lua` prints this file.

---A point, in cells. Points add, subtract, scale by a number and compare.
---@class vec2
---@field x number
---@field y number
---@operator add(vec2): vec2
---@operator sub(vec2): vec2
---@operator mul(number): vec2
---@operator div(number): vec2
---@operator unm: vec2

---An NPC. Its machine's `vars` are fields too. A script may set only those of `self`.
---@class NPC
---@field id number Counts from 0 in spawn order.
---@field x number In cells.
---@field y number In cells.
---@field here vec2 Its position.
---@field velocity vec2 Its movement in the last tick, in cells a second.
---@field time_in_state number Since it entered its innermost state. In seconds.
---@field claimed NPC? The NPC that it holds by a state's claim.
---@field controlled boolean Whether a client has taken it over.
---@field speed number In cells a second.
---@field think_every number The pause between thinks. In seconds.
---@field capacity number How many may hold it by a claim at once.
---@field carrier NPC? The NPC to which it is attached.
---@field carry_offset vec2 Where it is held, from its carrier.
---@field radius number Of its body, in cells; 0 for none.
---@field pushable boolean Whether other bodies can push it aside.
---@field facing number In degrees from +x toward +y.
---@field fov number The full angle of its sight, in degrees.
---@field turn_speed number In degrees a second; by default it turns at once.
---@field [string] any
---@operator add(Place): vec2
---@operator sub(Place): vec2
local NPC = {}

---@alias Place vec2|NPC
---@alias Condition fun(it: NPC): any

---The NPC that is running; nil in a metric, and in an expectation without `for`.
---@type NPC
self = nil

---Who sent the event in hand.
---@type NPC?
sender = nil

---The number sent with the event in hand, or 0.
---@type number
value = nil

---Seconds since tick 0.
---@type number
time = nil

---The variables of [world]. A write is seen from the next tick.
---@type table<string, any>
world = nil

---The constants of [params]; nil for any other name.
---@type table<string, any>
params = nil

---A terrain that every map has. Each other terrain, and each value of an enum, is a bare name for its string too.
---@type string
ground = nil

---The other terrain that every map has.
---@type string
wall = nil

---Adds to a world variable, so that all NPCs' additions in a tick count.
---@param name string
---@param amount number
function add_to_world(name, amount) end

---The centre of a cell.
---@param x number
---@param y number
---@return vec2
function cell(x, y) end

---Exactly that point.
---@param x number
---@param y number
---@return vec2
function point(x, y) end

---The lesser.
---@param a number
---@param b number
---@return number
function min(a, b) end

---The greater.
---@param a number
---@param b number
---@return number
function max(a, b) end

---Without its sign.
---@param a number
---@return number
function abs(a) end

---The whole number at or below it.
---@param number number
---@return number
function floor(number) end

---The nearest whole number, halves up.
---@param number number
---@return number
function round(number) end

---Held between the two.
---@param a number
---@param low number
---@param high number
---@return number
function clamp(a, low, high) end

---The square root, rounded down.
---@param number number
---@return number
function sqrt(number) end

---The sine of an angle in degrees.
---@param degrees number
---@return number
function sin(degrees) end

---The cosine of an angle in degrees.
---@param degrees number
---@return number
function cos(degrees) end

---Its distance from (0, 0), rounded up.
---@param point vec2
---@return number
function length(point) end

---In degrees from +x toward +y, from 0 up to 360.
---@param point vec2
---@return number
function angle(point) end

---The point of length 1 at that angle.
---@param degrees number
---@return vec2
function direction(degrees) end

---Turned round (0, 0), from +x toward +y.
---@param point vec2
---@param degrees number
---@return vec2
function rotate(point, degrees) end

---The nearest such NPC in a straight line, or nil.
---@param selector string
---@param radius? number
---@param condition? Condition
---@return NPC?
function nearest(selector, radius, condition) end

---The nearest that it sees, or nil.
---@param selector string
---@param radius number
---@param condition? Condition
---@return NPC?
function nearest_visible(selector, radius, condition) end

---How many there are.
---@param selector string
---@param radius? number
---@param condition? Condition
---@return number
function count(selector, radius, condition) end

---Whether it is within `fov`, with a clear line to it.
---@param place Place?
---@return boolean
function sees(place) end

---Whether the selector selects that NPC.
---@param npc NPC?
---@param selector string
---@return boolean
function is(npc, selector) end

---Whether this NPC, or that place, is in a cell of the named area.
---@param area string
---@param place? Place?
---@return boolean
function inside(area, place) end

---Whether it has a route.
---@return boolean
function moving() end

---Whether the last move asked for was walked to its end.
---@return boolean
function arrived() end

---Whether its body has made no headway for three seconds.
---@return boolean
function stuck() end

---The centre of a named place.
---@param area string
---@return vec2
function place(area) end

---A named place as a value; by default the whole map.
---@param area? string
---@return string
function area(area) end

---A line's nth point, from 0 and wrapping round.
---@param line string
---@param n number
---@return vec2
function waypoint(line, n) end

---How many points a line has.
---@param line string
---@return number
function waypoints(line) end

---The kind of ground here, or at that place.
---@param place? Place
---@return string
function terrain(place) end

---Whether there is a route to it.
---@param place Place?
---@return boolean
function reachable(place) end

---The cheapest path's cost; 10^12 if there is none.
---@param place Place?
---@return number
function route_cost(place) end

---The one with the cheapest path within the limit.
---@param selector string
---@param limit number
---@param condition? Condition
---@return NPC?
function nearest_by_route(selector, limit, condition) end

---How many cells that stop sight lie between.
---@param place Place
---@return number
function walls_between(place) end

---How often that state has been entered.
---@param selector string
---@return number
function entered(selector) end

---The sum over them.
---@param selector string
---@param expression fun(it: NPC): number
---@param radius? number
---@param condition? Condition
---@return number
function sum(selector, expression, radius, condition) end

---The mean over them.
---@param selector string
---@param expression fun(it: NPC): number
---@param radius? number
---@param condition? Condition
---@return number
function mean(selector, expression, radius, condition) end

---The least value among them.
---@param selector string
---@param expression fun(it: NPC): number
---@param radius? number
---@param condition? Condition
---@return number
function lowest(selector, expression, radius, condition) end

---The greatest value among them.
---@param selector string
---@param expression fun(it: NPC): number
---@param radius? number
---@param condition? Condition
---@return number
function highest(selector, expression, radius, condition) end

---The one with the least value, then the nearest; or nil.
---@param selector string
---@param expression fun(it: NPC): number
---@param radius? number
---@param condition? Condition
---@return NPC?
function least(selector, expression, radius, condition) end

---The one with the greatest value, then the nearest; or nil.
---@param selector string
---@param expression fun(it: NPC): number
---@param radius? number
---@param condition? Condition
---@return NPC?
function most(selector, expression, radius, condition) end

---One at random, each as likely; or nil.
---@param selector string
---@param radius? number
---@param condition? Condition
---@return NPC?
function pick(selector, radius, condition) end

---Whether that NPC has room for another claim.
---@param npc NPC?
---@return boolean
function free(npc) end

---How many hold that NPC or wait for it.
---@param npc NPC?
---@return number
function claims(npc) end

---0 while holding, 1 for the next, -1 if it asks for none.
---@return number
function place_in_line() end

---From low up to, but not including, high; by default 0 and 1.
---@param low? number
---@param high? number
---@return number
function random(low, high) end

---True with that probability.
---@param probability number
---@return boolean
function chance(probability) end

---Takes the route there. False if there is no way.
---@param place Place?
---@return boolean
function go_to(place) end

---Goes two cells away from the place.
---@param place Place?
---@return boolean
function flee(place) end

---Goes to a random point of the area; also wander(area).
---@param area string
---@return boolean
function wander_in(area) end

---Like go_to, or else to the nearest cell that it can reach.
---@param place Place?
---@return boolean
function go_near(place) end

---Drops the route.
function stop() end

---Turns toward the place, until its next move.
---@param place Place?
function face(place) end

---Puts it there in this tick. False if it cannot stand there.
---@param place Place?
---@return boolean
function teleport(place) end

---That NPC carries this one from now on.
---@param npc NPC?
---@param offset? vec2
---@return boolean
function attach(npc, offset) end

---It is no longer carried.
function detach() end

---Sends an event to this NPC.
---@param event string
---@param value? number
function raise(event, value) end

---Sends an event to that NPC.
---@param npc NPC?
---@param event string
---@param value? number
function send(npc, event, value) end

---Sends an event to every other such NPC within the radius.
---@param selector string
---@param radius number
---@param event string
---@param value? number
---@param condition? Condition
function broadcast(selector, radius, event, value, condition) end

---Tells the game, and no NPC.
---@param name string
---@param value? number
function emit(name, value) end

---Adds an NPC at the next tick.
---@param machine string
---@param place? Place
---@param value? number
function spawn(machine, place, value) end

---Removes this NPC.
function despawn() end

---Holds the cell that it stands in, which stops routes and sight.
function block() end

---Changes the ground there.
---@param place Place?
---@param kind string
function set_terrain(place, kind) end

---Lets that cell go.
function unblock() end

---A list of them, the nearest first.
---@param selector string
---@param radius? number
---@param condition? Condition
---@return NPC[]
function all(selector, radius, condition) end

---Goes to a random point within the radius of a centre or of here, or to one in a named area.
---@param radius number|string
---@param centre? Place
---@return boolean
function wander(radius, centre) end

---From `other`, or else from `self`.
---@param place Place
---@param other? Place
---@return number
function distance(place, other) end

---The classic name of `point`. Without arguments it is (0, 0).
---@param x number?
---@param y number?
---@return vec2
function vec2(x, y) end

---Moves an NPC to a state of its own machine: oneself when this think ends, another when events are delivered.
---@param npc NPC
---@param state string
function set_state(npc, state) end

---The same as `set_state`.
---@param name string
function NPC:SetScriptName(name) end

---@param milliseconds number
function NPC:SetPauseTime(milliseconds) end

---@param pixels_a_millisecond number At 20 pixels a cell: 0.1 is 5 cells a second.
function NPC:SetSpeed(pixels_a_millisecond) end

---@return vec2
function NPC:GetPos() end

---The same as `go_to`.
---@param position Place
---@return boolean found
function NPC:SetWay(position) end

---The same as `flee`.
---@param position Place
---@return boolean found
function NPC:RunFromEnemy(position) end

---Whether it is within the param `sight` (6 if absent), with a clear line.
---@param position Place
---@return boolean
function NPC:IsSeeEnemy(position) end

---@param npc NPC
---@return NPC?
function FindNearestNPC(npc) end

---@return NPC?
function GetCatcher() end

---@param npc NPC?
function SetCatcher(npc) end

---Whether they are at most 1.1 cells apart.
---@param a Place
---@param b Place
---@return boolean
function IsCatch(a, b) end
