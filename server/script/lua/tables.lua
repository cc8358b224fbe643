-- Lua's functions for tables, made repeatable and aware of frozen tables.

local contents, length, charge = frozen.contents, native.length, native.charge
local rawget, type = rawget, type
local concat, move, unpack = table.concat, table.move, table.unpack

local base, library = {}, { pack = table.pack }

local function check_table(value, caller)
  if type(value) == "table" then return contents[value] or value end
  error(string.format("bad argument #1 to '%s' (table expected, got %s)", caller, type(value)), 0)
end

local function check_position(position, last, caller)
  if math.tointeger(position) and position >= 1 and position <= last then return end
  error(string.format("bad argument #2 to '%s' (position out of bounds)", caller), 0)
end

local function metafield(value, name)
  local metatable = debug.getmetatable(value)
  return metatable and rawget(metatable, name)
end

local function first_entry_after(source, keys, position)
  for at = position + 1, #keys do
    local value = rawget(source, keys[at])
    if value ~= nil then return at, keys[at], value end
  end
  return #keys
end

local iterators = {} -- those made while the files load

function base.pairs(subject)
  local own = metafield(subject, "__pairs")
  if own then return own(subject) end
  local source = check_table(subject, "pairs")
  local keys, position = native.sorted_keys(source), 0
  local function iterate()
    local key, value
    position, key, value = first_entry_after(source, keys, position)
    return key, value
  end
  if not frozen.has_begun then iterators[iterate] = true end
  return iterate, subject, nil
end

-- Where `next` last was in each table, so that a whole traversal sorts the keys once.
local traversals = {}

-- The metatable, hidden from scripts, of a table that has gained no key since its traversal sorted them.
local UNGROWN = {}

local function stop_watching(subject)
  if rawequal(debug.getmetatable(subject), UNGROWN) then setmetatable(subject, nil) end
end

function UNGROWN.__newindex(subject, key, value)
  if value ~= nil then setmetatable(subject, nil) end
  rawset(subject, key, value)
end

local function begin_traversal(source, key)
  local traversal = { keys = native.sorted_keys(source, key), position = 0, emptied = 0 }
  while key ~= nil and not rawequal(traversal.keys[traversal.position], key) do
    traversal.position = traversal.position + 1
  end
  native.leave_scratch()
  traversals[source] = traversal
  if not debug.getmetatable(source) and not frozen.owners[source] then setmetatable(source, UNGROWN) end
  return traversal
end

-- Starting again skips the keys that were found gone before, so that draining a table takes linear time.
function base.next(subject, key)
  local source = check_table(subject, "next")
  local traversal, restarts = traversals[source], key == nil
  if restarts and traversal and (contents[subject] or rawequal(debug.getmetatable(source), UNGROWN)) then
    traversal.position = traversal.emptied
  elseif restarts or not traversal or not rawequal(traversal.keys[traversal.position], key) then
    traversal = begin_traversal(source, key)
  end
  local value
  traversal.position, key, value = first_entry_after(source, traversal.keys, traversal.position)
  if key == nil then
    if restarts then traversal.emptied = traversal.position end
    return nil
  end
  if restarts then traversal.emptied = traversal.position - 1 end
  return key, value
end

function base.rawget(subject, key) return rawget(contents[subject] or subject, key) end

function base.rawlen(subject) return native.raw_length(contents[subject] or subject) end

function base.rawset(subject, key, value)
  if contents[subject] then
    frozen.write(subject, key, value)
    return subject
  end
  if value ~= nil and type(subject) == "table" and rawget(subject, key) == nil then stop_watching(subject) end
  return rawset(subject, key, value)
end

function base.getmetatable(subject)
  local shown = metafield(subject, "__metatable")
  if shown ~= nil then return shown end
  if contents[subject] then return frozen.metatables[subject] end
  local metatable = debug.getmetatable(subject)
  if rawequal(metatable, UNGROWN) then return nil end
  return frozen.owners[metatable] or metatable
end

function base.setmetatable(subject, metatable)
  if contents[subject] then
    return rawequal(frozen.metatables[subject], metatable) and subject or frozen.refuse()
  end
  metatable = contents[metatable] or metatable
  if type(metatable) == "table" and (rawget(metatable, "__gc") ~= nil or rawget(metatable, "__pow") ~= nil) then
    error("scripts cannot use '__gc' or '__pow'", 0)
  end
  return setmetatable(subject, metatable)
end

local function charge_range(first, last)
  if tonumber(first) and tonumber(last) then charge(last + 1.0 - first) end
end

function library.move(source, first, last, ...)
  charge_range(first, last)
  return move(source, first, last, ...)
end

function library.unpack(list, first, last)
  first, last = first or 1, last or length(list)
  charge_range(first, last)
  return unpack(list, first, last)
end

function library.concat(list, separator, first, last)
  check_table(list, "concat")
  first, last = first or 1, last or length(list)
  charge_range(first, last)
  return concat(list, separator, first, last)
end

function library.insert(list, ...)
  check_table(list, "insert")
  local size, given = length(list), select("#", ...)
  if given == 1 then
    list[size + 1] = ...
    return
  end
  if given ~= 2 then error("wrong number of arguments to 'insert'", 0) end
  local position, value = ...
  check_position(position, size + 1, "insert")
  library.move(list, position, size, position + 1)
  list[position] = value
end

function library.remove(list, position)
  check_table(list, "remove")
  local size = length(list)
  position = position or size
  if position ~= size then check_position(position, size + 1, "remove") end
  local removed = list[position]
  library.move(list, position + 1, size, position)
  list[math.max(position, size)] = nil
  return removed
end

local function merge(from, to, first, middle, last, less)
  local left, right = first, middle
  for at = first, last do
    if right <= last and (left >= middle or less(from[right], from[left])) then
      to[at], right = from[right], right + 1
    else
      to[at], left = from[left], left + 1
    end
  end
end

local function ascending(a, b) return a < b end

-- A merge sort, so that ties keep their order.
function library.sort(list, less)
  check_table(list, "sort")
  local size = length(list)
  local from, to, width = library.move(list, 1, size, 1, {}), {}, 1
  while width < size do
    for first = 1, size, 2 * width do
      merge(from, to, first, first + width, math.min(first + 2 * width - 1, size), less or ascending)
    end
    from, to, width = to, from, 2 * width
  end
  move(from, 1, size, 1, list)
end

return {
  base = base,
  table = library,
  iterators = iterators,
  forget = function()
    if not next(traversals) then return end
    for source in next, traversals do stop_watching(source) end
    traversals = {}
  end,
}
