-- Reads a function's Lua 5.4 bytecode to find what it assigns to outside itself, which no hook can see.

local HEADER_SIZE = 32
local SET_UPVALUE, SET_UPVALUE_FIELD = 10, 15
local INTEGER, FLOAT, SHORT_STRING, LONG_STRING = 3, 19, 4, 20
local LINE_IS_ABSOLUTE = -128

local bytes, position

local function read(format)
  local value
  value, position = string.unpack(format, bytes, position)
  return value
end

local function read_size()
  local size = 0
  repeat
    local byte = read("B")
    size = size << 7 | byte & 0x7F
  until byte >= 0x80
  return size
end

local function read_string()
  local size = read_size()
  return size > 0 and read("c" .. size - 1)
end

local function read_list(read_entry, format)
  local list = {}
  for index = 1, read_size() do list[index] = read_entry(format) end
  return list
end

local function read_constant()
  local tag = read("B")
  if tag == INTEGER or tag == FLOAT then read("c8") end
  return (tag == SHORT_STRING or tag == LONG_STRING) and read_string()
end

local function read_upvalue()
  return { is_parents_local = read("B") == 1, index = read("B") + 1, kind = read("B") }
end

local function read_lines(line)
  local lines = read_list(read, "b")
  local absolute = {}
  for _ = 1, read_size() do
    local instruction = read_size() + 1
    absolute[instruction] = read_size()
  end
  for instruction, step in ipairs(lines) do
    line = step == LINE_IS_ABSOLUTE and absolute[instruction] or line + step
    lines[instruction] = line
  end
  return lines
end

local function read_local()
  return { name = read_string(), from = read_size(), to = read_size() }
end

local function read_function()
  local read_so_far = { source = read_string(), first_line = read_size(), last_line = read_size(), sizes = read("c3") }
  read_so_far.code = read_list(read, "I4")
  read_so_far.constants = read_list(read_constant)
  read_so_far.upvalues = read_list(read_upvalue)
  read_so_far.inner = read_list(read_function)
  read_so_far.lines = read_lines(read_so_far.first_line)
  read_so_far.locals = read_list(read_local)
  read_so_far.upvalue_names = read_list(read_string)
  return read_so_far
end

-- `lasts(index)` tells whether an upvalue is one that the outermost function already had.
local function find_assignments(body, lasts, found)
  for at, instruction in ipairs(body.code) do
    local operation, a, b = instruction & 0x7F, (instruction >> 7 & 0xFF) + 1, (instruction >> 16 & 0xFF) + 1
    if operation == SET_UPVALUE and lasts(b) then
      table.insert(found.upvalues, { name = body.upvalue_names[b], line = body.lines[at] })
    elseif operation == SET_UPVALUE_FIELD and body.upvalue_names[a] == "_ENV" then
      table.insert(found.globals, body.constants[b])
    end
  end
  for _, inner in ipairs(body.inner) do
    find_assignments(inner, function(index)
      local upvalue = inner.upvalues[index]
      return not upvalue.is_parents_local and lasts(upvalue.index)
    end, found)
  end
end

return {
  assignments = function(lua_function)
    bytes, position = string.dump(lua_function), HEADER_SIZE + 1
    local found = { upvalues = {}, globals = {} }
    find_assignments(read_function(), function() return true end, found)
    return found
  end,
}
