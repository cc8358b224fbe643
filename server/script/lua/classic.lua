-- The classic calls, as a thin layer over the vocabulary.

local PIXELS_IN_CELL = 20
local REACH = math.floor(1.1 * 65536 + 0.5) / 65536 -- 1.1 as a code block reads it

local world, is_self = native.world, native.is_self
local vocabulary = native.vocabulary
local distance, go_to, flee = vocabulary.distance, vocabulary.go_to, vocabulary.flee

local function refuse_other(call)
  error(string.format("only the NPC that is running can call %s; write self:%s(...)", call, call), 0)
end

local function check_number(value, call)
  if type(value) ~= "number" then error(string.format("%s needs a number, not a %s value", call, type(value)), 0) end
  return value
end

local npc = native.npc_methods

npc.SetScriptName = vocabulary.set_state

function npc:SetPauseTime(milliseconds) self.think_every = check_number(milliseconds, "SetPauseTime") / 1000 end

function npc:SetSpeed(pixels_a_millisecond)
  self.speed = check_number(pixels_a_millisecond, "SetSpeed") * 1000 / PIXELS_IN_CELL
end

npc.GetPos, npc.IsSeeEnemy = native.classic.GetPos, native.classic.IsSeeEnemy

function npc:SetWay(position)
  if not is_self(self) then refuse_other("SetWay") end
  return go_to(position)
end

function npc:RunFromEnemy(position)
  if not is_self(self) then refuse_other("RunFromEnemy") end
  return flee(position)
end

return {
  FindNearestNPC = native.nearest_to,
  GetCatcher = native.classic.GetCatcher,
  SetCatcher = function(catcher) world.catcher = catcher end,
  IsCatch = function(a, b)
    if a == nil or b == nil then error("IsCatch needs two NPCs, and one is nil; test it with 'if' first", 0) end
    return distance(a, b) <= REACH
  end,
}
