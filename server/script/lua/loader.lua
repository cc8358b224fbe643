-- Runs scripts' top levels, then freezes all that they made. Globals set after that are scratch for one call.
-- The host calls these functions; an entry of a list that one returns has `text`, `script`, `line` and `value`.

local loader = {}
local files = {}
local shared = setmetatable({}, { __index = library }) -- the globals of scripts that belong to no machine

-- Functions that came after release 1.0. Each is found only if the user has nothing of its name.
local later = native.later_vocabulary

local function script_number(lua_function)
  return tonumber(string.match(debug.getinfo(lua_function, "S").source, "^=script(%d+)$"))
end

local function compile(source, number, globals)
  local chunk, problem = load(source, "=script" .. number, "t", globals)
  return chunk or error(problem, 0)
end

local function without_shebang(source)
  return (string.gsub(source, "^#[^\n]*", ""))
end

-- Apart from `run`, because reading a long file must not use up the budget of its top level.
function loader.open(source, number)
  local globals, own = {}, {}
  local function read_missing(_, name)
    local inherited = shared[name]
    if inherited == nil and not own[name] then return later[name] end
    return inherited
  end
  setmetatable(globals, { __index = read_missing, __metatable = false })
  globals._G = globals
  files[number] = { globals = globals, assigned = {}, written = {} }
  for _, name in ipairs(bytecode.assignments(compile(without_shebang(source), number)).globals) do own[name] = true end
end

function loader.run(source, number, is_shared)
  local globals = files[number].globals
  compile(operators.rewrite(without_shebang(source)), number, globals)()
  if not is_shared then return end
  for name, value in next, globals do shared[name] = value end
end

local function sort_entries(entries)
  table.sort(entries, function(a, b)
    if a.script ~= b.script then return a.script < b.script end
    if a.line ~= b.line then return a.line < b.line end
    return a.text < b.text
  end)
  return entries
end

function loader.functions()
  local found = {}
  for number, file in ipairs(files) do
    for name, value in next, file.globals do
      local home = type(name) == "string" and type(value) == "function" and script_number(value)
      if home then
        local line = home == number and debug.getinfo(value, "S").linedefined or 0
        table.insert(found, { text = name, script = number, line = line, value = value })
      end
    end
  end
  sort_entries(found)
  for _, name in ipairs(native.sorted_keys(classic)) do table.insert(found, { text = name, value = classic[name] }) end
  return found
end

function loader.names()
  local names = {}
  local function add(globals)
    for name in next, globals do
      if type(name) == "string" then table.insert(names, { text = name }) end
    end
  end
  add(library)
  add(later)
  for _, file in pairs(files) do add(file.defined or file.globals) end
  return names
end

local function check_assignments(lua_function, number, problems)
  local assignments = bytecode.assignments(lua_function)
  for _, name in ipairs(assignments.globals) do files[number].assigned[name] = true end
  for _, upvalue in ipairs(assignments.upvalues) do
    local text = string.format("the local '%s' outlives the call that sets it here; %s", upvalue.name, frozen.ADVICE)
    table.insert(problems, { text = text, script = number, line = upvalue.line })
  end
end

-- The iterators that `pairs` and `gmatch` make are the only built-in functions that remember anything.
local function remembers(builtin)
  local about = debug.getinfo(builtin, "Su")
  if about.what == "C" then return about.nups > 1 end
  return tables.iterators[builtin]
end

-- Marks all that a script can reach from `root`, and adds the tables among it to `found`.
local function explore(root, number, seen, found, problems)
  local waiting = { root }
  local function reach(value)
    if (type(value) == "table" or type(value) == "function") and not seen[value] then
      seen[value] = true
      waiting[#waiting + 1] = value
    end
  end
  while #waiting > 0 do
    local value = table.remove(waiting)
    if type(value) == "table" then
      if not rawequal(value, root) then
        found[#found + 1] = value
        reach(debug.getmetatable(value))
      end
      for key, entry in next, value do
        reach(key)
        reach(entry)
      end
    elseif script_number(value) then
      check_assignments(value, script_number(value), problems)
      for index = 1, debug.getinfo(value, "u").nups do reach((select(2, debug.getupvalue(value, index)))) end
    elseif remembers(value) then
      local text = "an iterator made while the file loads would carry on from call to call; make it inside a function"
      table.insert(problems, { text = text, script = number, line = 0 })
    end
  end
end

local function close_globals(file)
  local globals, assigned, written = file.globals, file.assigned, file.written
  local defined = frozen.empty(globals)
  file.defined = defined

  -- Names that no function assigns to are found without a call.
  local steady = {}
  for _, source in ipairs({ library, shared }) do
    for name, value in next, source do
      if not assigned[name] then steady[name] = value end
    end
  end
  for name, value in next, defined do steady[name] = value end

  local function read_other(_, name)
    if written[name] then return nil end
    local inherited = shared[name]
    if inherited ~= nil then return inherited end
    if not assigned[name] then return (native.read_bare_name(name, later)) end
    error(string.format("the global '%s' has not been set in this call, and globals last for one; %s", name,
      frozen.ADVICE), 0)
  end

  local function write_scratch(_, name, value)
    if defined[name] ~= nil or rawget(shared, name) ~= nil then
      error(string.format("the global '%s' was set when the file loaded, and cannot change; %s", name, frozen.ADVICE), 0)
    end
    native.claim_scratch(name)
    written[name] = true
    rawset(globals, name, value)
  end

  setmetatable(steady, { __index = read_other })
  debug.setmetatable(globals, { __index = steady, __newindex = write_scratch, __metatable = false })
end

-- Gives a list of what cannot be frozen.
function loader.freeze()
  local seen, found, problems = {}, {}, {}
  tables.forget()
  for _, file in ipairs(files) do seen[file.globals] = true end
  for number, file in ipairs(files) do explore(file.globals, number, seen, found, problems) end
  explore(library, 1, seen, found, problems)
  for _, original in ipairs(found) do frozen.empty(original) end
  for _, original in ipairs(found) do frozen.close(original) end
  for _, file in ipairs(files) do close_globals(file) end
  return sort_entries(problems)
end

function loader.forget()
  for number = 1, #files do
    local globals, written = files[number].globals, files[number].written
    for name in next, written do
      written[name] = nil
      rawset(globals, name, nil)
    end
  end
  tables.forget()
end

return loader
