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
-- FIELDS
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

-- FUNCTIONS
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
