-- Every global that a script starts with.

local function join(...)
  local all = {}
  for _, part in ipairs({ ... }) do
    for name, value in next, part do all[name] = value end
  end
  return all
end

-- As Lua's own functions name no line, those written here do not.
local function without_library_line(succeeded, ...)
  if succeeded or type((...)) ~= "string" then return succeeded, ... end
  return false, string.match((...), "^library:%d+: (.*)") or (...)
end

local function try(...) return without_library_line(pcall(...)) end

local function handle(handler, succeeded, ...)
  if succeeded then return true, ... end
  return false, (select(2, pcall(handler, (...))))
end

local exact_math = { randomseed = function() end } -- the run's seed decides
for name in string.gmatch(
  "abs ceil deg floor fmod huge max maxinteger min mininteger modf pi rad sqrt tointeger type ult", "%S+"
) do
  exact_math[name] = math[name]
end

return join(tables.base, strings.base, classic, native.vocabulary, points, {
  _VERSION = _VERSION,
  assert = assert,
  error = error,
  ipairs = ipairs,
  pcall = try,
  rawequal = rawequal,
  select = select,
  type = type,
  -- Lua's own would run the handler where the instruction budget cannot reach it.
  xpcall = function(body, handler, ...) return handle(handler, try(body, ...)) end,

  math = join(exact_math, native.math),
  string = strings.string,
  table = join(tables.table),
  utf8 = strings.utf8,

  world = native.world,
  params = native.params,
  add_to_world = native.add_to_world,
  abs = math.abs,
  floor = math.floor,
  max = math.max,
  min = math.min,
})
