---@meta
-- What npcsim gives to scripts, for completion in editors that use the Lua language server.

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
---@field id integer
---@field x number
---@field y number
---@field here vec2
---@field speed number In cells a second.
---@field think_every number In seconds.
---@field time_in_state number In seconds.
---@field controlled boolean By a client.
---@field [string] any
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

---Adds to a world variable, so that all NPCs' additions in a tick count.
---@param name string
---@param amount number
function add_to_world(name, amount) end

---@param selector string
---@param radius? number
---@param condition? Condition
---@return NPC?
function nearest(selector, radius, condition) end

---@param selector string
---@param radius number
---@param condition? Condition
---@return NPC?
function nearest_visible(selector, radius, condition) end

---@param selector string
---@param radius? number
---@param condition? Condition
---@return integer
function count(selector, radius, condition) end

---From `other`, or else from `self`.
---@param place Place
---@param other? Place
---@return number
function distance(place, other) end

---@param place Place?
---@return boolean
function sees(place) end

---@param npc NPC?
---@param selector string
---@return boolean
function is(npc, selector) end

---Whether it has a route.
---@return boolean
function moving() end

---Whether the last move asked for was walked to its end.
---@return boolean
function arrived() end

---The centre of a cell.
---@param x number
---@param y number
---@return vec2
function cell(x, y) end

---@param x number
---@param y number
---@return vec2
function point(x, y) end

---The classic name of `point`. Without arguments it is (0, 0).
---@param x number?
---@param y number?
---@return vec2
function vec2(x, y) end

---A named place of the map.
---@param name string
---@return vec2
function place(name) end

---Whether this NPC, or the place given, is in a cell of that named area. False for nil.
---@param name string
---@param where? Place
---@return boolean
function inside(name, where) end

---From 0 up to, but not including, 1.
---@return number
function random() end

---@param probability number
---@return boolean
function chance(probability) end

---@param a number
---@param b number
---@return number
function min(a, b) end

---@param a number
---@param b number
---@return number
function max(a, b) end

---@param a number
---@return number
function abs(a) end

---@param a number
---@return integer
function floor(a) end

---@param place Place?
---@return boolean found False, keeping the old route, if there is no way.
function go_to(place) end

---@param threat Place?
---@return boolean found
function flee(threat) end

---@param radius number
---@return boolean found
function wander(radius) end

function stop() end

---Sends an event to oneself.
---@param event string
---@param value? number
function raise(event, value) end

---@param npc NPC?
---@param event string
---@param value? number
function send(npc, event, value) end

---@param selector string
---@param radius number
---@param event string
---@param value? number
---@param condition? Condition
function broadcast(selector, radius, event, value, condition) end

---Moves an NPC to a state of its own machine: oneself when this think ends, another when events are delivered.
---@param npc NPC
---@param state string
function set_state(npc, state) end

---@param machine string
---@param place? Place
function spawn(machine, place) end

function despawn() end

---Blocks the cell that it stands in.
function block() end

function unblock() end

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
